#include "model/kernel.h"

#include <math.h>

const char *const kernel_names[] = {
    "auto",     "gaussian", "inverse_multiquadric", "inverse_quadratic", "multiquadric", "linear",
    "cubic",    "quintic",  "thin_plate_spline",    "matern12",          "matern32",     "matern52",
    "wendland", NULL};

const char *const *surf_kernel_names(void) {
    return kernel_names;
}

kernel_traits traits_of(surf_kernel kernel) {
    switch (kernel) {
    case SURF_KERNEL_INVERSE_MULTIQUADRIC:
        return (kernel_traits){true, true, true, -1, 0.5, INFINITY};
    case SURF_KERNEL_INVERSE_QUADRATIC:
        return (kernel_traits){true, true, true, -1, 1, INFINITY};
    case SURF_KERNEL_MULTIQUADRIC:
        return (kernel_traits){false, true, true, 0, 0.5, 1};
    case SURF_KERNEL_LINEAR:
        return (kernel_traits){.least_degree = 0};
    case SURF_KERNEL_CUBIC:
    case SURF_KERNEL_THIN_PLATE_SPLINE:
        return (kernel_traits){.least_degree = 1};
    case SURF_KERNEL_QUINTIC:
        return (kernel_traits){.least_degree = 2};
    default:
        return (kernel_traits){.decays = true,
                               .keeps_sign = kernel != SURF_KERNEL_WENDLAND,
                               .has_width = true,
                               .least_degree = -1};
    }
}

double kernel_power(surf_kernel kernel, double given, size_t dimensions) {
    if (kernel == SURF_KERNEL_WENDLAND)
        return floor((double)dimensions / 2) + 2;
    return isnan(given) ? traits_of(kernel).default_power : given;
}

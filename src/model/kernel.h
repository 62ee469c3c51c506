/* What is known of each radial function. */
#ifndef MODEL_KERNEL_H
#define MODEL_KERNEL_H

#include <surf/model.h>

extern const char *const kernel_names[];

typedef struct kernel_traits {
    bool decays;          /* from 1 at the center, and is positive definite */
    bool keeps_sign;      /* and is never 0 */
    bool has_width;       /* false if epsilon only scales its values */
    int least_degree;     /* of the polynomial that interpolation needs; -1 for none */
    double default_power; /* 0 if the power is not the user's to set */
    double power_limit;   /* which the power stays below */
} kernel_traits;

kernel_traits traits_of(surf_kernel kernel);

/* Whether the kernel keeps its definiteness under this distance. */
static inline bool stays_definite(surf_kernel kernel, surf_distance distance) {
    return distance != SURF_DISTANCE_MANHATTAN || kernel == SURF_KERNEL_MATERN12 ||
           kernel == SURF_KERNEL_LINEAR;
}

static inline bool has_cusp(surf_kernel kernel) {
    return kernel == SURF_KERNEL_MATERN12 || kernel == SURF_KERNEL_LINEAR;
}

/* The power of a radial_shape: `given` unless it is NaN, or what Wendland's function needs to be
 * positive definite in this many dimensions. */
double kernel_power(surf_kernel kernel, double given, size_t dimensions);

#endif

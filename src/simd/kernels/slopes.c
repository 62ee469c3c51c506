/* The derivative of each radial function by s, over s. */
#include "simd/radial.h"

/* At a cusp, s = 0, the gradient is taken as 0. */
ALWAYS_INLINE vec over(vec x, vec s) {
    return vec_where_less(s, vec_set(1e-150), vec_set(0), x / s);
}

ALWAYS_INLINE vec gaussian(vec s2, const terms *with) {
    return vec_set(-2) * vec_exp(with->lift - s2);
}

ALWAYS_INLINE vec inverse_power(vec s2, const terms *with) {
    return vec_set(-2) * with->power * power_decay(with->power, s2, with) / (vec_set(1) + s2);
}

ALWAYS_INLINE vec negated_power(vec s2, const terms *with) {
    return vec_set(-2) * with->power * power_decay(vec_set(1) - with->power, s2, with);
}

ALWAYS_INLINE vec linear(vec s2, const terms *with) {
    (void)with;
    return over(vec_set(-1), vec_sqrt(s2));
}

ALWAYS_INLINE vec cubic(vec s2, const terms *with) {
    (void)with;
    return vec_set(3) * vec_sqrt(s2);
}

ALWAYS_INLINE vec quintic(vec s2, const terms *with) {
    (void)with;
    return vec_set(-5) * s2 * vec_sqrt(s2);
}

ALWAYS_INLINE vec thin_plate_spline(vec s2, const terms *with) {
    (void)with;
    return vec_log(s2) + vec_set(1);
}

ALWAYS_INLINE vec matern12(vec s2, const terms *with) {
    vec q;
    const vec decay = matern_decay(1, s2, with, &q);
    return over(-decay, q);
}

ALWAYS_INLINE vec matern32(vec s2, const terms *with) {
    vec q;
    return vec_set(-3) * matern_decay(3, s2, with, &q);
}

ALWAYS_INLINE vec matern52(vec s2, const terms *with) {
    vec q;
    const vec decay = matern_decay(5, s2, with, &q);
    return vec_set(-5.0 / 3) * (vec_set(1) + q) * decay;
}

ALWAYS_INLINE vec wendland(vec s2, const terms *with) {
    const vec l = with->power;
    const vec s = vec_sqrt(vec_min(s2, vec_set(1)));
    return -(l + vec_set(1)) * (l + vec_set(2)) * whole_power(vec_set(1) - s, l);
}

void VARIANT(apply_slope)(const radial_shape *shape, double *values, size_t count) {
    switch (shape->kernel) {
    case SURF_KERNEL_AUTO:
    case SURF_KERNEL_GAUSSIAN:
        map(gaussian, true, shape, values, count);
        break;
    case SURF_KERNEL_INVERSE_MULTIQUADRIC:
    case SURF_KERNEL_INVERSE_QUADRATIC:
        map(inverse_power, true, shape, values, count);
        break;
    case SURF_KERNEL_MULTIQUADRIC:
        map(negated_power, true, shape, values, count);
        break;
    case SURF_KERNEL_LINEAR:
        map(linear, true, shape, values, count);
        break;
    case SURF_KERNEL_CUBIC:
        map(cubic, true, shape, values, count);
        break;
    case SURF_KERNEL_QUINTIC:
        map(quintic, true, shape, values, count);
        break;
    case SURF_KERNEL_THIN_PLATE_SPLINE:
        map(thin_plate_spline, true, shape, values, count);
        break;
    case SURF_KERNEL_MATERN12:
        map(matern12, true, shape, values, count);
        break;
    case SURF_KERNEL_MATERN32:
        map(matern32, true, shape, values, count);
        break;
    case SURF_KERNEL_MATERN52:
        map(matern52, true, shape, values, count);
        break;
    case SURF_KERNEL_WENDLAND:
        map(wendland, true, shape, values, count);
        break;
    }
}

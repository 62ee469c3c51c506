/* The radial functions. */
#include "simd/radial.h"

ALWAYS_INLINE vec gaussian(vec s2, const terms *with) {
    return vec_exp(with->lift - s2);
}

ALWAYS_INLINE vec inverse_root(vec s2, const terms *with) {
    (void)with;
    return vec_set(1) / vec_sqrt(vec_set(1) + s2);
}

ALWAYS_INLINE vec inverse(vec s2, const terms *with) {
    (void)with;
    return vec_set(1) / (vec_set(1) + s2);
}

ALWAYS_INLINE vec inverse_power(vec s2, const terms *with) {
    return power_decay(with->power, s2, with);
}

ALWAYS_INLINE vec negated_root(vec s2, const terms *with) {
    (void)with;
    return -vec_sqrt(vec_set(1) + s2);
}

ALWAYS_INLINE vec negated_power(vec s2, const terms *with) {
    return -power_decay(-with->power, s2, with);
}

ALWAYS_INLINE vec linear(vec s2, const terms *with) {
    (void)with;
    return -vec_sqrt(s2);
}

ALWAYS_INLINE vec cubic(vec s2, const terms *with) {
    (void)with;
    return s2 * vec_sqrt(s2);
}

ALWAYS_INLINE vec quintic(vec s2, const terms *with) {
    return -s2 * cubic(s2, with);
}

ALWAYS_INLINE vec thin_plate_spline(vec s2, const terms *with) {
    (void)with;
    return vec_set(0.5) * s2 * vec_log(s2);
}

ALWAYS_INLINE vec matern12(vec s2, const terms *with) {
    vec q;
    return matern_decay(1, s2, with, &q);
}

ALWAYS_INLINE vec matern32(vec s2, const terms *with) {
    vec q;
    const vec decay = matern_decay(3, s2, with, &q);
    return (vec_set(1) + q) * decay;
}

ALWAYS_INLINE vec matern52(vec s2, const terms *with) {
    vec q;
    const vec decay = matern_decay(5, s2, with, &q);
    return vec_fma(vec_fma(q, vec_set(1.0 / 3), vec_set(1)), q, vec_set(1)) * decay;
}

ALWAYS_INLINE vec wendland(vec s2, const terms *with) {
    const vec s = vec_sqrt(vec_min(s2, vec_set(1)));
    const vec order = with->power + vec_set(1);
    return whole_power(vec_set(1) - s, order) * vec_fma(order, s, vec_set(1));
}

void VARIANT(apply_shape)(const radial_shape *shape, double *values, size_t count) {
    switch (shape->kernel) {
    case SURF_KERNEL_AUTO:
    case SURF_KERNEL_GAUSSIAN:
        map(gaussian, false, shape, values, count);
        break;
    case SURF_KERNEL_INVERSE_MULTIQUADRIC:
    case SURF_KERNEL_INVERSE_QUADRATIC:
        if (shape->power == 0.5 && shape->lift == 0)
            map(inverse_root, false, shape, values, count);
        else if (shape->power == 1 && shape->lift == 0)
            map(inverse, false, shape, values, count);
        else
            map(inverse_power, false, shape, values, count);
        break;
    case SURF_KERNEL_MULTIQUADRIC:
        if (shape->power == 0.5)
            map(negated_root, false, shape, values, count);
        else
            map(negated_power, false, shape, values, count);
        break;
    case SURF_KERNEL_LINEAR:
        map(linear, false, shape, values, count);
        break;
    case SURF_KERNEL_CUBIC:
        map(cubic, false, shape, values, count);
        break;
    case SURF_KERNEL_QUINTIC:
        map(quintic, false, shape, values, count);
        break;
    case SURF_KERNEL_THIN_PLATE_SPLINE:
        map(thin_plate_spline, false, shape, values, count);
        break;
    case SURF_KERNEL_MATERN12:
        map(matern12, false, shape, values, count);
        break;
    case SURF_KERNEL_MATERN32:
        map(matern32, false, shape, values, count);
        break;
    case SURF_KERNEL_MATERN52:
        map(matern52, false, shape, values, count);
        break;
    case SURF_KERNEL_WENDLAND:
        map(wendland, false, shape, values, count);
        break;
    }
}

/* The radial functions. Each takes s^2, where s = epsilon r. */
#include "simd/variant.h"

typedef vec radial_function(vec s2, vec power);

/* Far enough that every decaying function is 0, and near enough that no factor overflows. */
ALWAYS_INLINE vec bounded_root(vec x) {
    return vec_sqrt(vec_min(x, vec_set(1e12)));
}

ALWAYS_INLINE vec gaussian(vec s2, vec power) {
    (void)power;
    return vec_exp(-s2);
}

ALWAYS_INLINE vec inverse_root(vec s2, vec power) {
    (void)power;
    return vec_set(1) / vec_sqrt(vec_set(1) + s2);
}

ALWAYS_INLINE vec inverse(vec s2, vec power) {
    (void)power;
    return vec_set(1) / (vec_set(1) + s2);
}

ALWAYS_INLINE vec inverse_power(vec s2, vec power) {
    return vec_exp(-power * vec_log(vec_set(1) + s2));
}

ALWAYS_INLINE vec negated_root(vec s2, vec power) {
    (void)power;
    return -vec_sqrt(vec_set(1) + s2);
}

ALWAYS_INLINE vec negated_power(vec s2, vec power) {
    return -inverse_power(s2, -power);
}

ALWAYS_INLINE vec linear(vec s2, vec power) {
    (void)power;
    return -vec_sqrt(s2);
}

ALWAYS_INLINE vec cubic(vec s2, vec power) {
    (void)power;
    return s2 * vec_sqrt(s2);
}

ALWAYS_INLINE vec quintic(vec s2, vec power) {
    return -s2 * cubic(s2, power);
}

ALWAYS_INLINE vec thin_plate_spline(vec s2, vec power) {
    (void)power;
    return vec_set(0.5) * s2 * vec_log(s2);
}

ALWAYS_INLINE vec matern12(vec s2, vec power) {
    (void)power;
    return vec_exp(-vec_sqrt(s2));
}

ALWAYS_INLINE vec matern32(vec s2, vec power) {
    (void)power;
    const vec q = bounded_root(vec_set(3) * s2);
    return (vec_set(1) + q) * vec_exp(-q);
}

ALWAYS_INLINE vec matern52(vec s2, vec power) {
    (void)power;
    const vec q = bounded_root(vec_set(5) * s2);
    return vec_fma(vec_fma(q, vec_set(1.0 / 3), vec_set(1)), q, vec_set(1)) * vec_exp(-q);
}

/* x^n by squaring, for a whole n that is the same in every lane. */
ALWAYS_INLINE vec whole_power(vec x, vec n) {
    vec product = vec_set(1);
    for (unsigned bits = (unsigned)vec_least(n); bits != 0; bits >>= 1U) {
        if (bits & 1U)
            product *= x;
        x *= x;
    }
    return product;
}

ALWAYS_INLINE vec wendland(vec s2, vec l) {
    const vec s = vec_sqrt(vec_min(s2, vec_set(1)));
    const vec order = l + vec_set(1);
    return whole_power(vec_set(1) - s, order) * vec_fma(order, s, vec_set(1));
}

ALWAYS_INLINE void map(radial_function *function, const radial_shape *shape, double *values,
                       size_t count) {
    const vec epsilon2 = vec_set(shape->epsilon * shape->epsilon);
    const vec power = vec_set(shape->power);
    for (double *panel = values; panel < values + count; panel += PANEL)
#pragma GCC unroll 8
        for (size_t lane = 0; lane < PANEL; lane += LANES)
            vec_store(panel + lane, function(epsilon2 * vec_load(panel + lane), power));
}

void VARIANT(apply_shape)(const radial_shape *shape, double *values, size_t count) {
    switch (shape->kernel) {
    case SURF_KERNEL_AUTO:
    case SURF_KERNEL_GAUSSIAN:
        map(gaussian, shape, values, count);
        break;
    case SURF_KERNEL_INVERSE_MULTIQUADRIC:
    case SURF_KERNEL_INVERSE_QUADRATIC:
        if (shape->power == 0.5)
            map(inverse_root, shape, values, count);
        else if (shape->power == 1)
            map(inverse, shape, values, count);
        else
            map(inverse_power, shape, values, count);
        break;
    case SURF_KERNEL_MULTIQUADRIC:
        if (shape->power == 0.5)
            map(negated_root, shape, values, count);
        else
            map(negated_power, shape, values, count);
        break;
    case SURF_KERNEL_LINEAR:
        map(linear, shape, values, count);
        break;
    case SURF_KERNEL_CUBIC:
        map(cubic, shape, values, count);
        break;
    case SURF_KERNEL_QUINTIC:
        map(quintic, shape, values, count);
        break;
    case SURF_KERNEL_THIN_PLATE_SPLINE:
        map(thin_plate_spline, shape, values, count);
        break;
    case SURF_KERNEL_MATERN12:
        map(matern12, shape, values, count);
        break;
    case SURF_KERNEL_MATERN32:
        map(matern32, shape, values, count);
        break;
    case SURF_KERNEL_MATERN52:
        map(matern52, shape, values, count);
        break;
    case SURF_KERNEL_WENDLAND:
        map(wendland, shape, values, count);
        break;
    }
}

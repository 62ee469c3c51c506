/* What the radial functions and their slopes share. Each takes s^2, where s = epsilon r. */
#ifndef SIMD_RADIAL_H
#define SIMD_RADIAL_H

#include "simd/variant.h"

typedef struct terms {
    vec power;
    vec lift; /* as s^2 */
} terms;

typedef vec radial_function(vec s2, const terms *with);

/* Bounded, so that no factor of a decaying function overflows. */
ALWAYS_INLINE vec bounded(vec x) {
    return vec_min(x, vec_set(1e200));
}

/* exp(-q) for q = sqrt(order s^2), lifted. */
ALWAYS_INLINE vec matern_decay(double order, vec s2, const terms *with, vec *q) {
    *q = vec_sqrt(vec_set(order) * bounded(s2));
    return vec_exp(vec_sqrt(vec_set(order) * bounded(with->lift)) - *q);
}

/* (1 + s^2)^-P, lifted. */
ALWAYS_INLINE vec power_decay(vec power, vec s2, const terms *with) {
    return vec_exp(power * (vec_log(vec_set(1) + with->lift) - vec_log(vec_set(1) + s2)));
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

/* A slope by s, over s, is one by r, over r, once it is multiplied by epsilon^2. */
ALWAYS_INLINE void map(radial_function *function, bool is_slope, const radial_shape *shape,
                       double *values, size_t count) {
    const vec epsilon2 = vec_set(shape->epsilon * shape->epsilon);
    const terms with = {vec_set(shape->power), epsilon2 * vec_set(shape->lift)};
    const bool manhattan = shape->manhattan;
    for (double *panel = values; panel < values + count; panel += PANEL)
#pragma GCC unroll 8
        for (size_t lane = 0; lane < PANEL; lane += LANES) {
            const vec square = vec_load(panel + lane);
            vec result = function(epsilon2 * square, &with);
            if (is_slope)
                result *= epsilon2;
            if (is_slope && manhattan)
                result *= vec_sqrt(square);
            vec_store(panel + lane, result);
        }
}

#endif

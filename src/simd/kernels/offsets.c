/* Sums over the offsets from a point to the centers: for gradients and local-linear units. */
#include "core/matrix.h"
#include "simd/variant.h"

void VARIANT(multiply)(double *values, const double *factors, size_t count) {
    for (size_t k = 0; k < count; k += LANES)
        vec_store(values + k, vec_load(values + k) * vec_load(factors + k));
}

void VARIANT(add_multiple)(double *sums, double factor, const double *values, size_t count) {
    for (size_t k = 0; k < count; ++k)
        sums[k] += factor * values[k];
}

/* -1, 0 or 1, but for a number within 1e-300 of 0. */
ALWAYS_INLINE vec sign_of(vec x) {
    return vec_max(vec_min(x * vec_set(1e300), vec_set(1)), vec_set(-1));
}

ALWAYS_INLINE void add_differences(bool signs, const double *point, packed_points packed,
                                   const double *weights, double *sums) {
    for (size_t d = 0; d < packed.dimensions; ++d) {
        const vec at = vec_set(point[d]);
        vec lanes[PANEL / LANES];
        for (size_t v = 0; v < PANEL / LANES; ++v)
            lanes[v] = vec_set(0);
        for (size_t k = 0; k < packed.count; k += PANEL) {
            const double *centers = packed.values + k * packed.dimensions + d * PANEL;
            for (size_t v = 0; v < PANEL / LANES; ++v) {
                vec difference = at - vec_load(centers + v * LANES);
                if (signs)
                    difference = sign_of(difference);
                lanes[v] = vec_fma(vec_load(weights + k + v * LANES), difference, lanes[v]);
            }
        }
        for (size_t v = 1; v < PANEL / LANES; ++v)
            lanes[0] += lanes[v];
        sums[d] += vec_sum(lanes[0]);
    }
}

void VARIANT(add_offsets)(const double *point, packed_points packed, const double *weights,
                          double *sums) {
    add_differences(false, point, packed, weights, sums);
}

void VARIANT(add_signs)(const double *point, packed_points packed, const double *weights,
                        double *sums) {
    add_differences(true, point, packed, weights, sums);
}

void VARIANT(add_slopes)(const double *point, packed_points packed, surf_matrix slopes,
                         double *values) {
    for (size_t k = 0; k < packed.count; k += PANEL) {
        vec lanes[PANEL / LANES];
        for (size_t v = 0; v < PANEL / LANES; ++v)
            lanes[v] = vec_load(values + k + v * LANES);
        for (size_t d = 0; d < packed.dimensions; ++d) {
            const double *centers = packed.values + k * packed.dimensions + d * PANEL;
            for (size_t v = 0; v < PANEL / LANES; ++v)
                lanes[v] = vec_fma(vec_load(matrix_row(slopes, d) + k + v * LANES),
                                   vec_set(point[d]) - vec_load(centers + v * LANES), lanes[v]);
        }
        for (size_t v = 0; v < PANEL / LANES; ++v)
            vec_store(values + k + v * LANES, lanes[v]);
    }
}

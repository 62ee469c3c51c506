/* Sums over the offsets from a point to the centers: for gradients and local-linear units. */
#include "core/matrix.h"
#include "simd/variant.h"

void VARIANT(multiply)(double *values, const double *factors, size_t count) {
    for (size_t k = 0; k < count; k += LANES)
        vec_store(values + k, vec_load(values + k) * vec_load(factors + k));
}

void VARIANT(add_offsets)(const double *point, packed_points packed, const double *weights,
                          double *sums) {
    for (size_t d = 0; d < packed.dimensions; ++d) {
        const vec at = vec_set(point[d]);
        vec lanes[PANEL / LANES];
        for (size_t v = 0; v < PANEL / LANES; ++v)
            lanes[v] = vec_set(0);
        for (size_t k = 0; k < packed.count; k += PANEL) {
            const double *centers = packed.values + k * packed.dimensions + d * PANEL;
            for (size_t v = 0; v < PANEL / LANES; ++v)
                lanes[v] = vec_fma(vec_load(weights + k + v * LANES),
                                   at - vec_load(centers + v * LANES), lanes[v]);
        }
        for (size_t v = 1; v < PANEL / LANES; ++v)
            lanes[0] += lanes[v];
        sums[d] += vec_sum(lanes[0]);
    }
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

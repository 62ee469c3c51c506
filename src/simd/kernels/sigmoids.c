/* The parts of a sigmoid unit. */
#include "core/matrix.h"
#include "simd/variant.h"

void VARIANT(add_linear)(const double *point, surf_matrix slopes, double *values) {
    for (size_t k = 0; k < slopes.columns; k += PANEL) {
        vec lanes[PANEL / LANES];
        for (size_t v = 0; v < PANEL / LANES; ++v)
            lanes[v] = vec_load(values + k + v * LANES);
        for (size_t d = 0; d < slopes.rows; ++d)
            for (size_t v = 0; v < PANEL / LANES; ++v)
                lanes[v] = vec_fma(vec_load(matrix_row(slopes, d) + k + v * LANES),
                                   vec_set(point[d]), lanes[v]);
        for (size_t v = 0; v < PANEL / LANES; ++v)
            vec_store(values + k + v * LANES, lanes[v]);
    }
}

/* tanh x = 2 logistic(2x) - 1 */
void VARIANT(activate)(surf_activation activation, double *values, double *slopes, size_t count) {
    const vec zero = vec_set(0);
    const vec one = vec_set(1);
    const vec stretch = vec_set(activation == SURF_ACTIVATION_TANH ? 2 : 1);
    for (size_t k = 0; activation == SURF_ACTIVATION_RAMP && k < count; k += LANES) {
        const vec x = vec_load(values + k);
        vec_store(values + k, vec_min(vec_max(x, zero), one));
        vec_store(slopes + k, vec_where_less(zero, x * (one - x), one, zero));
    }
    for (size_t k = 0; activation != SURF_ACTIVATION_RAMP && k < count; k += LANES) {
        const vec logistic =
            stretch / (one + vec_exp(vec_min(-stretch * vec_load(values + k), vec_set(80))));
        vec_store(values + k, logistic - (stretch - one));
        vec_store(slopes + k, logistic * (stretch - logistic));
    }
}

/* The linear readout. A sum is made in the same order in every tile, so a row's prediction does
 * not depend on the rows beside it. */
#include "core/matrix.h"
#include "simd/variant.h"

enum { TILE_ROWS = 4, TILE_WEIGHTS = 3 };

ALWAYS_INLINE void product_tile(surf_matrix features, size_t rows, surf_matrix weights,
                                size_t first_weight, size_t weight_count, surf_output sums) {
    vec lanes[TILE_ROWS][TILE_WEIGHTS];
    for (size_t i = 0; i < rows; ++i)
        for (size_t j = 0; j < weight_count; ++j)
            lanes[i][j] = vec_set(0);
    for (size_t k = 0; k < features.columns; k += LANES)
        for (size_t i = 0; i < rows; ++i)
            for (size_t j = 0; j < weight_count; ++j)
                lanes[i][j] =
                    vec_fma(vec_load(matrix_row(features, i) + k),
                            vec_load(matrix_row(weights, first_weight + j) + k), lanes[i][j]);
    for (size_t i = 0; i < rows; ++i)
        for (size_t j = 0; j < weight_count; ++j)
            output_row(sums, i)[first_weight + j] += vec_sum(lanes[i][j]);
}

ALWAYS_INLINE void product_rows(surf_matrix features, size_t first, size_t rows,
                                surf_matrix weights, surf_output sums) {
    features = matrix_rows(features, first, rows);
    sums = output_rows(sums, first, rows);
    size_t j = 0;
    for (; j + TILE_WEIGHTS <= weights.rows; j += TILE_WEIGHTS)
        product_tile(features, rows, weights, j, TILE_WEIGHTS, sums);
    for (; j < weights.rows; ++j)
        product_tile(features, rows, weights, j, 1, sums);
}

void VARIANT(add_products)(surf_matrix features, surf_matrix weights, surf_output sums) {
    size_t i = 0;
    for (; i + TILE_ROWS <= features.rows; i += TILE_ROWS)
        product_rows(features, i, TILE_ROWS, weights, sums);
    for (; i < features.rows; ++i)
        product_rows(features, i, 1, weights, sums);
}

/* Distances by direct differences, which keep their digits for points close together. */
#include "simd/variant.h"

#include <math.h>

/* A tile of sums stays in registers: several rows by two vectors, or one row by a panel. */
enum { TILE_ROWS = 4, TILE_VECTORS = 2 };

ALWAYS_INLINE void distance_tile(bool manhattan, const double *points, size_t rows,
                                 const double *lanes, size_t vectors, size_t dimensions,
                                 double *squared, size_t stride) {
    vec sums[TILE_ROWS][PANEL / LANES];
    for (size_t i = 0; i < rows; ++i)
        for (size_t v = 0; v < vectors; ++v)
            sums[i][v] = vec_set(0);
    for (size_t d = 0; d < dimensions; ++d)
        for (size_t i = 0; i < rows; ++i)
            for (size_t v = 0; v < vectors; ++v) {
                const vec difference =
                    vec_set(points[i * dimensions + d]) - vec_load(lanes + d * PANEL + v * LANES);
                if (manhattan)
                    sums[i][v] += vec_abs(difference);
                else
                    sums[i][v] = vec_fma(difference, difference, sums[i][v]);
            }
    for (size_t i = 0; i < rows; ++i)
        for (size_t v = 0; v < vectors; ++v) {
            if (manhattan)
                sums[i][v] *= sums[i][v];
            vec_store(squared + i * stride + v * LANES, sums[i][v]);
        }
}

ALWAYS_INLINE void distances(bool manhattan, const double *points, size_t rows,
                             packed_points packed, double *squared, size_t stride) {
    const size_t dimensions = packed.dimensions;
    for (size_t k = 0; k < packed.count; k += PANEL) {
        const double *panel = packed.values + k * dimensions;
        size_t i = 0;
        for (; i + TILE_ROWS <= rows; i += TILE_ROWS)
            for (size_t lane = 0; lane < PANEL; lane += TILE_VECTORS * LANES)
                distance_tile(manhattan, points + i * dimensions, TILE_ROWS, panel + lane,
                              TILE_VECTORS, dimensions, squared + i * stride + k + lane, stride);
        for (; i < rows; ++i)
            distance_tile(manhattan, points + i * dimensions, 1, panel, PANEL / LANES, dimensions,
                          squared + i * stride + k, stride);
    }
}

void VARIANT(squared_distances)(const double *points, size_t rows, packed_points packed,
                                double *squared, size_t stride) {
    distances(false, points, rows, packed, squared, stride);
}

void VARIANT(squared_manhattan)(const double *points, size_t rows, packed_points packed,
                                double *squared, size_t stride) {
    distances(true, points, rows, packed, squared, stride);
}

ALWAYS_INLINE vec least_of_panel(const double *panel) {
    vec least = vec_load(panel);
    for (size_t lane = LANES; lane < PANEL; lane += LANES)
        least = vec_min(least, vec_load(panel + lane));
    return least;
}

size_t VARIANT(find_least)(const double *values, size_t count) {
    vec least = vec_set(INFINITY);
    vec where = vec_set(0);
    vec here = vec_set(0);
    for (size_t k = 0; k < count; k += PANEL) {
        const vec candidate = least_of_panel(values + k);
        where = vec_where_less(candidate, least, here, where);
        least = vec_min(candidate, least);
        here += vec_set((double)PANEL);
    }
    const double value = vec_least(least);
    const size_t panel = (size_t)vec_least(vec_where_less(vec_set(value), least, here, where));
    size_t position = panel;
    for (size_t lane = PANEL; lane-- > 0;)
        position = values[panel + lane] == value ? panel + lane : position;
    return position;
}

double VARIANT(cap_and_sum)(double *values, const double *ceilings, size_t count) {
    vec sum = vec_set(0);
    for (size_t k = 0; k < count; k += PANEL) {
        vec part = vec_set(0);
        for (size_t lane = 0; lane < PANEL; lane += LANES) {
            const vec capped = vec_min(vec_load(values + k + lane), vec_load(ceilings + k + lane));
            vec_store(values + k + lane, capped);
            part += capped;
        }
        sum += part;
    }
    return vec_sum(sum);
}

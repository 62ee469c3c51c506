/* The vector kernels: one table for each instruction set, chosen at run time. */
#ifndef SIMD_KERNELS_H
#define SIMD_KERNELS_H

#include <surf/model.h>

/* Kernels work on whole panels of this many doubles; every `count` below is a multiple of it. */
#define PANEL ((size_t)16)

/* Points laid out for vector loads: coordinate d of point i is at
 * values[((i / PANEL) * dimensions + d) * PANEL + i % PANEL]. The last point fills the last panel.
 */
typedef struct packed_points {
    const double *values;
    size_t count; /* with the filling */
    size_t dimensions;
} packed_points;

/* Packs `points` into `storage`, which has room for their number rounded up to a panel. */
packed_points pack_points(surf_matrix points, double *storage);

static inline double packed_coordinate(packed_points points, size_t point, size_t dimension) {
    return points
        .values[(point - point % PANEL) * points.dimensions + dimension * PANEL + point % PANEL];
}

static inline packed_points packed_range(packed_points points, size_t first, size_t count) {
    return (packed_points){points.values + first * points.dimensions, count, points.dimensions};
}

/* A radial function: `power` is the P of the multiquadrics, or the l of Wendland's. */
typedef struct radial_shape {
    surf_kernel kernel;
    double epsilon, power;
    /* A decaying function is multiplied by what undoes its decay at this r^2. Normalized units
     * use it far from every center. */
    double lift;
    bool manhattan; /* how r is measured, which changes what a slope is */
} radial_shape;

/* Points of the curve (C(angle, e), S(angle, e)) of signed powers, and its normals. */
enum { CURVE_BLOCK = 128 };
typedef struct curve_block {
    double x[CURVE_BLOCK], y[CURVE_BLOCK];
    /* (C(angle, 2 - e), S(angle, 2 - e)) times `normal_scale`, which makes the larger part 1.
     * Where the curve has a corner, it is the normal on the side of the greater angle. */
    double normal_x[CURVE_BLOCK], normal_y[CURVE_BLOCK], normal_scale[CURVE_BLOCK];
    double cosine[CURVE_BLOCK], sine[CURVE_BLOCK]; /* without their signs */
} curve_block;

/* squared[i * stride + k] = |points[i] - packed[k]|^2, for dense rows of `points`. The length is
 * Euclidean, or for squared_manhattan the sum of absolute values. */
typedef void squared_distances_kernel(const double *points, size_t rows, packed_points packed,
                                      double *squared, size_t stride);

/* The first position of the least value. */
typedef size_t find_least_kernel(const double *values, size_t count);

/* Lowers each of `values` to its ceiling, and returns their sum. */
typedef double cap_and_sum_kernel(double *values, const double *ceilings, size_t count);

/* Replaces each r^2 by the radial function of r. */
typedef void apply_shape_kernel(const radial_shape *shape, double *values, size_t count);

/* Replaces each r^2 by the function's derivative by r, over r if that is Euclidean: 0 at a cusp. */
typedef apply_shape_kernel apply_slope_kernel;

/* values[k] *= factors[k] */
typedef void multiply_kernel(double *values, const double *factors, size_t count);

/* sums[k] += factor values[k], for any count. */
typedef void add_multiple_kernel(double *sums, double factor, const double *values, size_t count);

/* sums[d] += the sum over k of weights[k] (point[d] - packed[k][d]); add_signs takes the
 * sign of each difference. */
typedef void add_offsets_kernel(const double *point, packed_points packed, const double *weights,
                                double *sums);

/* values[k] += the sum over d of slopes[d][k] (point[d] - packed[k][d]) */
typedef void add_slopes_kernel(const double *point, packed_points packed, surf_matrix slopes,
                               double *values);

/* values[k] += the sum over d of slopes[d][k] point[d] */
typedef void add_linear_kernel(const double *point, surf_matrix slopes, double *values);

/* Replaces each value by its activation, and writes the derivative. */
typedef void activate_kernel(surf_activation activation, double *values, double *slopes,
                             size_t count);

/* sums[i][j] += features[i] . weights[j] */
typedef void add_products_kernel(surf_matrix features, surf_matrix weights, surf_output sums);

/* Angles are in quarter turns, and `count` is at most CURVE_BLOCK. */
typedef void superellipse_kernel(const double *angles, size_t count, double exponent, bool normals,
                                 curve_block *curve);

typedef struct kernel_table {
    const char *name;
    squared_distances_kernel *squared_distances;
    squared_distances_kernel *squared_manhattan;
    find_least_kernel *find_least;
    cap_and_sum_kernel *cap_and_sum;
    apply_shape_kernel *apply_shape;
    apply_slope_kernel *apply_slope;
    multiply_kernel *multiply;
    add_offsets_kernel *add_offsets;
    add_offsets_kernel *add_signs;
    add_multiple_kernel *add_multiple;
    add_slopes_kernel *add_slopes;
    add_linear_kernel *add_linear;
    activate_kernel *activate;
    add_products_kernel *add_products;
    superellipse_kernel *superellipse;
} kernel_table;

const kernel_table *simd(void);

#endif

#include "simd/kernels.h"
#include "support/networks.h"

#include <float.h>

enum { COUNT = 4096 };

static const double *apply(radial_shape shape, const double *squares) {
    double *values = arena_copy(&test_memory, squares, COUNT, sizeof *squares);
    simd()->apply_shape(&shape, values, COUNT);
    return values;
}

TEST(the_inlined_exp_and_log_agree_with_libm) {
    double squares[COUNT];
    for (size_t i = 0; i < COUNT; ++i)
        squares[i] = i % 2 == 0 ? uniform(0, 340) : exp(uniform(-40, 1));
    const double *exps = apply((radial_shape){SURF_KERNEL_GAUSSIAN, 1, 0, 0, false}, squares);
    const double *logs =
        apply((radial_shape){SURF_KERNEL_THIN_PLATE_SPLINE, 1, 0, 0, false}, squares);
    for (size_t i = 0; i < COUNT; ++i) {
        assert_near(exps[i] / exp(-squares[i]), 1, 2 * DBL_EPSILON);
        assert_near(logs[i] / (0.5 * squares[i] * log(squares[i])), 1, 3 * DBL_EPSILON);
    }
}

TEST(every_kernel_follows_its_formula) {
    double squares[COUNT] = {0};
    for (size_t i = 1; i < COUNT; ++i)
        squares[i] = pow(uniform(0, 2), 4);
    const double powers[] = {0.5, 1, 0.3, 6};
    for (surf_kernel kernel = SURF_KERNEL_GAUSSIAN; kernel <= SURF_KERNEL_WENDLAND; ++kernel)
        for (size_t p = 0; p < COUNT_OF(powers); ++p) {
            const double power = kernel == SURF_KERNEL_WENDLAND ? (double)(2 + 3 * p) : powers[p];
            const double *values = apply((radial_shape){kernel, 1.3, power, 0, false}, squares);
            for (size_t i = 0; i < COUNT; ++i) {
                const double expected = kernel_formula(kernel, 1.3 * sqrt(squares[i]), power);
                assert_near(values[i], expected, 2e-14 * (1 + fabs(expected)));
            }
        }
}

TEST(decaying_kernels_vanish_infinitely_far_away) {
    const double squares[COUNT] = {INFINITY, 1e300};
    const surf_kernel kernels[] = {SURF_KERNEL_GAUSSIAN, SURF_KERNEL_MATERN12, SURF_KERNEL_MATERN32,
                                   SURF_KERNEL_MATERN52, SURF_KERNEL_WENDLAND};
    for (size_t k = 0; k < COUNT_OF(kernels); ++k) {
        const double *values = apply((radial_shape){kernels[k], 1, 3, 0, false}, squares);
        assert_true(values[0] == 0 && values[1] == 0);
    }
}

TEST(distances_and_their_least_match_a_plain_loop) {
    for (size_t trial = 0; trial < 40; ++trial) {
        const surf_output rows = uniform_matrix(1 + below(11), 1 + below(20));
        const surf_output centers = uniform_matrix(1 + below(70), rows.columns);
        const packed_points packed =
            pack_points(matrix_of(centers), NEW(&test_memory, double, 80 * rows.columns));
        const surf_output squares = new_matrix(&test_memory, rows.rows, packed.count);
        simd()->squared_distances(rows.values, rows.rows, packed, squares.values, squares.stride);
        for (size_t i = 0; i < rows.rows; ++i) {
            const double *row = output_row(squares, i);
            size_t nearest = 0;
            for (size_t k = 0; k < centers.rows; ++k) {
                const double gap = rms_gap(output_rows(rows, i, 1), output_rows(centers, k, 1));
                assert_near(row[k], gap * gap * (double)rows.columns, 1e-13);
                nearest = row[k] < row[nearest] ? k : nearest;
            }
            assert_int_equal(simd()->find_least(row, packed.count), nearest);
        }
    }
}

RUN_TESTS(CASE(the_inlined_exp_and_log_agree_with_libm), CASE(every_kernel_follows_its_formula),
          CASE(decaying_kernels_vanish_infinitely_far_away),
          CASE(distances_and_their_least_match_a_plain_loop))

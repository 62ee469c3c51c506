/* A center at each row, against SciPy's values, a direct solve, and awkward sites. */
#include "support/networks.h"

#include <lapacke.h>

static samples scipy_sites(void) {
    static const double x[] = {0,   0,    1,    0,    0,    1,     1,     1,
                               0.5, 0.25, 0.25, 0.75, 0.75, 0.625, 0.125, 0.375};
    static const double y[] = {1, 2, 0, 3, 1.5, 0.5, 2, -1};
    return (samples){new_copy(&test_memory, (surf_matrix){x, 8, 2, 0}),
                     new_copy(&test_memory, (surf_matrix){y, 8, 1, 0})};
}

TEST(values_are_those_of_scipy) {
    static const struct {
        surf_kernel kernel;
        double values[2];
    } cases[] = {{SURF_KERNEL_LINEAR, {0.776017834205562, 0.784961049867483}},
                 {SURF_KERNEL_THIN_PLATE_SPLINE, {0.779255913670122, 0.759348337751854}},
                 {SURF_KERNEL_CUBIC, {0.839664361073422, 0.788870855089272}},
                 {SURF_KERNEL_QUINTIC, {0.925010567228188, 0.924987609564197}},
                 {SURF_KERNEL_MULTIQUADRIC, {0.837130133253793, 0.731471667841157}},
                 {SURF_KERNEL_INVERSE_MULTIQUADRIC, {0.81529723489991, 0.749754159182067}},
                 {SURF_KERNEL_INVERSE_QUADRATIC, {0.813636713310837, 0.771972463596412}},
                 {SURF_KERNEL_GAUSSIAN, {0.866337310809354, 0.761116297373457}}};
    for (size_t i = 0; i < COUNT_OF(cases); ++i)
        for (size_t smoothed = 0; smoothed < 2; ++smoothed) {
            const surf_rbf_options options =
                exact_options(cases[i].kernel, 2, 0.1 * (double)smoothed);
            assert_near(fit_and_predict(scipy_sites(), &options,
                                        (surf_output){(double[]){0.4, 0.6}, 1, 2, 0})
                            .values[0],
                        cases[i].values[smoothed], 1e-12);
        }
}

enum { SITES = 30, TERMS = 6, ORDER = SITES + TERMS };

static void direct_row(samples data, surf_kernel kernel, const double *at, double *row) {
    for (size_t k = 0; k < SITES; ++k)
        row[k] = kernel_formula(
            kernel, 3 * hypot(at[0] - data.x.values[2 * k], at[1] - data.x.values[2 * k + 1]),
            kernel == SURF_KERNEL_WENDLAND            ? 3
            : kernel == SURF_KERNEL_INVERSE_QUADRATIC ? 1
                                                      : 0.5);
    memcpy(row + SITES, (double[]){1, at[0], at[1], at[0] * at[0], at[0] * at[1], at[1] * at[1]},
           TERMS * sizeof *row);
}

static double direct_value(samples data, surf_kernel kernel, size_t terms, const double *at) {
    double system[ORDER][ORDER] = {{0}};
    double weights[ORDER] = {0};
    for (size_t i = 0; i < SITES; ++i) {
        direct_row(data, kernel, output_row(data.x, i), system[i]);
        system[i][i] += 0.01;
        for (size_t p = SITES; p < ORDER; ++p)
            system[p][i] = system[i][p];
        weights[i] = data.y.values[i];
    }
    lapack_int pivots[ORDER];
    require(LAPACKE_dgesv(LAPACK_ROW_MAJOR, (lapack_int)(SITES + terms), 1, system[0], ORDER,
                          pivots, weights, 1) == 0);
    direct_row(data, kernel, at, system[0]);
    double sum = 0;
    for (size_t k = 0; k < SITES + terms; ++k)
        sum += system[0][k] * weights[k];
    return sum;
}

TEST(every_kernel_and_degree_equals_a_direct_solve) {
    const samples data = smooth_samples(SITES, 2, 1, 0.1);
    const surf_output at = uniform_matrix(1, 2);
    for (surf_kernel kernel = SURF_KERNEL_GAUSSIAN; kernel <= SURF_KERNEL_WENDLAND; ++kernel)
        for (int degree = -1; degree <= 2; ++degree) {
            surf_rbf_options options = exact_options(kernel, 3, 0.01);
            options.degree = degree;
            assert_near(
                fit_and_predict(data, &options, at).values[0],
                direct_value(data, kernel, (size_t)((degree + 1) * (degree + 2) / 2), at.values),
                1e-9);
        }
}

TEST(validation_equals_leaving_each_row_out) {
    const samples data = smooth_samples(25, 2, 1, 0.1);
    const surf_rbf_options options = exact_options(SURF_KERNEL_CUBIC, 1, 0.01);
    double squares = 0;
    for (size_t i = 0; i < 25; ++i) {
        for (size_t k = 0; k < 3; ++k) {
            double *column = k < 2 ? data.x.values + k : data.y.values;
            const double first = column[0];
            column[0] = column[i * (k < 2 ? 2 : 1)];
            column[i * (k < 2 ? 2 : 1)] = first;
        }
        squares +=
            pow(fit_and_predict(sample_range(data, 1, 24), &options, output_rows(data.x, 0, 1))
                        .values[0] -
                    data.y.values[0],
                2);
    }
    surf_model *model = fit(data, &options);
    assert_near(surf_model_describe(model)->report.validation_rmse, sqrt(squares / 25), 1e-9);
    surf_model_free(model);
}

TEST(rows_at_one_place_are_merged) {
    const samples data = scipy_sites();
    surf_rbf_options options = exact_options(SURF_KERNEL_THIN_PLATE_SPLINE, 1, 0);
    copy_matrix(output_rows(data.x, 7, 1), matrix_rows(matrix_of(data.x), 4, 1));
    data.y.values[7] = data.y.values[4];
    assert_at_most(largest_gap(fit_and_predict(data, &options, data.x), data.y), 1e-12);
    require(noted("Merged 1 repeated row"));

    data.y.values[7] = 2.5;
    options.lines = (const size_t[]){2, 3, 4, 5, 6, 7, 8, 9};
    for (size_t apart = 0; apart < 2; ++apart) {
        data.x.values[14] += 1e-12 * (double)apart;
        options.notes = fresh_notes();
        assert_near(fit_and_predict(data, &options, data.x).values[4], 2, 1e-9);
        require(noted("Lines 6 and 9"));
    }
}

TEST(points_on_a_tilted_plane_drop_a_term) {
    const samples data = smooth_samples(60, 3, 1, 0);
    for (double *x = data.x.values; x < data.x.values + 180; x += 3)
        x[2] = 0.3 * x[0] - 0.7 * x[1] + 1;
    for (size_t i = 0; i < 60; ++i)
        data.y.values[i] = sin(3 * data.x.values[3 * i]) + data.x.values[3 * i + 1];
    const surf_rbf_options options = exact_options(SURF_KERNEL_THIN_PLATE_SPLINE, 1, 0);
    const surf_output off = new_copy(&test_memory, matrix_of(data.x));
    for (size_t i = 0; i < 60; ++i)
        off.values[3 * i + 2] += 1e-3;
    assert_at_most(largest_gap(fit_and_predict(data, &options, data.x), data.y), 1e-9);
    assert_at_most(largest_gap(fit_and_predict(data, &options, off), data.y), 0.01);
}

TEST(a_kernel_that_is_too_wide_reports_its_real_residual) {
    const samples data = smooth_samples(100, 2, 1, 0.01);
    const surf_rbf_options options = exact_options(SURF_KERNEL_GAUSSIAN, 0.5, 0);
    surf_model *model = fit(data, &options);
    require(noted("too wide"));
    assert_near(surf_model_describe(model)->report.largest_residual,
                largest_gap(predict(model, data.x), data.y), 1e-12);
    assert_at_most(surf_model_describe(model)->report.largest_residual, 0.1);
    surf_model_free(model);
}

TEST(more_smoothing_is_smoother_for_each_kernel) {
    const samples data = smooth_samples(50, 1, 1, 0.3);
    const surf_output line = new_matrix(&test_memory, 400, 1);
    for (size_t i = 0; i < line.rows; ++i)
        line.values[i] = (double)i / 400;
    for (surf_kernel kernel = SURF_KERNEL_GAUSSIAN; kernel <= SURF_KERNEL_WENDLAND; ++kernel) {
        double before = INFINITY;
        for (int exponent = -4; exponent <= 2; exponent += 2) {
            const surf_rbf_options options = exact_options(kernel, 5, pow(10, exponent));
            const double *y = fit_and_predict(data, &options, line).values;
            double bending = 0;
            for (size_t i = 2; i < line.rows; ++i)
                bending += pow(y[i] - 2 * y[i - 1] + y[i - 2], 2);
            assert_at_most(bending, before);
            before = bending;
        }
    }
}

TEST(width_and_smoothing_are_chosen) {
    const samples data = smooth_samples(300, 2, 1, 0.1);
    const samples truth = smooth_samples(500, 2, 1, 0);
    surf_rbf_options options = surf_rbf_defaults();
    options.centers = SURF_CENTERS_ALL;
    assert_at_most(rms_gap(fit_and_predict(data, &options, truth.x), truth.y), 0.045);
    options.smoothing = 0;
    assert_at_most(
        rms_gap(fit_and_predict(sample_range(truth, 0, 300), &options, truth.x), truth.y), 1e-3);
}

RUN_TESTS(CASE(values_are_those_of_scipy), CASE(every_kernel_and_degree_equals_a_direct_solve),
          CASE(validation_equals_leaving_each_row_out), CASE(rows_at_one_place_are_merged),
          CASE(points_on_a_tilted_plane_drop_a_term),
          CASE(a_kernel_that_is_too_wide_reports_its_real_residual),
          CASE(more_smoothing_is_smoother_for_each_kernel), CASE(width_and_smoothing_are_chosen))

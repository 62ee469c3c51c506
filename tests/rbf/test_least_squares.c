/* Fits with given centers, against LAPACK's QR solution of the same ridge problem. */
#include "support/networks.h"

#include <lapacke.h>

/* The units, then 1, then the inputs for degree 1. */
static surf_output design_matrix(const surf_rbf_options *options, surf_output x,
                                 size_t spare_rows) {
    const surf_matrix centers = options->given_centers;
    const size_t terms = options->degree < 0 ? 0 : options->degree == 0 ? 1 : 1 + x.columns;
    const double power =
        options->kernel == SURF_KERNEL_WENDLAND ? floor((double)x.columns / 2) + 2 : options->power;
    const surf_output a = new_matrix(&test_memory, x.rows + spare_rows, centers.rows + terms);
    for (size_t i = 0; i < x.rows; ++i) {
        for (size_t k = 0; k < centers.rows; ++k) {
            double square = 0;
            for (size_t d = 0; d < x.columns; ++d)
                square += pow(output_row(x, i)[d] - matrix_row(centers, k)[d], 2);
            output_row(a, i)[k] =
                kernel_formula(options->kernel, options->epsilon * sqrt(square), power);
        }
        for (size_t p = 0; p < terms; ++p)
            output_row(a, i)[centers.rows + p] = p == 0 ? 1 : output_row(x, i)[p - 1];
    }
    return a;
}

static surf_output by_lapack(samples data, const surf_rbf_options *options, surf_output queries) {
    const size_t centers = options->given_centers.rows;
    const surf_output a = design_matrix(options, data.x, centers);
    const surf_output w = new_matrix(&test_memory, a.rows, data.y.columns);
    copy_matrix(w, matrix_of(data.y));
    for (size_t k = 0; k < centers; ++k)
        output_row(a, data.x.rows + k)[k] = sqrt(options->ridge);
    require(LAPACKE_dgels(LAPACK_ROW_MAJOR, 'N', (int)a.rows, (int)a.columns, (int)w.columns,
                          a.values, (int)a.columns, w.values, (int)w.columns) == 0);
    const surf_output units = design_matrix(options, queries, 0);
    const surf_output y = new_matrix(&test_memory, queries.rows, w.columns);
    for (size_t i = 0; i < y.rows; ++i)
        for (size_t j = 0; j < y.columns; ++j)
            for (size_t k = 0; k < units.columns; ++k)
                output_row(y, i)[j] += output_row(units, i)[k] * output_row(w, k)[j];
    return y;
}

static void compare(samples data, size_t centers, surf_rbf_options options) {
    if (options.given_centers.rows == 0)
        options.given_centers = matrix_of(uniform_matrix(centers, data.x.columns));
    const surf_output queries = uniform_matrix(300, data.x.columns);
    assert_at_most(
        largest_gap(fit_and_predict(data, &options, queries), by_lapack(data, &options, queries)),
        1e-6 * spread_of(data.y));
    assert_false(noted("settle"));
    arena_release(&test_memory);
}

TEST(every_kernel_and_degree) {
    for (surf_kernel kernel = SURF_KERNEL_GAUSSIAN; kernel <= SURF_KERNEL_WENDLAND; ++kernel)
        for (int degree = -1; degree <= 1; ++degree) {
            surf_rbf_options options = fixed_options(0, kernel, 1.5, 1e-4);
            options.degree = degree;
            if (kernel >= SURF_KERNEL_INVERSE_MULTIQUADRIC && kernel <= SURF_KERNEL_MULTIQUADRIC)
                options.power = degree == 0 ? 0.5 : 0.7;
            compare(smooth_samples(700, 3, 2, 0.1), 45, options);
        }
}

TEST(wide_gaussians_and_small_ridges) {
    const double epsilons[] = {0.1, 0.5, 1, 3};
    const size_t rows[] = {60, 200, 6000};
    for (size_t e = 0; e < COUNT_OF(epsilons); ++e)
        for (size_t r = 0; r < COUNT_OF(rows); ++r)
            compare(smooth_samples(rows[r], 2, 1, 0.2), 90,
                    fixed_options(0, SURF_KERNEL_GAUSSIAN, epsilons[e], 1e-8));
}

TEST(many_rows_through_a_sampled_preconditioner) {
    compare(smooth_samples(70000, 2, 1, 0.3), 400, fixed_options(0, SURF_KERNEL_GAUSSIAN, 2, 1e-8));
}

TEST(a_unit_that_only_one_row_reaches) {
    const samples data = smooth_samples(70000, 2, 1, 0.3);
    surf_rbf_options options = fixed_options(0, SURF_KERNEL_GAUSSIAN, 12, 1e-8);
    const surf_output centers = uniform_matrix(400, 2);
    centers.values[0] = output_row(data.x, 12345)[0] = 9;
    centers.values[1] = output_row(data.x, 12345)[1];
    options.given_centers = matrix_of(centers);
    assert_near(fit_and_predict(data, &options, centers).values[0], data.y.values[12345], 1e-5);
}

TEST(no_ridge_and_dependent_units_still_fit) {
    const samples data = smooth_samples(2000, 2, 1, 0);
    const surf_rbf_options options = fixed_options(200, SURF_KERNEL_GAUSSIAN, 1, 0);
    assert_at_most(rms_gap(fit_and_predict(data, &options, data.x), data.y), 1e-5);
}

TEST(the_reported_errors_are_those_of_refitting_without_each_row) {
    const samples data = smooth_samples(60, 2, 1, 0.2);
    surf_rbf_options options = fixed_options(0, SURF_KERNEL_GAUSSIAN, 2, 1e-3);
    options.given_centers = matrix_of(uniform_matrix(15, 2));
    const samples twice = {new_matrix(&test_memory, 120, 2), new_matrix(&test_memory, 120, 1)};
    for (size_t first = 0; first < 120; first += 60) {
        copy_matrix(output_rows(twice.x, first, 60), matrix_of(data.x));
        copy_matrix(output_rows(twice.y, first, 60), matrix_of(data.y));
    }
    const surf_output left_out = new_matrix(&test_memory, 60, 1);
    for (size_t i = 0; i < 60; ++i) {
        const samples others = {output_rows(twice.x, i + 1, 59), output_rows(twice.y, i + 1, 59)};
        left_out.values[i] = by_lapack(others, &options, output_rows(data.x, i, 1)).values[0];
    }
    surf_model *model = fit(data, &options);
    const surf_report report = surf_model_describe(model)->report;
    assert_near(report.validation_rmse, rms_gap(left_out, data.y), 1e-9);
    assert_near(report.train_rmse, rms_gap(predict(model, data.x), data.y), 1e-9);
    surf_model_free(model);
}

RUN_TESTS(CASE(every_kernel_and_degree), CASE(wide_gaussians_and_small_ridges),
          CASE(many_rows_through_a_sampled_preconditioner), CASE(a_unit_that_only_one_row_reaches),
          CASE(no_ridge_and_dependent_units_still_fit),
          CASE(the_reported_errors_are_those_of_refitting_without_each_row))

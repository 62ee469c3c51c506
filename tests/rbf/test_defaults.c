/* Fits with no options, on inputs that trouble other tools. */
#include "support/networks.h"

static surf_output mapped(surf_output source, double first, double others, double offset) {
    const surf_output copy = new_copy(&test_memory, matrix_of(source));
    for (size_t i = 0; i < copy.rows; ++i)
        for (size_t d = 0; d < copy.columns; ++d)
            output_row(copy, i)[d] = output_row(copy, i)[d] * (d == 0 ? first : others) + offset;
    return copy;
}

TEST(the_units_of_inputs_and_targets_do_not_matter) {
    const samples data = smooth_samples(300, 2, 1, 0.05);
    const samples fresh = smooth_samples(200, 2, 1, 0);
    const surf_output expected = fit_and_predict(data, NULL, fresh.x);
    assert_at_most(rms_gap(expected, fresh.y), 0.03);
    const double factors[][3] = {{4500, 4500, 1}, {1, 10000, 1e-300}, {1e300, 1e-300, 1e300}};
    for (size_t i = 0; i < COUNT_OF(factors); ++i) {
        const samples other = {mapped(data.x, factors[i][0], factors[i][1], 0),
                               mapped(data.y, factors[i][2], 1, 0)};
        const surf_output y =
            fit_and_predict(other, NULL, mapped(fresh.x, factors[i][0], factors[i][1], 0));
        assert_at_most(largest_gap(mapped(y, 1 / factors[i][2], 1, 0), expected), 1e-3);
    }
    const samples raised = {data.x, mapped(data.y, 1, 1, 1000)};
    assert_at_most(
        largest_gap(fit_and_predict(raised, NULL, fresh.x), mapped(expected, 1, 1, 1000)), 1e-3);
}

static surf_output with_extra_column(surf_output x, double share_of_first) {
    const surf_output wider = new_matrix(&test_memory, x.rows, x.columns + 1);
    copy_matrix(wider, matrix_of(x));
    for (size_t i = 0; i < x.rows; ++i)
        output_row(wider, i)[x.columns] = 7 + share_of_first * output_row(x, i)[0];
    return wider;
}

TEST(a_constant_or_repeated_column_changes_little) {
    const samples data = smooth_samples(300, 2, 1, 0.05);
    const surf_output queries = uniform_matrix(200, 2);
    const surf_output expected = fit_and_predict(data, NULL, queries);
    for (int share = 0; share < 2; ++share) {
        const samples wider = {with_extra_column(data.x, share), data.y};
        assert_at_most(
            rms_gap(fit_and_predict(wider, NULL, with_extra_column(queries, share)), expected),
            0.025);
    }
}

TEST(a_linear_term_on_a_tilted_plane_keeps_what_the_data_supports) {
    const samples data = smooth_samples(200, 3, 1, 0);
    for (size_t i = 0; i < 200; ++i) {
        double *x = output_row(data.x, i);
        x[2] = 0.3 * x[0] - 0.7 * x[1] + 2;
        data.y.values[i] = sin(3 * x[0]) + x[1];
    }
    surf_rbf_options options = fixed_options(40, SURF_KERNEL_CUBIC, 1, 1e-8);
    options.degree = 1;
    surf_model *model = fit(data, &options);
    surf_layer polynomial;
    surf_model_layer(model, 1, &polynomial);
    assert_int_equal(polynomial.terms.rows, 3);
    for (size_t i = 0; i < 200; ++i)
        output_row(data.x, i)[2] += 1e-3;
    assert_at_most(largest_gap(predict(model, data.x), data.y), 0.02);
    surf_model_free(model);
}

TEST(heavy_noise_is_smoothed_and_its_size_is_reported) {
    const samples data = smooth_samples(50, 1, 1, 0.5);
    const samples truth = smooth_samples(500, 1, 1, 0);
    surf_model *model = fit(data, NULL);
    assert_at_most(rms_gap(predict(model, truth.x), truth.y), 0.3);
    assert_near(surf_model_describe(model)->report.validation_rmse, 0.55, 0.15);
    surf_model_free(model);
}

TEST(with_300_inputs_it_is_no_worse_than_a_linear_model) {
    const samples all = {uniform_matrix(800, 300), new_matrix(&test_memory, 800, 1)};
    for (size_t i = 0; i < 800; ++i) {
        all.y.values[i] = 0.5 * normal();
        for (size_t d = 0; d < 300; ++d)
            all.y.values[i] += cos((double)d) * output_row(all.x, i)[d];
    }
    const samples train = {output_rows(all.x, 0, 500), output_rows(all.y, 0, 500)};
    const surf_output y = fit_and_predict(train, NULL, output_rows(all.x, 500, 300));
    /* Least squares on p of n dimensions has the error sigma sqrt(1 + p / (n - p - 1)). */
    assert_at_most(rms_gap(y, output_rows(all.y, 500, 300)), 1.1 * 0.5 * sqrt(1 + 301.0 / 198));
}

TEST(tiny_and_flat_data_fit) {
    for (size_t rows = 1; rows <= 5; ++rows) {
        const samples data = smooth_samples(rows, 2, 1, 0);
        for (size_t i = 0; i < rows; ++i)
            data.y.values[i] = 4.5;
        assert_near(fit_and_predict(data, NULL, uniform_matrix(1, 2)).values[0], 4.5, 1e-9);
    }
}

TEST(the_model_is_the_same_at_any_thread_count) {
    const samples data = smooth_samples(10000, 3, 2, 0.1);
    const size_t threads[] = {1, 2, 7};
    const char *first = NULL;
    surf_rbf_options options = surf_rbf_defaults();
    options.effort = SURF_EFFORT_QUICK;
    for (size_t i = 0; i < COUNT_OF(threads); ++i) {
        surf_set_threads(threads[i]);
        surf_model *model = fit(data, &options);
        size_t size;
        const char *bytes = model_bytes(model, &size);
        first = i == 0 ? bytes : first;
        assert_memory_equal(bytes, first, size);
        surf_model_free(model);
    }
    surf_set_threads(0);
}

static surf_status try_fit(samples data, surf_rbf_options options) {
    surf_model *model;
    const surf_status status =
        surf_rbf_fit(matrix_of(data.x), matrix_of(data.y), &options, &model, ERROR);
    surf_model_free(model);
    return status;
}

TEST(wrong_calls_are_named) {
    const samples data = smooth_samples(20, 2, 1, 0);
    assert_fails(try_fit(data, fixed_options(4, SURF_KERNEL_GAUSSIAN, 0, 1)), SURF_BAD_ARGUMENT,
                 "--epsilon");
    assert_fails(try_fit(data, fixed_options(4, SURF_KERNEL_GAUSSIAN, 1, -1)), SURF_BAD_ARGUMENT,
                 "--ridge");
    assert_fails(try_fit(data, (surf_rbf_options){0}), SURF_BAD_ARGUMENT, "defaults");
    assert_fails(try_fit((samples){data.x, output_rows(data.y, 0, 3)}, surf_rbf_defaults()),
                 SURF_BAD_ARGUMENT, "20 rows");
    output_row(data.x, 7)[1] = NAN;
    assert_fails(try_fit(data, surf_rbf_defaults()), SURF_BAD_DATA, "Row 7, column 1");
}

RUN_TESTS(CASE(the_units_of_inputs_and_targets_do_not_matter),
          CASE(a_constant_or_repeated_column_changes_little),
          CASE(a_linear_term_on_a_tilted_plane_keeps_what_the_data_supports),
          CASE(heavy_noise_is_smoothed_and_its_size_is_reported),
          CASE(with_300_inputs_it_is_no_worse_than_a_linear_model), CASE(tiny_and_flat_data_fit),
          CASE(the_model_is_the_same_at_any_thread_count), CASE(wrong_calls_are_named))

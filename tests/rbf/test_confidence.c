/* Error bars and probabilities, against the truth that made the data. */
#include "support/networks.h"

static surf_output deviations_at(const surf_model *model, surf_output x) {
    const surf_output deviations = new_matrix(&test_memory, x.rows, 1);
    assert_ok(surf_model_uncertainty(model, matrix_of(x), deviations, ERROR));
    return deviations;
}

TEST(error_bars_hold_the_noise_and_grow_away_from_the_data) {
    surf_model *model = fit(smooth_samples(600, 2, 1, 0.1), NULL);
    const surf_output x = {(double[]){0.5, 0.5, 1.5, 1.5, 6, 6}, 3, 2, 0};
    const double *deviations = deviations_at(model, x).values;
    assert_near(deviations[0], 0.1, 0.012);
    require(deviations[1] > 1.5 * deviations[0] && deviations[2] > deviations[1]);
    require(surf_model_count_far(model, matrix_of(x)) == 2);
    surf_model_free(model);
}

TEST(kernels_that_do_not_decay_have_no_error_bars) {
    const surf_rbf_options options = fixed_options(10, SURF_KERNEL_CUBIC, 1, 1e-6);
    const samples data = smooth_samples(50, 1, 1, 0.1);
    surf_model *model = fit(data, &options);
    assert_fails(surf_model_uncertainty(model, matrix_of(data.x), data.y, ERROR), SURF_BAD_ARGUMENT,
                 "decays");
    surf_model_free(model);
}

static double true_chance(const double *x) {
    return 1 / (1 + exp(4 - 4 * x[0] - 4 * x[1]));
}

TEST(probabilities_are_calibrated) {
    const samples data = smooth_samples(3000, 2, 2, 0);
    for (size_t i = 0; i < data.x.rows; ++i) {
        output_row(data.y, i)[1] = uniform(0, 1) < true_chance(output_row(data.x, i));
        output_row(data.y, i)[0] = 1 - output_row(data.y, i)[1];
    }
    const surf_variable inputs[] = {{.name = "u"}, {.name = "v", .position = 1}};
    const surf_variable target = {
        "class", 2, SURF_COLUMN_CATEGORY, 2, (const char *[]){"no", "yes"}, 0};
    surf_rbf_options options = surf_rbf_defaults();
    options.schema = &(surf_schema){inputs, &target, 2, 1, 3, true, NULL};
    surf_model *model = fit(data, &options);
    const samples fresh = smooth_samples(500, 2, 1, 0);
    for (size_t i = 0; i < fresh.x.rows; ++i)
        fresh.y.values[i] = true_chance(output_row(fresh.x, i));
    assert_at_most(rms_gap(output_columns(predict(model, fresh.x), 1, 1), fresh.y), 0.04);
    assert_at_most(gradient_error(model, output_rows(fresh.x, 0, 20)), 1e-5);
    surf_model_free(model);
}

RUN_TESTS(CASE(error_bars_hold_the_noise_and_grow_away_from_the_data),
          CASE(kernels_that_do_not_decay_have_no_error_bars), CASE(probabilities_are_calibrated))

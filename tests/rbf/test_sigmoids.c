#include "support/networks.h"

static surf_rbf_options units_of(surf_network network, size_t count) {
    surf_rbf_options options = surf_rbf_defaults();
    options.network = network;
    options.centers = count;
    options.refine = SURF_REFINE_ALL;
    options.kernel = network == SURF_NETWORK_PLAIN ? SURF_KERNEL_GAUSSIAN : SURF_KERNEL_AUTO;
    return options;
}

static double test_error(samples all, surf_network network, size_t count) {
    const surf_rbf_options options = units_of(network, count);
    const samples fresh = sample_range(all, 1000, 300);
    return rms_gap(fit_and_predict(sample_range(all, 0, 1000), &options, fresh.x), fresh.y);
}

TEST(sigmoids_win_on_a_ridge_and_radial_units_on_bumps) {
    const samples ridge = {uniform_matrix(1300, 20), new_matrix(&test_memory, 1300, 1)};
    const samples bumps = {output_columns(ridge.x, 0, 3), new_matrix(&test_memory, 1300, 1)};
    for (size_t i = 0; i < 1300; ++i) {
        const double *x = output_row(ridge.x, i);
        for (size_t d = 0; d < 20; ++d)
            ridge.y.values[i] += cos((double)d) * (x[d] - 0.5);
        ridge.y.values[i] = erf(2 * ridge.y.values[i]) + 0.002 * normal();
        for (size_t k = 1; k <= 2; ++k)
            bumps.y.values[i] += exp(-40 * (pow(x[0] - 0.33 * (double)k, 2) + pow(x[1] - 0.5, 2) +
                                            pow(x[2] - 0.3 * (double)k, 2)));
    }
    const double ridge_by_radial = test_error(ridge, SURF_NETWORK_PLAIN, 2);
    const double bumps_by_sigmoid = test_error(bumps, SURF_NETWORK_SIGMOID, 4);
    assert_at_most(test_error(ridge, SURF_NETWORK_SIGMOID, 2), ridge_by_radial / 3);
    assert_at_most(test_error(bumps, SURF_NETWORK_PLAIN, 4), bumps_by_sigmoid / 3);
    assert_at_most(test_error(ridge, SURF_NETWORK_MIXED, 2), ridge_by_radial / 2);
    assert_at_most(test_error(bumps, SURF_NETWORK_MIXED, 4), bumps_by_sigmoid / 2);
}

static double by_formula(const surf_model *model, const double *x) {
    const surf_model_info *info = surf_model_describe(model);
    surf_layer units;
    surf_model_layer(model, 1, &units);
    double sum = units.weights.values[0];
    surf_model_layer(model, 0, &units);
    for (size_t k = 0; k < units.slopes.columns; ++k) {
        double u = matrix_row(units.slopes, info->inputs)[k];
        double r = 0;
        for (size_t d = 0; d < info->inputs; ++d) {
            u += matrix_row(units.slopes, d)[k] * (x[d] - info->offset[d]) * info->factor[d];
            r = info->centers.rows > 0
                    ? hypot(r, (x[d] - matrix_row(info->centers, k)[d]) * info->factor[d])
                    : 0;
        }
        u += r > 0 ? r * matrix_row(units.slopes, info->inputs + 1)[k] : 0;
        sum += units.weights.values[k] *
               (double[]){0, 1 / (1 + exp(-u)), tanh(u), fmin(fmax(u, 0), 1)}[units.activation];
    }
    return sum;
}

TEST(each_activation_follows_its_formula_and_has_a_gradient) {
    const samples data = smooth_samples(300, 3, 2, 0.05);
    const surf_output x = uniform_matrix(20, 3);
    for (size_t i = 0; i < 6; ++i) {
        surf_rbf_options options =
            units_of(i < 3 ? SURF_NETWORK_SIGMOID : SURF_NETWORK_MIXED, i == 4 ? 130 : 7);
        options.activation = (surf_activation)(1 + i % 3);
        options.effort = SURF_EFFORT_QUICK;
        surf_model *model = fit(data, &options);
        assert_ok(surf_model_save(model, "sigmoid.surf", ERROR));
        surf_model_free(model);
        assert_ok(surf_model_load("sigmoid.surf", &model, ERROR));
        assert_near(predict(model, x).values[0], by_formula(model, x.values), 1e-10);
        assert_at_most(gradient_error(model, x), 1e-4);
        surf_model_free(model);
    }
}

RUN_TESTS(CASE(sigmoids_win_on_a_ridge_and_radial_units_on_bumps),
          CASE(each_activation_follows_its_formula_and_has_a_gradient))

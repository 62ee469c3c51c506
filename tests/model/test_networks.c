/* Normalized and local-linear networks against their formulas, and gradients against differences.
 */
#include "support/networks.h"

static double by_formula(const surf_model *model, surf_network network, const double *x) {
    const surf_model_info *info = surf_model_describe(model);
    surf_layer units;
    surf_model_layer(model, 0, &units);
    const size_t count = info->centers.rows;
    double sum = 0;
    double total = 0;
    for (size_t k = 0; k < count; ++k) {
        double square = 0;
        double weight = units.weights.values[k];
        for (size_t d = 0; d < info->inputs; ++d) {
            const double offset = (x[d] - matrix_row(info->centers, k)[d]) * info->factor[d];
            square += offset * offset;
            if (network >= SURF_NETWORK_LOCAL_LINEAR)
                weight += units.weights.values[(d + 1) * count + k] * offset;
        }
        const double narrowing = units.narrowing.rows > 0 ? units.narrowing.values[k] : 1;
        const double value =
            kernel_formula(units.kernel, units.epsilon * narrowing * sqrt(square), units.power);
        sum += weight * value;
        total += value;
    }
    return network == SURF_NETWORK_NORMALIZED || network == SURF_NETWORK_NORMALIZED_LOCAL_LINEAR
               ? sum / total
               : sum;
}

TEST(each_network_follows_its_formula_and_has_true_gradients) {
    const samples data = smooth_samples(900, 3, 2, 0);
    const surf_output x = uniform_matrix(21, 3);
    for (surf_network network = SURF_NETWORK_PLAIN; network <= SURF_NETWORK_NORMALIZED_LOCAL_LINEAR;
         ++network)
        for (size_t local = 0; local < 2; ++local) {
            surf_rbf_options options = fixed_options(137, SURF_KERNEL_MATERN52, 0.8, 1e-4);
            options.network = network;
            options.local_widths = local == 1;
            options.degree = SURF_DEGREE_NONE;
            options.scale = SURF_SCALE_STANDARD;
            surf_model *model = fit(data, &options);
            const surf_output y = predict(model, x);
            for (size_t i = 0; i < x.rows; ++i)
                assert_near(output_row(y, i)[0], by_formula(model, network, output_row(x, i)),
                            1e-11);
            assert_at_most(surf_model_describe(model)->report.train_rmse, 0.03);
            assert_at_most(gradient_error(model, x), 1e-6);

            surf_model *loaded;
            assert_ok(surf_model_save(model, "network.surf", ERROR));
            assert_ok(surf_model_load("network.surf", &loaded, ERROR));
            assert_at_most(largest_gap(predict(loaded, x), y), 0);
            surf_model_free(loaded);
            surf_model_free(model);
        }
}

/* At a center, central differences also give the limit, and 0 for a cusp. */
TEST(each_kernel_has_true_gradients_at_its_centers_too) {
    const samples data = smooth_samples(200, 2, 1, 0);
    for (surf_kernel kernel = SURF_KERNEL_GAUSSIAN; kernel <= SURF_KERNEL_WENDLAND; ++kernel) {
        surf_rbf_options options = fixed_options(20, kernel, 1.5, 1e-3);
        options.degree = 2;
        surf_model *model = fit(data, &options);
        assert_at_most(gradient_error(model, uniform_matrix(9, 2)), 1e-6);
        assert_at_most(
            gradient_error(model, new_copy(&test_memory, surf_model_describe(model)->centers)),
            1e-6);
        surf_model_free(model);
    }
}

TEST(a_normalized_network_far_away_gives_the_nearest_weight) {
    surf_rbf_options options = fixed_options(0, SURF_KERNEL_GAUSSIAN, 4, 1e-6);
    options.given_centers = (surf_matrix){(const double[]){0, 0.5, 1}, 3, 1, 0};
    options.network = SURF_NETWORK_NORMALIZED;
    options.degree = SURF_DEGREE_NONE;
    surf_model *model = fit(smooth_samples(50, 1, 1, 0), &options);
    surf_layer units;
    surf_model_layer(model, 0, &units);
    const surf_output y = predict(model, (surf_output){(double[]){-12.5, 13.5, 1e6}, 3, 1, 0});
    assert_near(y.values[0], units.weights.values[0], 1e-12);
    assert_near(y.values[1], units.weights.values[2], 1e-12);
    assert_near(y.values[2], units.weights.values[2], 1e-12);
    surf_model_free(model);
    options.kernel = SURF_KERNEL_WENDLAND;
    assert_fails(surf_rbf_check(&options, ERROR), SURF_BAD_ARGUMENT, "changes sign or vanishes");
}

RUN_TESTS(CASE(each_network_follows_its_formula_and_has_true_gradients),
          CASE(each_kernel_has_true_gradients_at_its_centers_too),
          CASE(a_normalized_network_far_away_gives_the_nearest_weight))

/* Interpolation by a partition of unity, beside the dense solution. */
#include "support/networks.h"

static surf_rbf_options by_method(surf_method method, surf_kernel kernel) {
    surf_rbf_options options = surf_rbf_defaults();
    options.method = method;
    options.kernel = kernel;
    options.smoothing = 0;
    return options;
}

static samples on_waves(surf_output x) {
    const samples data = {x, new_matrix(&test_memory, x.rows, 1)};
    for (size_t i = 0; i < x.rows; ++i)
        data.y.values[i] = sin(5 * output_row(x, i)[0]) * cos(4 * output_row(x, i)[1]);
    return data;
}

TEST(it_passes_through_the_data_with_a_continuous_gradient) {
    for (size_t inputs = 1; inputs <= 3; ++inputs) {
        const samples data = smooth_samples(1500, inputs, inputs == 2 ? 18 : 1, 0);
        const surf_rbf_options options = by_method(SURF_METHOD_PATCHES, SURF_KERNEL_CUBIC);
        surf_model *model = fit(data, &options);
        assert_at_most(largest_gap(predict(model, data.x), data.y), 1e-8);
        const surf_output around = uniform_matrix(300, inputs);
        for (size_t i = 0; i < around.rows * inputs; ++i)
            around.values[i] = 1.4 * around.values[i] - 0.2;
        assert_at_most(gradient_error(model, around), 1e-4);
        surf_model *loaded;
        assert_ok(surf_model_save(model, "patches.surf", ERROR));
        assert_ok(surf_model_load("patches.surf", &loaded, ERROR));
        const surf_output many = uniform_matrix(9000, inputs);
        require(largest_gap(predict(loaded, output_rows(many, 0, 50)),
                            output_rows(predict(model, many), 0, 50)) == 0);
        surf_model_free(loaded);
        surf_model_free(model);
    }
}

/* A cluster in a cloud, survey lines, a grid with holes, and a round gap. */
static void lay_out(size_t layout, size_t index, double *x) {
    if (layout == 0 && index % 8 != 0)
        for (size_t d = 0; d < 2; ++d)
            x[d] = 0.5 + 0.01 * normal();
    if (layout == 1 || layout == 2)
        x[1] = layout == 1 ? round(11 * x[1]) / 11 : round(60 * x[1]) / 60;
    if (layout == 2)
        x[0] = round(60 * x[0]) / 60;
    while (layout == 3 && hypot(x[0] - 0.4, x[1] - 0.4) < 0.15)
        x[0] = uniform(0, 1);
}

TEST(hard_layouts_are_as_accurate_as_the_dense_solution) {
    const samples fresh = on_waves(uniform_matrix(2000, 2));
    for (size_t layout = 0; layout < 4; ++layout) {
        const surf_output x = uniform_matrix(2000, 2);
        for (size_t i = 0; i < x.rows; ++i)
            lay_out(layout, i, output_row(x, i));
        const surf_rbf_options dense = by_method(SURF_METHOD_DENSE, SURF_KERNEL_THIN_PLATE_SPLINE);
        const surf_rbf_options patches =
            by_method(SURF_METHOD_PATCHES, SURF_KERNEL_THIN_PLATE_SPLINE);
        assert_at_most(rms_gap(fit_and_predict(on_waves(x), &patches, fresh.x), fresh.y),
                       1.1 * rms_gap(fit_and_predict(on_waves(x), &dense, fresh.x), fresh.y));
    }
}

TEST(many_noisy_sites_choose_patches_and_a_smoothing) {
    surf_rbf_options options = surf_rbf_defaults();
    options.centers = SURF_CENTERS_ALL;
    surf_model *model = fit(smooth_samples(13000, 2, 1, 0.1), &options);
    const surf_report *report = &surf_model_describe(model)->report;
    assert_int_equal(report->method, SURF_METHOD_PATCHES);
    assert_near(report->validation_rmse, 0.1, 0.01);
    const samples truth = smooth_samples(500, 2, 1, 0);
    assert_at_most(rms_gap(predict(model, truth.x), truth.y), 0.03);
    surf_model_free(model);
}

RUN_TESTS(CASE(it_passes_through_the_data_with_a_continuous_gradient),
          CASE(hard_layouts_are_as_accurate_as_the_dense_solution),
          CASE(many_noisy_sites_choose_patches_and_a_smoothing))

#include "support/networks.h"

/* The formulas of docs/models.md, from the public parts alone. */
static double warped(const surf_warps *warps, size_t index, const double *x) {
    const double at = x[(size_t)warps->inputs.values[index]];
    const double *knots = matrix_row(warps->knots, index);
    const double *values = matrix_row(warps->values, index);
    const double *slopes = matrix_row(warps->slopes, index);
    size_t k = 0;
    while (k + 1 < warps->knots.columns && knots[k + 1] <= at)
        ++k;
    if (at < knots[0] || k + 1 == warps->knots.columns)
        return values[k] + slopes[k] * (at - knots[k]);
    const double length = knots[k + 1] - knots[k];
    const double t = (at - knots[k]) / length;
    return (1 - t) * (1 - t) * ((1 + 2 * t) * values[k] + t * length * slopes[k]) +
           t * t * ((3 - 2 * t) * values[k + 1] - (1 - t) * length * slopes[k + 1]);
}

static double distance_between(const surf_model_info *info, const surf_layer *layer,
                               const double *x, const double *center) {
    double gaps[16];
    size_t count = 0;
    for (size_t f = 0; f < info->inputs + info->warps.inputs.rows; ++f) {
        const double gap = f < info->inputs ? (x[f] - center[f]) * info->factor[f]
                                            : warped(&info->warps, f - info->inputs, x) -
                                                  warped(&info->warps, f - info->inputs, center);
        const double scale = layer->scales.rows > 0 ? layer->scales.values[f] : 1;
        if (scale != 0)
            gaps[count++] = gap * scale;
    }
    double r = 0;
    for (size_t f = 0; f < count; ++f) {
        const double gap = layer->mixing.rows > 0
                               ? inner_product(matrix_row(layer->mixing, f), gaps, count)
                               : gaps[f];
        r = layer->distance == SURF_DISTANCE_MANHATTAN ? r + fabs(gap) : hypot(r, gap);
    }
    return r;
}

static double unit_value(const surf_model_info *info, const surf_layer *layer, size_t unit,
                         const double *x) {
    double value = 1;
    for (size_t d = 0; d < layer->terms.columns; ++d) {
        const size_t input = (size_t)matrix_row(layer->terms, unit)[d];
        if (input > 0)
            value *= (x[input - 1] - info->offset[input - 1]) * info->factor[input - 1];
    }
    if (layer->terms.rows > 0)
        return value;
    const double r = distance_between(info, layer, x, matrix_row(info->centers, unit));
    return kernel_formula(layer->kernel, layer->epsilon * r, layer->power);
}

static double by_formula(const surf_model *model, const double *x, size_t target) {
    const surf_model_info *info = surf_model_describe(model);
    double sum = 0;
    for (size_t i = 0; i < info->layers; ++i) {
        surf_layer layer;
        surf_model_layer(model, i, &layer);
        for (size_t k = 0; k < layer.weights.columns; ++k)
            sum += matrix_row(layer.weights, target)[k] * unit_value(info, &layer, k, x);
    }
    return sum;
}

static surf_model *example(surf_kernel kernel) {
    surf_rbf_options options = fixed_options(150, kernel, 0.4, 1e-2);
    options.degree = 2;
    options.scale = SURF_SCALE_STANDARD;
    return fit(smooth_samples(400, 3, 4, 0.1), &options);
}

TEST(the_manual_formula_gives_the_prediction) {
    for (surf_kernel kernel = SURF_KERNEL_GAUSSIAN; kernel <= SURF_KERNEL_WENDLAND; ++kernel) {
        surf_model *model = example(kernel);
        const surf_output x = uniform_matrix(23, 3);
        const surf_output y = predict(model, x);
        for (size_t i = 0; i < y.rows; ++i)
            for (size_t j = 0; j < y.columns; ++j)
                assert_near(output_row(y, i)[j], by_formula(model, output_row(x, i), j), 1e-11);
        surf_model_free(model);
    }
}

TEST(it_gives_that_of_a_learned_distance_too) {
    const samples data = smooth_samples(250, 3, 1, 0.02);
    for (size_t i = 0; i < data.x.rows; ++i) {
        double *x = output_row(data.x, i);
        data.y.values[i] += x[2] > 0.5;
        x[0] = exp(4 * x[0]);
    }
    surf_model *model = fit(sample_range(data, 0, 200), NULL);
    require(surf_model_describe(model)->warps.inputs.rows > 0 &&
            surf_model_describe(model)->layers > 2);
    const surf_output y = predict(model, data.x);
    for (size_t i = 0; i < y.rows; ++i)
        assert_near(y.values[i], by_formula(model, output_row(data.x, i), 0), 1e-8);
    surf_model_free(model);
}

TEST(one_row_gives_the_same_bits_as_a_batch) {
    surf_model *model = example(SURF_KERNEL_GAUSSIAN);
    const surf_output x = output_columns(uniform_matrix(3001, 5), 1, 3);
    const surf_output y = predict(model, x);
    for (size_t i = 0; i < x.rows; ++i)
        require(largest_gap(predict(model, output_rows(x, i, 1)), output_rows(y, i, 1)) == 0);
    surf_model_free(model);
}

TEST(a_bad_row_is_missing_alone_and_a_bad_size_is_an_error) {
    surf_model *model = example(SURF_KERNEL_WENDLAND);
    const surf_output x = uniform_matrix(4, 3);
    output_row(x, 1)[2] = NAN;
    output_row(x, 2)[0] = INFINITY;
    const surf_output y = predict(model, x);
    for (size_t i = 0; i < 4; ++i)
        assert_int_equal(isnan(output_row(y, i)[3]) != 0, i == 1 || i == 2);
    assert_fails(surf_model_predict(model, matrix_of(uniform_matrix(4, 2)), y, ERROR),
                 SURF_BAD_ARGUMENT, "3 inputs, not 2");
    assert_fails(surf_model_predict(model, matrix_of(x), output_rows(y, 0, 3), ERROR),
                 SURF_BAD_ARGUMENT, "room for 4 x 4");
    surf_model_free(model);
}

TEST(scores_skip_missing_rows) {
    const double predicted[] = {1, NAN, 5, 2};
    const double observed[] = {2, 7, 2, 5};
    surf_score score;
    assert_ok(surf_score_predictions((surf_matrix){predicted, 4, 1, 0},
                                     (surf_matrix){observed, 4, 1, 0}, &score, ERROR));
    assert_int_equal(score.rows, 3);
    assert_near(score.rmse, sqrt(19.0 / 3), 1e-14);
    assert_near(score.mean_absolute_error, 7.0 / 3, 1e-14);
    assert_near(score.r_squared, 1 - 19.0 / 6, 1e-14);
}

RUN_TESTS(CASE(the_manual_formula_gives_the_prediction),
          CASE(it_gives_that_of_a_learned_distance_too),
          CASE(one_row_gives_the_same_bits_as_a_batch),
          CASE(a_bad_row_is_missing_alone_and_a_bad_size_is_an_error),
          CASE(scores_skip_missing_rows))

#include "support/networks.h"

samples smooth_samples(size_t rows, size_t inputs, size_t targets, double noise) {
    const samples data = {uniform_matrix(rows, inputs), new_matrix(&test_memory, rows, targets)};
    for (size_t i = 0; i < rows; ++i) {
        const double *x = output_row(data.x, i);
        for (size_t j = 0; j < targets; ++j)
            output_row(data.y, i)[j] = sin(4 * x[0] + (double)j) * cos(3 * x[1 % inputs]) +
                                       x[inputs - 1] + noise * normal();
    }
    return data;
}

surf_rbf_options fixed_options(size_t centers, surf_kernel kernel, double epsilon, double ridge) {
    surf_rbf_options options = surf_rbf_defaults();
    options.centers = centers;
    options.kernel = kernel;
    options.epsilon = epsilon;
    options.ridge = ridge;
    options.degree = 0;
    options.notes = fresh_notes();
    return options;
}

surf_model *fit(samples data, const surf_rbf_options *options) {
    surf_model *model;
    assert_ok(surf_rbf_fit(matrix_of(data.x), matrix_of(data.y), options, &model, ERROR));
    return model;
}

surf_output predict(const surf_model *model, surf_output x) {
    const surf_output y = new_matrix(&test_memory, x.rows, surf_model_describe(model)->targets);
    assert_ok(surf_model_predict(model, matrix_of(x), y, ERROR));
    return y;
}

surf_output fit_and_predict(samples data, const surf_rbf_options *options, surf_output x) {
    surf_model *model = fit(data, options);
    const surf_output y = predict(model, x);
    surf_model_free(model);
    return y;
}

double gradient_error(const surf_model *model, surf_output x) {
    const surf_model_info *info = surf_model_describe(model);
    const surf_output y = new_matrix(&test_memory, x.rows, info->targets);
    const surf_output gradients = new_matrix(&test_memory, x.rows, info->targets * x.columns);
    assert_ok(surf_model_gradient(model, matrix_of(x), y, gradients, ERROR));
    assert_at_most(largest_gap(y, predict(model, x)), 1e-9 * (1 + fabs(y.values[0])));
    double gap = 0;
    double steepest = 0;
    for (size_t d = 0; d < x.columns; ++d) {
        const double step = 1e-6 * info->summaries[d].deviation;
        const surf_output moved = new_copy(&test_memory, matrix_of(x));
        surf_output sides[2];
        for (size_t side = 0; side < 2; ++side) {
            for (size_t i = 0; i < x.rows; ++i)
                output_row(moved, i)[d] = output_row(x, i)[d] + (side == 0 ? -step : step);
            sides[side] = predict(model, moved);
        }
        for (size_t i = 0; i < x.rows * y.columns; ++i) {
            const double change = (sides[1].values[i] - sides[0].values[i]) / 2;
            const double miss = fabs(change - step * gradients.values[i * x.columns + d]);
            require(!isnan(miss));
            gap = fmax(gap, miss);
            steepest = fmax(steepest, fabs(change));
        }
    }
    return gap / steepest;
}

surf_rbf_options exact_options(surf_kernel kernel, double epsilon, double smoothing) {
    surf_rbf_options options = fixed_options(0, kernel, epsilon, NAN);
    options.degree = SURF_DEGREE_AUTO;
    options.smoothing = smoothing;
    return options;
}

samples sample_range(samples data, size_t first, size_t count) {
    return (samples){output_rows(data.x, first, count), output_rows(data.y, first, count)};
}

double largest_gap(surf_output first, surf_output second) {
    double largest = 0;
    for (size_t i = 0; i < first.rows; ++i)
        for (size_t j = 0; j < first.columns; ++j) {
            const double gap = fabs(output_row(first, i)[j] - output_row(second, i)[j]);
            require(!isnan(gap));
            largest = fmax(largest, gap);
        }
    return largest;
}

double rms_gap(surf_output first, surf_output second) {
    double length = 0;
    for (size_t i = 0; i < first.rows; ++i)
        for (size_t j = 0; j < first.columns; ++j)
            length = hypot(length, output_row(first, i)[j] - output_row(second, i)[j]);
    return length / sqrt((double)(first.rows * first.columns));
}

double spread_of(surf_output values) {
    surf_summary summary;
    assert_ok(surf_summarize(matrix_of(output_columns(values, 0, 1)), &summary, ERROR));
    return summary.deviation;
}

double kernel_formula(surf_kernel kernel, double s, double power) {
    switch (kernel) {
    case SURF_KERNEL_INVERSE_MULTIQUADRIC:
    case SURF_KERNEL_INVERSE_QUADRATIC:
        return pow(1 + s * s, -power);
    case SURF_KERNEL_MULTIQUADRIC:
        return -pow(1 + s * s, power);
    case SURF_KERNEL_LINEAR:
        return -s;
    case SURF_KERNEL_CUBIC:
        return pow(s, 3);
    case SURF_KERNEL_QUINTIC:
        return -pow(s, 5);
    case SURF_KERNEL_THIN_PLATE_SPLINE:
        return s == 0 ? 0 : s * s * log(s);
    case SURF_KERNEL_MATERN12:
        return exp(-s);
    case SURF_KERNEL_MATERN32:
        return (1 + s * sqrt(3)) * exp(-s * sqrt(3));
    case SURF_KERNEL_MATERN52:
        return (1 + s * sqrt(5) + 5 * s * s / 3) * exp(-s * sqrt(5));
    case SURF_KERNEL_WENDLAND:
        return s >= 1 ? 0 : pow(1 - s, power + 1) * ((power + 1) * s + 1);
    default:
        return exp(-s * s);
    }
}

char *model_bytes(const surf_model *model, size_t *size) {
    assert_ok(surf_model_save(model, "model.surf", ERROR));
    return read_bytes("model.surf", size);
}

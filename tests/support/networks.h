/* Data, fits and independent formulas for the tests of networks. */
#ifndef SUPPORT_NETWORKS_H
#define SUPPORT_NETWORKS_H

#include "support/check.h"

typedef struct samples {
    surf_output x, y;
} samples;

/* Uniform inputs, and smooth targets with Gaussian noise. */
samples smooth_samples(size_t rows, size_t inputs, size_t targets, double noise);

/* Everything given: no scaling, and a constant term. */
surf_rbf_options fixed_options(size_t centers, surf_kernel kernel, double epsilon, double ridge);

surf_model *fit(samples data, const surf_rbf_options *options);
surf_output predict(const surf_model *model, surf_output x);

/* Fits, predicts at x and frees the model. */
surf_output fit_and_predict(samples data, const surf_rbf_options *options, surf_output x);

/* The largest gap between the analytic gradient and central differences, over the largest slope. */
double gradient_error(const surf_model *model, surf_output x);

/* A center at each row, with everything given. */
surf_rbf_options exact_options(surf_kernel kernel, double epsilon, double smoothing);

samples sample_range(samples data, size_t first, size_t count);
double largest_gap(surf_output first, surf_output second);
double rms_gap(surf_output first, surf_output second);
double spread_of(surf_output values);

/* The manual's formula for each kernel, by libm. */
double kernel_formula(surf_kernel kernel, double s, double power);

char *model_bytes(const surf_model *model, size_t *size);

#endif

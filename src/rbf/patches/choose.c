/* The kernel and the smoothing of patches, by leaving out sites in a sample of them. */
#include "core/error.h"
#include "model/kernel.h"
#include "rbf/patches/cover.h"
#include "rbf/patches/patches.h"

enum { PROBED_PATCHES = 96, MOST_SMOOTHING_STEPS = 24 };

/* Smoother kernels swing more in gaps, where no site can be left out, so they must win clearly. */
static const struct {
    surf_kernel kernel;
    double handicap;
} kernels[] = {{SURF_KERNEL_THIN_PLATE_SPLINE, 1},
               {SURF_KERNEL_LINEAR, 1},
               {SURF_KERNEL_CUBIC, 1.1},
               {SURF_KERNEL_QUINTIC, 2}};

static surf_status measure(cover *all, const design *plan, double *error) {
    size_t *picked;
    surf_output predictions;
    TRY(probe_patches(all, plan, PROBED_PATCHES, &all->memory, &picked, &predictions));
    double sum = 0;
    for (size_t i = 0; i < predictions.rows; ++i)
        for (size_t j = 0; j < predictions.columns; ++j) {
            const double miss =
                (output_row(predictions, i)[j] - matrix_row(all->sites.y, picked[i])[j]) *
                all->job->target_factor[j];
            sum += row_weight(all->sites, picked[i]) * (isfinite(miss) ? miss * miss : 1);
        }
    *error = sqrt(sum);
    return SURF_OK;
}

/* Walks by factors of 4 from the kernel's size at about the spacing of the sites. */
static surf_status find_smoothing(cover *all, design *plan, double *least) {
    const patch_cell cell = cell_around(all, all->sites.x.rows / 2);
    double values[PANEL] = {pow(cell_margin(&cell, 0), 2)};
    const layer_design *part = plan->layers;
    simd()->apply_shape(&(radial_shape){part->kernel, part->epsilon, 0, 0, false}, values, PANEL);
    plan->penalty = fmax(fabs(values[0]), 1e-300) * all->job->mean_weight / 4;
    TRY(measure(all, plan, least));
    double ratio = 4;
    for (size_t step = 0; step < MOST_SMOOTHING_STEPS; ++step) {
        design trial = *plan;
        double error;
        trial.penalty *= ratio;
        TRY(measure(all, &trial, &error));
        if (error < 0.998 * *least) {
            *plan = trial;
            *least = error;
        } else if (step == 0) {
            ratio = 1 / ratio;
        } else {
            break;
        }
    }
    return SURF_OK;
}

static design with_kernel(const surf_rbf_options *options, design plan, surf_kernel kernel) {
    *plan.layers = (layer_design){.kernel = kernel,
                                  .distance = options->distance != SURF_DISTANCE_AUTO
                                                  ? options->distance
                                                  : SURF_DISTANCE_EUCLIDEAN,
                                  .epsilon = isnan(options->epsilon) ? 1 : options->epsilon};
    plan.degree =
        options->degree != SURF_DEGREE_AUTO ? options->degree : traits_of(kernel).least_degree;
    plan.penalty = options->smoothing;
    return plan;
}

static surf_status choose(cover *all, design *plan) {
    const surf_rbf_options *options = &all->job->options;
    const bool kernel_is_open = options->kernel == SURF_KERNEL_AUTO;
    double least = INFINITY;
    for (size_t i = 0; i < (kernel_is_open ? COUNT_OF(kernels) : 1); ++i) {
        const surf_kernel kernel = kernel_is_open ? kernels[i].kernel : options->kernel;
        if (kernel_is_open &&
            (!stays_definite(kernel, options->distance) || (options->smooth && has_cusp(kernel))))
            continue;
        design trial = with_kernel(options, *plan, kernel);
        double error;
        TRY(isnan(trial.penalty) ? find_smoothing(all, &trial, &error)
                                 : measure(all, &trial, &error));
        if (error * kernels[i].handicap < least || isinf(least)) {
            least = error * kernels[i].handicap;
            *plan = trial;
        }
    }
    return SURF_OK;
}

surf_status choose_for_patches(const training *job, row_block rows, design *plan) {
    if (job->options.kernel != SURF_KERNEL_AUTO && !isnan(job->options.smoothing)) {
        *plan = with_kernel(&job->options, *plan, job->options.kernel);
        return SURF_OK;
    }
    cover all;
    surf_status status = make_cover(job, rows, &all);
    if (status == SURF_OK)
        status = choose(&all, plan);
    release_cover(&all);
    return status;
}

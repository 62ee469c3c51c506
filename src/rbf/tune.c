/* The centers grow fourfold for as long as that pays. At each size the width of each promising
 * kernel is found by walking downhill, and every design is tried at its best ridge. */
#include "rbf/tune.h"

#include "core/error.h"
#include "core/matrix.h"
#include "model/kernel.h"
#include "rbf/kmeans.h"
#include "rbf/ridge_path.h"
#include "rbf/terms.h"

enum {
    FIRST_CENTERS = 64,
    MOST_CENTERS = 1024,
    CENTER_GROWTH = 4,
    LEAST_TUNING_ROWS = 8192,
    TUNING_ROWS_A_CENTER = 16,
    MOST_WIDTH_STEPS = 16,
    MOST_LINEAR_INPUTS = 1024
};

/* The share of the error by which a larger network, and another width, must be better. */
static const double least_growth_gain = 0.01;
static const double least_width_gain = 0.002;

/* A kernel this far behind the best is not tried on more centers. */
static const double promising_ratio = 1.02;

static const surf_kernel usual_kernels[] = {SURF_KERNEL_GAUSSIAN, SURF_KERNEL_MATERN32,
                                            SURF_KERNEL_MATERN12};

typedef struct candidate {
    design plan;
    int degree;
    double error;
} candidate;

typedef struct tuning {
    training *job;
    row_source rows;
    surf_matrix terms; /* that these rows support, at the usual degree */
    candidate candidates[COUNT_OF(usual_kernels)];
    size_t count;
} tuning;

static int usual_degree(const surf_rbf_options *options) {
    const int least = traits_of(options->kernel).least_degree;
    return options->degree != SURF_DEGREE_AUTO ? options->degree : least > 0 ? least : 0;
}

static bool width_is_open(const surf_rbf_options *options) {
    return isnan(options->epsilon) && traits_of(options->kernel).has_width;
}

static surf_status evaluate(const tuning *search, candidate *trial) {
    surf_model *model;
    TRY(build_network(search->job, &trial->plan, &model));
    ridge_choice choice = {0};
    const surf_status status = choose_ridge((problem){search->job, model, &search->rows},
                                            search->job->options.ridge, &choice);
    surf_model_free(model);
    trial->plan.ridge = choice.ridge;
    trial->error = choice.error;
    return status;
}

/* Keeps the trial if it is better by `gain`. */
static surf_status try_instead(const tuning *search, candidate trial, double gain, candidate *best,
                               bool *kept) {
    TRY(evaluate(search, &trial));
    *kept = trial.error < best->error * (1 - gain);
    if (*kept)
        *best = trial;
    return SURF_OK;
}

static surf_status try_width(const tuning *search, double ratio, candidate *best, bool *kept) {
    candidate trial = *best;
    trial.plan.epsilon *= ratio;
    return try_instead(search, trial, least_width_gain, best, kept);
}

static surf_status find_width(const tuning *search, candidate *best) {
    TRY(evaluate(search, best));
    if (!width_is_open(&search->job->options))
        return SURF_OK;
    double ratio = 0.5;
    bool kept;
    TRY(try_width(search, ratio, best, &kept));
    if (!kept) {
        ratio = 2;
        TRY(try_width(search, ratio, best, &kept));
    }
    for (size_t step = 0; kept && step < MOST_WIDTH_STEPS; ++step)
        TRY(try_width(search, ratio, best, &kept));
    return SURF_OK;
}

/* The root-mean-square distance from a center to the next, in the scaled space. */
static double spacing_of(const training *job, surf_matrix centers) {
    enum { PROBES = 32 };
    const double *factor = job->base.info.factor;
    double length = 0;
    size_t probes = 0;
    for (size_t k = 0; k < centers.rows; k += blocks_of(centers.rows, PROBES)) {
        double nearest = INFINITY;
        for (size_t other = 0; other < centers.rows; ++other) {
            double square = 0;
            for (size_t d = 0; d < centers.columns; ++d)
                square +=
                    pow((matrix_row(centers, k)[d] - matrix_row(centers, other)[d]) * factor[d], 2);
            nearest = square > 0 ? fmin(nearest, square) : nearest;
        }
        length += isinf(nearest) ? 1 : nearest;
        ++probes;
    }
    return sqrt(length / (double)probes);
}

static surf_status sample_for(tuning *search, size_t centers) {
    training *job = search->job;
    const size_t rows = greater(LEAST_TUNING_ROWS, TUNING_ROWS_A_CENTER * centers);
    TRY(source_sample(job->rows, rows, seed_for(job, RANDOM_TUNING_ROWS), &job->memory,
                      &search->rows, job->error));
    return supported_terms(job, &search->rows, usual_degree(&job->options), &job->memory,
                           &search->terms);
}

/* Tries the promising kernels on these centers, and puts the best first. */
static surf_status search_size(tuning *search, surf_matrix centers) {
    TRY(sample_for(search, centers.rows));
    const double spacing = spacing_of(search->job, centers);
    candidate *all = search->candidates;
    for (size_t i = 0; i < search->count; ++i) {
        design *plan = &all[i].plan;
        if (width_is_open(&search->job->options))
            plan->epsilon =
                plan->centers.rows == 0
                    ? 0.25 / spacing
                    : plan->epsilon * sqrt(spacing_of(search->job, plan->centers) / spacing);
        plan->centers = centers;
        plan->terms = search->terms;
        TRY(find_width(search, &all[i]));
        for (size_t j = i; j > 0 && all[j].error < all[j - 1].error; --j) {
            const candidate worse = all[j - 1];
            all[j - 1] = all[j];
            all[j] = worse;
        }
    }
    while (all[search->count - 1].error > promising_ratio * all[0].error)
        --search->count;
    return SURF_OK;
}

static surf_status grow(tuning *search) {
    training *job = search->job;
    for (size_t count = FIRST_CENTERS; count <= MOST_CENTERS; count *= CENTER_GROWTH) {
        const tuning before = *search;
        surf_matrix centers;
        TRY(place_centers(job, count, &job->memory, &centers));
        if (centers.rows == before.candidates[0].plan.centers.rows)
            break;
        TRY(search_size(search, centers));
        if (count > FIRST_CENTERS &&
            !(search->candidates[0].error < before.candidates[0].error * (1 - least_growth_gain))) {
            *search = before;
            break;
        }
    }
    return SURF_OK;
}

/* A finer step in the width, and a linear term. */
static surf_status polish(const tuning *search, candidate *best) {
    training *job = search->job;
    bool kept = !width_is_open(&job->options);
    if (!kept)
        TRY(try_width(search, sqrt(0.5), best, &kept));
    if (!kept)
        TRY(try_width(search, sqrt(2), best, &kept));
    if (job->options.degree != SURF_DEGREE_AUTO || best->degree > 0 ||
        job->base.info.inputs > MOST_LINEAR_INPUTS)
        return SURF_OK;
    candidate trial = *best;
    trial.degree = 1;
    TRY(supported_terms(job, &search->rows, 1, &job->memory, &trial.plan.terms));
    return try_instead(search, trial, 0, best, &kept);
}

static surf_status fixed_centers(training *job, surf_matrix *centers) {
    const surf_rbf_options *options = &job->options;
    *centers = options->given_centers;
    if (options->centers == 0)
        return SURF_OK;
    TRY(place_centers(job, options->centers, &job->memory, centers));
    if (centers->rows < options->centers)
        send_note(&options->notes, "The data has only %zu distinct row%s, so there %s, not %zu.",
                  centers->rows, plural(centers->rows),
                  centers->rows == 1 ? "is one center" : "are that many centers", options->centers);
    return SURF_OK;
}

surf_status choose_design(training *job, design *plan) {
    const surf_rbf_options *options = &job->options;
    const bool kernel_is_open = options->kernel == SURF_KERNEL_AUTO;
    tuning search = {.job = job, .count = kernel_is_open ? COUNT_OF(usual_kernels) : 1};
    for (size_t i = 0; i < search.count; ++i)
        search.candidates[i] =
            (candidate){.plan = {.kernel = kernel_is_open ? usual_kernels[i] : options->kernel,
                                 .epsilon = isnan(options->epsilon) ? 1 : options->epsilon,
                                 .ridge = options->ridge},
                        .degree = usual_degree(options)};
    candidate *best = &search.candidates[0];
    surf_matrix centers;
    TRY(fixed_centers(job, &centers));
    if (centers.rows > 0 && !kernel_is_open && !width_is_open(options) && !isnan(options->ridge)) {
        best->plan.centers = centers;
    } else {
        TRY(centers.rows > 0 ? search_size(&search, centers) : grow(&search));
        TRY(polish(&search, best));
    }
    *plan = best->plan;
    return supported_terms(job, job->rows, best->degree, &job->memory, &plan->terms);
}

/* A fit from start to end: scale, design, solve, validate. */
#include "core/error.h"
#include "linalg/linalg.h"
#include "rbf/design.h"
#include "rbf/exact.h"
#include "rbf/folds.h"
#include "rbf/grow.h"
#include "rbf/report.h"
#include "table/schema.h"

enum { MOST_FOLD_ROWS = 1 << 16, MOST_MERGED_ROWS = 1 << 18 };

static surf_status check_sizes(const training *job) {
    const row_block all = job->rows->all;
    const surf_matrix given = job->options.given_centers;
    if (all.x.rows != all.y.rows)
        return FAIL(job->error, SURF_BAD_ARGUMENT, "x has %zu rows and y has %zu; they must agree.",
                    all.x.rows, all.y.rows);
    if (all.x.rows == 0 || all.x.columns == 0 || all.y.columns == 0)
        return FAIL(job->error, SURF_BAD_DATA, "A fit needs at least one row, input and target.");
    if (given.rows > 0 && given.columns != all.x.columns)
        return FAIL(job->error, SURF_BAD_ARGUMENT, "The centers have %zu columns, and x has %zu.",
                    given.columns, all.x.columns);
    if (lesser(job->options.centers, all.x.rows) > LINALG_LARGEST_ORDER)
        return FAIL(job->error, SURF_BAD_ARGUMENT, "%zu --centers are past the limit of %d.",
                    lesser(job->options.centers, all.x.rows), LINALG_LARGEST_ORDER);
    return SURF_OK;
}

/* Forgetting is a weight on each row, by its age. */
static surf_status weigh_by_age(training *job, row_block *rows) {
    if (job->options.forgetting == 1)
        return SURF_OK;
    const surf_output weights = new_matrix(&job->memory, rows->x.rows, 1);
    if (weights.values == NULL)
        return out_of_memory(job->error);
    for (size_t i = 0; i < weights.rows; ++i)
        weights.values[i] =
            row_weight(*rows, i) * pow(job->options.forgetting, (double)(weights.rows - 1 - i));
    rows->weights = matrix_of(weights);
    return SURF_OK;
}

/* Merging equal rows changes no weight of the network, and keeps them in one fold. */
static surf_status distinct_rows(training *job, row_source *rows) {
    const surf_rbf_options *options = &job->options;
    const bool exact = options->centers == SURF_CENTERS_ALL;
    *rows = *job->rows;
    if (!exact &&
        (!design_is_open(options) || needs_folds(job) || source_rows(rows) > MOST_MERGED_ROWS))
        return SURF_OK;
    row_block all;
    TRY(sample_rows(job, job->rows, SIZE_MAX, RANDOM_TUNING_ROWS, &job->memory, &all));
    *rows = source_in_memory(all);
    return merge_sites(job, all, exact, &job->memory, &rows->all);
}

static surf_status solve_and_validate(training *job, const design *plan, const row_source *rows,
                                      surf_model **model) {
    held_out left_out;
    folds splits = {0};
    TRY(fit_design(job, plan, rows, &job->memory, model, &left_out));
    if (plan->refined == SURF_REFINE_ALL)
        return complete_report(job, plan, &plan->validated, false, &job->memory, *model);
    if (needs_folds(job)) {
        row_block sample;
        TRY(sample_rows(job, rows, MOST_FOLD_ROWS, RANDOM_VALIDATION_ROWS, &job->memory, &sample));
        TRY(make_folds(job, sample, &job->memory, &splits));
    }
    if (splits.count > 0)
        TRY(predict_folds(job, plan, &splits, &job->memory, &left_out));
    return complete_report(job, plan, &left_out, splits.count == 0, &job->memory, *model);
}

/* Trained units are far better on some data and far worse on other, so both are fitted. */
static surf_status try_rival(training *job, const row_source *rows, surf_model **model) {
    design plan;
    surf_model *rival = NULL;
    TRY(choose_rival(job, rows, &plan));
    const surf_status status = solve_and_validate(job, &plan, rows, &rival);
    const bool wins = status == SURF_OK &&
                      rival->info.report.validation_rmse < (*model)->info.report.validation_rmse;
    surf_model_free(wins ? *model : rival);
    *model = wins ? rival : *model;
    return status;
}

static surf_status train(training *job, surf_model **model) {
    const surf_rbf_options *options = &job->options;
    const row_block all = job->rows->all;
    TRY(check_sizes(job));
    TRY(schema_copy(&job->base.info.schema, options->schema, all.x.columns, all.y.columns,
                    &job->memory, job->error));
    job->base.history = options->history;
    TRY(choose_scaling(job));
    row_source rows;
    design plan;
    TRY(distinct_rows(job, &rows));
    TRY(choose_design(job, &rows, &plan));
    if (!isnan(options->goal))
        TRY(grow_to_goal(job, &plan));
    TRY(solve_and_validate(job, &plan, &rows, model));
    if (has_rival(job))
        TRY(try_rival(job, &rows, model));
    const double reached = (*model)->info.report.train_rmse;
    if (reached > options->goal)
        send_note(&options->notes, "The goal is not reached: %zu centers leave an error of %g.",
                  plan.centers.rows, reached);
    return SURF_OK;
}

static surf_matrix column_of(const double *values, size_t rows) {
    return (surf_matrix){values, rows, values != NULL, 1};
}

surf_status surf_rbf_fit(surf_matrix x, surf_matrix y, const surf_rbf_options *options,
                         surf_model **model, surf_error *error) {
    *model = NULL;
    if (!matrix_is_well_formed(x) || !matrix_is_well_formed(y))
        return FAIL(error, SURF_BAD_ARGUMENT, "x or y has no values, or too short a stride.");
    training job = {.options = surf_rbf_defaults(), .error = error};
    TRY(surf_rbf_check(options, error));
    TRY(merge_options(&job.options, options, error));
    if (!isnan(job.options.smoothing))
        job.options.centers = SURF_CENTERS_ALL;
    row_source rows = source_in_memory((row_block){x, y, column_of(job.options.weights, x.rows),
                                                   column_of(job.options.groups, x.rows)});
    job.rows = &rows;

    const thread_settings threads = linalg_enter();
    surf_status status = weigh_by_age(&job, &rows.all);
    if (status == SURF_OK)
        status = train(&job, model);
    linalg_leave(threads);
    arena_release(&job.memory);
    return hand_over(model, status);
}

surf_status surf_rbf_fit_dataset(const surf_dataset *data, const surf_rbf_options *options,
                                 surf_model **model, surf_error *error) {
    *model = NULL;
    surf_rbf_options all = surf_rbf_defaults();
    TRY(merge_options(&all, options, error));
    all.schema = &data->schema;
    all.weights = data->weights;
    all.groups = data->groups;
    all.lines = data->lines;
    all.history = data->history;
    return surf_rbf_fit(data->x, data->y, &all, model, error);
}

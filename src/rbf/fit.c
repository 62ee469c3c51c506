/* A fit from start to end: scale, design, solve. */
#include "core/error.h"
#include "core/matrix.h"
#include "linalg/linalg.h"
#include "rbf/solve.h"
#include "rbf/tune.h"
#include "table/schema.h"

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
        return FAIL(job->error, SURF_BAD_ARGUMENT, "--centers is past the limit of %d.",
                    LINALG_LARGEST_ORDER);
    return SURF_OK;
}

static surf_status train(training *job, surf_model **model) {
    const row_block all = job->rows->all;
    design plan;
    TRY(check_sizes(job));
    TRY(schema_copy(&job->base.info.schema, job->options.schema, all.x.columns, all.y.columns,
                    &job->memory, job->error));
    TRY(choose_scaling(job));
    TRY(choose_design(job, &plan));
    TRY(build_network(job, &plan, model));
    surf_model_info *info = &(*model)->info;
    TRY(schema_copy(&info->schema, job->options.schema, info->inputs, info->targets,
                    &(*model)->memory, job->error));
    return solve_weights(job, plan.ridge, *model);
}

surf_status surf_rbf_fit(surf_matrix x, surf_matrix y, const surf_rbf_options *options,
                         surf_model **model, surf_error *error) {
    *model = NULL;
    if (!matrix_is_well_formed(x) || !matrix_is_well_formed(y))
        return FAIL(error, SURF_BAD_ARGUMENT, "x or y has no values, or too short a stride.");
    const row_source rows = source_in_memory((row_block){x, y});
    training job = {.options = surf_rbf_defaults(), .rows = &rows, .error = error};
    TRY(surf_rbf_check(options, error));
    TRY(merge_options(&job.options, options, error));

    const thread_settings threads = linalg_enter();
    const surf_status status = train(&job, model);
    linalg_leave(threads);
    arena_release(&job.memory);
    if (status != SURF_OK) {
        surf_model_free(*model);
        *model = NULL;
    }
    return status;
}

/* A fit's errors. Leaving a row out multiplies its residual by 1 / (1 - h), where h = |a R^-1|^2
 * is its leverage. A sample of the rows tells how much that adds to the error on all of them. */
#include "core/error.h"
#include "core/matrix.h"
#include "linalg/linalg.h"
#include "rbf/solve.h"

enum { LEAST_ROWS = 2048, ROWS_A_UNIT = 2 };

/* The rows of the sums. A row whose leverage is 1, to within rounding, cannot be left out. */
enum { FITTED_SQUARES, LEFT_OUT_SQUARES, ROWS_LEFT_OUT, SUM_ROWS };
static const double least_freedom = 1e-10;

static void fold_left_out(const void *context, surf_output tile, surf_output sum, double *scratch) {
    (void)scratch;
    const solution *result = context;
    const surf_output a = output_columns(tile, 0, result->factor.rows);
    const surf_output residual = output_columns(tile, a.columns, sum.columns);
    linalg_multiply(-1, matrix_of(a), AS_IS, matrix_of(result->weights), AS_IS, 1, residual);
    linalg_solve_right(matrix_of(result->factor), a);
    for (size_t i = 0; i < tile.rows; ++i) {
        double leverage = 0;
        for (size_t k = 0; k < a.columns; ++k)
            leverage += output_row(a, i)[k] * output_row(a, i)[k];
        /* A factor from a sample has, in effect, left the row out already. */
        const double freedom = result->sampled ? 1 / (1 + leverage) : 1 - leverage;
        for (size_t j = 0; j < sum.columns; ++j) {
            const double square = output_row(residual, i)[j] * output_row(residual, i)[j];
            output_row(sum, FITTED_SQUARES)[j] += square;
            if (freedom > least_freedom) {
                output_row(sum, LEFT_OUT_SQUARES)[j] += square / (freedom * freedom);
                ++output_row(sum, ROWS_LEFT_OUT)[j];
            }
        }
    }
}

static surf_status measure(problem task, const solution *result, arena *scratch,
                           surf_report *report) {
    const training *job = task.job;
    const size_t targets = problem_targets(task);
    const double rows = (double)source_rows(task.rows);
    row_source sample;
    TRY(source_sample(task.rows, greater(LEAST_ROWS, ROWS_A_UNIT * problem_units(task)),
                      seed_for(job, RANDOM_VALIDATION_ROWS), scratch, &sample, job->error));
    const surf_output sums = new_matrix(scratch, SUM_ROWS, targets);
    if (sums.values == NULL)
        return out_of_memory(job->error);
    TRY(run_pass((problem){job, task.model, &sample},
                 &(pass){PRODUCT_TILE_ROWS, 0, fold_left_out, NULL, result}, sums));

    const double sampled = (double)source_rows(&sample);
    const double left_out = output_row(sums, ROWS_LEFT_OUT)[0];
    report->train_rmse = report->validation_rmse = 0;
    for (size_t j = 0; j < targets; ++j) {
        const double fitted = output_row(sums, FITTED_SQUARES)[j] / sampled;
        const double train = sampled == rows ? fitted : result->squares[j] / rows;
        const double added = output_row(sums, LEFT_OUT_SQUARES)[j] / left_out - fitted;
        const double unit = 1 / job->target_factor[j] / sqrt((double)targets);
        report->train_rmse = hypot(report->train_rmse, unit * sqrt(train));
        report->validation_rmse =
            hypot(report->validation_rmse, unit * sqrt(train + fmax(added, 0)));
    }
    if (left_out < 0.9 * sampled) {
        report->validation_rmse = NAN;
        send_note(&job->options.notes,
                  "The error on new rows is unknown, because the fit has a weight for nearly every "
                  "row; score other rows with --test.");
    }
    return SURF_OK;
}

surf_status measure_errors(problem task, const solution *result, surf_report *report) {
    arena scratch = {0};
    const surf_status status = measure(task, result, &scratch, report);
    arena_release(&scratch);
    return status;
}

#include "rbf/pass.h"

#include "core/error.h"
#include "core/matrix.h"
#include "linalg/linalg.h"

enum { LEAST_TASK_ROWS = 256, MOST_TASK_ROWS = 4096, TASKS_WANTED = 16 };

typedef struct workspace {
    double *z, *scratch;
    surf_output tile, sum;
} workspace;

typedef struct pass_state {
    problem task;
    const pass *how;
    surf_output total;
    size_t task_rows, workers;
    workspace *spaces;
    row_block block;
    size_t block_start;
} pass_state;

/* An odd number of cache lines, so that the rows of a tile fall in different sets. */
size_t tile_stride(problem task) {
    return round_up(problem_units(task) + problem_targets(task) + PANEL, PANEL) + PANEL / 2;
}

void fill_tile(problem task, row_block rows, double *scratch, surf_output tile) {
    model_features(task.model, rows.x, scratch, tile);
    for (size_t i = 0; i < tile.rows; ++i) {
        const double *y = matrix_row(rows.y, i);
        double *targets = output_row(tile, i) + problem_units(task);
        for (size_t j = 0; j < rows.y.columns; ++j)
            targets[j] = (y[j] - task.job->target_offset[j]) * task.job->target_factor[j];
        const double root = rows.weights.columns > 0 ? sqrt(row_weight(rows, i)) : 1;
        for (size_t k = 0; root != 1 && k < tile.columns; ++k)
            output_row(tile, i)[k] *= root;
    }
}

static void fold_task(void *context, size_t task, size_t worker) {
    const pass_state *state = context;
    const workspace *space = &state->spaces[worker];
    const row_block rows = block_rows(state->block, task * state->task_rows, state->task_rows);
    memset(space->sum.values, 0, space->sum.rows * space->sum.columns * sizeof(double));
    for (size_t first = 0; first < rows.x.rows; first += space->tile.rows) {
        const row_block part = block_rows(rows, first, space->tile.rows);
        const surf_output tile = output_rows(space->tile, 0, part.x.rows);
        fill_tile(state->task, part, space->z, tile);
        state->how->fold(state->how->context, state->block_start + task * state->task_rows + first,
                         tile, space->sum, space->scratch);
    }
}

static bool merge_task(void *context, size_t task, size_t worker) {
    (void)task;
    const pass_state *state = context;
    const workspace *space = &state->spaces[worker];
    if (state->how->merge != NULL) {
        state->how->merge(state->total, space->sum, space->scratch);
        return true;
    }
    for (size_t i = 0; i < space->sum.rows; ++i) {
        double *total = output_row(state->total, i);
        const double *sum = output_row(space->sum, i);
        for (size_t j = 0; j < space->sum.columns; ++j)
            total[j] += sum[j];
    }
    return true;
}

static surf_status fold_block(void *context, row_block block, size_t first, surf_error *error) {
    (void)error;
    pass_state *state = context;
    state->block = block;
    state->block_start = first;
    parallel_run((parallel_loop){blocks_of(block.x.rows, state->task_rows), state->workers,
                                 fold_task, merge_task, state});
    return SURF_OK;
}

/* Tasks are of equal size, and long enough for their work to outweigh their merging. */
static size_t rows_a_task(size_t rows, size_t sum_rows) {
    const size_t longest = greater(lesser(rows / TASKS_WANTED, MOST_TASK_ROWS),
                                   greater(LEAST_TASK_ROWS, 2 * sum_rows));
    const size_t at_once = lesser(rows, SOURCE_BLOCK_ROWS);
    return blocks_of(at_once, round_up(blocks_of(at_once, longest), 2));
}

surf_status run_pass(problem task, const pass *how, surf_output total) {
    const size_t rows = source_rows(task.rows);
    const size_t columns = problem_units(task) + problem_targets(task);
    pass_state state = {.task = task, .how = how, .total = total};
    state.task_rows = rows_a_task(rows, total.rows);
    state.workers = parallel_workers(
        blocks_of(lesser(rows, SOURCE_BLOCK_ROWS), state.task_rows),
        (double)rows * (double)(columns * (task.model->info.inputs + total.columns + 20)));

    arena scratch = {0};
    state.spaces = NEW(&scratch, workspace, state.workers);
    const size_t tile_rows = lesser(how->tile_rows, state.task_rows);
    const size_t stride = tile_stride(task);
    for (size_t i = 0; i < state.workers && !scratch.failed; ++i) {
        state.spaces[i] = (workspace){
            .z = NEW(&scratch, double, feature_scratch(task.model, tile_rows)),
            .scratch = NEW(&scratch, double, how->scratch_size),
            .tile = {NEW(&scratch, double, tile_rows *stride), tile_rows, columns, stride},
            .sum = new_matrix(&scratch, total.rows, total.columns)};
    }
    surf_error *error = task.job->error;
    const surf_status status =
        scratch.failed ? out_of_memory(error) : source_visit(task.rows, fold_block, &state, error);
    arena_release(&scratch);
    return status;
}

static void fold_gram(const void *context, size_t first, surf_output tile, surf_output sum,
                      double *scratch) {
    (void)first;
    (void)context;
    (void)scratch;
    linalg_gram(1, matrix_of(tile), 1, sum);
}

surf_status gram_matrix(problem task, arena *memory, surf_output *gram) {
    const size_t order = problem_units(task) + problem_targets(task);
    TRY(check_memory((double)order * (double)order * sizeof(double) * 4, "The fit",
                     task.job->error));
    *gram = new_matrix(memory, order, order);
    if (gram->values == NULL)
        return out_of_memory(task.job->error);
    TRY(run_pass(task, &(pass){.tile_rows = PRODUCT_TILE_ROWS, .fold = fold_gram}, *gram));
    for (size_t i = 0; i < order; ++i)
        if (!isfinite(output_row(*gram, i)[i]))
            return FAIL(task.job->error, SURF_BAD_DATA,
                        "The kernel or the polynomial overflows on these inputs; use --scale "
                        "standard, or a smaller --epsilon or --degree.");
    return SURF_OK;
}

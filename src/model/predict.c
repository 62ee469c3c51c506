/* Prediction: tiles of unit values are made in the first-level cache and folded into the sums. */
#include "core/error.h"
#include "core/matrix.h"
#include "core/parallel.h"
#include "model/model.h"

enum { TILE_ROWS = 16, TILE_UNITS = 128, TASK_ROWS = 256, STACK_DOUBLES = 4096 };

static void add_layer(const layer *units, surf_matrix z, surf_output y) {
    _Alignas(64) double tile[TILE_ROWS * TILE_UNITS];
    const size_t width = round_up(units->width, PANEL);
    for (size_t first = 0; first < width; first += TILE_UNITS) {
        const surf_output features = {tile, z.rows, lesser(TILE_UNITS, width - first), TILE_UNITS};
        const surf_matrix weights = {units->weights.values + first, y.columns, features.columns,
                                     width};
        units->kind->features(units, z, first, features);
        simd()->add_products(matrix_of(features), weights, y);
    }
}

static void predict_tile(const surf_model *model, surf_matrix x, surf_output y, double *scratch) {
    const surf_matrix z = {scratch, x.rows, x.columns, x.columns};
    transform_inputs(model, x, scratch);
    for (size_t i = 0; i < y.rows; ++i)
        memset(output_row(y, i), 0, y.columns * sizeof(double));
    for (size_t i = 0; i < model->info.layers; ++i)
        add_layer(&model->layers[i], z, y);
    for (size_t i = 0; i < y.rows; ++i) {
        double *row = output_row(y, i);
        if (!all_finite(matrix_row(z, i), z.columns) || !all_finite(row, y.columns))
            for (size_t j = 0; j < y.columns; ++j)
                row[j] = NAN;
    }
}

typedef struct prediction {
    const surf_model *model;
    surf_matrix x;
    surf_output y;
    double *scratch;
    size_t scratch_size; /* for each worker */
} prediction;

static void predict_task(void *context, size_t task, size_t worker) {
    const prediction *job = context;
    const size_t end = lesser((task + 1) * TASK_ROWS, job->x.rows);
    for (size_t first = task * TASK_ROWS; first < end; first += TILE_ROWS) {
        const size_t rows = lesser(TILE_ROWS, end - first);
        predict_tile(job->model, matrix_rows(job->x, first, rows), output_rows(job->y, first, rows),
                     job->scratch + worker * job->scratch_size);
    }
}

surf_status surf_model_predict(const surf_model *model, surf_matrix x, surf_output y,
                               surf_error *error) {
    if (x.columns != model->info.inputs || !matrix_is_well_formed(x))
        return FAIL(error, SURF_BAD_ARGUMENT, "The model takes rows of %zu inputs, not %zu.",
                    model->info.inputs, x.columns);
    if (y.rows != x.rows || y.columns != model->info.targets ||
        !matrix_is_well_formed(matrix_of(y)))
        return FAIL(error, SURF_BAD_ARGUMENT, "The predictions need room for %zu x %zu values.",
                    x.rows, model->info.targets);

    const size_t tasks = blocks_of(x.rows, TASK_ROWS);
    const size_t workers = parallel_workers(
        tasks, (double)x.rows * (double)(model->width * (x.columns + y.columns + 20)));
    _Alignas(64) double stack[STACK_DOUBLES];
    prediction job = {model, x, y, stack, round_up(lesser(x.rows, TILE_ROWS) * x.columns, PANEL)};
    arena heap = {0};
    if (workers * job.scratch_size > STACK_DOUBLES)
        job.scratch = NEW(&heap, double, times(workers, job.scratch_size));
    if (heap.failed)
        return out_of_memory(error);
    parallel_run((parallel_loop){tasks, workers, predict_task, NULL, &job});
    arena_release(&heap);
    return SURF_OK;
}

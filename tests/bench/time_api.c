/* Times calls of the C API for the benchmark, and prints the best times as JSON.
 * Usage: time-api JOB ARGUMENTS... */
#include "common/fit_request.h"
#include "common/models.h"
#include "common/shape_request.h"
#include "common/tables.h"

#include <stdlib.h>
#include <time.h>

typedef struct stopwatch {
    double start, lap, best;
    size_t laps;
} stopwatch;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* For `while (another_lap(&watch))`: runs for about a second, and at least once. */
static bool another_lap(stopwatch *watch) {
    const double time = now();
    if (watch->laps++ == 0)
        *watch = (stopwatch){time, time, INFINITY, 1};
    else
        watch->best = fmin(watch->best, time - watch->lap);
    watch->lap = now();
    return watch->laps == 1 || time - watch->start < 1;
}

/* time-api read FILE */
static void time_read(char **arguments, report *times) {
    stopwatch watch = {0};
    while (another_lap(&watch))
        surf_table_free(read_table(arguments[0], options_for(MAIN_TABLE)));
    report_number(times, "seconds", watch.best);
}

/* time-api fit, with the arguments of rbf-fit */
static void time_fit(int argc, char **argv, report *times) {
    fit_request job = parse_fit_request(command_name, argc, argv);
    matched_table input = {read_table(job.data, training_options(&job)), NULL};
    check(surf_dataset_for_training(input.table, &job.columns, &input.data, &failure));
    surf_model *model = NULL;
    stopwatch watch = {0};
    while (another_lap(&watch)) {
        surf_model_free(model);
        check(surf_rbf_fit_dataset(input.data, &job.fit, &model, &failure));
    }
    report_number(times, "seconds", watch.best);
    if (job.output != NULL)
        check(surf_model_save(model, job.output, &failure));
    surf_model_free(model);
    free_matched(input);
}

/* time-api predict MODEL DATA */
static void time_predict(char **arguments, report *times) {
    surf_model *model;
    check(surf_model_load(arguments[0], &model, &failure));
    const surf_model_info *info = surf_model_describe(model);
    const matched_table input =
        read_matched(arguments[1], options_for(MAIN_TABLE), &info->schema, false);
    const surf_matrix x = input.data->x;
    const surf_output y = allocate_matrix(x.rows, info->targets);
    stopwatch watch = {0};
    while (another_lap(&watch))
        check(surf_model_predict(model, x, y, &failure));
    report_number(times, "seconds", watch.best);

    const surf_output gradients = allocate_matrix(x.rows, info->targets * info->inputs);
    for (watch = (stopwatch){0}; another_lap(&watch);)
        check(surf_model_gradient(model, x, y, gradients, &failure));
    report_number(times, "gradient", watch.best);

    const size_t singles = x.rows < 10000 ? x.rows : 10000;
    for (watch = (stopwatch){0}; another_lap(&watch);)
        for (size_t i = 0; i < singles; ++i)
            check(surf_model_predict(model, (surf_matrix){x.values + i * x.stride, 1, x.columns, 0},
                                     (surf_output){y.values, 1, y.columns, 0}, &failure));
    report_number(times, "one_row", watch.best / (double)singles);
    free_matched(input);
    surf_model_free(model);
}

/* time-api points COUNT */
static void time_points(char **arguments, report *times) {
    const surf_supertoroid shape = {3, 2, 0.5, 1.5, {1, 1, 1}};
    const size_t count = strtoul(arguments[0], NULL, 10);
    double *angles = allocate(2 * count, sizeof *angles);
    double *points = allocate(3 * count, sizeof *points);
    for (size_t i = 0; i < 2 * count; ++i)
        angles[i] = fmod((double)i * 1000 * M_SQRT2, 2 * M_PI);
    stopwatch watch = {0};
    while (another_lap(&watch))
        check(
            surf_supertoroid_points(&shape, angles, angles + count, count, points, NULL, &failure));
    report_number(times, "seconds", watch.best);
}

static double time_mesh(const surf_supertoroid *shape, surf_tessellation options,
                        size_t *triangles) {
    options.size = sizeof options;
    stopwatch watch = {0};
    while (another_lap(&watch)) {
        const surf_mesh *mesh;
        check(surf_supertoroid_mesh(shape, &options, &mesh, &failure));
        *triangles = mesh->triangle_count;
        surf_mesh_free(mesh);
    }
    return watch.best;
}

/* time-api mesh, with the options of supertorus. A grid of as many triangles is timed too. */
static void time_meshes(int argc, char **argv, report *times) {
    shape_request given = no_shape_request();
    parse_command_line(&(command){.name = command_name, .options = shape_options(&given, NULL)},
                       argc, argv);
    const surf_mesh_job job = settle_shape(&given);
    size_t triangles = 0;
    report_number(times, "seconds", time_mesh(&job.shape, *job.tessellation, &triangles));
    report_count(times, "triangles", triangles);
    const size_t side = (size_t)sqrt((double)triangles / 2);
    report_number(times, "grid",
                  time_mesh(&job.shape,
                            (surf_tessellation){.tube_segments = side, .ring_segments = side},
                            &triangles));
}

/* time-api closest POINTS, with the options of supertorus */
static void time_closest(int argc, char **argv, report *times) {
    shape_request given = no_shape_request();
    const command self = {.name = command_name,
                          .least_arguments = 1,
                          .most_arguments = 1,
                          .options = shape_options(&given, NULL)};
    const surf_matrix points = read_points(parse_command_line(&self, argc, argv)[0]);
    const surf_mesh_job job = settle_shape(&given);
    surf_contact *contacts = allocate(points.rows, sizeof *contacts);
    stopwatch watch = {0};
    while (another_lap(&watch)) {
        surf_solid *solid;
        check(surf_solid_new(&job.shape, &solid, &failure));
        check(surf_solid_closest(solid, points, contacts, &failure));
        surf_solid_free(solid);
    }
    report_number(times, "seconds", watch.best);
}

int main(int argc, char **argv) {
    command_name = "time-api";
    surf_stop_blas_threads();
    report *times = report_new();
    const char *job = argc > 2 ? argv[1] : "";
    if (strcmp(job, "read") == 0)
        time_read(argv + 2, times);
    else if (strcmp(job, "fit") == 0)
        time_fit(argc - 1, argv + 1, times);
    else if (strcmp(job, "predict") == 0 && argc == 4)
        time_predict(argv + 2, times);
    else if (strcmp(job, "points") == 0)
        time_points(argv + 2, times);
    else if (strcmp(job, "mesh") == 0)
        time_meshes(argc - 1, argv + 1, times);
    else if (strcmp(job, "closest") == 0)
        time_closest(argc - 1, argv + 1, times);
    else
        stop(EXIT_WRONG_CALL, "Unknown job.");
    report_print(times, true);
    return finish();
}

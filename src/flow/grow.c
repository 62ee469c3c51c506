/* Adding a unit: from a few starts beside the units so far, and then by the global search. */
#include "core/error.h"
#include "core/parallel.h"
#include "flow/pairs.h"
#include "optim/minimize.h"

#include <stdatomic.h>
#include <surf/search.h>

enum { STARTS = 8, ROUGH_EVALUATIONS = 80, FINE_EVALUATIONS = 2000, SEARCH_EVALUATIONS = 12000 };

/* In spreads of ln x: the box of the search, and where a soft wall keeps the powers within range.
 */
static const double widest_exponent = 5;
static const double widest_weight = 8;
static const double wall = 25;

/* Added to the loss, whose logarithm would otherwise be a funnel about a perfect fit. */
static const double least_loss = 1e-4;

typedef struct growth {
    const flow_problem *task;
    network starts[STARTS];
    atomic_bool failed;
} growth;

typedef struct attempt {
    const flow_problem *task;
    double *scratch;
    size_t evaluations;
} attempt;

/* The logarithm of the loss, so that gains are shares of it. */
static surf_status evaluate(void *context, const double *point, double *value, double *gradient) {
    attempt *run = context;
    const size_t inputs = run->task->all->inputs;
    const double loss = fabs(flow_loss(run->task, point, gradient, run->scratch)) + least_loss;
    ++run->evaluations;
    *value = log(loss);
    for (size_t i = 0; i < count_numbers_of(run->task); ++i) {
        const double excess = copysign(
            fmax(fabs(point[i]) - (i % (inputs + 1) < inputs ? wall : 4 * wall), 0), point[i]);
        *value += excess * excess;
        if (gradient != NULL)
            gradient[i] = gradient[i] / loss + 2 * excess;
    }
    return SURF_OK;
}

/* With no evaluations it only measures. Returns those that it spent. */
static size_t descend_from(growth *all, size_t evaluations, double least_gain, double *point,
                           double *value) {
    arena scratch = {0};
    attempt run = {all->task,
                   NEW(&scratch, double, (all->task->units + 2) * all->task->all->longest), 0};
    *value = INFINITY;
    bool failed =
        scratch.failed || (evaluations == 0 && evaluate(&run, point, value, NULL) != SURF_OK);
    /* A line search that gives up, where the loss curves downward, does better from a fresh start.
     */
    while (!failed && run.evaluations < evaluations) {
        const double before = *value;
        failed = minimize(&(objective){evaluate, &run, count_numbers_of(all->task),
                                       evaluations - run.evaluations, least_gain, NULL},
                          point, value, NULL) != SURF_OK;
        if (!(*value < before - 10 * least_gain))
            break;
    }
    if (failed)
        all->failed = true;
    arena_release(&scratch);
    return run.evaluations;
}

static double value_at(void *context, const double *point) {
    network copy;
    memcpy(copy.numbers, point, count_numbers_of(((const growth *)context)->task) * sizeof *point);
    descend_from(context, 0, 0, copy.numbers, &copy.loss);
    return copy.loss;
}

static size_t polish(void *context, double *point, double *value) {
    return descend_from(context, ROUGH_EVALUATIONS, 2e-5, point, value);
}

static void run_start(void *context, size_t task, size_t worker) {
    (void)worker;
    growth *all = context;
    polish(all, all->starts[task].numbers, &all->starts[task].loss);
}

static surf_status search_widely(growth *all, uint64_t seed, network *best, surf_error *error) {
    const size_t inputs = all->task->all->inputs;
    double box[2][MOST_NUMBERS];
    surf_search search = surf_search_defaults();
    search.dimensions = count_numbers_of(all->task);
    for (size_t i = 0; i < search.dimensions; ++i) {
        const bool is_weight = i % (inputs + 1) == inputs;
        const double middle = is_weight ? 0 : all->task->gravity[i % (inputs + 1)];
        box[0][i] = middle - (is_weight ? widest_weight : widest_exponent);
        box[1][i] = middle + (is_weight ? widest_weight : widest_exponent);
    }
    search.low = box[0];
    search.high = box[1];
    search.value = value_at;
    search.polish = polish;
    search.context = all;
    search.evaluations = SEARCH_EVALUATIONS;
    search.islands = 16;
    search.island_size = 4;
    search.seed = seed;
    network found;
    TRY(surf_search_minimum(&search, found.numbers, &found.loss, error));
    *best = found.loss < best->loss ? found : *best;
    return SURF_OK;
}

surf_status add_unit(flow_problem *task, bool thorough, uint64_t seed, network *best,
                     surf_error *error) {
    const size_t inputs = task->all->inputs;
    const size_t count = ++task->units > 1 ? STARTS : 0;
    growth all = {.task = task};
    random_stream random = {seed, 0};
    if (task->units == 1 &&
        task->loss !=
            SURF_LOSS_POISSON) { /* Poisson's loss is then convex, and its optimum a safe start */
        flow_problem convex = *task;
        convex.loss = SURF_LOSS_POISSON;
        all.task = &convex;
        polish(&all, best->numbers, &best->loss);
        all.task = task;
    }
    const double before = best->loss;
    for (size_t i = 0; i < count; ++i) {
        all.starts[i] = *best;
        double *added = all.starts[i].numbers + (task->units - 1) * (inputs + 1);
        const double *parent = best->numbers + i % (task->units - 1) * (inputs + 1);
        for (size_t k = 0; k <= inputs; ++k)
            added[k] =
                parent[k] + (k < inputs ? (i < STARTS / 2 ? 0.5 : 2) * next_normal(&random) : -2);
    }
    parallel_run((parallel_loop){count, parallel_workers(count, 1e4 * (double)task->all->rows),
                                 run_start, NULL, &all});
    for (size_t i = 0; i < count; ++i)
        *best = i == 0 || all.starts[i].loss < best->loss ? all.starts[i] : *best;
    size_t agreeing = 0;
    for (size_t i = 0; i < count; ++i)
        agreeing += all.starts[i].loss < best->loss + 2e-4;
    if (thorough && count > 0 && (agreeing + 1 < count || best->loss > before - 0.1) && !all.failed)
        TRY(search_widely(&all, seed, best, error));
    descend_from(&all, thorough ? FINE_EVALUATIONS : ROUGH_EVALUATIONS, thorough ? 1e-12 : 1e-6,
                 best->numbers, &best->loss);
    if (task->units == 1)
        memcpy(task->gravity, best->numbers, inputs * sizeof(double));
    return all.failed ? out_of_memory(error) : SURF_OK;
}

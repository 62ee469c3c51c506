#include "optim/minimize.h"

#include "core/error.h"
#include "core/matrix.h"

#include <float.h>
#include <lbfgs.h>

enum { REMEMBERED_STEPS = 20, WINDOW = 5, MOST_TRIALS = 8 };

typedef struct search {
    const objective *goal;
    double *best;
    double least;
    double recent[WINDOW];
    size_t evaluations;
    surf_status status;
} search;

static double evaluate(void *context, const double *point, double *gradient, int count,
                       double step) {
    (void)count;
    (void)step;
    search *state = context;
    const size_t dimensions = state->goal->dimensions;
    double value = INFINITY;
    if (state->status == SURF_OK && all_finite(point, dimensions))
        state->status = state->goal->evaluate(state->goal->context, point, &value, gradient);
    ++state->evaluations;
    if (state->status != SURF_OK || !isfinite(value) || !all_finite(gradient, dimensions)) {
        memset(gradient, 0, dimensions * sizeof *gradient);
        return DBL_MAX;
    }
    if (value < state->least) {
        state->least = value;
        memcpy(state->best, point, dimensions * sizeof *point);
    }
    return value;
}

static int should_stop(void *context, const double *point, const double *gradient, double value,
                       double length, double slope, double step, int count, int steps, int trials) {
    (void)point, (void)gradient, (void)length, (void)slope, (void)step, (void)count, (void)trials;
    search *state = context;
    const objective *goal = state->goal;
    double *earlier = &state->recent[steps % WINDOW];
    const bool settled = steps > WINDOW && *earlier - value < goal->least_gain;
    *earlier = value;
    return (goal->accept != NULL && !goal->accept(goal->context)) || settled ||
           state->evaluations >= goal->most_evaluations;
}

surf_status minimize(const objective *goal, double *point, double *least, surf_error *error) {
    double *moving = goal->dimensions < INT32_MAX / 8 ? lbfgs_malloc((int)goal->dimensions) : NULL;
    if (moving == NULL)
        return out_of_memory(error);
    memcpy(moving, point, goal->dimensions * sizeof *point);
    lbfgs_parameter_t settings;
    lbfgs_parameter_init(&settings);
    settings.m = REMEMBERED_STEPS;
    settings.epsilon = 1e-14;
    settings.linesearch = LBFGS_LINESEARCH_BACKTRACKING_WOLFE;
    settings.max_linesearch = MOST_TRIALS;
    search state = {.goal = goal, .best = point, .least = INFINITY};
    const int outcome =
        lbfgs((int)goal->dimensions, moving, NULL, evaluate, should_stop, &state, &settings);
    lbfgs_free(moving);
    if (least != NULL)
        *least = state.least;
    return outcome == LBFGSERR_OUTOFMEMORY ? out_of_memory(error) : state.status;
}

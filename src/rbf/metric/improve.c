/* A process as a point for the optimizer: the logarithms of its numbers, and its mixing. */
#include "core/error.h"
#include "core/vector3.h"
#include "optim/minimize.h"
#include "rbf/metric/process.h"

/* Below this, rounding would spoil the likelihood. */
static const double least_noise = 1e-10;

/* Weak priors: the deviation of a log scale from its term's mean, and of an entry of the mixing. */
static const double scale_spread = 3;
static const double mixing_spread = 0.5;

/* In nats: smaller gains are not worth more steps. */
static const double least_gain = 0.3;

process copy_process(const process *prior, arena *memory) {
    process copy = *prior;
    for (term *part = copy.terms; part < copy.terms + copy.count; ++part) {
        metric *space = &part->space;
        space->features = arena_copy(memory, space->features, space->count, sizeof(size_t));
        space->scales = arena_copy(memory, space->scales, space->count, sizeof(double));
        space->mixing = new_copy(memory, matrix_of(space->mixing));
    }
    return copy;
}

size_t count_freedoms(const process *prior) {
    size_t count = 0;
    for (const term *part = prior->terms; part < prior->terms + prior->count; ++part) {
        const size_t mixed = part->space.mixing.rows;
        count += 1 + (prior->tied ? 1 : part->space.count) + (mixed * mixed - mixed) / 2;
    }
    return count;
}

/* Lists the numbers: first those that move by their logarithms, of which it returns how many. */
static size_t list_numbers(process *prior, double **numbers, size_t *total) {
    size_t count = 0;
    numbers[count++] = &prior->noise;
    for (size_t t = 0; t < prior->count; ++t) {
        if (t > 0)
            numbers[count++] = &prior->terms[t].amplitude;
        for (size_t f = 0; f < prior->terms[t].space.count; ++f)
            numbers[count++] = &prior->terms[t].space.scales[f];
    }
    *total = count;
    const surf_output mixing = prior->terms->space.mixing;
    for (size_t i = 0; i < mixing.rows * mixing.columns; ++i)
        if (i % (mixing.rows + 1) != 0)
            numbers[(*total)++] = &mixing.values[i];
    return count;
}

typedef struct ascent {
    const blocks *all;
    process *prior, slopes;
    double **numbers, **derivatives;
    size_t logarithms, total;
} ascent;

static void move_to(const ascent *state, const double *point) {
    for (size_t i = 0; i < state->total; ++i)
        *state->numbers[i] = i < state->logarithms ? exp(clamped(point[i], -40, 20)) : point[i];
    state->prior->noise += least_noise;
}

/* Returns the negative log prior, and adds its derivatives. */
static double add_prior(const term *part, bool tied, term *slopes) {
    const metric *space = &part->space;
    const double count = (double)space->count;
    const double mean_slope = sum_of(slopes->space.scales, space->count) / count;
    double mean = 0;
    double cost = 0;
    for (size_t f = 0; f < space->count; ++f)
        mean += log(space->scales[f]) / count;
    for (size_t f = 0; f < space->count; ++f) {
        const double gap = tied ? 0 : (log(space->scales[f]) - mean) / scale_spread;
        cost += gap * gap / 2;
        slopes->space.scales[f] = tied ? mean_slope : slopes->space.scales[f] + gap / scale_spread;
    }
    for (size_t i = 0; i < space->mixing.rows * space->mixing.columns; ++i) {
        const double gap =
            i % (space->count + 1) != 0 ? space->mixing.values[i] / mixing_spread : 0;
        cost += gap * gap / 2;
        slopes->space.mixing.values[i] += gap / mixing_spread;
    }
    return cost;
}

static surf_status evaluate(void *context, const double *point, double *value, double *gradient) {
    ascent *state = context;
    process *prior = state->prior;
    move_to(state, point);
    judge(state->all, prior, &state->slopes);
    *value = prior->loss;
    for (size_t t = 0; t < prior->count; ++t)
        *value += add_prior(&prior->terms[t], prior->tied, &state->slopes.terms[t]);
    state->slopes.noise *= 1 - least_noise / prior->noise;
    for (size_t i = 0; i < state->total; ++i)
        gradient[i] = *state->derivatives[i];
    return count_work(state->all->watch, 1, state->all->error);
}

surf_status improve(const blocks *all, size_t evaluations, process *prior) {
    arena scratch = {0};
    const size_t room = 2 * count_freedoms(prior) + MOST_TERMS * all->each->x.columns;
    ascent state = {all,
                    prior,
                    copy_process(prior, &scratch),
                    NEW(&scratch, double *, room),
                    NEW(&scratch, double *, room),
                    0,
                    0};
    double *point = NEW(&scratch, double, room);
    surf_status status = scratch.failed ? out_of_memory(all->error) : SURF_OK;
    if (status == SURF_OK) {
        list_numbers(&state.slopes, state.derivatives, &state.total);
        state.logarithms = list_numbers(prior, state.numbers, &state.total);
        prior->noise = larger(prior->noise - least_noise, least_noise / 10);
        for (size_t i = 0; i < state.total; ++i)
            point[i] = i < state.logarithms ? log(*state.numbers[i]) : *state.numbers[i];
        status =
            minimize(&(objective){evaluate, &state, state.total, evaluations, least_gain, NULL},
                     point, NULL, all->error);
        move_to(&state, point);
        judge(all, prior, NULL);
    }
    arena_release(&scratch);
    return status;
}

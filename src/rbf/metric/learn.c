/* The process grows in steps, first on small blocks and then on large ones. A step is kept only if
 * it gains more than chance would give to as many new numbers. */
#include "rbf/metric/learn.h"

#include "core/error.h"
#include "model/kernel.h"
#include "rbf/metric/process.h"
#include "table/schema.h"
#include <stdio.h>
#include <omp.h>
double knob(const char *name, double usual);

enum { MOST_MIXED = 24, MOST_WARPED_INPUTS = 64, LEAST_COPIES = 10, KERNEL_EVALUATIONS = 8 };

typedef struct budget {
    size_t rows; /* that the blocks are cut from */
    size_t small_size, small_count, small_evaluations;
    size_t whole_size; /* so few rows are one block */
    size_t large_size, large_count, large_evaluations;
} budget;

static budget budgets[] = {[SURF_EFFORT_QUICK] = {4096, 192, 6, 25, 0, 0, 0, 0},
                           [SURF_EFFORT_NORMAL] = {8192, 320, 4, 50, 1000, 640, 6, 30},
                           [SURF_EFFORT_THOROUGH] = {32768, 512, 6, 80, 2000, 1024, 10, 60}};

typedef struct learner {
    training *job;
    arena memory;
    surf_warps warps;
    row_block rows; /* z and the transformed targets */
    blocks all;
} learner;

static void show(const learner *self, const char *what, const process *p) {
    static double start;
    if (!knob("V", 0)) return;
    if (start == 0) start = omp_get_wtime();
    fprintf(stderr, "%5.2f %-8s n=%zu loss %.1f mis %g k %zu loo %.4g noise %.2g var %.2g", omp_get_wtime() - start, what, self->all.rows, p->loss, p->mistakes, count_freedoms(p), sqrt(p->error) / self->job->target_factor[0], p->noise, p->variance);
    for (size_t t = 0; t < p->count; ++t) { fprintf(stderr, " | %s %.2g:", kernel_names[p->terms[t].kernel], p->terms[t].amplitude);
      for (size_t f = 0; f < p->terms[t].space.count && f < 16 && knob("V",0)>1; ++f) fprintf(stderr, " %zu=%.2g", p->terms[t].space.features[f], p->terms[t].space.scales[f]); }
    fprintf(stderr, "\n");
}

/* Akaike's criterion. */
static double cost_of(const process *prior) {
    return prior->loss + knob("AIC", 1) * (double)count_freedoms(prior);
}

static bool keep_better(process *best, process trial) {
    const bool validates = trial.error < best->error;
    const bool better = cost_of(&trial) < cost_of(best) && (best->count == 0 || validates || count_freedoms(&trial) <= count_freedoms(best));
    *best = better ? trial : *best;
    return better;
}

static surf_status try_process(learner *self, process trial, size_t evaluations, process *best) {
    TRY(self->memory.failed ? out_of_memory(self->job->error) : improve(&self->all, evaluations, &trial));
    show(self, "try", &trial);
    keep_better(best, trial);
    return SURF_OK;
}

/* Whether the options leave room for a second layer, and for warps. */
static bool is_free_form(const surf_rbf_options *options) {
    return options->kernel == SURF_KERNEL_AUTO && options->distance == SURF_DISTANCE_AUTO && options->network == SURF_NETWORK_PLAIN && options->refine != SURF_REFINE_ALL;
}

static surf_status gather_rows(learner *self, const row_source *rows, size_t count) {
    const training *job = self->job;
    TRY(sample_rows(job, rows, count, RANDOM_METRIC_ROWS, &self->memory, &self->rows));
    surf_model warping = job->base;
    if (is_free_form(&job->options) && warping.info.inputs <= MOST_WARPED_INPUTS)
        TRY(rank_warps(job, self->rows.x, &self->memory, &self->warps));
    warping.info.warps = self->warps;
    count = self->rows.x.rows;
    double *z = NEW(&self->memory, double, times(count, z_columns(&warping)));
    const surf_output y = new_matrix(&self->memory, count, self->rows.y.columns);
    const surf_output weights = new_matrix(&self->memory, count, 1);
    if (self->memory.failed)
        return out_of_memory(job->error);
    for (size_t i = 0; i < count; ++i) {
        weights.values[i] = fmax(row_weight(self->rows, i) / job->mean_weight, 1e-9);
        for (size_t j = 0; j < y.columns; ++j)
            output_row(y, i)[j] = (matrix_row(self->rows.y, i)[j] - (has_classes(&warping.info.schema) ? 0 : warping.info.summaries[warping.info.inputs + j].mean)) * job->target_factor[j];
    }
    self->rows = (row_block){transform_inputs(&warping, self->rows.x, z), matrix_of(y), matrix_of(weights), {0}};
    return SURF_OK;
}

/* With a guide, half of the blocks are its neighbourhoods, which show the fine detail. */
static surf_status use_blocks(learner *self, size_t size, size_t count, const process *guide) {
    const size_t columns = self->rows.x.columns;
    double *importance = NEW(&self->memory, double, columns);
    if (importance == NULL)
        return out_of_memory(self->job->error);
    self->all = (blocks){.targets = (double)(self->rows.y.columns - has_classes(&self->job->base.info.schema)), .by_error = has_classes(&self->job->base.info.schema), .error = self->job->error};
    size_t local = 0;
    if (guide != NULL) {
        column_importance(guide, columns, importance);
        local = self->rows.x.rows <= size * count ? count : (size_t)(knob("LOC", 1) * (double)count);
    }
    TRY(cut_blocks(self->rows, size, local, importance, &self->memory, &self->all));
    TRY(cut_blocks(self->rows, size, count - local, NULL, &self->memory, &self->all));
    return prepare_blocks(&self->all, &self->memory);
}

/* A term of one scale on the first columns. */
static term even_term(learner *self, surf_kernel kernel, surf_distance distance, size_t columns, double scale) {
    term part = {kernel, distance, 1, {columns, NEW(&self->memory, size_t, columns), NEW(&self->memory, double, columns), {0}}};
    for (size_t f = 0; f < columns && !self->memory.failed; ++f) {
        part.space.features[f] = f;
        part.space.scales[f] = scale;
    }
    return part;
}

static double column_spread(const learner *self, size_t column) {
    const surf_model_info *info = &self->job->base.info;
    return info->summaries[column].deviation * info->factor[column];
}

/* One length for all the inputs: as they are scaled, or as they came, which suits pixels and maps. */
static surf_status learn_length(learner *self, size_t evaluations, process *best) {
    const surf_rbf_options *options = &self->job->options;
    const surf_model_info *info = &self->job->base.info;
    const bool manhattan = options->distance == SURF_DISTANCE_MANHATTAN;
    const bool follows = options->kernel == SURF_KERNEL_GAUSSIAN || options->kernel == SURF_KERNEL_MATERN52 || options->kernel == SURF_KERNEL_MATERN12;
    const surf_kernel kernel = manhattan ? SURF_KERNEL_MATERN12 : follows ? options->kernel : SURF_KERNEL_MATERN32;
    *best = (process){.loss = INFINITY};
    for (size_t common = 0; common < (options->scale == SURF_SCALE_AUTO && info->inputs > 1 ? 2U : 1U); ++common) {
        process trial = {.count = 1, .noise = 0.03, .tied = true};
        *trial.terms = even_term(self, kernel, manhattan ? SURF_DISTANCE_MANHATTAN : SURF_DISTANCE_EUCLIDEAN, info->inputs, 1);
        double *scales = trial.terms->space.scales;
        double length = 0;
        for (size_t d = 0; d < info->inputs && !self->memory.failed; ++d) {
            scales[d] = common == 1 && info->factor[d] > 0 ? 1 / info->factor[d] : 1;
            length = manhattan ? length + scales[d] * column_spread(self, d) : hypot(length, scales[d] * column_spread(self, d));
        }
        for (size_t d = 0; d < info->inputs && !self->memory.failed && length > 0; ++d)
            scales[d] = fmax(scales[d] / length, 1e-15);
        TRY(try_process(self, trial, evaluations, best));
        *best = best->count == 0 ? trial : *best;
    }
    return SURF_OK;
}

/* A scale for each input and warp, and a second term that does what trees do. */
static process free_process(learner *self, const process *simple) {
    const surf_rbf_options *options = &self->job->options;
    const size_t inputs = self->job->base.info.inputs;
    const size_t columns = self->rows.x.columns;
    const term *first = simple->terms;
    double length = 0;
    for (size_t d = 0; d < inputs; ++d)
        length = hypot(length, first->space.scales[d] * column_spread(self, d));
    length = fmin(fmax(length, knob("L0", 1)), 100);
    process trial = {.count = 1, .noise = fmax(simple->noise, knob("N0", 0.01))};
    *trial.terms = even_term(self, first->kernel, first->distance, columns, length / sqrt((double)columns));
    for (size_t d = 0; d < inputs && options->scale != SURF_SCALE_AUTO && !self->memory.failed; ++d)
        trial.terms->space.scales[d] /= column_spread(self, d) > 0 ? column_spread(self, d) : 1;
    if (is_free_form(options) && !options->smooth) {
        trial.terms[trial.count] = even_term(self, SURF_KERNEL_MATERN12, SURF_DISTANCE_MANHATTAN, columns, knob("M0", 1) * length / (double)columns);
        trial.terms[trial.count++].amplitude = knob("A0", 0.3);
    }
    return trial;
}

static process without_small_scales(learner *self, const process *prior, size_t t, double share) {
    process trial = copy_process(prior, &self->memory);
    metric *space = &trial.terms[t].space;
    double largest = 0;
    for (size_t f = 0; f < space->count && !self->memory.failed; ++f)
        largest = fmax(largest, space->scales[f]);
    size_t kept = 0;
    for (size_t f = 0; f < space->count && !self->memory.failed; ++f)
        if (space->scales[f] >= share * largest) {
            space->features[kept] = space->features[f];
            space->scales[kept++] = space->scales[f];
        }
    space->count = kept;
    return trial;
}

static process only_term(const process *prior, size_t t) {
    process trial = *prior;
    trial.count = 1;
    trial.terms[0] = prior->terms[t];
    trial.noise /= trial.terms->amplitude;
    trial.terms->amplitude = 1;
    return trial;
}

/* Drops the columns and the terms that do not pay for themselves, from the smallest up. */
static surf_status prune(learner *self, process *best) {
    static const double shares[] = {1e-4, 1e-3, 0.01, 0.03, 0.1, 0.3};
    for (size_t t = 0; t < best->count; ++t)
        for (size_t i = 0; i < COUNT_OF(shares); ++i) {
            process trial = without_small_scales(self, best, t, shares[i]);
            if (self->memory.failed)
                return out_of_memory(self->job->error);
            if (trial.terms[t].space.count == best->terms[t].space.count)
                continue;
            judge(&self->all, &trial, NULL);
            if (!keep_better(best, trial))
                break;
        }
    for (size_t t = 0; best->count > 1 && t < MOST_TERMS; ++t) {
        process trial = only_term(best, t);
        judge(&self->all, &trial, NULL);
        keep_better(best, trial);
    }
    show(self, "pruned", best);
    return SURF_OK;
}

/* The first term gets smoother for as long as that pays; or else rougher. */
static surf_status try_kernels(learner *self, size_t evaluations, process *best) {
    static const surf_kernel kernels[] = {SURF_KERNEL_MATERN52, SURF_KERNEL_GAUSSIAN, SURF_KERNEL_MATERN12};
    static const surf_kernel after[] = {SURF_KERNEL_MATERN32, SURF_KERNEL_MATERN52, SURF_KERNEL_MATERN32};
    static const double stretches[] = {1.5, 1.1, 0.3};
    const surf_rbf_options *options = &self->job->options;
    for (size_t i = 0; i < COUNT_OF(kernels) && options->kernel == SURF_KERNEL_AUTO; ++i) {
        if (best->terms->kernel != after[i] || (options->smooth && has_cusp(kernels[i])))
            continue;
        process trial = copy_process(best, &self->memory);
        trial.terms->kernel = kernels[i];
        for (size_t f = 0; f < trial.terms->space.count && !self->memory.failed; ++f)
            trial.terms->space.scales[f] *= stretches[i];
        TRY(try_process(self, trial, evaluations, best));
    }
    return SURF_OK;
}

static surf_status try_mixing(learner *self, size_t evaluations, process *best) {
    const size_t count = best->terms->space.count;
    if (evaluations == 0 || count < 2 || count > MOST_MIXED || best->terms->distance == SURF_DISTANCE_MANHATTAN)
        return SURF_OK;
    process trial = copy_process(best, &self->memory);
    trial.tied = false;
    trial.noise = fmax(trial.noise, 0.01 * trial.error / trial.variance);
    trial.terms->space.mixing = new_matrix(&self->memory, count, count);
    if (!self->memory.failed)
        add_to_diagonal(trial.terms->space.mixing, 1);
    return try_process(self, trial, evaluations, best);
}

static surf_status grow_process(learner *self, const budget *plan, process *best) {
    const bool whole = self->rows.x.rows <= plan->whole_size;
    if (self->rows.x.rows > plan->small_size) {
        TRY(use_blocks(self, whole ? plan->whole_size : plan->small_size, plan->small_count, best));
        TRY(improve(&self->all, plan->small_evaluations / 5, best));
    }
    process free = free_process(self, best);
    TRY(self->memory.failed ? out_of_memory(self->job->error) : improve(&self->all, plan->small_evaluations, &free));
    show(self, "free", &free);
    const bool promising = free.error < best->error;
    if (plan->large_count > 0 && !whole) {
        TRY(use_blocks(self, plan->large_size, plan->large_count, promising ? &free : best));
        TRY(improve(&self->all, plan->large_evaluations / 5, best));
        show(self, "simple", best);
        if (promising)
            TRY(improve(&self->all, plan->large_evaluations, &free));
        show(self, "free", &free);
    }
    if (promising) {
        TRY(prune(self, &free));
        keep_better(best, free);
    }
    TRY(try_mixing(self, plan->large_evaluations, best));
    return try_kernels(self, best->tied ? KERNEL_EVALUATIONS : greater(plan->large_evaluations / 2, KERNEL_EVALUATIONS), best);
}

/* The errors of classes come from a few rows, which many numbers would soon learn by heart. So they
 * are learned on half of the rows, and must make clearly fewer mistakes on the other half. */
static surf_status grow_classifier(learner *self, const budget *plan, process *best) {
    const row_block all = self->rows;
    self->rows = every_nth_of(all, 2);
    TRY(use_blocks(self, plan->small_size, plan->small_count, NULL));
    process free = free_process(self, best);
    TRY(self->memory.failed ? out_of_memory(self->job->error) : improve(&self->all, plan->small_evaluations, &free));
    TRY(prune(self, &free));
    TRY(try_mixing(self, plan->large_evaluations, &free));

    const size_t size = greater(plan->whole_size, plan->small_size);
    self->rows = every_nth_of(block_rows(all, 1, SIZE_MAX), 2);
    TRY(use_blocks(self, size, 2, NULL));
    judge(&self->all, &free, NULL);
    TRY(improve(&self->all, KERNEL_EVALUATIONS, best));
    show(self, "check", &free); show(self, "simple", best);
    const bool is_clear = free.mistakes < best->mistakes - 2 * sqrt(best->mistakes);
    *best = is_clear ? free : *best;

    self->rows = all;
    TRY(use_blocks(self, size, 2, NULL));
    TRY(improve(&self->all, is_clear ? plan->small_evaluations / 2 : KERNEL_EVALUATIONS, best));
    show(self, "all", best);
    return try_kernels(self, KERNEL_EVALUATIONS, best);
}

static surf_status learn(learner *self, const row_source *rows, design *plan, finding *found) {
    training *job = self->job;
    budget *effort = &budgets[job->options.effort];
    effort->rows = (size_t)knob("ROWS", (double)effort->rows);
    effort->large_size = (size_t)knob("LS", (double)effort->large_size);
    effort->large_count = (size_t)knob("LC", (double)effort->large_count);
    effort->large_evaluations = (size_t)knob("LE", (double)effort->large_evaluations);
    effort->small_evaluations = (size_t)knob("SE", (double)effort->small_evaluations);
    effort->small_size = (size_t)knob("SZ", (double)effort->small_size);
    effort->whole_size = (size_t)knob("WS", (double)effort->whole_size);
    TRY(gather_rows(self, rows, effort->rows));
    TRY(use_blocks(self, effort->small_size, effort->small_count, NULL));
    process best;
    TRY(learn_length(self, effort->small_evaluations / 4, &best));
    const size_t repeats = source_rows(job->rows) - source_rows(rows);
    found->copies = job->rows->all.weights.columns == 0 && repeats >= greater(LEAST_COPIES, source_rows(job->rows) / 100) && job->repeat_variance < best.error / 5;
    if (found->copies) {
        self->rows.weights = (surf_matrix){0};
        TRY(use_blocks(self, effort->small_size, effort->small_count, NULL));
        TRY(improve(&self->all, effort->small_evaluations / 4, &best));
    }
    TRY((self->all.by_error ? grow_classifier : grow_process)(self, effort, &best));
    show(self, "final", &best);
    *found = (finding){best.noise * job->mean_weight, best.noise * best.variance, best.error, found->copies};
    plan->freedoms = (double)count_freedoms(&best);
    plan->refined = best.tied ? SURF_REFINE_NONE : SURF_REFINE_METRIC;
    const double *scales = best.terms->space.scales;
    for (size_t d = 1; best.tied && d < best.terms->space.count; ++d)
        if (fabs(scales[d] / scales[0] - 1) > 1e-6)
            job->base.info.report.scale = SURF_SCALE_COMMON;
    return adopt_process(job, &best, &self->warps, plan);
}

surf_status learn_metric(training *job, const row_source *rows, design *plan, finding *found) {
    learner self = {.job = job};
    const surf_status status = learn(&self, rows, plan, found);
    arena_release(&self.memory);
    return status;
}

/* Fitting a supertoroid to points. Starts on the principal axes compete on a sample, and the winner
 * is refined as the tolerance falls to the noise. If neighbours then miss alike, the shape is
 * wrong, and other starts and at last the global search are tried. */
#include "core/error.h"
#include "core/parallel.h"
#include "core/random.h"
#include "spatial/kd_tree.h"
#include "supertoroid/misfit.h"

#include <stdlib.h>

enum {
    LEAST_POINTS = 30,
    TRIAL_POINTS = 250,
    JUDGED_POINTS = 2000,
    MOST_POINTS = 30000,
    ANGLES = 4,
    STARTS = 2 * ANGLES,
    STAGES = 8
};

/* Of the spread of the points: how near a point must be to count while starts compete. */
static const double trial_tolerance = 0.05;
/* The correlation of neighbours' misses that noise does not explain. */
static const double largest_likeness = 0.2;

typedef struct fitting {
    surf_matrix points; /* shuffled, in the principal frame, over `size` */
    frame axes;
    double size;
    misfit trial;
    guess starts[STARTS];
    double *misses, *sorted;
    size_t *nearest; /* to each of the judged points; SIZE_MAX for a lonely one */
    arena memory;
    surf_error *error;
} fitting;

typedef struct outcome {
    guess found;
    double noise, likeness;
} outcome;

static surf_matrix first_points(const fitting *job, size_t count) {
    return matrix_rows(job->points, 0, lesser(count, job->points.rows));
}

static double quantile(double *values, size_t count, double share) {
    qsort(values, count, sizeof *values, compare_doubles);
    return values[(size_t)(share * (double)(count - 1))];
}

/* Copies the points that have close neighbours, which outliers do not. Returns how many. */
static size_t gather_dense(fitting *job, surf_matrix points, surf_output dense) {
    kd_tree tree;
    if (!kd_build(points, &job->memory, &tree))
        return 0;
    for (size_t i = 0; i < points.rows; ++i) {
        neighbour found[5];
        const box around = box_at(matrix_row(points, i));
        job->sorted[i] = job->misses[i] =
            found[kd_nearest(&tree, &around, COUNT_OF(found), found) - 1].square;
        size_t other = 1;
        while (other + 1 < COUNT_OF(found) && found[other].square == 0)
            ++other;
        job->nearest[i] = found[other].square > 0 ? found[other].row : (i + 1) % points.rows;
    }
    const double limit = 3 * quantile(job->sorted, points.rows, 0.5);
    size_t count = 0;
    for (size_t i = 0; i < points.rows; ++i)
        if (job->misses[i] <= limit || limit == 0)
            copy_matrix(output_rows(dense, count++, 1), matrix_rows(points, i, 1));
        else
            job->nearest[i] = SIZE_MAX;
    return count;
}

static surf_status take_points(fitting *job, surf_matrix all, uint64_t seed) {
    const surf_output points = new_matrix(&job->memory, lesser(all.rows, MOST_POINTS), 3);
    const surf_output dense = new_matrix(&job->memory, lesser(all.rows, JUDGED_POINTS), 3);
    job->misses = NEW(&job->memory, double, points.rows);
    job->sorted = NEW(&job->memory, double, points.rows);
    job->nearest = NEW(&job->memory, size_t, dense.rows);
    if (job->memory.failed)
        return out_of_memory(job->error);
    for (size_t i = 0; i < all.rows; ++i) {
        const size_t place = random_bits(seed, i) % (i + 1);
        if (i < points.rows)
            store_vector(output_row(points, i), vector_at(output_row(points, place)));
        if (place < points.rows)
            store_vector(output_row(points, place), vector_at(matrix_row(all, i)));
    }
    job->points = matrix_of(points);
    const size_t count = gather_dense(job, first_points(job, JUDGED_POINTS), dense);
    if (job->memory.failed)
        return out_of_memory(job->error);
    TRY(check_solid_points(matrix_rows(matrix_of(dense), 0, count), GUESS_SIZE, job->error));
    job->axes = principal_frame(matrix_rows(matrix_of(dense), 0, count));
    job->size = norm(vector_at(job->axes.spreads));
    for (size_t i = 0; i < points.rows + count; ++i) {
        double *point = i < count ? output_row(dense, i) : output_row(points, i - count);
        store_vector(point, scaled(into_frame(&job->axes, vector_at(point)), 1 / job->size));
    }
    job->trial =
        (misfit){matrix_rows(matrix_of(dense), 0, lesser(count, TRIAL_POINTS)), trial_tolerance};
    return SURF_OK;
}

/* The ring lies across one principal axis, turned by an angle, and fills the points' box. */
static guess start_at(const fitting *job, size_t axis, double angle, double ring_exponent) {
    const vector3 tilts[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    const vector3 spin = {0, 0, tan(angle / 2)};
    guess start = {0};
    double *values = start.values;
    store_vector(values + GUESS_TURN, plus(plus(tilts[axis], spin), cross(tilts[axis], spin)));
    const frame pose = frame_of_guess(values);
    const surf_matrix points = job->trial.points;
    double middle[3];
    double half[3];
    for (size_t k = 0; k < 3; ++k) {
        for (size_t i = 0; i < points.rows; ++i)
            job->sorted[i] = dot(vector_at(matrix_row(points, i)), pose.axes[k]);
        const double low = quantile(job->sorted, points.rows, 0.015);
        half[k] = fmax(quantile(job->sorted, points.rows, 0.985) - low, 1e-3) / 2;
        middle[k] = low + half[k];
    }
    store_vector(values + GUESS_CENTER, out_of_frame(&pose, vector_at(middle)));
    for (size_t k = 0; k < 2; ++k) {
        const double tube = clamped(half[2], 0.1 * half[k], 0.4 * half[k]);
        values[GUESS_SCALE + k] = log(tube);
        values[GUESS_HOLE + k] = log(half[k] - 2 * tube);
    }
    values[GUESS_SCALE + 2] = log(half[2]);
    values[GUESS_EXPONENTS] = exponent_as_guess(1);
    values[GUESS_EXPONENTS + 1] = exponent_as_guess(ring_exponent);
    return start;
}

static void run_start(void *context, size_t task, size_t worker) {
    (void)worker;
    fitting *job = context;
    if (improve_guess(&(misfit){job->trial.points, 4 * trial_tolerance}, 12, 3e-3,
                      &job->starts[task]) == 0 ||
        improve_guess(&job->trial, 20, 2e-3, &job->starts[task]) == 0)
        job->starts[task].cost = NAN;
}

static surf_status best_start(fitting *job, size_t axis, guess *best) {
    for (size_t i = 0; i < STARTS; ++i)
        job->starts[i] = start_at(job, axis, M_PI / 2 / ANGLES * ((double)(i % ANGLES) - 1),
                                  i < ANGLES ? 0.5 : 1.3);
    parallel_run((parallel_loop){STARTS, parallel_workers(STARTS, INFINITY), run_start, NULL, job});
    *best = job->starts[0];
    for (const guess *start = job->starts; start < job->starts + STARTS; ++start) {
        if (isnan(start->cost))
            return out_of_memory(job->error);
        *best = start->cost < best->cost ? *start : *best;
    }
    return SURF_OK;
}

/* The noise is from the lower third of the misses, so that even a half may be outliers. */
static void judge_outcome(const fitting *job, outcome *result) {
    const surf_matrix points = first_points(job, JUDGED_POINTS);
    measure_misses(points, result->found.values, job->misses);
    for (size_t i = 0; i < points.rows; ++i)
        job->sorted[i] = isfinite(job->misses[i]) ? fabs(job->misses[i]) : 1;
    result->noise = fmax(quantile(job->sorted, points.rows, 1.0 / 3) / 0.43, 1e-9);
    double product = 0;
    double square = 0;
    for (size_t i = 0; i < points.rows; ++i) {
        if (job->nearest[i] == SIZE_MAX)
            continue;
        const double own = tanh(job->misses[i] / (2 * result->noise));
        const double other = tanh(job->misses[job->nearest[i]] / (2 * result->noise));
        product += own * other;
        square += own * own;
    }
    result->likeness = product / square;
}

static surf_status refine(const fitting *job, size_t count, outcome *result) {
    judge_outcome(job, result);
    for (size_t stage = 0; stage < STAGES; ++stage) {
        const double before = result->noise;
        if (improve_guess(&(misfit){first_points(job, count), 3 * before}, 15, 1e-4,
                          &result->found) == 0)
            return out_of_memory(job->error);
        judge_outcome(job, result);
        if (result->noise > 0.8 * before)
            break;
    }
    return SURF_OK;
}

static bool explains_points(const fitting *job, const outcome *result) {
    return result->noise < 1e-5 ||
           (result->noise < trial_tolerance &&
            result->likeness <
                largest_likeness + 2 / sqrt((double)first_points(job, JUDGED_POINTS).rows));
}

static surf_status find_shape(fitting *job, uint64_t seed, outcome *best, bool *searched) {
    *best = (outcome){.noise = INFINITY};
    for (size_t attempt = 0; attempt <= 3 && !explains_points(job, best); ++attempt) {
        outcome trial;
        *searched = attempt == 3;
        surf_search search = search_for(&job->trial);
        search.seed = seed;
        TRY(*searched
                ? surf_search_minimum(&search, trial.found.values, &trial.found.cost, job->error)
                : best_start(job, attempt, &trial.found));
        TRY(refine(job, JUDGED_POINTS, &trial));
        *best = trial.noise < best->noise ? trial : *best;
    }
    return job->points.rows > JUDGED_POINTS ? refine(job, MOST_POINTS, best) : SURF_OK;
}

/* Of the eight poses that give the same solid, the one that turns least. */
static void describe_fit(const fitting *job, const double *values, surf_fitted_shape *fitted) {
    const frame pose = frame_of_guess(values);
    const surf_supertoroid shape = shape_of_guess(values);
    store_vector(fitted->pose.center,
                 plus(job->axes.origin, scaled(out_of_frame(&job->axes, pose.origin), job->size)));
    double largest_trace = -INFINITY;
    for (unsigned variant = 0; variant < 8; ++variant) {
        const bool swapped = variant & 1U;
        const vector3 x =
            scaled(out_of_frame(&job->axes, pose.axes[swapped]), variant & 2U ? -1 : 1);
        const vector3 y =
            scaled(out_of_frame(&job->axes, pose.axes[!swapped]), variant & 4U ? -1 : 1);
        const vector3 z = cross(x, y);
        if (x.x + y.y + z.z <= largest_trace)
            continue;
        largest_trace = x.x + y.y + z.z;
        memcpy(fitted->pose.rotation, (double[]){x.x, y.x, z.x, x.y, y.y, z.y, x.z, y.z, z.z},
               sizeof fitted->pose.rotation);
        fitted->shape =
            (surf_supertoroid){swapped ? shape.b : shape.a,
                               swapped ? shape.a : shape.b,
                               shape.s,
                               shape.t,
                               {shape.scale[swapped] * job->size, shape.scale[!swapped] * job->size,
                                shape.scale[2] * job->size}};
    }
}

static surf_status fit_shape(fitting *job, surf_matrix points, uint64_t seed, surf_notes notes,
                             surf_fitted_shape *fitted) {
    TRY(check_solid_points(points, LEAST_POINTS, job->error));
    TRY(take_points(job, points, seed));
    outcome best;
    TRY(find_shape(job, seed, &best, &fitted->searched));
    describe_fit(job, best.found.values, fitted);
    double squares = 0;
    for (size_t i = 0; i < points.rows; ++i) {
        double point[3];
        double miss;
        store_vector(
            point, scaled(into_frame(&job->axes, vector_at(matrix_row(points, i))), 1 / job->size));
        measure_misses((surf_matrix){point, 1, 3, 3}, best.found.values, &miss);
        const bool is_inlier = fabs(miss) <= fmax(4 * best.noise, 1e-5);
        fitted->inliers += is_inlier;
        squares += is_inlier ? miss * miss : 0;
    }
    fitted->rms = job->size * sqrt(squares / (double)fitted->inliers);
    if (!explains_points(job, &best))
        send_note(&notes, "The points stray from this shape by more than noise would, so they may "
                          "not be a supertoroid's.");
    return SURF_OK;
}

surf_status surf_supertoroid_fit(surf_matrix points, uint64_t seed, surf_notes notes,
                                 surf_fitted_shape *fitted, surf_error *error) {
    *fitted = (surf_fitted_shape){0};
    fitting job = {.error = error};
    const surf_status status = fit_shape(&job, points, seed, notes, fitted);
    arena_release(&job.memory);
    return status;
}

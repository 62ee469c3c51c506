/* How often the global search and the supertoroid fit succeed, as tables for the benchmark. */
#include "supertoroid/misfit.h"
#include "support/scans.h"

#include <time.h>

enum { CASES = 100, SEARCHES = 50, STRATEGIES = 3 };

static double restart_plainly(const surf_search *search) {
    double least = INFINITY;
    for (size_t spent = 0; spent < search->evaluations;) {
        double point[GUESS_SIZE];
        for (size_t d = 0; d < search->dimensions; ++d)
            point[d] = uniform(search->low[d], search->high[d]);
        double value = search->value(search->context, point);
        spent += 1 + search->polish(search->context, point, &value);
        least = fmin(least, value);
    }
    return least;
}

/* Islands, one mixed population as large as all of them, and restarts. */
static void compare(surf_search search, double optimum, double margin, size_t *wins) {
    double values[STRATEGIES];
    double point[GUESS_SIZE];
    assert_ok(surf_search_minimum(&search, point, &values[0], ERROR));
    search.island_size *= search.islands;
    search.islands = 1;
    search.restarts = false;
    assert_ok(surf_search_minimum(&search, point, &values[1], ERROR));
    values[2] = restart_plainly(&search);
    for (size_t k = 0; k < STRATEGIES; ++k)
        wins[k] += values[k] < optimum + margin;
}

/* With no start to help, on points that are only centered and scaled. */
static void compare_on_shape(uint64_t seed, size_t *wins) {
    const planted scan = plant_shape(1.0 / 3);
    const surf_output points = output_rows(scan.points, 0, 250);
    const frame axes = principal_frame(matrix_of(points));
    const double size = norm(vector_at(axes.spreads));
    for (size_t i = 0; i < points.rows; ++i)
        store_vector(output_row(points, i),
                     scaled(minus(vector_at(output_row(points, i)), axes.origin), 1 / size));
    misfit task = {matrix_of(points), 0.05};
    surf_search search = search_for(&task);
    search.seed = seed;
    search.evaluations /= 4;
    const surf_supertoroid *shape = &scan.truth.shape;
    const double *r = scan.truth.pose.rotation;
    guess truth = {{log((shape->a - 1) / size), log((shape->b - 1) / size), -log(size), -log(size),
                    -log(size), exponent_as_guess(shape->s), exponent_as_guess(shape->t)},
                   0};
    store_vector(truth.values + GUESS_TURN, scaled((vector3){r[7] - r[5], r[2] - r[6], r[3] - r[1]},
                                                   1 / (1 + r[0] + r[4] + r[8])));
    store_vector(truth.values + GUESS_CENTER,
                 scaled(minus(vector_at(scan.truth.pose.center), axes.origin), 1 / size));
    compare(search, search.value(&task, truth.values), 0.002, wins);
}

static void count_searches(void) {
    static const char *const names[] = {"Rastrigin, 40,000 evaluations", "Schwefel, 40,000",
                                        "A supertoroid with a side missing, 3,000"};
    printf("\n| Optima found in %d | Islands | One population | Restarts |\n|---|---|---|---|\n",
           SEARCHES);
    for (size_t problem = 0; problem < COUNT_OF(names); ++problem) {
        size_t wins[STRATEGIES] = {0};
        for (size_t seed = 0; seed < SEARCHES; ++seed) {
            surf_search search = many_minima(problem == 1);
            search.seed = seed;
            if (problem < 2)
                compare(search, 0, 1e-3, wins);
            else
                compare_on_shape(seed, wins);
        }
        printf("| %s | %zu | %zu | %zu |\n", names[problem], wins[0], wins[1], wins[2]);
    }
}

static void count_fits(const char *name, double missing) {
    size_t recovered = 0;
    size_t searched = 0;
    double seconds = 0;
    for (size_t i = 0; i < CASES; ++i) {
        const planted scan = plant_shape(missing);
        surf_fitted_shape fitted;
        struct timespec times[2];
        timespec_get(&times[0], TIME_UTC);
        assert_ok(surf_supertoroid_fit(matrix_of(scan.points), 0, (surf_notes){0}, &fitted, ERROR));
        timespec_get(&times[1], TIME_UTC);
        seconds += difftime(times[1].tv_sec, times[0].tv_sec) +
                   1e-9 * (double)(times[1].tv_nsec - times[0].tv_nsec);
        recovered += surface_gap(&scan.truth, &fitted) <= 0.005;
        searched += fitted.searched;
    }
    printf("| %s | %zu | %zu | %.0f ms |\n", name, recovered, searched, 1000 * seconds / CASES);
}

/* With an argument, it counts only the fits. */
int main(int argc, char **argv) {
    (void)argv;
    restart_random(2027);
    printf("\n| Supertoroids of %d | Recovered to 0.005 | Needed the search | Mean time "
           "|\n|---|---|---|---|\n",
           CASES);
    count_fits("Whole", 0);
    count_fits("A third missing", 1.0 / 3);
    if (argc == 1)
        count_searches();
    arena_release(&test_memory);
    return 0;
}

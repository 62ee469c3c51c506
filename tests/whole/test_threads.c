/* Many threads fit their own models and predict from one. Each uses no threads of its own, because
 * ThreadSanitizer cannot see inside OpenMP. */
#include "support/jobs.h"
#include "support/networks.h"

#include <pthread.h>

enum { THREADS = 4 };

typedef struct worker {
    pthread_t thread;
    size_t index;
    surf_matrix rows;
    const surf_model *shared;
    surf_output y;
    double digests[JOBS];
    bool failed;
} worker;

static void *work(void *context) {
    worker *self = context;
    char stem[32];
    snprintf(stem, sizeof stem, "worker%zu", self->index);
    surf_set_threads(1);
    for (size_t k = 0; k < JOBS; ++k) {
        const size_t job = (k + self->index / 2) % JOBS;
        self->failed |=
            run_job(job, matrix_rows(self->rows, 0, job < MODEL_JOBS ? 36 : self->rows.rows), stem,
                    &self->digests[job], NULL) != SURF_OK;
        self->failed |= surf_model_predict(self->shared, matrix_columns(self->rows, 3, 2), self->y,
                                           NULL) != SURF_OK;
    }
    return NULL;
}

TEST(threads_get_what_one_would) {
    surf_set_threads(1);
    const surf_matrix rows = matrix_of(job_rows(120));
    surf_model *shared = fit(smooth_samples(50, 2, 1, 0.1), NULL);
    worker workers[1 + THREADS];
    for (size_t i = 0; i <= THREADS; ++i)
        workers[i] = (worker){.index = i,
                              .rows = rows,
                              .shared = shared,
                              .y = new_matrix(&test_memory, rows.rows, 1)};
    work(workers);
    for (size_t i = 1; i <= THREADS; ++i)
        require(pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0);
    for (size_t i = 1; i <= THREADS; ++i)
        pthread_join(workers[i].thread, NULL);
    for (size_t i = 1; i <= THREADS; ++i) {
        require(!workers[i].failed && largest_gap(workers[i].y, workers->y) == 0);
        assert_memory_equal(workers[i].digests, workers->digests, sizeof workers->digests);
    }
    surf_model_free(shared);
}

RUN_TESTS(CASE(threads_get_what_one_would))

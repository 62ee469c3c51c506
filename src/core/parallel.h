/* The one parallel loop. */
#ifndef CORE_PARALLEL_H
#define CORE_PARALLEL_H

#include <stdbool.h>
#include <stddef.h>

/* `worker` is below the loop's `workers`, and picks scratch space that no other thread has. */
typedef void parallel_work(void *context, size_t task, size_t worker);

/* Follows a task's work on the same worker: one at a time, in the order of the tasks. A sum made
 * here is therefore the same at any thread count. Returns false to skip the remaining tasks. */
typedef bool parallel_merge(void *context, size_t task, size_t worker);

typedef struct parallel_loop {
    size_t tasks;
    size_t workers; /* from parallel_workers; 1 runs the loop without OpenMP */
    parallel_work *work;
    parallel_merge *merge; /* optional */
    void *context;
} parallel_loop;

/* How many threads are worth using on `tasks` tasks that take about `operations` in all. */
size_t parallel_workers(size_t tasks, double operations);

void parallel_run(parallel_loop loop);

/* Makes other libraries' OpenMP loops on this thread serial, and leaves ours as they are. */
typedef struct thread_settings {
    size_t limit;
    int openmp_threads;
} thread_settings;

thread_settings parallel_claim_threads(void);
void parallel_return_threads(thread_settings before);

#endif

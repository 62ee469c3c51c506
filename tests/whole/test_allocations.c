/* Fails libsurf's allocations one at a time: the first and the second from each chain of callers.
 * The linker sends calloc, realloc and free here, under the names that its --wrap gives. */
#include "support/jobs.h"

#include <execinfo.h>

enum { CHAINS = 1 << 16, DEEPEST = 7, FAILURES_A_CHAIN = 2 };

void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_realloc(void *block, size_t size) __asm__("__real_realloc");
void real_free(void *block) __asm__("__real_free");
void *watched_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *watched_realloc(void *block, size_t size) __asm__("__wrap_realloc");
void watched_free(void *block) __asm__("__wrap_free");

static struct {
    bool listing;
    size_t calls, doomed; /* the call to fail counts from 1 */
    long live;
    unsigned char seen[CHAINS];
    size_t listed[CHAINS], count;
} heap;

static bool fails_now(void) {
    ++heap.calls;
    if (heap.listing) {
        void *callers[DEEPEST];
        uint64_t chain = 0;
        for (int i = backtrace(callers, DEEPEST); i-- > 0;)
            chain = random_bits(chain, (uintptr_t)callers[i] - (uintptr_t)&heap);
        if (heap.seen[chain % CHAINS] < FAILURES_A_CHAIN && heap.count < CHAINS) {
            ++heap.seen[chain % CHAINS];
            heap.listed[heap.count++] = heap.calls;
        }
    }
    return heap.calls == heap.doomed;
}

void *watched_calloc(size_t count, size_t size) {
    if (fails_now())
        return NULL;
    ++heap.live;
    return real_calloc(count, size);
}

void *watched_realloc(void *block, size_t size) {
    if (fails_now())
        return NULL;
    heap.live += block == NULL;
    return real_realloc(block, size);
}

void watched_free(void *block) {
    heap.live -= block != NULL;
    real_free(block);
}

static surf_status run_failing(size_t job, surf_matrix rows, size_t doomed, double *digest) {
    const long live = heap.live;
    heap.calls = 0;
    heap.doomed = doomed;
    problem_found = (surf_error){0};
    const surf_status status = run_job(job, rows, "job", digest, ERROR);
    heap.doomed = 0;
    if (heap.live != live)
        fail_at(__FILE__, __LINE__, "job %zu leaks when allocation %zu fails", job, doomed);
    return status;
}

TEST(each_failure_is_an_error_and_leaks_nothing) {
    surf_set_threads(1);
    const surf_matrix rows = matrix_of(job_rows(120));
    for (size_t job = 0; job < JOBS; ++job) {
        const surf_matrix used = matrix_rows(rows, 0, job < MODEL_JOBS ? 24 : rows.rows);
        double digest;
        heap.count = 0;
        heap.listing = true;
        assert_ok(run_failing(job, used, 0, &digest));
        heap.listing = false;
        require(heap.count > 0);
        for (size_t i = 0; i < heap.count; ++i) {
            const surf_status status = run_failing(job, used, heap.listed[i], &digest);
            if (status != SURF_OUT_OF_MEMORY || problem_found.status != status)
                fail_at(__FILE__, __LINE__, "job %zu gives %d, \"%s\", when allocation %zu fails",
                        job, status, problem_found.message, heap.listed[i]);
        }
    }
}

RUN_TESTS(CASE(each_failure_is_an_error_and_leaks_nothing))

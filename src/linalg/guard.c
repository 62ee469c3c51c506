/* OpenBLAS has a pool of threads of its own, and one setting for the whole process. It is held at
 * 1 for as long as any thread is inside the library. */
#include "linalg/linalg.h"

#include <pthread.h>

/* Weak, so that they are NULL under another BLAS. */
extern int openblas_get_num_threads(void) __attribute__((weak));
extern void openblas_set_num_threads(int threads) __attribute__((weak));
extern char *openblas_get_config(void) __attribute__((weak));
extern int blas_thread_shutdown_(void) __attribute__((weak));

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static size_t users;
static int threads_before;

thread_settings linalg_enter(void) {
    const thread_settings before = parallel_claim_threads();
    pthread_mutex_lock(&mutex);
    if (users++ == 0 && openblas_set_num_threads != NULL) {
        threads_before = openblas_get_num_threads();
        if (threads_before > 1) /* any call would start a pool that was stopped */
            openblas_set_num_threads(1);
    }
    pthread_mutex_unlock(&mutex);
    return before;
}

void linalg_leave(thread_settings before) {
    pthread_mutex_lock(&mutex);
    if (--users == 0 && threads_before > 1)
        openblas_set_num_threads(threads_before);
    pthread_mutex_unlock(&mutex);
    parallel_return_threads(before);
}

void surf_stop_blas_threads(void) {
    if (blas_thread_shutdown_ == NULL || openblas_get_num_threads == NULL ||
        openblas_get_num_threads() == 1)
        return;
    const thread_settings before = parallel_claim_threads();
    openblas_set_num_threads(1);
    blas_thread_shutdown_();
    parallel_return_threads(before);
}

const char *surf_blas(void) {
    return openblas_get_config != NULL ? openblas_get_config() : SURF_BLAS_NAME;
}

#include "simd/kernels.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

extern const kernel_table kernels_plain, kernels_avx2, kernels_avx512, kernels_neon;

static const kernel_table *chosen;

static void choose(void) {
    const kernel_table *usable[3] = {&kernels_plain};
    size_t count = 1;
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        usable[count++] = &kernels_avx2;
    if (__builtin_cpu_supports("avx512f"))
        usable[count++] = &kernels_avx512;
#elif defined(__aarch64__)
    usable[count++] = &kernels_neon;
#endif
    chosen = usable[count - 1];
    const char *wanted = getenv("SURF_ISA");
    for (size_t i = 0; wanted != NULL && i < count; ++i)
        if (strcmp(wanted, usable[i]->name) == 0)
            chosen = usable[i];
}

const kernel_table *simd(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose);
    return chosen;
}

const char *surf_instruction_set(void) {
    return simd()->name;
}

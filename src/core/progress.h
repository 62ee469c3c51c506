/* Counting work for a caller's progress callback. */
#ifndef CORE_PROGRESS_H
#define CORE_PROGRESS_H

#include <surf/core.h>

typedef struct meter {
    surf_progress progress;
    const char *step;
    double done, expected;
} meter;

/* Work is in any unit that the step keeps to. */
void begin_step(meter *watch, const char *step, double expected);

/* For the calling thread alone. `watch` may be NULL. Fails if the caller cancels. */
surf_status count_work(meter *watch, double work, surf_error *error);

#endif

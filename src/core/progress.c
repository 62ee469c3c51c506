#include "core/progress.h"

#include "core/error.h"

/* Past this share, work that overruns its estimate only creeps toward 1. */
static const double trusted_share = 0.9;

void begin_step(meter *watch, const char *step, double expected) {
    if (watch != NULL)
        *watch = (meter){watch->progress, step, 0, expected};
}

surf_status count_work(meter *watch, double work, surf_error *error) {
    if (watch == NULL || watch->progress.report == NULL)
        return SURF_OK;
    watch->done += work;
    double share = watch->expected > 0 ? watch->done / watch->expected : 0;
    if (share > trusted_share)
        share = 1 - (1 - trusted_share) * (1 - trusted_share) / (share + 1 - 2 * trusted_share);
    return watch->progress.report(watch->progress.context, watch->step, share)
               ? SURF_OK
               : FAIL(error, SURF_CANCELLED, "The job was cancelled.");
}

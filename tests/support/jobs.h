/* One small job of each kind, from a file to its outputs, through the public calls alone. */
#ifndef SUPPORT_JOBS_H
#define SUPPORT_JOBS_H

#include "support/check.h"

enum { MODEL_JOBS = 15, JOBS = MODEL_JOBS + 4 };

/* The columns from, to, kind, u, v and y; the last three are also the points of a torus. */
surf_output job_rows(size_t count);

/* Its files start with `stem`. `digest` sums the results, and is NaN if a fit that succeeded cannot
 * predict its own rows. It frees all that it makes, and may run on any thread. */
surf_status run_job(size_t job, surf_matrix rows, const char *stem, double *digest,
                    surf_error *error);

#endif

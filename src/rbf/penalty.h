/* The validation error of many ridges or smoothings, from one factorization. */
#ifndef RBF_PENALTY_H
#define RBF_PENALTY_H

#include "rbf/folds.h"

/* Sets the design's penalty to the best one, unless `given` is not NaN. The error is over the
 * targets' spread, and infinite if nothing can be validated. */
surf_status choose_penalty(const training *job, const row_source *rows, const folds *splits,
                           double given, design *plan, double *error);

#endif

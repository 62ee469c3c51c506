/* Splits of the rows, where leaving out one row at a time would flatter a fit. */
#ifndef RBF_FOLDS_H
#define RBF_FOLDS_H

#include "rbf/training.h"

enum { MOST_FOLDS = 5 };

typedef struct fold {
    row_source train, test;
} fold;

typedef struct folds {
    size_t count; /* 0 if rows are to be left out singly */
    fold each[MOST_FOLDS];
    row_block tested; /* the test rows of every fold, in turn */
} folds;

bool needs_folds(const training *job);

/* By group if there are groups, and forward in time if there are lags. */
surf_status make_folds(const training *job, row_block rows, arena *memory, folds *result);

/* One split: the last of those folds, or else one row in `share`. Of too few rows, all serve twice.
 */
surf_status hold_out(const training *job, row_block rows, size_t share, arena *memory,
                     fold *result);

/* Fits the design again for each fold. */
surf_status predict_folds(const training *job, const design *plan, const folds *splits,
                          arena *memory, held_out *result);

#endif

/* Choosing what the options leave open. */
#ifndef RBF_TUNE_H
#define RBF_TUNE_H

#include "rbf/training.h"

/* Completes a design whose `exact` is set: what the options give, and the rest by validation. */
surf_status choose_design(training *job, const row_source *rows, design *plan);

#endif

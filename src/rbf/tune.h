/* Choosing what the options leave open. */
#ifndef RBF_TUNE_H
#define RBF_TUNE_H

#include "rbf/training.h"

/* A whole design: what the options give, and the rest by leave-one-out error. */
surf_status choose_design(training *job, design *plan);

#endif

/* What every step of one fit shares. */
#ifndef RBF_TRAINING_H
#define RBF_TRAINING_H

#include "model/model.h"
#include "table/source.h"

#include <surf/rbf.h>

typedef struct training {
    surf_rbf_options options;
    const row_source *rows;
    arena memory;
    surf_model base; /* the sizes, summaries and input transform; no layers */
    /* Solvers see (y - offset) * factor, which has no mean to cancel and cannot overflow. */
    double *target_offset, *target_factor;
    surf_error *error;
} training;

/* Each use of random numbers has a seed of its own. */
typedef enum random_use {
    RANDOM_CLUSTER_ROWS,
    RANDOM_SEED_ROWS,
    RANDOM_SEEDS,
    RANDOM_TUNING_ROWS,
    RANDOM_PRECONDITIONER_ROWS,
    RANDOM_VALIDATION_ROWS
} random_use;

uint64_t seed_for(const training *job, random_use use);

/* Summarizes the rows, and sets the input and target transforms. */
surf_status choose_scaling(training *job);

/* A network before it has weights. */
typedef struct design {
    surf_matrix centers; /* in the units of the data; may be empty */
    surf_kernel kernel;
    double epsilon;
    surf_matrix terms; /* of the polynomial; may be empty */
    double ridge;
} design;

/* The caller frees the model. It borrows nothing. */
surf_status build_network(const training *job, const design *plan, surf_model **model);

#endif

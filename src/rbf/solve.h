/* Least-squares weights: minimize |A w - y|^2 + ridge |penalized w|^2.
 *
 * A triangular factor of the problem, from a sample of the rows if they are many, gives a first
 * answer and a preconditioner. Conjugate gradients on the rows themselves finish it. */
#ifndef RBF_SOLVE_H
#define RBF_SOLVE_H

#include "rbf/pass.h"

typedef struct solution {
    surf_output factor;  /* R, with R'R close to A'A plus the penalty */
    surf_output weights; /* units x targets */
    double *squares;     /* of the residual, for each target */
    double ridge;        /* as given, or the least that rounding leaves room for */
    bool sampled;        /* the factor is from a sample */
    double contraction;  /* of the error, that one step with the factor is known to give; or 1 */
} solution;

/* Factors the problem on `sample`, scaled to stand for `total_rows`, and solves it there. */
surf_status factor_problem(problem sample, size_t total_rows, arena *memory, solution *result);

/* Improves the weights for at most `most_passes` passes, and sets `squares`. */
surf_status refine_weights(problem task, size_t most_passes, solution *result, bool *converged);

/* Sets the report's errors; that for new rows comes from leaving each row out. */
surf_status measure_errors(problem task, const solution *result, surf_report *report);

/* Gives the model its weights, and their errors in its report. */
surf_status solve_weights(const training *job, double ridge, surf_model *model);

#endif

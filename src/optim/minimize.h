/* Local minimization of a smooth function, by L-BFGS. */
#ifndef OPTIM_MINIMIZE_H
#define OPTIM_MINIMIZE_H

#include <surf/core.h>

/* Sets the value and the gradient at a point. A value that is not finite turns the search back. */
typedef surf_status objective_function(void *context, const double *point, double *value,
                                       double *gradient);

typedef struct objective {
    objective_function *evaluate;
    void *context;
    size_t dimensions;
    size_t most_evaluations;
    double least_gain; /* it stops when five steps together gain less than this */
    /* Optional: follows each step, whose point was the last to be evaluated. False stops. */
    bool (*accept)(void *context);
} objective;

/* Moves `point` to the best one that it finds. `least` gets the value there, and may be NULL. */
surf_status minimize(const objective *goal, double *point, double *least, surf_error *error);

#endif

/* The leave-one-out error of many ridges, from one factorization. */
#ifndef RBF_RIDGE_PATH_H
#define RBF_RIDGE_PATH_H

#include "rbf/pass.h"

typedef struct ridge_choice {
    double ridge;
    double error; /* over the targets' spread; infinite if no row can be left out */
} ridge_choice;

/* The best ridge; or, if `given` is not NaN, that one with its error. */
surf_status choose_ridge(problem task, double given, ridge_choice *choice);

#endif

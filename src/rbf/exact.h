/* A center at each row: (K + smoothing / weight) w + P b = y, with P'w = 0. */
#ifndef RBF_EXACT_H
#define RBF_EXACT_H

#include "rbf/pass.h"

/* Rows at one place become one row with their mean and the sum of their weights; rows of no weight
 * go. With `explain`, notes say what was merged. The result is in `memory`, and the job
 * gets the variance within places. */
surf_status merge_sites(training *job, row_block rows, bool explain, arena *memory,
                        row_block *sites);

/* The symmetric form of the problem, whose rows and unknowns are scaled by sqrt(weight). */
typedef struct kernel_system {
    surf_output kernel; /* K, made blind to the polynomial: (1 - QQ') K (1 - QQ') + stiffness QQ' */
    surf_output basis;  /* Q, orthonormal, with P = Q R */
    surf_output factor; /* R */
    surf_output overlap; /* K Q */
    surf_output targets;
    double *roots; /* of the weights */
    double size;   /* of K's largest entry, times the number of rows */
    double stiffness;
} kernel_system;

/* `stiffness` is in units of the system's size. */
surf_status build_system(problem task, double stiffness, arena *memory, kernel_system *system);

/* As solve_weights; the rows are in memory, and are the model's centers. */
surf_status solve_exactly(problem task, double smoothing, arena *scratch, surf_model *model,
                          arena *memory, held_out *left_out);

#endif

/* How far centers are from each other, in the scaled space. */
#ifndef RBF_SPACING_H
#define RBF_SPACING_H

#include "rbf/training.h"

/* The root-mean-square distance from a center to the next. */
double typical_spacing(const training *job, surf_matrix centers);

/* A factor of epsilon for each center, which follows the closeness of its neighbours. */
surf_status local_narrowing(const training *job, surf_matrix centers, arena *memory,
                            surf_matrix *narrowing);

/* The `count` rows nearest the middle one, in their order: as dense as the whole. */
surf_status neighbourhood(const training *job, row_block rows, size_t count, arena *memory,
                          row_block *result);

#endif

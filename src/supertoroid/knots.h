/* Where the grid lines of a mesh cross the two curves. */
#ifndef SUPERTOROID_KNOTS_H
#define SUPERTOROID_KNOTS_H

#include "core/memory.h"
#include "supertoroid/piece.h"

/* Places in one quadrant, in the order in which the curve runs. */
typedef struct knots {
    double *places; /* spans + 1 of them */
    size_t spans;
    bool turned; /* the diagonals of its cells */
} knots;

typedef struct knot_plan {
    knots tube[4], ring[4];
} knot_plan;

/* Equal angles. Every quarter turn is a knot, so quadrants differ if the counts do not divide. */
surf_status plan_by_segments(const surf_supertoroid *shape, extent ring, size_t tube_segments,
                             size_t ring_segments, arena *memory, knot_plan *plan,
                             surf_error *error);

/* As few knots as keep the mesh within `tolerance` of the surface. */
surf_status plan_by_tolerance(const surf_supertoroid *shape, extent ring, double tolerance,
                              arena *memory, knot_plan *plan, surf_error *error);

#endif

/* How far a cell of the mesh is from the surface. */
#ifndef SUPERTOROID_CHORDS_H
#define SUPERTOROID_CHORDS_H

#include "supertoroid/arc.h"

/* A span of one curve: its ends, and the largest step from its chord to the curve. */
typedef struct chord {
    double places[2], x[2], y[2];
    double sag_x, sag_y;
} chord;

/* `sign` is that of a sheet for the tube, and 1 for the ring. */
chord chord_between(double from, double to, double exponent, double sign);

/* A bound on the distance between the cell's two triangles and its part of the surface. */
double cell_error(const surf_supertoroid *shape, const chord *tube, const chord *ring, bool turned);

#endif

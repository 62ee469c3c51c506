/* How far a piece goes round the ring. */
#ifndef SUPERTOROID_PIECE_H
#define SUPERTOROID_PIECE_H

#include "supertoroid/arc.h"

typedef struct extent {
    bool closed;
    size_t quadrants; /* that it enters */
    double share;     /* of the last one, by place, from where the ring enters it */
    double legs;
} extent;

surf_status extent_of(const surf_supertoroid *shape, surf_piece piece, extent *result,
                      surf_error *error);

/* The ring runs through odd quadrants from place 1 to place 0. */
static inline double running_place(size_t quadrant, double share) {
    return quadrant % 2 == 0 ? share : 1 - share;
}

static inline double share_of_quadrant(extent ring, size_t quadrant) {
    return quadrant + 1 == ring.quadrants ? ring.share : 1;
}

/* One end of an open piece. */
typedef struct piece_end {
    curve_point ring;
    vector3 outward; /* of unit length, across the cap and along the leg */
} piece_end;

void ends_of(const surf_supertoroid *shape, extent ring, piece_end ends[2]);

#endif

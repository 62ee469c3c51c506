/* A supertoroid with a net of points on its first octant, for queries. */
#ifndef SUPERTOROID_SOLID_H
#define SUPERTOROID_SOLID_H

#include "core/memory.h"
#include "supertoroid/arc.h"

#define NET_SIDE ((size_t)32)
#define NET_POINTS (SHEETS * NET_SIDE * NET_SIDE)

struct surf_solid {
    arena memory;
    surf_supertoroid shape;
    double tube_places[NET_SIDE], ring_places[NET_SIDE];
    packed_points net;      /* by sheet, then tube, then ring */
    double mesh_width;      /* no point of the octant is farther than this from its sheet's net */
    double size;            /* half the diagonal of the box */
    double largest_density; /* a bound on area_density */
};

/* A point of the first octant. */
typedef struct spot {
    sheet half;
    double tube, ring; /* places */
} spot;

/* The point and normal at a spot, reflected into the octant of `signs`. */
surf_contact contact_at(const surf_solid *solid, spot where, vector3 signs);

static inline vector3 signs_of(vector3 point) {
    return (vector3){point.x < 0 ? -1 : 1, point.y < 0 ? -1 : 1, point.z < 0 ? -1 : 1};
}

/* Below 1 between a sheet and the axis, and above 1 beyond it, for a point of the first octant of
 * the unscaled shape. It rises with x and y; with z it rises for OUTER and falls for INNER. */
double sheet_level(const surf_supertoroid *shape, sheet half, vector3 point);

/* The tube's half width at the height z. */
double half_width(const surf_supertoroid *shape, double z);

#endif

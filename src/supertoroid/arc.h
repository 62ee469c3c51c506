/* The first quadrant of a superellipse, from (1, 0) to (0, 1), by a place from 0 to 1.
 *
 * The angle is a poor parameter: with a small exponent, nearly the whole curve lies within 1e-10 of
 * its ends. The place p has a bounded speed at any exponent e. It is defined by
 * tan^2(angle) = (p / (1 - p))^k, where k = 2 / e below e = 2, and 1 from there up. */
#ifndef SUPERTOROID_ARC_H
#define SUPERTOROID_ARC_H

#include "core/vector3.h"
#include "supertoroid/surface.h"

/* The point, with the normal of its own quadrant at the ends. */
curve_point arc_point(double place, double exponent);

/* Coordinates, and their first and second derivatives by the place. */
typedef struct arc_jet {
    double x, y, dx, dy, ddx, ddy;
} arc_jet;

arc_jet arc_derivatives(double place, double exponent);

/* The place at which ln tan(angle) has this value. */
double place_of_log_tangent(double log_tangent, double exponent);

/* The place in the direction (x, y) from the centre, for x, y >= 0. */
double place_towards(double x, double y, double exponent);

/* The place whose normal has the direction (x, y). Not for the exponent 2, which has one normal. */
double place_facing(double x, double y, double exponent);

/* The first octant has two sheets: the outer half of the tube, and the inner. */
typedef enum sheet { OUTER, INNER, SHEETS } sheet;

static inline double sheet_sign(sheet half) {
    return half == OUTER ? 1 : -1;
}

static inline arc_jet on_sheet(arc_jet tube, sheet half) {
    const double sign = sheet_sign(half);
    return (arc_jet){sign * tube.x, tube.y, sign * tube.dx, tube.dy, sign * tube.ddx, tube.ddy};
}

/* The surface is linear in each curve. This is a change of (tube_x, tube_y) at the ring's (x, y).
 */
static inline vector3 across_tube(const surf_supertoroid *shape, double tube_x, double tube_y,
                                  double x, double y) {
    return (vector3){shape->scale[0] * tube_x * x, shape->scale[1] * tube_x * y,
                     shape->scale[2] * tube_y};
}

/* And this is a change of the ring's (x, y), at `tube_x`. */
static inline vector3 along_ring(const surf_supertoroid *shape, double tube_x, double x, double y) {
    return (vector3){shape->scale[0] * (shape->a + tube_x) * x,
                     shape->scale[1] * (shape->b + tube_x) * y, 0};
}

/* Area for each unit of the two places. */
static inline double area_density(const surf_supertoroid *shape, arc_jet tube, arc_jet ring) {
    return norm(cross(across_tube(shape, tube.dx, tube.dy, ring.x, ring.y),
                      along_ring(shape, tube.x, ring.dx, ring.dy)));
}

#endif

/* The surface as the product of two superellipses: the tube's section, and the ring. */
#ifndef SUPERTOROID_SURFACE_H
#define SUPERTOROID_SURFACE_H

#include "simd/kernels.h"

#include <math.h>
#include <surf/supertoroid.h>

/* One entry of a curve_block. */
typedef struct curve_point {
    double x, y, normal_x, normal_y, normal_scale, sine_squared;
} curve_point;

static inline curve_point curve_at(const curve_block *curve, size_t i) {
    return (curve_point){curve->x[i],
                         curve->y[i],
                         curve->normal_x[i],
                         curve->normal_y[i],
                         curve->normal_scale[i],
                         curve->sine[i] * curve->sine[i]};
}

/* Takes a point of the first quadrant to the side of these signs. */
static inline curve_point reflected(curve_point point, double sign_x, double sign_y) {
    return (curve_point){sign_x * point.x + 0.0,  sign_y * point.y + 0.0, sign_x * point.normal_x,
                         sign_y * point.normal_y, point.normal_scale,     point.sine_squared};
}

static inline double quadrant_sign_x(size_t quadrant) {
    return quadrant % 4 == 1 || quadrant % 4 == 2 ? -1 : 1;
}

static inline double quadrant_sign_y(size_t quadrant) {
    return quadrant % 4 >= 2 ? -1 : 1;
}

/* Half the sides of the shape's box. */
static inline void half_box(const surf_supertoroid *shape, double reach[3]) {
    reach[0] = shape->scale[0] * (shape->a + 1);
    reach[1] = shape->scale[1] * (shape->b + 1);
    reach[2] = shape->scale[2];
}

/* Adding 0 turns -0 into 0. */
static inline void surface_point(const surf_supertoroid *shape, curve_point tube, curve_point ring,
                                 double point[3]) {
    point[0] = shape->scale[0] * (shape->a + tube.x) * ring.x + 0.0;
    point[1] = shape->scale[1] * (shape->b + tube.x) * ring.y + 0.0;
    point[2] = shape->scale[2] * tube.y;
}

/* The direction of P_v x P_u. Where that vanishes, as where two cusps cross or the hole closes,
 * the normal is that of the tube's section, turned to face along the ring's normal. */
static inline void surface_normal(const surf_supertoroid *shape, curve_point tube, curve_point ring,
                                  double normal[3]) {
    const double along_x = shape->a + tube.x;
    const double along_y = shape->b + tube.x;
    double x = along_y * tube.normal_x * ring.normal_x;
    double y = along_x * tube.normal_x * ring.normal_y;
    double z =
        tube.normal_y * ring.normal_scale * (along_y + (along_x - along_y) * ring.sine_squared);
    if (fabs(x) + fabs(y) + fabs(z) < 1e-100) {
        x = tube.normal_x * ring.normal_x;
        y = tube.normal_x * ring.normal_y;
        z = tube.normal_y;
    }
    /* Dividing by the scale, times the product of all three. */
    x *= shape->scale[1] * shape->scale[2];
    y *= shape->scale[0] * shape->scale[2];
    z *= shape->scale[0] * shape->scale[1];
    const double shrink = 1 / sqrt(x * x + y * y + z * z);
    normal[0] = x * shrink + 0.0;
    normal[1] = y * shrink + 0.0;
    normal[2] = z * shrink + 0.0;
}

#endif

/* The principal axes of points in space. */
#ifndef SPATIAL_FRAME_H
#define SPATIAL_FRAME_H

#include "core/matrix.h"
#include "core/vector3.h"

typedef struct frame {
    vector3 origin;
    vector3 axes[3];   /* right-handed, from the widest spread to the thinnest */
    double spreads[3]; /* standard deviations */
} frame;

frame principal_frame(surf_matrix points);

static inline vector3 into_frame(const frame *axes, vector3 point) {
    const vector3 offset = minus(point, axes->origin);
    return (vector3){dot(offset, axes->axes[0]), dot(offset, axes->axes[1]),
                     dot(offset, axes->axes[2])};
}

/* Of a direction; a point needs the origin added. */
static inline vector3 out_of_frame(const frame *axes, vector3 local) {
    return plus(plus(scaled(axes->axes[0], local.x), scaled(axes->axes[1], local.y)),
                scaled(axes->axes[2], local.z));
}

/* Fails with SURF_BAD_DATA unless there are `least` finite points that do not lie in one plane. */
surf_status check_solid_points(surf_matrix points, size_t least, surf_error *error);

#endif

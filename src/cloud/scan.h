/* A cloud while it is being cleaned and given normals. */
#ifndef CLOUD_SCAN_H
#define CLOUD_SCAN_H

#include "spatial/frame.h"
#include "spatial/kd_tree.h"

#include <stdlib.h>

enum { MOST_NEIGHBOURS = 256, LEAST_POINTS = 20 };

typedef struct point_set {
    surf_output rows; /* a point and its normal, which is 0 until it is known */
    kd_tree tree;
    double spacing; /* typical: the root of the area for each point */
    double noise;   /* typical: the distance from a local quadric */
    arena memory;
    surf_error *error;
} point_set;

static inline vector3 point_of(const point_set *cloud, size_t row) {
    return vector_at(output_row(cloud->rows, row));
}

static inline vector3 normal_of(const point_set *cloud, size_t row) {
    return vector_at(output_row(cloud->rows, row) + 3);
}

/* A point is among its own neighbours. */
static inline size_t neighbours_of(const point_set *cloud, size_t row, size_t count,
                                   neighbour *found) {
    const box around = box_at(output_row(cloud->rows, row));
    return kd_nearest(&cloud->tree, &around, count, found);
}

/* Copies the points, and any normals, and indexes them. The caller releases the scan's memory. */
surf_status open_scan(surf_matrix points, surf_matrix normals, point_set *cloud);

/* Keeps points that are at least `gap` apart, and none that lie far from all the others. */
surf_status thin_scan(point_set *cloud, double gap);

/* Fits a quadric to so many neighbours of each point. That gives the point an outward normal if it
 * has none; and with `smooth`, the point moves onto it. */
surf_status complete_normals(point_set *cloud, size_t count, bool smooth);

/* Turns the normals outward, but for those that are `fixed`. */
surf_status orient_normals(point_set *cloud, const bool *fixed);

/* How many neighbours average this noise away. */
size_t neighbours_for(const point_set *cloud, double noise);

#endif

/* A k-d tree of points in up to three dimensions. Missing coordinates are 0. */
#ifndef SPATIAL_KD_TREE_H
#define SPATIAL_KD_TREE_H

#include "core/matrix.h"

enum { SPACE = 3 };

typedef struct box {
    double low[SPACE], high[SPACE];
} box;

typedef struct kd_point {
    double at[SPACE];
    size_t row;
} kd_point;

typedef struct kd_tree {
    size_t count, leaves;
    kd_point *points; /* in the tree's order, which keeps neighbours together */
    box *bounds;      /* of node n, whose children are 2n and 2n + 1; the root is 1 */
} kd_tree;

/* False if memory ran out. There must be at least one point. */
bool kd_build(surf_matrix points, arena *memory, kd_tree *tree);

static inline box box_at(const double point[SPACE]) {
    return (box){{point[0], point[1], point[2]}, {point[0], point[1], point[2]}};
}

typedef struct neighbour {
    double square; /* of the distance */
    size_t row;
} neighbour;

/* The `count` points nearest a box, nearest first. Returns how many there are. */
size_t kd_nearest(const kd_tree *tree, const box *around, size_t count, neighbour *found);

/* The row of a point that is near, if not always the nearest, found with no going back. */
size_t kd_near(const kd_tree *tree, const double point[SPACE]);

/* Sets the marks of the rows within this distance of a point. */
void kd_mark_within(const kd_tree *tree, const double point[SPACE], double distance, bool *marks);

/* Whether more than `count` points lie in the box. */
bool kd_holds_more(const kd_tree *tree, const box *inside, size_t count);

#endif

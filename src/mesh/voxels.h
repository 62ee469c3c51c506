/* A field on a grid, of which only the points that are asked for are stored and evaluated. The
 * bounds run from index 1 to `cells` + 1, and the layer beyond them counts as outside. */
#ifndef MESH_VOXELS_H
#define MESH_VOXELS_H

#include "core/matrix.h"

#include <surf/mesh.h>

typedef struct voxel_index {
    uint32_t along[3];
} voxel_index;

typedef struct voxel {
    double value;         /* negative inside */
    uint32_t vertices[3]; /* on the edge up each axis, counted from 1 */
    bool asked, visited;  /* the second is of the cell above it */
} voxel;

typedef struct voxel_grid {
    surf_field field;
    surf_sampling options;
    double sign; /* of the field's values less the level, outside */
    uint32_t cells[3];
    double step[3];
    uint32_t *directory; /* of the blocks, counted from 1 */
    buffer blocks, asked;
    arena memory; /* its `failed` stands for all of these */
    voxel spare;  /* what is handed out once memory has failed */
    surf_error *error;
} voxel_grid;

/* Checks the options for so many axes. close_voxels follows even a failure. */
surf_status open_voxels(voxel_grid *grid, surf_field field, const surf_sampling *options,
                        size_t axes, surf_error *error);
void close_voxels(voxel_grid *grid);

static inline double voxel_coordinate(const voxel_grid *grid, size_t axis, double index) {
    return grid->options.bounds[2 * axis] + (index - 1) * grid->step[axis];
}

static inline void locate_voxel(const voxel_grid *grid, voxel_index index, double *position) {
    for (size_t axis = 0; axis < 3; ++axis)
        position[axis] = voxel_coordinate(grid, axis, index.along[axis]);
}

static inline bool is_within(const voxel_grid *grid, voxel_index index) {
    bool within = true;
    for (size_t axis = 0; axis < 3; ++axis)
        within &= index.along[axis] >= 1 && index.along[axis] <= grid->cells[axis] + 1;
    return within;
}

/* The pointer lasts until another point is first touched. */
voxel *point_at(voxel_grid *grid, voxel_index index);

/* Points are asked for, and then evaluated in one batch. */
void ask_for(voxel_grid *grid, voxel_index index);
surf_status evaluate_asked(voxel_grid *grid);

/* The field anywhere, less the level and rising outward. `gradients` may be NULL. */
surf_status evaluate_field(const voxel_grid *grid, surf_matrix points, double *values,
                           double *gradients);

static inline void push(voxel_grid *grid, buffer *list, const void *item, size_t size) {
    grid->memory.failed |= !buffer_append(list, item, size);
}

/* Lists cells, as voxel_index, at which the surface may pass; and chooses the inside. */
surf_status find_seeds(voxel_grid *grid, buffer *cells);

#endif

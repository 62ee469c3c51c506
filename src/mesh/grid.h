/* Meshing a surface that is sampled on a grid. */
#ifndef MESH_GRID_H
#define MESH_GRID_H

#include "mesh/mesh.h"

/* A grid line has one side, or two where the surface is creased along it. Vertices belong to
 * lines, and normals to sides. */
typedef struct grid_span {
    uint32_t lines[2], sides[2]; /* at its start and its end */
    bool mirrored;               /* turns the diagonals of its cells */
} grid_span;

typedef struct grid_axis {
    const grid_span *spans;
    size_t span_count, line_count, side_count;
} grid_axis;

/* Writes the positions and normals along one side of the rows. `positions` is NULL if another
 * side of the same line writes them. */
typedef void grid_row(const void *context, size_t side, double *positions, double *normals);

/* Faces look along (the direction of rising columns) x (the direction of rising rows). */
surf_status mesh_grid(grid_axis rows, grid_axis columns, grid_row *fill, const void *context,
                      mesh_builder **builder, surf_error *error);

#endif

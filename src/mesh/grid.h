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

/* Writes the positions, normals and texture coordinates along one side of the rows. `positions` is
 * NULL if another side of the same line writes them, and `texture` if the mesh has none. */
typedef void grid_row(const void *context, size_t side, double *positions, double *normals,
                      double *texture);

mesh_size grid_size(grid_axis rows, grid_axis columns);

/* Fills the start of a mesh. Faces look along (rising columns) x (rising rows). */
void mesh_grid(grid_axis rows, grid_axis columns, grid_row *fill, const void *context,
               mesh_builder *builder);

#endif

/* A mesh while it is being made. */
#ifndef MESH_MESH_H
#define MESH_MESH_H

#include "core/memory.h"

#include <surf/mesh.h>

typedef struct mesh_builder {
    surf_mesh mesh; /* first, so that the two share an address */
    arena memory;
    double *positions, *normals, *texture;
    uint32_t *triangles, *normal_indices; /* the same array if there is a normal to a vertex */
} mesh_builder;

/* Doubles, so that they cannot have wrapped. */
typedef struct mesh_size {
    double vertices, normals, triangles;
    bool textured;
} mesh_size;

/* Refuses a mesh that its indices or the machine's memory cannot hold. */
surf_status check_mesh_size(mesh_size size, surf_error *error);

surf_status mesh_new(mesh_size size, mesh_builder **builder, surf_error *error);

/* Hands the mesh over if `status` is SURF_OK, and frees it if not; there may then be none. */
surf_status mesh_finish(mesh_builder *builder, surf_status status, const surf_mesh **mesh);

/* For a mesh with a normal to a vertex: keeps the largest connected part, and those with this share
 * of the triangles. */
surf_status drop_small_sheets(mesh_builder *builder, double share, surf_error *error);

#endif

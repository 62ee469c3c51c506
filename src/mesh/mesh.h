/* A mesh while it is being made. */
#ifndef MESH_MESH_H
#define MESH_MESH_H

#include "core/memory.h"

#include <surf/mesh.h>

typedef struct mesh_builder {
    surf_mesh mesh; /* first, so that the two share an address */
    arena memory;
    double *positions, *normals;
    uint32_t *triangles, *normal_indices; /* the same array if there is a normal to a vertex */
} mesh_builder;

/* Refuses at once a mesh that its indices or the machine's memory cannot hold. The counts are
 * doubles, so that they cannot have wrapped. */
surf_status check_mesh_size(double vertices, double normals, double triangles, surf_error *error);

surf_status mesh_new(size_t vertices, size_t normals, size_t triangles, mesh_builder **builder,
                     surf_error *error);

#endif

/* Triangle meshes and their files. */
#ifndef SURF_MESH_H
#define SURF_MESH_H

#include <stdint.h>
#include <surf/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Triangles share vertices by index, and run counter-clockwise seen from outside. Normals have
 * indices of their own, so that a crease has one for each side and the mesh stays closed. */
typedef struct surf_mesh {
    size_t vertex_count;
    const double *positions; /* x, y, z for each vertex */
    size_t triangle_count;
    const uint32_t *triangles; /* three vertices for each */
    size_t normal_count;
    const double *normals;          /* x, y, z for each, of unit length */
    const uint32_t *normal_indices; /* three normals for each triangle */
} surf_mesh;

/* Frees a mesh that the library made. */
SURF_API void surf_mesh_free(const surf_mesh *mesh);

/* Writes Wavefront OBJ, whole or not at all; the path "-" is standard output. */
SURF_API surf_status surf_mesh_write(const surf_mesh *mesh, const char *path, surf_error *error);

#ifdef __cplusplus
}
#endif
#endif

/* Triangle meshes and their files. */
#ifndef SURF_MESH_H
#define SURF_MESH_H

#include <stdint.h>
#include <string.h>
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
    const uint32_t *triangles;      /* three vertices for each */
    size_t normal_count;            /* may be 0 */
    const double *normals;          /* x, y, z for each, of unit length */
    const uint32_t *normal_indices; /* three for each triangle; a normal belongs to one vertex */
    const double *texture;          /* u, v for each normal; or NULL */
    size_t quad_count; /* this many pairs of triangles, at the start, are (a, b, c) and (a, c, d) */
} surf_mesh;

/* Frees a mesh that the library made. */
SURF_API void surf_mesh_free(const surf_mesh *mesh);

typedef enum surf_mesh_format {
    SURF_FORMAT_AUTO, /* by the extension; OBJ if there is none */
    SURF_FORMAT_OBJ,
    SURF_FORMAT_STL,
    SURF_FORMAT_PLY,
    SURF_FORMAT_GLB,
    SURF_FORMAT_PNG
} surf_mesh_format;

/* Their extensions, indexed by the enum and ended by NULL. */
SURF_API const char *const *surf_mesh_format_names(void);

typedef struct surf_mesh_options {
    size_t size;
    surf_mesh_format format;
    bool y_up; /* turns the mesh about x, so that z becomes y */
    bool quads;
    bool no_normals;
    /* What writes PNG: surf_picture_mesh, from the picture library. */
    surf_status (*draw)(const surf_mesh *mesh, const char *path, surf_error *error);
} surf_mesh_options;

static inline surf_mesh_options surf_mesh_defaults(void) {
    surf_mesh_options options;
    memset(&options, 0, sizeof options);
    options.size = sizeof options;
    return options;
}

/* Fails with SURF_BAD_ARGUMENT if no mesh could be written to this path with these options. */
SURF_API surf_status surf_mesh_check(const char *path, const surf_mesh_options *options,
                                     surf_error *error);

/* Writes a file whole or not at all; the path "-" is standard output. `options` may be NULL.
 * Fails if the format cannot hold the mesh, as when 32-bit numbers would flatten a triangle. */
SURF_API surf_status surf_mesh_write(const surf_mesh *mesh, const char *path,
                                     const surf_mesh_options *options, surf_error *error);

#ifdef __cplusplus
}
#endif
#endif

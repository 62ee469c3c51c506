/* Wavefront OBJ. Positions are exact; normals have the digits of a float. */
#include "core/error.h"
#include "io/number.h"
#include "io/output.h"

#include <string.h>
#include <surf/mesh.h>

enum { VECTOR_ROOM = 4 + 3 * NUMBER_ROOM, FACE_ROOM = 128 };

static bool format_positions(const void *context, size_t first, size_t count, buffer *bytes) {
    const surf_mesh *mesh = context;
    char *const start = buffer_reserve(bytes, count * VECTOR_ROOM);
    if (start == NULL)
        return false;
    char *end = start;
    for (size_t i = first; i < first + count; ++i) {
        *end++ = 'v';
        for (size_t axis = 0; axis < 3; ++axis) {
            *end++ = ' ';
            end = format_double(end, mesh->positions[3 * i + axis]);
        }
        *end++ = '\n';
    }
    bytes->size += (size_t)(end - start);
    return true;
}

static bool format_normals(const void *context, size_t first, size_t count, buffer *bytes) {
    const surf_mesh *mesh = context;
    char *const start = buffer_reserve(bytes, count * VECTOR_ROOM);
    if (start == NULL)
        return false;
    char *end = start;
    for (size_t i = first; i < first + count; ++i) {
        *end++ = 'v';
        *end++ = 'n';
        for (size_t axis = 0; axis < 3; ++axis) {
            *end++ = ' ';
            end = format_float(end, (float)mesh->normals[3 * i + axis] + 0.0F);
        }
        *end++ = '\n';
    }
    bytes->size += (size_t)(end - start);
    return true;
}

static bool format_faces(const void *context, size_t first, size_t count, buffer *bytes) {
    const surf_mesh *mesh = context;
    char *const start = buffer_reserve(bytes, count * FACE_ROOM);
    if (start == NULL)
        return false;
    char *end = start;
    for (size_t i = first; i < first + count; ++i) {
        *end++ = 'f';
        for (size_t corner = 3 * i; corner < 3 * i + 3; ++corner) {
            *end++ = ' ';
            end = format_count(end, (size_t)mesh->triangles[corner] + 1);
            if (mesh->normal_count > 0) {
                *end++ = '/';
                *end++ = '/';
                end = format_count(end, (size_t)mesh->normal_indices[corner] + 1);
            }
        }
        *end++ = '\n';
    }
    bytes->size += (size_t)(end - start);
    return true;
}

static surf_status write_obj(const surf_mesh *mesh, output *file, surf_error *error) {
    TRY(output_records(file, mesh->vertex_count, VECTOR_ROOM, format_positions, mesh, error));
    TRY(output_records(file, mesh->normal_count, VECTOR_ROOM, format_normals, mesh, error));
    return output_records(file, mesh->triangle_count, FACE_ROOM, format_faces, mesh, error);
}

surf_status surf_mesh_write(const surf_mesh *mesh, const char *path, surf_error *error) {
    output file;
    TRY(output_open(&file, path, error));
    return output_close(&file, write_obj(mesh, &file, error), error);
}

/* Wavefront OBJ. Positions are exact; the rest has the digits of a float. */
#include "core/error.h"
#include "io/number.h"
#include "mesh/formats.h"

enum { VECTOR_ROOM = 8 + 3 * NUMBER_ROOM, FACE_ROOM = 140 + NUMBER_ROOM };

static char *put_float(char *end, double value) {
    *end++ = ' ';
    return format_float(end, (float)value + 0.0F);
}

static char *put_position(const mesh_view *view, size_t index, char *end) {
    double position[3];
    store_vector(position, position_of(view, index));
    *end++ = 'v';
    for (size_t axis = 0; axis < 3; ++axis) {
        *end++ = ' ';
        end = format_double(end, position[axis]);
    }
    return put_bytes(end, "\n", 1);
}

static char *put_texture(const mesh_view *view, size_t index, char *end) {
    const double *texture = view->mesh.texture + 2 * index;
    return put_bytes(put_float(put_float(put_bytes(end, "vt", 2), texture[0]), texture[1]), "\n",
                     1);
}

static char *put_normal(const mesh_view *view, size_t index, char *end) {
    const vector3 normal = oriented(view, view->mesh.normals + 3 * index);
    end = put_float(put_bytes(end, "vn", 2), normal.x);
    return put_bytes(put_float(put_float(end, normal.y), normal.z), "\n", 1);
}

static char *put_face(const mesh_view *view, size_t face, char *end) {
    const surf_mesh *mesh = &view->mesh;
    size_t corners[4];
    const size_t count = face_corners(view, face, corners);
    *end++ = 'f';
    for (size_t i = 0; i < count; ++i) {
        end = format_count(put_bytes(end, " ", 1), (size_t)mesh->triangles[corners[i]] + 1);
        if (mesh->texture == NULL && !view->with_normals)
            continue;
        const size_t number = (size_t)mesh->normal_indices[corners[i]] + 1;
        *end++ = '/';
        if (mesh->texture != NULL)
            end = format_count(end, number);
        if (view->with_normals)
            end = format_count(put_bytes(end, "/", 1), number);
    }
    return put_bytes(end, "\n", 1);
}

surf_status write_obj(const mesh_view *view, output *file, surf_error *error) {
    const surf_mesh *mesh = &view->mesh;
    TRY(write_records(file, view, mesh->vertex_count, VECTOR_ROOM, put_position, error));
    if (mesh->texture != NULL)
        TRY(write_records(file, view, mesh->normal_count, VECTOR_ROOM, put_texture, error));
    if (view->with_normals)
        TRY(write_records(file, view, mesh->normal_count, VECTOR_ROOM, put_normal, error));
    return write_records(file, view, face_count(view), FACE_ROOM, put_face, error);
}

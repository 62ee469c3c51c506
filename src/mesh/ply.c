/* Binary little-endian PLY. */
#include "core/error.h"
#include "mesh/formats.h"

#include <stdio.h>

static char *put_vertex(const mesh_view *view, size_t index, char *end) {
    return put_flat_vertex(view, index, false, end);
}

static char *put_face(const mesh_view *view, size_t face, char *end) {
    size_t corners[4];
    const size_t count = face_corners(view, face, corners);
    *end++ = (char)count;
    for (size_t i = 0; i < count; ++i)
        end = put_bytes(end, &view->flat_indices[corners[i]], sizeof(uint32_t));
    return end;
}

surf_status write_ply(const mesh_view *view, output *file, surf_error *error) {
    char header[512];
    snprintf(header, sizeof header,
             "ply\nformat binary_little_endian 1.0\nelement vertex %zu\n"
             "property float x\nproperty float y\nproperty float z\n%s%s"
             "element face %zu\nproperty list uchar int vertex_indices\nend_header\n",
             view->flat_count,
             view->with_normals ? "property float nx\nproperty float ny\nproperty float nz\n" : "",
             view->mesh.texture != NULL ? "property float s\nproperty float t\n" : "",
             face_count(view));
    TRY(output_write(file, header, strlen(header), error));
    TRY(write_records(file, view, view->flat_count, flat_vertex_size(view), put_vertex, error));
    return write_records(file, view, face_count(view), 1 + 4 * sizeof(uint32_t), put_face, error);
}

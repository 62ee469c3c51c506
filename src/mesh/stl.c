/* Binary STL: 80 bytes of title, a count, and then each triangle with its normal. */
#include "core/error.h"
#include "mesh/formats.h"

enum { TRIANGLE_BYTES = 50 };

static char *put_triangle(const mesh_view *view, size_t triangle, char *end) {
    vector3 corners[3];
    end = put_floats(end, unit(rounded_face(view, triangle, corners)));
    for (size_t i = 0; i < 3; ++i)
        end = put_floats(end, corners[i]);
    return put_bytes(end, &(uint16_t){0}, sizeof(uint16_t));
}

surf_status write_stl(const mesh_view *view, output *file, surf_error *error) {
    /* A title that starts with "solid" would mark the file as text. */
    const struct {
        char title[80];
        uint32_t count;
    } header = {"libsurf", (uint32_t)view->mesh.triangle_count};
    TRY(output_write(file, &header, sizeof header, error));
    return write_records(file, view, view->mesh.triangle_count, TRIANGLE_BYTES, put_triangle,
                         error);
}

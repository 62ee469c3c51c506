/* The vertices of a Wavefront OBJ file, with the normals that its faces give them. */
#include "cloud/formats.h"
#include "core/error.h"

static surf_status read_triple(cloud_file *file, double *values) {
    for (size_t axis = 0; axis < 3; ++axis)
        if (!next_number(&file->text, &values[axis]))
            return FAIL(file->error, SURF_BAD_DATA, "%s, line %zu needs three numbers; mend it.",
                        file->name, file->text.lines + 1);
    return SURF_OK;
}

/* From 1, or back from the last so far. Returns SIZE_MAX if there is no such item. */
static size_t read_index(const char *begin, const char *end, size_t so_far, size_t total) {
    double index;
    if (parse_double(begin, end, '.', &index) == NULL)
        return SIZE_MAX;
    index += index < 0 ? (double)so_far : -1;
    return index >= 0 && index < (double)total ? (size_t)index : SIZE_MAX;
}

/* Returns whether a corner had a normal. */
static bool read_face(cloud_file *file, surf_matrix normals, size_t points_so_far) {
    bool found = false;
    for (field corner; corner = next_word(&file->text), corner.begin < corner.end;) {
        const char *last = memrchr(corner.begin, '/', field_length(corner));
        if (last == NULL || last == memchr(corner.begin, '/', field_length(corner)))
            continue;
        const size_t point = read_index(corner.begin, last, points_so_far, file->rows.rows);
        const size_t normal = read_index(last + 1, corner.end, normals.rows, normals.rows);
        for (size_t axis = 0; point != SIZE_MAX && normal != SIZE_MAX && axis < 3; ++axis)
            output_row(file->rows, point)[3 + axis] += matrix_row(normals, normal)[axis];
        found = true;
    }
    return found;
}

surf_status read_obj(cloud_file *file) {
    size_t points = 0;
    size_t normal_count = 0;
    for (cursor text = file->text; text.at < text.end; skip_line(&text)) {
        const field word = next_word(&text);
        points += is_word(word, "v");
        normal_count += is_word(word, "vn");
    }
    file->rows = new_matrix(file->memory, points, 6);
    surf_output normals = new_matrix(file->memory, normal_count, 3);
    if (file->memory->failed)
        return out_of_memory(file->error);
    bool linked = false;
    for (points = normals.rows = 0; file->text.at < file->text.end; skip_line(&file->text)) {
        const field word = next_word(&file->text);
        if (is_word(word, "v"))
            TRY(read_triple(file, output_row(file->rows, points++)));
        else if (is_word(word, "vn"))
            TRY(read_triple(file, output_row(normals, normals.rows++)));
        else if (is_word(word, "f"))
            linked |= read_face(file, matrix_of(normals), points);
    }
    if (!linked && normals.rows == points)
        copy_matrix(output_columns(file->rows, 3, 3), matrix_of(normals));
    return SURF_OK;
}

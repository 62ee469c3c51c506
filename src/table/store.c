#include "table/store.h"

#include "core/error.h"

bool store_append(row_store *store, const row_store *rows, size_t line_shift) {
    const size_t first = store->lines.size / sizeof(size_t);
    const size_t text_shift = store->text_on_disk + store->text.size;
    if (!buffer_append(&store->values, rows->values.data, rows->values.size) ||
        !buffer_append(&store->kinds, rows->kinds.data, rows->kinds.size) ||
        !buffer_append(&store->lines, rows->lines.data, rows->lines.size) ||
        !buffer_append(&store->text, rows->text.data, rows->text.size))
        return false;
    store->rows += rows->rows;
    size_t *lines = store->lines.data;
    for (size_t row = first; row < first + rows->rows; ++row)
        lines[row] += line_shift;
    double *values = store->values.data;
    const unsigned char *kinds = store->kinds.data;
    for (size_t i = first * store->slots; rows->text.size > 0 && i < store->kinds.size; ++i)
        if (is_kept_as_text(kinds[i]))
            values[i] += (double)text_shift;
    return true;
}

void store_clear(row_store *store) {
    store->rows = store->values.size = store->kinds.size = store->lines.size = store->text.size = 0;
}

enum { PARTS = 4 };

static buffer *part_of(row_store *store, size_t index) {
    return (buffer *[PARTS]){&store->values, &store->kinds, &store->lines, &store->text}[index];
}

surf_status store_spill(row_store *store, surf_error *error) {
    const bool is_first = !is_on_disk(store);
    store->text_on_disk += store->text.size;
    for (size_t i = 0; i < PARTS; ++i) {
        buffer *part = part_of(store, i);
        TRY(cache_append(&store->disk, i, part->data, part->size, error));
        part->size = 0;
        if (is_first)
            buffer_release(part);
    }
    return SURF_OK;
}

surf_status store_finish(row_store *store, surf_error *error) {
    if (is_on_disk(store))
        TRY(store_spill(store, error));
    for (size_t i = 0; i < store->disk.count; ++i) {
        buffer_release(part_of(store, i));
        TRY(cache_map(&store->disk, i, &part_of(store, i)->data, error));
    }
    return SURF_OK;
}

/* A part with no capacity is a view of the disk. */
void store_release(row_store *store) {
    for (size_t i = 0; i < PARTS; ++i)
        if (part_of(store, i)->capacity > 0)
            buffer_release(part_of(store, i));
    cache_close(&store->disk);
}

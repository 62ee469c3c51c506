#include "table/table.h"

#include "core/error.h"

bool store_append(row_store *store, const row_store *rows, size_t line_shift) {
    const size_t first = store->rows;
    const size_t text_shift = store->text.size;
    if (!buffer_append(&store->values, rows->values.data, rows->values.size) ||
        !buffer_append(&store->kinds, rows->kinds.data, rows->kinds.size) ||
        !buffer_append(&store->lines, rows->lines.data, rows->lines.size) ||
        !buffer_append(&store->text, rows->text.data, rows->text.size))
        return false;
    store->rows += rows->rows;
    size_t *lines = store->lines.data;
    for (size_t row = first; row < store->rows; ++row)
        lines[row] += line_shift;
    if (rows->text.size > 0) {
        double *values = store->values.data;
        const unsigned char *kinds = store->kinds.data;
        for (size_t i = first * store->slots; i < store->rows * store->slots; ++i)
            if (kinds[i] == CELL_TEXT)
                values[i] += (double)text_shift;
    }
    return true;
}

void store_clear(row_store *store) {
    store->rows = store->values.size = store->kinds.size = store->lines.size = store->text.size = 0;
}

void store_release(row_store *store) {
    buffer_release(&store->values);
    buffer_release(&store->kinds);
    buffer_release(&store->lines);
    buffer_release(&store->text);
}

void surf_table_free(surf_table *table) {
    if (table == NULL)
        return;
    store_release(&table->store);
    arena_release(&table->memory);
}

size_t surf_table_rows(const surf_table *table) {
    return table->store.rows;
}

size_t surf_table_columns(const surf_table *table) {
    return table->column_count;
}

const char *surf_table_name(const surf_table *table, size_t column) {
    return column < table->column_count ? table->columns[column].name : NULL;
}

const char *surf_table_text(const surf_table *table, size_t row, size_t column) {
    if (row >= table->store.rows || column >= table->column_count ||
        table->columns[column].verbatim_slot == 0)
        return NULL;
    return cell_text(&table->store, row, table->columns[column].verbatim_slot);
}

size_t first_row_of_kind(const surf_table *table, size_t column, cell_kind kind) {
    size_t row = 0;
    while (kind_of_cell(&table->store, row, column) != kind)
        ++row;
    return row;
}

surf_status surf_table_numbers(const surf_table *table, size_t column, surf_matrix *numbers,
                               surf_error *error) {
    if (column >= table->column_count)
        return FAIL(error, SURF_BAD_ARGUMENT, "%s has no column %zu.", table->file_name,
                    column + 1);
    const row_store *store = &table->store;
    if (table->columns[column].counts[CELL_TEXT] > 0) {
        const size_t row = first_row_of_kind(table, column, CELL_TEXT);
        return FAIL(error, SURF_BAD_DATA,
                    "%s, line %zu, column %zu (%s): \"%s\" is not a finite number; correct it or "
                    "leave it empty.",
                    table->file_name, line_of_row(store, row), column + 1,
                    table->columns[column].name,
                    excerpt_of_string(cell_text(store, row, column)).text);
    }
    const double *values = store->values.data;
    *numbers =
        (surf_matrix){store->rows > 0 ? values + column : NULL, store->rows, 1, store->slots};
    return SURF_OK;
}

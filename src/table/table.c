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
            if (is_kept_as_text(kinds[i]))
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

surf_table *table_new(void) {
    arena memory = {0};
    surf_table *table = NEW(&memory, surf_table, 1);
    if (table != NULL)
        table->memory = memory;
    return table;
}

surf_status table_finish(surf_table *table, surf_status status, surf_table **result) {
    *result = status == SURF_OK ? table : NULL;
    if (status != SURF_OK)
        surf_table_free(table);
    return status;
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

size_t surf_table_line(const surf_table *table, size_t row) {
    return row < table->store.rows ? line_of_row(&table->store, row) : 0;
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

const char *const *surf_column_type_names(void) {
    static const char *const names[] = {"number", "time",  "category", "date",
                                        "text",   "empty", NULL};
    return names;
}

surf_column surf_table_column(const surf_table *table, size_t column) {
    return column < table->column_count ? table->columns[column].found
                                        : (surf_column){.type = SURF_COLUMN_EMPTY};
}

void surf_table_dialect(const surf_table *table, surf_table_options *options) {
    options->delimiter = table->delimiter;
    options->header = table->has_header ? SURF_HEADER_YES : SURF_HEADER_NO;
}

void table_truncate(surf_table *table, size_t rows) {
    for (; table->store.rows > rows; --table->store.rows)
        for (size_t column = 0; column < table->column_count; ++column)
            --table->columns[column]
                  .counts[kind_of_cell(&table->store, table->store.rows - 1, column)];
}

surf_status surf_table_numbers(const surf_table *table, size_t column, surf_matrix *numbers,
                               surf_error *error) {
    if (column >= table->column_count)
        return FAIL(error, SURF_BAD_ARGUMENT, "%s has no column %zu.", table->file_name,
                    column + 1);
    const row_store *store = &table->store;
    if (table->columns[column].fault != NULL)
        return FAIL(error, SURF_BAD_DATA, "%s", table->columns[column].fault->message);
    const double *values = store->values.data;
    *numbers =
        (surf_matrix){store->rows > 0 ? values + column : NULL, store->rows, 1, store->slots};
    return SURF_OK;
}

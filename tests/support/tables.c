#include "support/tables.h"

static surf_table *last_table;
static const surf_dataset *last_data;

surf_status try_file(const char *path, const surf_table_options *options,
                     const surf_table **table) {
    surf_table_options all = options != NULL ? *options : surf_table_defaults();
    all.notes = fresh_notes();
    surf_table_free(last_table);
    const surf_status status = surf_table_read(path, &all, &last_table, ERROR);
    *table = last_table;
    return status;
}

surf_status try_table(const char *text, const surf_table_options *options,
                      const surf_table **table) {
    return try_file(write_text("table.csv", text), options, table);
}

const surf_table *table_of(const char *text) {
    const surf_table *table;
    assert_ok(try_table(text, NULL, &table));
    return table;
}

static surf_status choose_columns(const surf_table *table, const surf_dataset_options *options) {
    surf_dataset_options all = options != NULL ? *options : surf_dataset_defaults();
    all.notes = fresh_notes();
    surf_dataset_free(last_data);
    return surf_dataset_for_training(table, &all, &last_data, ERROR);
}

surf_status try_training(const char *text, const surf_dataset_options *options,
                         const surf_dataset **data) {
    const surf_table *table;
    surf_status status = try_table(text, NULL, &table);
    if (status == SURF_OK)
        status = choose_columns(table, options);
    *data = last_data;
    return status;
}

double number_at(const surf_table *table, size_t row, size_t column) {
    surf_matrix numbers;
    assert_ok(surf_table_numbers(table, column, &numbers, ERROR));
    require(row < numbers.rows);
    return matrix_row(numbers, row)[0];
}

samples public_samples(const char *name) {
    const surf_table *table;
    assert_ok(try_file(data_path(name), NULL, &table));
    assert_ok(choose_columns(table, NULL));
    return (samples){new_copy(&test_memory, last_data->x), new_copy(&test_memory, last_data->y)};
}

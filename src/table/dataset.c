#include "table/dataset.h"

#include "core/error.h"
#include "core/matrix.h"

dataset *dataset_new(const surf_table *table, surf_notes notes) {
    arena memory = {0};
    dataset *data = NEW(&memory, dataset, 1);
    size_t *inputs = NEW(&memory, size_t, table->column_count);
    size_t *targets = NEW(&memory, size_t, table->column_count);
    if (memory.failed) {
        arena_release(&memory);
        return NULL;
    }
    *data = (dataset){
        .memory = memory, .table = table, .inputs = inputs, .targets = targets, .notes = notes};
    return data;
}

void surf_dataset_free(const surf_dataset *data) {
    if (data == NULL)
        return;
    arena memory = ((const dataset *)data)->memory;
    arena_release(&memory);
}

surf_status dataset_finish(dataset *data, surf_status status, const surf_dataset **result) {
    *result = status == SURF_OK ? &data->public : NULL;
    if (status != SURF_OK)
        arena_release(&data->memory);
    return status;
}

static size_t used_column(const dataset *data, size_t variable) {
    const size_t inputs = data->public.schema.input_count;
    return variable < inputs ? data->inputs[variable] : data->targets[variable - inputs];
}

/* Marks the rows in which a column that is used has no value, and says why they go. */
static surf_status mark_missing(dataset *data, bool *dropped, surf_error *error) {
    const surf_table *table = data->table;
    const surf_schema *schema = &data->public.schema;
    const table_column *worst = &table->columns[used_column(data, 0)];
    for (size_t i = 0; i < schema->input_count + schema->target_count; ++i) {
        const size_t column = used_column(data, i);
        const size_t missing = table->columns[column].counts[CELL_MISSING];
        if (missing > worst->counts[CELL_MISSING])
            worst = &table->columns[column];
        for (size_t row = 0; missing > 0 && row < table->store.rows; ++row)
            if (!dropped[row] && kind_of_cell(&table->store, row, column) == CELL_MISSING) {
                dropped[row] = true;
                ++data->public.rows_dropped;
            }
    }
    const size_t count = data->public.rows_dropped;
    if (count > table->store.rows / 2)
        return FAIL(error, SURF_BAD_DATA,
                    "%s: %zu of %zu rows have a missing value, %zu of them in \"%s\"; fill that "
                    "column in, or leave it out with --ignore.",
                    table->file_name, count, table->store.rows, worst->counts[CELL_MISSING],
                    worst->name);
    if (count > 0)
        send_note(&data->notes,
                  "Dropped %zu of %zu rows for missing values, %zu of them in \"%s\".", count,
                  table->store.rows, worst->counts[CELL_MISSING], worst->name);
    return SURF_OK;
}

static bool are_adjacent(const size_t *columns, size_t count) {
    for (size_t i = 1; i < count; ++i)
        if (columns[i] != columns[0] + i)
            return false;
    return true;
}

/* Borrows the table's own values where they already lie as a matrix. */
static surf_matrix gather(dataset *data, const size_t *columns, size_t count, const bool *dropped) {
    const row_store *store = &data->table->store;
    const size_t rows = store->rows - data->public.rows_dropped;
    if (rows > 0 && rows == store->rows && are_adjacent(columns, count))
        return (surf_matrix){(const double *)store->values.data + columns[0], rows, count,
                             store->slots};
    const surf_output matrix = new_matrix(&data->memory, rows, count);
    double *next = matrix.values;
    for (size_t row = 0; matrix.values != NULL && row < store->rows; ++row)
        for (size_t i = 0; i < count && !dropped[row]; ++i)
            *next++ = cell_value(store, row, columns[i]);
    return matrix_of(matrix);
}

surf_status dataset_gather(dataset *data, missing_rows missing, surf_error *error) {
    const surf_schema *schema = &data->public.schema;
    for (size_t i = 0; i < schema->input_count + schema->target_count; ++i) {
        surf_matrix numbers;
        TRY(surf_table_numbers(data->table, used_column(data, i), &numbers, error));
    }
    bool *dropped = NEW(&data->memory, bool, data->table->store.rows);
    if (dropped == NULL)
        return out_of_memory(error);
    if (missing == DROP_MISSING)
        TRY(mark_missing(data, dropped, error));
    data->public.x = gather(data, data->inputs, schema->input_count, dropped);
    data->public.y = gather(data, data->targets, schema->target_count, dropped);
    return data->memory.failed ? out_of_memory(error) : SURF_OK;
}

#include "table/dataset.h"

#include "core/error.h"
#include "core/matrix.h"
#include "core/random.h"
#include "table/categories.h"
#include "table/schema.h"

dataset *dataset_new(const surf_table *table, size_t room, surf_notes notes) {
    arena memory = {0};
    dataset *data = NEW(&memory, dataset, 1);
    size_t *inputs = NEW(&memory, size_t, room);
    size_t *targets = NEW(&memory, size_t, room);
    if (memory.failed) {
        arena_release(&memory);
        return NULL;
    }
    *data = (dataset){.memory = memory,
                      .table = table,
                      .inputs = inputs,
                      .targets = targets,
                      .weight_column = SIZE_MAX,
                      .group_column = SIZE_MAX,
                      .notes = notes};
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

static void mark_column(dataset *data, size_t column, size_t lag, bool *dropped,
                        const table_column **worst) {
    const surf_table *table = data->table;
    if (column == SIZE_MAX || table->columns[column].counts[CELL_MISSING] == 0)
        return;
    if (table->columns[column].counts[CELL_MISSING] > (*worst)->counts[CELL_MISSING])
        *worst = &table->columns[column];
    for (size_t row = lag; row < table->store.rows; ++row)
        if (!dropped[row] && kind_of_cell(&table->store, row - lag, column) == CELL_MISSING) {
            dropped[row] = true;
            ++data->public.rows_dropped;
        }
}

/* Marks the rows in which a column that is used has no value, and says why they go. */
static surf_status mark_missing(dataset *data, bool *dropped, surf_error *error) {
    const surf_table *table = data->table;
    const surf_schema *schema = &data->public.schema;
    const size_t warm_up = longest_lag(schema);
    if (warm_up >= table->store.rows)
        return FAIL(error, SURF_BAD_DATA, "%s has %zu rows, too few for a lag of %zu.",
                    table->file_name, table->store.rows, warm_up);
    memset(dropped, true, warm_up);
    const table_column *worst = &table->columns[data->targets[0]];
    for (size_t i = 0; i < schema->input_count; ++i)
        mark_column(data, data->inputs[i], schema->inputs[i].lag, dropped, &worst);
    for (size_t i = 0; i < schema->target_count; ++i)
        mark_column(data, data->targets[i], 0, dropped, &worst);
    mark_column(data, data->weight_column, 0, dropped, &worst);
    mark_column(data, data->group_column, 0, dropped, &worst);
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

/* The inputs or the targets. */
typedef struct side {
    const surf_variable *variables;
    const size_t *columns;
    size_t count;
} side;

static surf_status check_cells(const surf_table *table, side used, surf_error *error) {
    for (size_t i = 0; i < used.count; ++i) {
        const surf_column_type wanted = used.variables[i].type;
        const table_column *column = &table->columns[used.columns[i]];
        surf_matrix numbers;
        if (wanted == SURF_COLUMN_CATEGORY)
            continue;
        TRY(surf_table_numbers(table, used.columns[i], &numbers, error));
        if (column->found.count > 0 && column->found.type != wanted)
            return FAIL(error, SURF_BAD_DATA, "%s: \"%s\" must hold %s, as it did in training.",
                        table->file_name, column->name,
                        wanted == SURF_COLUMN_TIME ? "ISO 8601 times" : "numbers");
    }
    return SURF_OK;
}

static bool lies_as_matrix(side used) {
    for (size_t i = 0; i < used.count; ++i)
        if (used.columns[i] != used.columns[0] + i || used.variables[i].lag > 0 ||
            used.variables[i].type == SURF_COLUMN_CATEGORY)
            return false;
    return true;
}

static void gather_labels(dataset *data, const surf_variable *variable, size_t column,
                          const bool *dropped, surf_output x) {
    const row_store *store = &data->table->store;
    label_room room;
    size_t unknown = 0;
    size_t first_unknown = 0;
    for (size_t row = 0, kept = 0; row < store->rows; ++row) {
        const char *label = cell_label(data->table, row, column, &room);
        if (!dropped[row] && !encode_label(variable, label, output_row(x, kept++)) &&
            label != NULL && unknown++ == 0)
            first_unknown = row;
    }
    if (unknown > 0)
        send_note(&data->notes,
                  "%s: \"%s\" has a category that the model has not seen in %zu row%s, the first "
                  "\"%s\" on line %zu.",
                  data->table->file_name, variable->name, unknown, plural(unknown),
                  excerpt_of_string(cell_label(data->table, first_unknown, column, &room)).text,
                  line_of_row(store, first_unknown));
}

/* Borrows the table's own values where they already lie as a matrix. */
static surf_matrix gather(dataset *data, side used, const bool *dropped) {
    const row_store *store = &data->table->store;
    size_t rows = 0;
    for (size_t row = 0; row < store->rows; ++row)
        rows += !dropped[row];
    if (rows > 0 && rows == store->rows && lies_as_matrix(used))
        return (surf_matrix){(const double *)store->values.data + used.columns[0], rows, used.count,
                             store->slots};
    const surf_output matrix =
        new_matrix(&data->memory, rows, encoded_width(used.variables, used.count));
    double *next = matrix.values;
    for (size_t row = 0; matrix.values != NULL && row < store->rows; ++row)
        for (size_t i = 0; i < used.count && !dropped[row];
             next += variable_width(&used.variables[i++]))
            *next = row >= used.variables[i].lag
                        ? cell_value(store, row - used.variables[i].lag, used.columns[i])
                        : (double)NAN;
    for (size_t i = 0, first = 0; matrix.values != NULL && i < used.count;
         first += variable_width(&used.variables[i++]))
        if (used.variables[i].type == SURF_COLUMN_CATEGORY)
            gather_labels(data, &used.variables[i], used.columns[i], dropped,
                          output_columns(matrix, first, SIZE_MAX));
    return matrix_of(matrix);
}

static void gather_history(dataset *data, side targets) {
    const row_store *store = &data->table->store;
    const surf_output history = new_matrix(
        &data->memory, lesser(longest_lag(&data->public.schema), store->rows), targets.count);
    for (size_t i = 0; history.values != NULL && i < history.rows; ++i)
        for (size_t j = 0; j < targets.count; ++j)
            output_row(history, i)[j] =
                cell_value(store, store->rows - history.rows + i, targets.columns[j]);
    data->public.history = matrix_of(history);
}

/* Text is hashed, without regard to ASCII case. */
static double group_number(const row_store *store, size_t row, size_t column) {
    if (!is_kept_as_text(kind_of_cell(store, row, column)))
        return cell_value(store, row, column);
    uint64_t hash = 0;
    for (const char *c = cell_text(store, row, column); *c != '\0'; ++c)
        hash = random_bits(hash, (unsigned char)*c | (*c >= 'A' && *c <= 'Z' ? 0x20U : 0U));
    return (double)(hash >> 11U);
}

static surf_status gather_extras(dataset *data, const bool *dropped, surf_error *error) {
    const surf_table *table = data->table;
    const row_store *store = &table->store;
    const size_t rows = data->public.x.rows;
    surf_matrix numbers;
    if (data->weight_column != SIZE_MAX)
        TRY(surf_table_numbers(table, data->weight_column, &numbers, error));
    double *weights = data->weight_column != SIZE_MAX ? NEW(&data->memory, double, rows) : NULL;
    double *groups = data->group_column != SIZE_MAX ? NEW(&data->memory, double, rows) : NULL;
    size_t *lines = rows < store->rows ? NEW(&data->memory, size_t, rows) : NULL;
    data->public.weights = weights;
    data->public.groups = groups;
    data->public.lines = lines != NULL ? lines : store->lines.data;
    for (size_t row = 0, kept = 0; row < store->rows; kept += !dropped[row++]) {
        if (dropped[row])
            continue;
        if (lines != NULL)
            lines[kept] = line_of_row(store, row);
        if (groups != NULL)
            groups[kept] = group_number(store, row, data->group_column);
        if (weights != NULL && (weights[kept] = cell_value(store, row, data->weight_column)) < 0)
            return FAIL(error, SURF_BAD_DATA,
                        "%s, line %zu, column %zu: a weight cannot be negative.", table->file_name,
                        line_of_row(store, row), data->weight_column + 1);
    }
    return SURF_OK;
}

surf_status dataset_gather(dataset *data, missing_rows missing, surf_error *error) {
    const surf_schema *schema = &data->public.schema;
    const side inputs = {schema->inputs, data->inputs, schema->input_count};
    const side targets = {schema->targets, data->targets, schema->target_count};
    TRY(check_cells(data->table, inputs, error));
    TRY(check_cells(data->table, targets, error));
    bool *dropped = NEW(&data->memory, bool, data->table->store.rows);
    if (dropped == NULL)
        return out_of_memory(error);
    if (missing == DROP_MISSING)
        TRY(mark_missing(data, dropped, error));
    data->public.x = gather(data, inputs, dropped);
    data->public.y = gather(data, targets, dropped);
    gather_history(data, targets);
    TRY(gather_extras(data, dropped, error));
    return data->memory.failed ? out_of_memory(error) : SURF_OK;
}

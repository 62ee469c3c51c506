#include "table/dataset.h"

#include "core/error.h"
#include "core/matrix.h"
#include "core/random.h"
#include "core/team.h"
#include "table/categories.h"
#include "table/schema.h"
#include "table/source.h"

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
                      .partner_column = SIZE_MAX,
                      .notes = notes};
    return data;
}

void surf_dataset_free(const surf_dataset *data) {
    if (data == NULL)
        return;
    dataset copy = *(const dataset *)data;
    cache_close(&copy.disk);
    arena_release(&copy.memory);
}

surf_status dataset_finish(dataset *data, surf_status status, const surf_dataset **result) {
    *result = status == SURF_OK ? &data->public : NULL;
    if (status != SURF_OK)
        surf_dataset_free(&data->public);
    return status;
}

/* An item for each of this many rows, kept as the table is. */
static surf_status row_array(dataset *data, size_t rows, size_t size, void **array,
                             surf_error *error) {
    if (is_on_disk(&data->table->store))
        return cache_array(&data->disk, times(rows, size), array, error);
    *array = arena_allocate(&data->memory, rows, size);
    return *array == NULL ? out_of_memory(error) : SURF_OK;
}

/* The step of a loop over the table's rows that also touches such arrays. */
static size_t after(const dataset *data, size_t row) {
    if (ends_a_stretch(&data->table->store, row + 1))
        cache_evict(&data->disk);
    return next_row(&data->table->store, row);
}

static void mark_column(dataset *data, size_t column, size_t lag, bool *dropped,
                        const table_column **worst) {
    const surf_table *table = data->table;
    if (column == SIZE_MAX || table->columns[column].counts[CELL_MISSING] == 0)
        return;
    if (table->columns[column].counts[CELL_MISSING] > (*worst)->counts[CELL_MISSING])
        *worst = &table->columns[column];
    for (size_t row = lag; row < table->store.rows; row = after(data, row))
        if (!dropped[row] && kind_of_cell(&table->store, row - lag, column) == CELL_MISSING) {
            dropped[row] = true;
            ++data->public.rows_dropped;
        }
}

/* Marks the rows in which a column that is used has no value, and says why they go. */
static surf_status mark_missing(dataset *data, bool *dropped, size_t *kept, surf_error *error) {
    const surf_table *table = data->table;
    const surf_schema *schema = &data->public.schema;
    const size_t warm_up = longest_lag(schema);
    if (warm_up >= table->total_rows)
        return FAIL(error, SURF_BAD_DATA, "%s has %zu rows, too few for a lag of %zu.",
                    table->file_name, table->total_rows, warm_up);
    memset(dropped, true, warm_up);
    const table_column *worst = &table->columns[data->targets[0]];
    for (size_t i = 0; i < schema->input_count; ++i)
        mark_column(data, data->inputs[i], schema->inputs[i].lag, dropped, &worst);
    for (size_t i = 0; i < schema->target_count; ++i)
        mark_column(data, data->targets[i], 0, dropped, &worst);
    mark_column(data, data->weight_column, 0, dropped, &worst);
    mark_column(data, data->group_column, 0, dropped, &worst);
    mark_column(data, data->partner_column, 0, dropped, &worst);
    *kept -= warm_up + data->public.rows_dropped;
    size_t before;
    TRY(team_count(table->team, data->public.rows_dropped, &before, &data->public.rows_dropped,
                   error));
    const size_t count = data->public.rows_dropped;
    if (count > table->total_rows / 2)
        return FAIL(error, SURF_BAD_DATA,
                    "%s: %zu of %zu rows have a missing value, %zu of them in \"%s\"; fill that "
                    "column in, or leave it out with --ignore.",
                    table->file_name, count, table->total_rows, worst->counts[CELL_MISSING],
                    worst->name);
    if (count > 0)
        send_note(&data->notes,
                  "Dropped %zu of %zu rows for missing values, %zu of them in \"%s\".", count,
                  table->total_rows, worst->counts[CELL_MISSING], worst->name);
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
    for (size_t row = 0, kept = 0; row < store->rows; row = after(data, row)) {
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
static surf_status gather(dataset *data, side used, const bool *dropped, size_t rows,
                          surf_matrix *result, surf_error *error) {
    const row_store *store = &data->table->store;
    if (rows > 0 && rows == store->rows && lies_as_matrix(used)) {
        *result = (surf_matrix){(const double *)store->values.data + used.columns[0], rows,
                                used.count, store->slots};
        return SURF_OK;
    }
    const size_t width = encoded_width(used.variables, used.count);
    if (!is_on_disk(store))
        TRY(check_memory((double)rows * (double)width * sizeof(double), 0,
                         "lower --memory, so that the rows stay on disk", error));
    void *values;
    TRY(row_array(data, rows, width * sizeof(double), &values, error));
    const surf_output matrix = {values, rows, width, width};
    double *next = matrix.values;
    for (size_t row = 0; row < store->rows; row = after(data, row))
        for (size_t i = 0; i < used.count && !dropped[row];
             next += variable_width(&used.variables[i++]))
            *next = row >= used.variables[i].lag
                        ? cell_value(store, row - used.variables[i].lag, used.columns[i])
                        : (double)NAN;
    for (size_t i = 0, first = 0; i < used.count; first += variable_width(&used.variables[i++]))
        if (used.variables[i].type == SURF_COLUMN_CATEGORY)
            gather_labels(data, &used.variables[i], used.columns[i], dropped,
                          output_columns(matrix, first, SIZE_MAX));
    *result = matrix_of(matrix);
    return SURF_OK;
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
    const bool wanted[] = {data->weight_column != SIZE_MAX, data->group_column != SIZE_MAX,
                           rows < store->rows, data->partner_column != SIZE_MAX};
    void *arrays[COUNT_OF(wanted)] = {0};
    for (size_t i = 0; i < COUNT_OF(wanted); ++i)
        if (wanted[i])
            TRY(row_array(data, rows, sizeof(double), &arrays[i], error));
    double *weights = arrays[0];
    double *groups = arrays[1];
    size_t *lines = arrays[2];
    double *partners = arrays[3];
    data->public.partners = partners;
    data->public.weights = weights;
    data->public.groups = groups;
    if (table->team == NULL)
        data->public.lines = lines != NULL ? lines : store->lines.data;
    for (size_t row = 0, kept = 0; row < store->rows;
         kept += !dropped[row], row = after(data, row)) {
        if (dropped[row])
            continue;
        if (lines != NULL)
            lines[kept] = line_of_row(store, row);
        if (partners != NULL)
            partners[kept] = group_number(store, row, data->partner_column);
        if (groups != NULL)
            groups[kept] = group_number(store, row, data->group_column);
        if (weights != NULL && (weights[kept] = cell_value(store, row, data->weight_column)) < 0)
            return FAIL(error, SURF_BAD_DATA,
                        "%s, line %zu, column %zu: a weight cannot be negative.", table->file_name,
                        line_of_row(store, row), data->weight_column + 1);
    }
    return SURF_OK;
}

static surf_status read_block(void *context, size_t first, size_t count, surf_block *block,
                              surf_error *error) {
    (void)error;
    const dataset *data = context;
    cache_evict(&data->disk);
    cache_evict(&data->table->store.disk);
    *block = block_rows(dataset_rows(&data->public), first, count);
    return SURF_OK;
}

surf_block surf_dataset_block(const surf_dataset *data, size_t first, size_t count) {
    surf_block block = block_rows(dataset_rows(data), lesser(first, data->x.rows), count);
    if (data->source != NULL && block.x.rows > 0)
        data->source->read(data->source->context, first, block.x.rows, &block, NULL);
    return block;
}

surf_status dataset_gather(dataset *data, missing_rows missing, surf_error *error) {
    const surf_schema *schema = &data->public.schema;
    const side inputs = {schema->inputs, data->inputs, schema->input_count};
    const side targets = {schema->targets, data->targets, schema->target_count};
    TRY(check_cells(data->table, inputs, error));
    TRY(check_cells(data->table, targets, error));
    size_t rows = data->table->store.rows;
    void *dropped;
    TRY(row_array(data, rows, sizeof(bool), &dropped, error));
    if (missing == DROP_MISSING)
        TRY(mark_missing(data, dropped, &rows, error));
    TRY(gather(data, inputs, dropped, rows, &data->public.x, error));
    TRY(gather(data, targets, dropped, rows, &data->public.y, error));
    gather_history(data, targets);
    TRY(gather_extras(data, dropped, error));
    data->source = (surf_source){rows,
                                 data->public.x.columns,
                                 data->public.y.columns,
                                 data->weight_column != SIZE_MAX,
                                 data->group_column != SIZE_MAX,
                                 data->table->team != NULL,
                                 read_block,
                                 data};
    if (data->source.partial || is_on_disk(&data->table->store))
        data->public.source = &data->source;
    return data->memory.failed ? out_of_memory(error) : SURF_OK;
}

/* Which columns of a training table are inputs, and which are targets. */
#include "core/error.h"
#include "table/dataset.h"

typedef enum column_role { UNCLAIMED, TARGET, INPUT, IGNORED } column_role;

static const char *const option_of_role[] = {"", "--target", "--inputs", "--ignore"};

static surf_status claim(const surf_table *table, const char *list, column_role role,
                         column_role *roles, size_t *columns, size_t *count, surf_error *error) {
    TRY(surf_table_find(table, list, columns, count, error));
    for (size_t i = 0; i < *count; ++i) {
        if (roles[columns[i]] != UNCLAIMED)
            return FAIL(error, SURF_BAD_ARGUMENT, "The column \"%s\" is in both %s and %s.",
                        table->columns[columns[i]].name, option_of_role[roles[columns[i]]],
                        option_of_role[role]);
        roles[columns[i]] = role;
    }
    return SURF_OK;
}

static const surf_variable *describe(dataset *data, const size_t *columns, size_t count) {
    surf_variable *variables = NEW(&data->memory, surf_variable, count);
    for (size_t i = 0; variables != NULL && i < count; ++i)
        variables[i] = (surf_variable){data->table->columns[columns[i]].name, columns[i]};
    return variables;
}

static surf_status choose_columns(dataset *data, const surf_dataset_options *options,
                                  surf_error *error) {
    const surf_table *table = data->table;
    surf_schema *schema = &data->public.schema;
    column_role *roles = NEW(&data->memory, column_role, table->column_count);
    if (roles == NULL)
        return out_of_memory(error);
    size_t ignored;
    TRY(claim(table, options->ignore, IGNORED, roles, data->inputs, &ignored, error));
    TRY(claim(table, options->target, TARGET, roles, data->targets, &schema->target_count, error));
    TRY(claim(table, options->inputs, INPUT, roles, data->inputs, &schema->input_count, error));

    for (size_t column = table->column_count; schema->target_count == 0 && column-- > 0;)
        if (roles[column] == UNCLAIMED) {
            roles[column] = TARGET;
            data->targets[schema->target_count++] = column;
        }
    for (size_t column = 0; options->inputs == NULL && column < table->column_count; ++column)
        if (roles[column] == UNCLAIMED)
            data->inputs[schema->input_count++] = column;
    if (schema->input_count == 0 || schema->target_count == 0)
        return FAIL(error, SURF_BAD_DATA,
                    "%s leaves no column to be %s; a fit needs at least one of each.",
                    table->file_name, schema->target_count == 0 ? "a target" : "an input");

    schema->inputs = describe(data, data->inputs, schema->input_count);
    schema->targets = describe(data, data->targets, schema->target_count);
    schema->file_columns = table->column_count;
    schema->named = table->has_header;
    return data->memory.failed ? out_of_memory(error) : SURF_OK;
}

surf_status surf_dataset_for_training(const surf_table *table, const surf_dataset_options *options,
                                      const surf_dataset **result, surf_error *error) {
    *result = NULL;
    surf_dataset_options settings = surf_dataset_defaults();
    TRY(merge_options(&settings, options, error));
    if (table->store.rows == 0)
        return FAIL(error, SURF_BAD_DATA, "%s has no rows of data.", table->file_name);
    dataset *data = dataset_new(table, settings.notes);
    if (data == NULL)
        return out_of_memory(error);
    surf_status status = choose_columns(data, &settings, error);
    if (status == SURF_OK)
        status = dataset_gather(data, DROP_MISSING, error);
    return dataset_finish(data, status, result);
}

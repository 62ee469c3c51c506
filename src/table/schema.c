#include "table/schema.h"

#include "core/error.h"
#include "core/text.h"

static bool is_text(const char *text) {
    return text != NULL && utf8_span(text, strlen(text)) == strlen(text);
}

static bool are_valid(const surf_variable *variables, size_t count, size_t file_columns) {
    for (size_t i = 0; i < count; ++i)
        if (!is_text(variables[i].name) || variables[i].position >= greater(file_columns, 1))
            return false;
    return true;
}

static const surf_variable *copy_variables(const surf_variable *source, size_t count,
                                           arena *memory) {
    surf_variable *copy = arena_copy(memory, source, count, sizeof *source);
    for (size_t i = 0; copy != NULL && i < count; ++i)
        copy[i].name = arena_string(memory, source[i].name);
    return copy;
}

static const surf_variable *made_up(const char *stem, size_t first_position, size_t count,
                                    arena *memory) {
    surf_variable *variables = NEW(memory, surf_variable, count);
    for (size_t i = 0; variables != NULL && i < count; ++i)
        variables[i] = (surf_variable){.name = arena_format(memory, "%s%zu", stem, i + 1),
                                       .position = first_position + i};
    return variables;
}

surf_status schema_copy(surf_schema *copy, const surf_schema *source, size_t inputs, size_t targets,
                        arena *memory, surf_error *error) {
    if (source == NULL) {
        *copy = (surf_schema){.inputs = made_up("x", 0, inputs, memory),
                              .targets = made_up("y", inputs, targets, memory),
                              .input_count = inputs,
                              .target_count = targets,
                              .file_columns = inputs + targets};
    } else if (source->input_count != inputs || source->target_count != targets ||
               !are_valid(source->inputs, source->input_count, source->file_columns) ||
               !are_valid(source->targets, source->target_count, source->file_columns)) {
        return FAIL(error, SURF_BAD_ARGUMENT,
                    "The schema must describe each column of x and y, in UTF-8.");
    } else {
        *copy = *source;
        copy->inputs = copy_variables(source->inputs, source->input_count, memory);
        copy->targets = copy_variables(source->targets, source->target_count, memory);
    }
    return memory->failed ? out_of_memory(error) : SURF_OK;
}

static void exchange_variables(archive *store, const char *stem, const char *list_name,
                               const surf_variable **variables, size_t *count, arena *memory) {
    const char **listed = NEW(memory, const char *, *count);
    if (listed == NULL)
        return;
    for (size_t i = 0; i < *count; ++i)
        listed[i] = (*variables)[i].name;
    const char *const *names = listed;
    exchange_list(store, list_name, &names, count);

    surf_variable *all = NEW(memory, surf_variable, *count);
    for (size_t i = 0; all != NULL && i < *count; ++i) {
        all[i] = archive_is_reading(store) ? (surf_variable){.name = names[i]} : (*variables)[i];
        archive_prefix(store, "%s%zu.", stem, i);
        exchange_count(store, "position", &all[i].position);
    }
    *variables = all;
    archive_prefix(store, "%s", "");
}

void exchange_schema(archive *store, surf_schema *schema, arena *memory) {
    static const char *const answers[] = {"no", "yes", NULL};
    size_t named = schema->named;
    exchange_choice(store, "named", answers, &named);
    schema->named = named != 0;
    exchange_count(store, "file_columns", &schema->file_columns);
    exchange_variables(store, "input", "inputs", &schema->inputs, &schema->input_count, memory);
    exchange_variables(store, "target", "targets", &schema->targets, &schema->target_count, memory);
    if (memory->failed)
        return;
    if (schema->input_count == 0 ||
        !are_valid(schema->inputs, schema->input_count, schema->file_columns))
        archive_reject(store, "inputs");
    if (schema->target_count == 0 ||
        !are_valid(schema->targets, schema->target_count, schema->file_columns))
        archive_reject(store, "targets");
}

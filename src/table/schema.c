#include "table/schema.h"

#include <stdio.h>

#include "core/error.h"
#include "core/text.h"
#include "table/categories.h"
#include "table/cell.h"

static bool is_text(const char *text) {
    return text != NULL && utf8_span(text, strlen(text)) == strlen(text);
}

static bool is_valid(const surf_variable *variable, size_t file_columns) {
    const char *const *labels = variable->categories;
    for (size_t i = 0; i < variable->category_count; ++i)
        if (!is_text(labels[i]) || (i > 0 && compare_labels(labels[i - 1], labels[i]) >= 0))
            return false;
    return is_text(variable->name) && variable->position < greater(file_columns, 1) &&
           variable->type <= SURF_COLUMN_CATEGORY && variable->lag <= LONGEST_LAG &&
           (variable->type == SURF_COLUMN_CATEGORY) == (variable->category_count > 0);
}

static bool are_valid(const surf_variable *variables, size_t count, size_t file_columns) {
    for (size_t i = 0; i < count; ++i)
        if (!is_valid(&variables[i], file_columns))
            return false;
    return true;
}

size_t surf_variable_label(const surf_variable *variable, char *label, size_t room) {
    return (size_t)(variable->lag > 0
                        ? snprintf(label, room, "%s[t-%zu]", variable->name, variable->lag)
                        : snprintf(label, room, "%s", variable->name));
}

size_t longest_lag(const surf_schema *schema) {
    size_t longest = 0;
    for (size_t i = 0; i < schema->input_count; ++i)
        longest = greater(longest, schema->inputs[i].lag);
    return longest;
}

size_t encoded_width(const surf_variable *variables, size_t count) {
    size_t width = 0;
    for (size_t i = 0; i < count; ++i)
        width += variable_width(&variables[i]);
    return width;
}

static const surf_variable *copy_variables(const surf_variable *source, size_t count,
                                           arena *memory) {
    surf_variable *copy = arena_copy(memory, source, count, sizeof *source);
    for (size_t i = 0; copy != NULL && i < count; ++i) {
        const char **labels = NEW(memory, const char *, source[i].category_count);
        for (size_t k = 0; labels != NULL && k < source[i].category_count; ++k)
            labels[k] = arena_string(memory, source[i].categories[k]);
        copy[i].name = arena_string(memory, source[i].name);
        copy[i].categories = labels;
    }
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
    } else if (encoded_width(source->inputs, source->input_count) != inputs ||
               encoded_width(source->targets, source->target_count) != targets ||
               !are_valid(source->inputs, source->input_count, source->file_columns) ||
               !are_valid(source->targets, source->target_count, source->file_columns) ||
               !are_valid(source->group, source->group != NULL, source->file_columns)) {
        return FAIL(error, SURF_BAD_ARGUMENT,
                    "The schema must describe each column of x and y, in UTF-8.");
    } else {
        *copy = *source;
        copy->inputs = copy_variables(source->inputs, source->input_count, memory);
        copy->targets = copy_variables(source->targets, source->target_count, memory);
        copy->group = source->group != NULL ? copy_variables(source->group, 1, memory) : NULL;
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
    const size_t written = *count; /* 0 when reading */
    const char *const *names = listed;
    exchange_list(store, list_name, &names, count);

    surf_variable *all = NEW(memory, surf_variable, *count);
    for (size_t i = 0; all != NULL && i < *count; ++i) {
        all[i] = i < written ? (*variables)[i] : (surf_variable){.name = names[i]};
        archive_prefix(store, "%s%zu.", stem, i);
        size_t type = all[i].type;
        exchange_count(store, "position", &all[i].position);
        exchange_count(store, "lag", &all[i].lag);
        exchange_choice(store, "type", surf_column_type_names(), &type);
        exchange_list(store, "categories", &all[i].categories, &all[i].category_count);
        all[i].type = (surf_column_type)type;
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
    size_t groups = schema->group != NULL;
    exchange_variables(store, "group", "groups", &schema->group, &groups, memory);
    if (memory->failed)
        return;
    if (groups > 1 || !are_valid(schema->group, groups, schema->file_columns))
        archive_reject(store, "groups");
    schema->group = groups > 0 ? schema->group : NULL;
    if (schema->input_count == 0 ||
        !are_valid(schema->inputs, schema->input_count, schema->file_columns))
        archive_reject(store, "inputs");
    if (schema->target_count == 0 ||
        !are_valid(schema->targets, schema->target_count, schema->file_columns))
        archive_reject(store, "targets");
}

surf_status surf_schema_encode(const surf_schema *schema, const char *const *texts, double *x,
                               surf_error *error) {
    for (size_t i = 0; i < schema->input_count; x += variable_width(&schema->inputs[i++])) {
        const surf_variable *input = &schema->inputs[i];
        const field text = trimmed((field){texts[i], texts[i] + strlen(texts[i]), false});
        const cell_kind kind = read_cell(text, NULL, x);
        if (input->type == SURF_COLUMN_CATEGORY) {
            label_room room;
            buffer label = {0};
            if (!append_field(&label, text))
                return out_of_memory(error);
            encode_label(input,
                         kind == CELL_MISSING    ? NULL
                         : is_kept_as_text(kind) ? label.data
                                                 : number_label(*x, &room),
                         x);
            buffer_release(&label);
        } else if (kind != CELL_MISSING &&
                   (input->type == SURF_COLUMN_TIME ? kind != CELL_TIME
                                                    : kind != CELL_WHOLE && kind != CELL_POINT &&
                                                          kind != CELL_POINT_OR_GROUP)) {
            return FAIL(error, SURF_BAD_DATA, "\"%s\" must be %s, not \"%s\".", input->name,
                        input->type == SURF_COLUMN_TIME ? "an ISO 8601 time"
                                                        : "a number with a decimal point",
                        excerpt_of_string(texts[i]).text);
        }
    }
    return SURF_OK;
}

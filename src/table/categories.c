#include "table/categories.h"

#include "core/error.h"
#include "core/team.h"
#include "core/text.h"
#include "table/cell.h"

#include <math.h>

enum { FEW_LABELS = 128 };

const char *number_label(double value, label_room *room) {
    *format_double(room->text, value + 0.0) = '\0';
    return room->text;
}

static bool is_numeric(const char *label, double *value) {
    return is_number(read_numeral((field){label, label + strlen(label), false}, value));
}

int compare_labels(const char *first, const char *second) {
    double a;
    double b;
    const bool numeric[] = {is_numeric(first, &a), is_numeric(second, &b)};
    if (numeric[0] && numeric[1])
        return (a > b) - (a < b);
    return numeric[0] != numeric[1] ? numeric[1] - numeric[0] : compare_in_any_case(first, second);
}

const char *cell_label(const surf_table *table, size_t row, size_t column, label_room *room) {
    const row_store *store = &table->store;
    const cell_kind kind = kind_of_cell(store, row, column);
    if (kind == CELL_MISSING)
        return NULL;
    if (is_number(kind) && table->columns[column].verbatim_slot != 0)
        return surf_table_text(table, row, column);
    return is_kept_as_text(kind) ? cell_text(store, row, column)
                                 : number_label(cell_value(store, row, column), room);
}

bool find_label(const char *const *labels, size_t count, const char *label, size_t *place) {
    /* Most labels are spelled exactly as one of a few, which is far quicker to tell. */
    for (*place = 0; count <= FEW_LABELS && *place < count; ++*place)
        if (label[0] == labels[*place][0] && strcmp(label, labels[*place]) == 0)
            return true;
    for (*place = 0; *place < count;) {
        const size_t middle = *place + (count - *place) / 2;
        const int order = compare_labels(label, labels[middle]);
        if (order == 0) {
            *place = middle;
            return true;
        }
        if (order < 0)
            count = middle;
        else
            *place = middle + 1;
    }
    return false;
}

typedef struct label_list {
    const char **labels;
    size_t count, room;
    arena *memory;
} label_list;

static void add_label(label_list *list, const char *label) {
    size_t place;
    if (label == NULL || list->count == list->room || list->memory->failed ||
        find_label(list->labels, list->count, label, &place))
        return;
    memmove(list->labels + place + 1, list->labels + place,
            (list->count++ - place) * sizeof *list->labels);
    list->labels[place] = arena_string(list->memory, label);
}

/* Member by member, so that a label keeps its first spelling in the file. */
static surf_status join_labels(const surf_team *team, label_list *list, surf_error *error) {
    const label_list own = *list;
    list->labels = NEW(list->memory, const char *, list->room);
    list->count = 0;
    buffer text = {0};
    surf_status status = SURF_OK;
    for (size_t from = 0; from < team->members && status == SURF_OK; ++from) {
        text.size = 0;
        for (size_t i = 0; i < own.count && !list->memory->failed; ++i)
            list->memory->failed = !buffer_append(&text, own.labels[i], strlen(own.labels[i]) + 1);
        status = list->memory->failed ? out_of_memory(error) : team_share(team, from, &text, error);
        const char *labels = text.data;
        for (size_t at = 0; status == SURF_OK && at < text.size; at += strlen(labels + at) + 1)
            add_label(list, labels + at);
    }
    buffer_release(&text);
    return status;
}

surf_status list_categories(const surf_table *table, size_t column, size_t most, arena *memory,
                            surf_column *result, surf_error *error) {
    const row_store *store = &table->store;
    const size_t room = lesser(most, table->total_rows) + 1;
    label_list list = {NEW(memory, const char *, room), 0, room, memory};
    label_room digits;
    for (size_t row = 0; row < store->rows && list.count < room; row = next_row(store, row))
        add_label(&list, cell_label(table, row, column, &digits));
    if (table->team != NULL)
        TRY(join_labels(table->team, &list, error));
    result->categories = list.labels;
    result->category_count = list.count < room ? list.count : 0;
    return memory->failed ? out_of_memory(error) : SURF_OK;
}

bool encode_label(const surf_variable *variable, const char *label, double *x) {
    size_t place = 0;
    const bool found =
        label != NULL &&
        (find_label(variable->categories, variable->category_count, label, &place) ||
         find_label(variable->categories, variable->category_count, OTHER_LABEL, &place));
    for (size_t i = 0; i < variable->category_count; ++i)
        x[i] = found ? (double)(i == place) : (double)NAN;
    return found;
}

#include "table/categories.h"

#include "core/error.h"
#include "core/text.h"
#include "table/cell.h"

#include <math.h>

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

/* Where the label stands, or would stand, in the ordered list. */
static bool find_label(const char *const *labels, size_t count, const char *label, size_t *place) {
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

surf_status list_categories(const surf_table *table, size_t column, size_t most, arena *memory,
                            surf_column *result, surf_error *error) {
    const row_store *store = &table->store;
    const char **labels = NEW(memory, const char *, lesser(most, store->rows));
    size_t count = 0;
    result->category_count = 0;
    for (size_t row = 0; row < store->rows && !memory->failed; ++row) {
        label_room room;
        const char *label = cell_label(table, row, column, &room);
        size_t place;
        if (label == NULL || find_label(labels, count, label, &place))
            continue;
        if (count == most)
            return SURF_OK;
        memmove(labels + place + 1, labels + place, (count++ - place) * sizeof *labels);
        labels[place] = label == room.text ? arena_string(memory, label) : label;
    }
    result->categories = labels;
    result->category_count = count;
    return memory->failed ? out_of_memory(error) : SURF_OK;
}

bool encode_label(const surf_variable *variable, const char *label, double *x) {
    size_t place = 0;
    const bool found =
        label != NULL && find_label(variable->categories, variable->category_count, label, &place);
    for (size_t i = 0; i < variable->category_count; ++i)
        x[i] = found ? (double)(i == place) : (double)NAN;
    return found;
}

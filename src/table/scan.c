#include "table/scan.h"

#include "core/text.h"
#include "io/number.h"
#include "table/cell.h"

#include <math.h>

typedef struct row {
    double *values;
    unsigned char *kinds;
} row;

/* Most cells are a bare number, and are read with no search for their end. */
static bool take_bare_number(cursor *text, double *value) {
    const char *end = parse_double(text->at, text->end, '.', value);
    if (end == NULL || end == text->end || (*end != ',' && !is_line_break(*end)) ||
        !isfinite(*value))
        return false;
    text->at = end;
    return true;
}

static void keep_text(scan *result, row cells, size_t slot, field text) {
    const size_t length = (size_t)(text.end - text.begin);
    cells.kinds[slot] = CELL_TEXT;
    cells.values[slot] = (double)result->store.text.size;
    if (utf8_span(text.begin, length) != length)
        result->end = SCAN_NOT_UTF8;
    else if (!append_field(&result->store.text, text))
        result->end = SCAN_OUT_OF_MEMORY;
}

static field_end take_cell(const surf_table *table, cursor *text, size_t column, row cells,
                           scan *result) {
    const size_t verbatim_slot = table->columns[column].verbatim_slot;
    if (verbatim_slot == 0 && take_bare_number(text, &cells.values[column])) {
        cells.kinds[column] = CELL_NUMBER;
        return end_field(text);
    }
    field cell;
    const field_end end = next_field(text, ',', &cell);
    if (end == OPEN_QUOTE)
        return end;
    cells.kinds[column] = (unsigned char)read_cell(cell, &cells.values[column]);
    if (cells.kinds[column] == CELL_TEXT)
        keep_text(result, cells, column, cell);
    if (verbatim_slot != 0)
        keep_text(result, cells, verbatim_slot, cell);
    return end;
}

static void take_record(const surf_table *table, cursor *text, bool last, scan *result) {
    row_store *store = &result->store;
    const row cells = {buffer_reserve(&store->values, store->slots * sizeof(double)),
                       buffer_reserve(&store->kinds, store->slots)};
    size_t *line = buffer_reserve(&store->lines, sizeof(size_t));
    if (cells.values == NULL || cells.kinds == NULL || line == NULL) {
        result->end = SCAN_OUT_OF_MEMORY;
        return;
    }
    *line = text->lines;
    field_end end = NEXT_FIELD;
    size_t fields = 0;
    for (; end == NEXT_FIELD && fields < table->column_count; ++fields)
        end = take_cell(table, text, fields, cells, result);
    for (field extra; end == NEXT_FIELD; ++fields)
        end = next_field(text, ',', &extra);
    result->fields = fields;

    if (end == OPEN_QUOTE || (!last && text->at == text->end))
        result->end = SCAN_CUT_SHORT;
    else if (fields != table->column_count && result->end == SCAN_COMPLETE)
        result->end = SCAN_WRONG_LENGTH;
    if (result->end != SCAN_COMPLETE)
        return;
    for (size_t column = 0; column < table->column_count; ++column)
        ++result->counts[column][cells.kinds[column]];
    ++store->rows;
    store->values.size += store->slots * sizeof(double);
    store->kinds.size += store->slots;
    store->lines.size += sizeof(size_t);
}

void scan_records(const surf_table *table, cursor text, const char *limit, bool last,
                  scan *result) {
    store_clear(&result->store);
    memset(result->counts, 0, table->column_count * sizeof *result->counts);
    result->end = SCAN_COMPLETE;
    while (result->end == SCAN_COMPLETE) {
        result->rest = text;
        if (text.at >= limit)
            return;
        if (is_line_break(*text.at) && (last || text.at + 1 < text.end))
            end_field(&text);
        else
            take_record(table, &text, last, result);
    }
}

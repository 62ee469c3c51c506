#include "table/scan.h"

#include "core/text.h"
#include "io/number.h"
#include "table/record.h"

#include <math.h>

typedef struct row {
    double *values;
    unsigned char *kinds;
    bool blank; /* no field so far has held anything */
} row;

/* Most cells are a plain number, perhaps in quotes, and are read with no search for their end.
 * Returns the delimiter or line break after it, or NULL for any other cell. */
static inline const char *read_plain_number(const char *at, const char *end, char delimiter,
                                            double *value, unsigned char *kind) {
    if (end - at < 3)
        return NULL;
    const bool quoted = *at == '"';
    const char *const start = at + quoted;
    const char *const digits = start + (*start == '-');
    const char *mark = digits;
    while (mark < end - 1 && is_digit(*mark))
        ++mark;
    const char decimal = *mark == ',' && (quoted || delimiter != ',') ? ',' : '.';
    const char *const after = mark == digits ? NULL : parse_double(start, end, decimal, value);
    if (after == NULL || end - after <= quoted || (quoted && *after != '"') || isinf(*value) ||
        (after[quoted] != delimiter && !is_line_break(after[quoted])) || after[-1] == ',')
        return NULL;
    const bool three_digits = after - mark == 4 && is_digit(mark[1]) && is_digit(mark[2]);
    *kind =
        (unsigned char)(*mark != decimal ? CELL_WHOLE
                                         : kind_of_mark(decimal, digits, (size_t)(mark - digits),
                                                        three_digits ? 3 : 0));
    return after + quoted;
}

/* Takes plain numbers into the columns from `*column` up to `limit`, for as long as they last. */
static field_end take_plain_numbers(cursor *text, char delimiter, size_t *column, size_t limit,
                                    row *cells) {
    /* In locals, because a store of a kind could alias anything. */
    const char *at = text->at;
    const char *const end = text->end;
    double *const values = cells->values;
    unsigned char *const kinds = cells->kinds;
    size_t next = *column;
    bool ended = false;
    while (next < limit && !ended) {
        const char *after = read_plain_number(at, end, delimiter, values + next, kinds + next);
        if (after == NULL)
            break;
        ++next;
        at = after + (*after == delimiter);
        ended = *after != delimiter;
        if (delimiter == ALIGNED) {
            while (at < end && (*at == ' ' || *at == '\t'))
                ++at;
            ended = at == end || is_line_break(*at);
        }
    }
    cells->blank &= next == *column;
    *column = next;
    text->at = at;
    return ended ? end_field(text) : NEXT_FIELD;
}

static void keep_text(scan *result, row *cells, size_t slot, cell_kind kind, field text) {
    cells->kinds[slot] = (unsigned char)kind;
    cells->values[slot] = (double)result->store.text.size;
    if (utf8_span(text.begin, field_length(text)) != field_length(text))
        result->end = SCAN_NOT_UTF8;
    else if (!append_field(&result->store.text, text))
        result->end = SCAN_OUT_OF_MEMORY;
}

static field_end take_any_cell(const scan_rules *rules, cursor *text, size_t column, row *cells,
                               scan *result) {
    field cell;
    const field_end end = next_field(text, rules->table->delimiter, &cell);
    const cell_kind kind = read_cell(cell, rules->na, &cells->values[column]);
    cells->kinds[column] = (unsigned char)kind;
    cells->blank &= cell.begin == cell.end && !(cell.quoted && rules->table->column_count == 1);
    if (is_kept_as_text(kind))
        keep_text(result, cells, column, kind, cell);
    const size_t verbatim_slot = rules->table->columns[column].verbatim_slot;
    if (verbatim_slot != 0)
        keep_text(result, cells, verbatim_slot, CELL_TEXT, cell);
    return end;
}

/* Returns the number of fields, but for empty ones past the last column. */
static size_t take_cells(const scan_rules *rules, cursor *text, row *cells, scan *result,
                         field_end *ended) {
    const surf_table *table = rules->table;
    const char delimiter = table->delimiter;
    const size_t columns = table->column_count;
    field_end end = NEXT_FIELD;
    size_t fields = 0;
    while (end == NEXT_FIELD && fields < columns) {
        end = take_plain_numbers(text, delimiter, &fields, rules->next_verbatim[fields], cells);
        if (end == NEXT_FIELD && fields < columns)
            end = take_any_cell(rules, text, fields++, cells, result);
    }
    while (end == NEXT_FIELD) {
        field extra;
        end = next_field(text, delimiter, &extra);
        fields += extra.begin < extra.end;
        cells->blank &= extra.begin == extra.end;
    }
    *ended = end;
    return fields;
}

static void keep_row(const scan_rules *rules, row cells, size_t line, scan *result) {
    row_store *store = &result->store;
    const size_t columns = rules->table->column_count;
    for (size_t i = 0; i < rules->na_number_count; ++i)
        for (size_t column = 0; column < columns; ++column)
            if (is_number(cells.kinds[column]) && cells.values[column] == rules->na_numbers[i]) {
                cells.kinds[column] = CELL_MISSING;
                cells.values[column] = NAN;
            }
    for (size_t column = 0; column < columns; ++column)
        ++result->counts[column][cells.kinds[column]];
    ((size_t *)store->lines.data)[store->rows++] = line;
    store->values.size += store->slots * sizeof(double);
    store->kinds.size += store->slots;
    store->lines.size += sizeof(size_t);
}

static void take_record(const scan_rules *rules, cursor *text, bool last, scan *result) {
    row_store *store = &result->store;
    row cells = {buffer_reserve(&store->values, store->slots * sizeof(double)),
                 buffer_reserve(&store->kinds, store->slots), true};
    if (cells.values == NULL || cells.kinds == NULL ||
        buffer_reserve(&store->lines, sizeof(size_t)) == NULL) {
        result->end = SCAN_OUT_OF_MEMORY;
        return;
    }
    const cursor start = *text;
    field_end end = END_OF_RECORD;
    size_t fields = 0;
    if (starts_comment(start))
        skip_line(text);
    else
        fields = take_cells(rules, text, &cells, result, &end);
    const bool fits = fields == rules->table->column_count;

    if (end == OPEN_QUOTE || (!last && text->at == text->end))
        result->end = SCAN_CUT_SHORT;
    else if (result->end != SCAN_COMPLETE)
        return;
    else if (!fits && *start.at == '#')
        list_lines(&result->comments, start.lines, start.lines);
    else if (cells.blank && !(fits && rules->keep_empty_rows))
        list_lines(&result->empty, start.lines, start.lines);
    else if (fits)
        keep_row(rules, cells, start.lines, result);
    else
        result->end = SCAN_WRONG_LENGTH;
    if (cells.blank && fits && rules->keep_empty_rows && result->end == SCAN_COMPLETE)
        ++result->blank_tail;
    else if (!cells.blank && fits && result->end == SCAN_COMPLETE)
        result->blank_tail = 0;
}

void scan_records(const scan_rules *rules, cursor text, const char *limit, bool last,
                  scan *result) {
    store_clear(&result->store);
    memset(result->counts, 0, rules->table->column_count * sizeof *result->counts);
    result->comments = result->empty = (line_list){0};
    result->blank_tail = 0;
    result->end = SCAN_COMPLETE;
    while (result->end == SCAN_COMPLETE) {
        result->rest = text;
        if (text.at >= limit)
            return;
        take_record(rules, &text, last, result);
    }
}

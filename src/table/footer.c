#include "table/footer.h"

#include "core/text.h"

enum { COMPARED_ROWS = 100000 };

static bool names_a_total(const char *text, size_t length) {
    length -= length > 0 && text[length - 1] == ':';
    return is_one_of(text, length,
                     "total|totals|grand total|sum|mean|average|avg|median|min|max|minimum|maximum|"
                     "std|stdev|count|summe|gesamt|totaal|totale|");
}

/* Whether the column holds numbers or dates, by its counts so far. */
static bool holds_values(const table_column *column) {
    return count_numbers(column) + column->counts[CELL_TIME] + column->counts[CELL_DATE] >
           column->counts[CELL_TEXT];
}

bool may_be_footer(const surf_table *table, const record *row) {
    if (row->values == 0)
        return true;
    return row->first_kind == CELL_TEXT &&
           (names_a_total(row->first.begin, field_length(row->first)) ||
            (holds_values(&table->columns[0]) && row->values <= row->words));
}

/* A label is a total's only if it is the odd one out: no row far above it has such a label. */
static bool is_total(const surf_table *table, size_t row, size_t column) {
    const row_store *store = &table->store;
    const char *label = cell_text(store, row, column);
    if (row == 0 || !names_a_total(label, strlen(label)))
        return false;
    bool ordinary = false;
    for (size_t above = row; above-- > 0 && row - above <= COMPARED_ROWS;) {
        const char *other =
            kind_of_cell(store, above, column) == CELL_TEXT ? cell_text(store, above, column) : "";
        const bool total = names_a_total(other, strlen(other));
        if (total && ordinary)
            return false;
        ordinary |= !total;
    }
    return ordinary;
}

static bool is_footer_row(const surf_table *table, size_t row) {
    const row_store *store = &table->store;
    size_t first = SIZE_MAX;
    size_t values = 0;
    size_t words = 0;
    for (size_t column = table->column_count; column-- > 0;) {
        const cell_kind kind = kind_of_cell(store, row, column);
        first = kind != CELL_MISSING ? column : first;
        words += kind == CELL_TEXT;
        values += kind != CELL_MISSING && kind != CELL_TEXT;
    }
    if (words == 0 || kind_of_cell(store, row, first) != CELL_TEXT)
        return false;
    if (values > 0)
        return is_total(table, row, first);
    /* A padded line of text; but a lone word may be a category, or a mistake. */
    const bool is_phrase = strchr(cell_text(store, row, first), ' ') != NULL;
    return words < table->column_count
               ? is_phrase || (holds_values(&table->columns[first]) && table->column_count > 2)
               : is_phrase && holds_values(&table->columns[first]) && row > 0 &&
                     line_of_row(store, row) > line_of_row(store, row - 1) + 1;
}

size_t rows_above_footer(const surf_table *table) {
    size_t rows = table->store.rows;
    while (rows > 1 && table->store.rows - rows < LONGEST_FOOTER && is_footer_row(table, rows - 1))
        --rows;
    return rows;
}

#include "table/identifier.h"

#include "core/text.h"

#include <math.h>
#include <stdlib.h>

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static bool is_identifier_name(const char *name) {
    const size_t length = strlen(name);
    const char *tail = name + length - lesser(length, 3);
    return is_one_of(
               name, length,
               "id|index|idx|row|rowid|row_number|rownum|rownames|rowname|no|no.|nr|nr.|#|case|obs|"
               "observation|record|serial|sample|key|unnamed: 0|unnamed: 0.1|...1|level_0|") ||
           is_one_of(tail, strlen(tail), "_id| id|-id|.id|_no| no|") ||
           (length > 2 && is_lower(tail[0]) &&
            (strcmp(tail + 1, "Id") == 0 || strcmp(tail + 1, "ID") == 0));
}

static int compare_numbers(const void *first, const void *second) {
    const double a = *(const double *)first;
    const double b = *(const double *)second;
    return (a > b) - (a < b);
}

static bool always_rises(const double *values, size_t count) {
    for (size_t i = 1; i < count; ++i)
        if (values[i] <= values[i - 1])
            return false;
    return true;
}

bool numbers_the_rows(const surf_table *table, size_t column, arena *memory) {
    const table_column *cells = &table->columns[column];
    const size_t rows = table->store.rows;
    if (!table->has_header || count_numbers(cells) != rows ||
        (cells->named && !is_identifier_name(cells->name)))
        return false;
    double *values = NEW(memory, double, rows);
    if (values == NULL)
        return false;
    for (size_t row = 0; row < rows; ++row) {
        values[row] = cell_value(&table->store, row, column);
        if (values[row] != floor(values[row]))
            return false;
    }
    if (!always_rises(values, rows))
        qsort(values, rows, sizeof *values, compare_numbers);
    return always_rises(values, rows);
}

/* What a field's text means. Each reader sets `value`, unless the cell is kept as text. */
#ifndef TABLE_CELL_H
#define TABLE_CELL_H

#include "table/field.h"
#include "table/table.h"

/* `na` holds more spellings of a missing value; it is NULL, or ends with NULL. */
cell_kind read_cell(field text, const char *const *na, double *value);

/* A number in any common spelling, CELL_INFINITE or CELL_TEXT. */
cell_kind read_numeral(field text, double *value);

/* CELL_TIME, CELL_DATE or CELL_TEXT. */
cell_kind read_time(field text, double *value);

/* The kind of a number whose only mark stands between these runs of digits. */
static inline cell_kind kind_of_mark(char mark, const char *digits, size_t before, size_t after) {
    const bool could_group = after == 3 && before >= 1 && before <= 3 && digits[0] != '0';
    if (mark == ',')
        return could_group ? CELL_COMMA_OR_GROUP : CELL_COMMA;
    return could_group ? CELL_POINT_OR_GROUP : CELL_POINT;
}

#endif

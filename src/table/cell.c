#include "table/cell.h"

#include "io/number.h"

#include <math.h>

cell_kind read_cell(field text, double *value) {
    *value = NAN;
    if (text.begin < text.end && parse_double(text.begin, text.end, '.', value) != text.end)
        return CELL_TEXT;
    return isnan(*value) ? CELL_MISSING : isinf(*value) ? CELL_TEXT : CELL_NUMBER;
}

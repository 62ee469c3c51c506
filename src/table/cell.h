/* What a field's text means. */
#ifndef TABLE_CELL_H
#define TABLE_CELL_H

#include "table/field.h"
#include "table/table.h"

/* Sets `value` unless the cell is text. */
cell_kind read_cell(field text, double *value);

#endif

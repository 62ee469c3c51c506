/* What the start of a file says about the rest. */
#ifndef TABLE_LAYOUT_H
#define TABLE_LAYOUT_H

#include "table/field.h"
#include "table/table.h"

/* Gives the table its columns, and moves `head` to the first row of data. */
surf_status read_layout(surf_table *table, cursor *head, surf_error *error);

#endif

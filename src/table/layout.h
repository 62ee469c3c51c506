/* What the start of a file says about the rest. */
#ifndef TABLE_LAYOUT_H
#define TABLE_LAYOUT_H

#include "table/field.h"
#include "table/skipped.h"
#include "table/table.h"

/* Gives the table its delimiter and columns, and moves `text` to the first row of data.
 * `whole` says that the text is all of the file. */
surf_status read_layout(surf_table *table, const surf_table_options *options, cursor *text,
                        bool whole, line_list skipped[SKIP_REASONS], surf_error *error);

surf_status not_utf8(const surf_table *table, size_t line, surf_error *error);

#endif

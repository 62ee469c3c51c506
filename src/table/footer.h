/* What may stand below a table: sources, notes and totals. */
#ifndef TABLE_FOOTER_H
#define TABLE_FOOTER_H

#include "table/record.h"

enum { LONGEST_FOOTER = 100 };

/* For a record of the wrong length. One that looks like a cut row of data is no footer. */
bool may_be_footer(const surf_table *table, const record *row);

/* The number of rows that are left without a footer of the table's own width. */
size_t rows_above_footer(const surf_table *table);

#endif

/* Columns that name rows and measure nothing. */
#ifndef TABLE_IDENTIFIER_H
#define TABLE_IDENTIFIER_H

#include "table/table.h"

/* Distinct whole numbers, under an empty name or one such as "id". Scratch comes from `memory`. */
bool numbers_the_rows(const surf_table *table, size_t column, arena *memory);

#endif

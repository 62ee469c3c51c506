/* Columns that only number the rows. */
#ifndef TABLE_IDENTIFIER_H
#define TABLE_IDENTIFIER_H

#include "table/table.h"

/* Marks a column with no name, or one such as "id", whose first rows hold distinct whole numbers.
 */
surf_status find_row_numbers(surf_table *table, size_t column, surf_error *error);

#endif

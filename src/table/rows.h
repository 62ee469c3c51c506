/* Parsing a file, or one member's part of it, into a table's store. */
#ifndef TABLE_ROWS_H
#define TABLE_ROWS_H

#include "table/skipped.h"
#include "table/table.h"

typedef struct file_place {
    size_t position, lines; /* the bytes and the lines before it */
} file_place;

typedef struct file_part {
    file_place start, end; /* a start of zeros is guessed, and its lines then count from 0 */
    line_list skipped[SKIP_REASONS];
} file_part;

/* Sets the table's team if it read only a part. */
surf_status read_rows(surf_table *table, const char *path, const surf_table_options *options,
                      file_part *part, surf_error *error);

#endif

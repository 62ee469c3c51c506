/* Reading tables, with the options that every command has for it. */
#ifndef COMMON_TABLES_H
#define COMMON_TABLES_H

#include "common/command.h"

surf_table *read_table(const char *path, const char *verbatim);

/* A table, and a model's columns in it. */
typedef struct matched_table {
    surf_table *table;
    const surf_dataset *data;
} matched_table;

matched_table read_matched(const char *path, const char *verbatim, const surf_schema *schema,
                           bool with_targets);
void free_matched(matched_table matched);

#endif

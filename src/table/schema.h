/* A schema that outlives its table. */
#ifndef TABLE_SCHEMA_H
#define TABLE_SCHEMA_H

#include "io/archive.h"

#include <surf/table.h>

enum { LONGEST_LAG = 1000000 };

size_t longest_lag(const surf_schema *schema);

/* Classes are one target, which is a category. */
static inline bool has_classes(const surf_schema *schema) {
    return schema->target_count == 1 && schema->targets[0].type == SURF_COLUMN_CATEGORY;
}

static inline size_t variable_width(const surf_variable *variable) {
    return variable->type == SURF_COLUMN_CATEGORY ? variable->category_count : 1;
}

/* The columns of a matrix that these variables take. */
size_t encoded_width(const surf_variable *variables, size_t count);

/* Copies `source` into `memory`, if it describes these sizes. With no source it makes names up. */
surf_status schema_copy(surf_schema *copy, const surf_schema *source, size_t inputs, size_t targets,
                        arena *memory, surf_error *error);

/* `memory` holds what is read, or scratch for writing. */
void exchange_schema(archive *store, surf_schema *schema, arena *memory);

#endif

/* Gathering the columns of a schema into matrices. */
#ifndef TABLE_DATASET_H
#define TABLE_DATASET_H

#include "table/table.h"

typedef struct dataset {
    surf_dataset public; /* first, so that the two share an address */
    arena memory;
    cache disk; /* for arrays as long as the table, if that is on disk */
    surf_source source;
    const surf_table *table;
    size_t *inputs, *targets;                           /* the table's column for each variable */
    size_t weight_column, group_column, partner_column; /* SIZE_MAX for none */
    surf_notes notes;
} dataset;

/* With room for this many inputs and as many targets; NULL if memory ran out. */
dataset *dataset_new(const surf_table *table, size_t room, surf_notes notes);

typedef enum missing_rows { KEEP_MISSING, DROP_MISSING } missing_rows;

/* Fills in x and y, once the schema and the columns are set. */
surf_status dataset_gather(dataset *data, missing_rows missing, surf_error *error);

/* Hands the dataset over if `status` is SURF_OK, and frees it if not. */
surf_status dataset_finish(dataset *data, surf_status status, const surf_dataset **result);

#endif

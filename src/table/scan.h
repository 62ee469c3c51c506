/* Parsing a run of records into rows. Many runs of one file are parsed at once. */
#ifndef TABLE_SCAN_H
#define TABLE_SCAN_H

#include "table/field.h"
#include "table/table.h"

typedef enum scan_end {
    SCAN_COMPLETE,
    SCAN_CUT_SHORT, /* the text ends inside a record */
    SCAN_WRONG_LENGTH,
    SCAN_NOT_UTF8,
    SCAN_OUT_OF_MEMORY
} scan_end;

typedef struct scan {
    _Alignas(64) row_store store; /* its lines count from 0 at the start of the run */
    size_t (*counts)[CELL_KINDS]; /* for each column */
    scan_end end;
    cursor rest;   /* the first record that was not taken */
    size_t fields; /* how many that one has */
} scan;

/* Takes the records of `text` that start before `limit`. `last` says that no more text follows. */
void scan_records(const surf_table *table, cursor text, const char *limit, bool last, scan *result);

#endif

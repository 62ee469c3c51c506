/* Tables: reading and writing CSV, and turning columns into the matrices that models take.
 * A path of "-" is standard input or output. A list of columns is comma-separated; each item
 * matches a name exactly, else in any letter case, else as a 1-based number. */
#ifndef SURF_TABLE_H
#define SURF_TABLE_H

#include <string.h>
#include <surf/core.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct surf_table surf_table;

typedef struct surf_table_options {
    size_t size;
    const char *verbatim; /* the columns for which surf_table_text is wanted */
    surf_notes notes;
} surf_table_options;

static inline surf_table_options surf_table_defaults(void) {
    surf_table_options options;
    memset(&options, 0, sizeof options);
    options.size = sizeof options;
    return options;
}

/* Reads a whole table, which the caller frees. `options` may be NULL. Fails with SURF_BAD_DATA,
 * naming the line, if the file is not one table. A bad cell fails when its column is used. */
SURF_API surf_status surf_table_read(const char *path, const surf_table_options *options,
                                     surf_table **table, surf_error *error);
SURF_API void surf_table_free(surf_table *table);

SURF_API size_t surf_table_rows(const surf_table *table);
SURF_API size_t surf_table_columns(const surf_table *table);

/* Names are distinct. A column that has none is called column_1, column_2 and so on. */
SURF_API const char *surf_table_name(const surf_table *table, size_t column);

/* Finds the listed columns. `columns` has room for all of the table's. */
SURF_API surf_status surf_table_find(const surf_table *table, const char *list, size_t *columns,
                                     size_t *count, surf_error *error);

/* Borrows a column of numbers, with NaN where a cell is missing. Fails at its first bad cell. */
SURF_API surf_status surf_table_numbers(const surf_table *table, size_t column,
                                        surf_matrix *numbers, surf_error *error);

/* Borrows a cell as it was written, if its column is among `verbatim`; else NULL. */
SURF_API const char *surf_table_text(const surf_table *table, size_t row, size_t column);

/* A column to write: one text for each row if `texts` is given, else one number. */
typedef struct surf_csv_column {
    const char *name;
    const double *numbers;
    size_t stride;
    const char *const *texts;
} surf_csv_column;

/* Writes CSV with a header, whole or not at all. Numbers read back exactly; NaN is left empty. */
SURF_API surf_status surf_table_write(const char *path, const surf_csv_column *columns,
                                      size_t column_count, size_t rows, surf_error *error);

typedef struct surf_summary {
    size_t count;
    double mean, deviation, min, max;
} surf_summary;

/* Describes the finite values of each column. */
SURF_API surf_status surf_summarize(surf_matrix matrix, surf_summary *summaries, surf_error *error);

/* One input or target of a model. */
typedef struct surf_variable {
    const char *name;
    size_t position; /* in the training file, from 0 */
} surf_variable;

/* How a model's columns are found in a table. */
typedef struct surf_schema {
    const surf_variable *inputs, *targets;
    size_t input_count, target_count;
    size_t file_columns; /* in the training file */
    bool named;          /* false if the names are made up, as for a file with no header */
} surf_schema;

/* Rows ready for a model. It borrows from its table, which must outlive it. */
typedef struct surf_dataset {
    surf_matrix x, y;
    surf_schema schema;
    size_t rows_dropped;
} surf_dataset;

typedef struct surf_dataset_options {
    size_t size;
    const char *target; /* NULL: the last column that is not an input or ignored */
    const char *inputs; /* NULL: all the others */
    const char *ignore;
    surf_notes notes;
} surf_dataset_options;

static inline surf_dataset_options surf_dataset_defaults(void) {
    surf_dataset_options options;
    memset(&options, 0, sizeof options);
    options.size = sizeof options;
    return options;
}

/* Chooses inputs and targets, and drops the rows in which one of them is missing. The caller
 * frees the dataset. `options` may be NULL. */
SURF_API surf_status surf_dataset_for_training(const surf_table *table,
                                               const surf_dataset_options *options,
                                               const surf_dataset **result, surf_error *error);

/* Finds a model's inputs, and its targets if wanted: by name, or by position where a side has no
 * names and the number of columns leaves no doubt. Every row stays, with NaN for what is missing.
 */
SURF_API surf_status surf_dataset_for_schema(const surf_table *table, const surf_schema *schema,
                                             bool with_targets, surf_notes notes,
                                             const surf_dataset **result, surf_error *error);

SURF_API void surf_dataset_free(const surf_dataset *data);

#ifdef __cplusplus
}
#endif
#endif

/* Columns whose values are labels. Labels are the same in any letter case, and numbers are the
 * same in any spelling. */
#ifndef TABLE_CATEGORIES_H
#define TABLE_CATEGORIES_H

#include "io/number.h"
#include "table/table.h"

enum { MOST_CATEGORIES = 2048 };

typedef struct label_room {
    char text[NUMBER_ROOM + 1];
} label_room;

const char *number_label(double value, label_room *room);

/* The order of a list of categories. */
int compare_labels(const char *first, const char *second);

/* A category that takes in every label that is not listed. */
#define OTHER_LABEL "(other)"

/* Where the label stands, or would stand, in the ordered list. */
bool find_label(const char *const *labels, size_t count, const char *label, size_t *place);

/* As it was written, if that was kept; NULL for a missing cell. */
const char *cell_label(const surf_table *table, size_t row, size_t column, label_room *room);

/* Lists a column's labels in order, in `memory`. Leaves the count at 0 if there are over `most`. */
surf_status list_categories(const surf_table *table, size_t column, size_t most, arena *memory,
                            surf_column *result, surf_error *error);

/* Writes a variable's columns of x: 1 at the label and 0 elsewhere, or NaN if it is NULL or
 * unknown. Returns whether it was found. */
bool encode_label(const surf_variable *variable, const char *label, double *x);

#endif

/* The columns that rbf-predict writes. */
#ifndef COMMON_ANSWERS_H
#define COMMON_ANSWERS_H

#include <surf/surf.h>

typedef struct extras {
    bool probabilities, uncertainty, gradient;
} extras;

typedef struct answers {
    surf_csv_column *columns;
    size_t count;
    surf_matrix predicted;
} answers;

/* The predictions alone, with room for `more` columns. */
answers answers_from(const surf_model *model, surf_matrix predicted, size_t more);

/* The predictions at x and the extras, with room for `more` columns. */
answers answers_at(const surf_model *model, surf_matrix x, extras wanted, size_t more);

void add_numbers(answers *table, const char *name, surf_matrix values, size_t column);

/* Adds the listed columns of the data, as they were written. */
void add_kept(answers *table, const surf_table *data, const char *list);

#endif

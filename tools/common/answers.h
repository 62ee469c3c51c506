/* The columns that rbf-predict writes. */
#ifndef COMMON_ANSWERS_H
#define COMMON_ANSWERS_H

#include <surf/surf.h>

typedef struct extras {
    bool probabilities, uncertainty, gradient;
} extras;

/* Room for a block of rows, and the columns that point into it. */
typedef struct answers {
    const surf_model *model;
    surf_csv_column *columns;
    size_t count, block_rows;
    surf_output predicted, deviations, gradients;
    const double *known; /* all the predictions, if they have been made already */
    const char **labels;
    const surf_table *data;
    size_t kept_count;
    size_t *kept;
    const char **kept_texts;
    size_t rows, missing, far; /* so far */
} answers;

/* With room for `more` columns, and for `rows` if those are fewer than a block. */
answers answers_new(const surf_model *model, extras wanted, size_t rows, size_t more);
void add_numbers(answers *table, const char *name, surf_matrix values, size_t column);

/* Adds the listed columns of the data, as they were written. */
void add_kept(answers *table, const surf_table *data, const char *list);

/* Fills the columns for the next block of rows. */
void answer_block(answers *table, surf_matrix x);

#endif

/* Tables from text, for the tests. */
#ifndef SUPPORT_TABLES_H
#define SUPPORT_TABLES_H

#include "support/networks.h"

/* The table and the dataset last until the next call. `options` may be NULL. */
surf_status try_table(const char *text, const surf_table_options *options,
                      const surf_table **table);
surf_status try_file(const char *path, const surf_table_options *options, const surf_table **table);
const surf_table *table_of(const char *text);
surf_status try_training(const char *text, const surf_dataset_options *options,
                         const surf_dataset **data);

/* Fails the test if the column is not one of numbers. */
double number_at(const surf_table *table, size_t row, size_t column);

/* The rows of a file of public data, with the last column as the target. */
samples public_samples(const char *name);

#endif

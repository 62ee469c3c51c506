/* Reading tables, with the options that every command has for it. */
#ifndef COMMON_TABLES_H
#define COMMON_TABLES_H

#include "common/command.h"

extern const command_option table_options[];

/* clang-format off */
#define COLUMN_OPTIONS(columns) \
    {"target", "COLS", OPTION_TEXT, &(columns).target, "what to predict (the last column)", NULL}, \
    {"inputs", "COLS", OPTION_TEXT, &(columns).inputs, "what to predict it from (all the others)", NULL}, \
    {"ignore", "COLS", OPTION_TEXT, &(columns).ignore, "leave these columns out", NULL}, \
    {"categorical", "COLS", OPTION_TEXT, &(columns).categorical, "one-hot encode these too", NULL}
/* clang-format on */

/* The options as the command line gave them. --skip and --rows describe the main file alone. */
typedef enum table_use { MAIN_TABLE, SIDE_TABLE } table_use;
surf_table_options options_for(table_use use);

/* Those of the main table, which keep the spelling of classes and the places of lagged rows. */
surf_table_options options_for_training(const surf_dataset_options *columns);

surf_table *read_table(const char *path, surf_table_options options);

/* The columns x, y and z; or the only three, if they have other names. */
surf_matrix read_points(const char *path);

/* The caller frees it. */
const surf_cloud *read_cloud(const char *path);

/* A table, and a model's columns in it. */
typedef struct matched_table {
    surf_table *table;
    const surf_dataset *data;
} matched_table;

matched_table read_matched(const char *path, surf_table_options options, const surf_schema *schema,
                           bool with_targets);
void free_matched(matched_table matched);

#endif

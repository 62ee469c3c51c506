#include "common/tables.h"

surf_table *read_table(const char *path, const char *verbatim) {
    surf_table_options options = surf_table_defaults();
    options.verbatim = verbatim;
    options.notes = command_notes;
    surf_table *table;
    check(surf_table_read(path, &options, &table, &failure));
    return table;
}

matched_table read_matched(const char *path, const char *verbatim, const surf_schema *schema,
                           bool with_targets) {
    matched_table matched = {read_table(path, verbatim), NULL};
    check(surf_dataset_for_schema(matched.table, schema, with_targets, command_notes, &matched.data,
                                  &failure));
    return matched;
}

void free_matched(matched_table matched) {
    surf_dataset_free(matched.data);
    surf_table_free(matched.table);
}

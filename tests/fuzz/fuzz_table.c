/* Any bytes are a table or an error, and a training set holds only finite numbers. */
#include "fuzz/target.h"

static void use_table(const surf_table *table) {
    const surf_dataset *data;
    const surf_dataset *again;
    if (surf_dataset_for_training(table, NULL, &data, ERROR) != SURF_OK)
        return;
    require(matrix_is_finite(data->x) && matrix_is_finite(data->y));
    assert_ok(surf_dataset_for_schema(table, &data->schema, true, (surf_notes){0}, &again, ERROR));
    require(again->x.rows == data->x.rows + data->rows_dropped);
    surf_dataset_free(again);
    surf_dataset_free(data);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const char *const na[] = {"-9", "none", NULL};
    surf_table_options options[] = {surf_table_defaults(), surf_table_defaults()};
    options[1].header = (surf_header)(size % 3);
    options[1].skip = size % 5 == 0;
    options[1].rows = size % 7;
    options[1].encoding = size % 11 == 0 ? "utf-16" : NULL;
    options[1].na = na;
    options[1].verbatim = "1";
    options[1].keep_empty_rows = true;
    const char *path = as_file(bytes, size);
    for (size_t i = 0; i < COUNT_OF(options); ++i) {
        surf_table *table;
        if (surf_table_read(path, &options[i], &table, ERROR) == SURF_OK)
            use_table(table);
        surf_table_free(table);
    }
    return 0;
}

/* A table in memory. */
#ifndef TABLE_TABLE_H
#define TABLE_TABLE_H

#include "core/memory.h"

#include <surf/table.h>

typedef enum cell_kind {
    CELL_MISSING,
    CELL_WHOLE,          /* a number with neither point nor comma */
    CELL_POINT,          /* one that shows the decimal mark to be a point, as 1.5 or 1,234,567 do */
    CELL_COMMA,          /* likewise a comma */
    CELL_POINT_OR_GROUP, /* 1.234, held as a fraction until its column is settled */
    CELL_COMMA_OR_GROUP, /* 1,234 */
    CELL_TIME,
    CELL_INFINITE, /* this kind and the rest are kept as text */
    CELL_DATE,
    CELL_TEXT,
    CELL_KINDS
} cell_kind;

static inline bool is_number(cell_kind kind) {
    return kind >= CELL_WHOLE && kind <= CELL_COMMA_OR_GROUP;
}

static inline bool is_kept_as_text(cell_kind kind) {
    return kind >= CELL_INFINITE;
}

/* Parsed rows. A row has a slot for each column, and one more for each verbatim column. A slot
 * is a value and a kind; the value of a text is its offset in `text`. */
typedef struct row_store {
    size_t rows, slots;
    buffer values; /* double */
    buffer kinds;  /* unsigned char */
    buffer lines;  /* size_t: where each row starts in the file */
    buffer text;   /* NUL-terminated strings */
} row_store;

/* Moves rows to the end of `store`, adding `line_shift` to their lines. */
bool store_append(row_store *store, const row_store *rows, size_t line_shift);
void store_clear(row_store *store);
void store_release(row_store *store);

typedef struct table_column {
    const char *name;
    size_t verbatim_slot; /* 0 if it has none */
    bool named;           /* by the file */
    size_t counts[CELL_KINDS];
    surf_column found;
    surf_error *fault; /* why it cannot be read as numbers; NULL if it can */
} table_column;

static inline size_t count_numbers(const table_column *column) {
    size_t count = 0;
    for (cell_kind kind = CELL_WHOLE; is_number(kind); ++kind)
        count += column->counts[kind];
    return count;
}

struct surf_table {
    arena memory;
    const char *file_name;
    char delimiter;
    bool has_header;
    size_t column_count;
    table_column *columns;
    const table_column **by_name; /* sorted */
    row_store store;
};

static inline double cell_value(const row_store *store, size_t row, size_t slot) {
    return ((const double *)store->values.data)[row * store->slots + slot];
}

static inline cell_kind kind_of_cell(const row_store *store, size_t row, size_t slot) {
    return ((const unsigned char *)store->kinds.data)[row * store->slots + slot];
}

static inline const char *cell_text(const row_store *store, size_t row, size_t slot) {
    return (const char *)store->text.data + (size_t)cell_value(store, row, slot);
}

static inline size_t line_of_row(const row_store *store, size_t row) {
    return ((const size_t *)store->lines.data)[row];
}

/* NULL if memory ran out. */
surf_table *table_new(void);

/* Hands the table over if `status` is SURF_OK, and frees it if not. */
surf_status table_finish(surf_table *table, surf_status status, surf_table **result);

/* Forgets the rows from `rows` on. */
void table_truncate(surf_table *table, size_t rows);

/* Gives each column its type and its decimal mark, once all the rows are in. */
surf_status settle_columns(surf_table *table, const surf_table_options *options, surf_error *error);

/* Gives the table its columns, with distinct names. `names` may be NULL. */
surf_status table_name_columns(surf_table *table, const char *const *names, size_t count,
                               surf_error *error);

/* The column of this name, exactly or else in any letter case; SIZE_MAX if there is none. */
size_t table_find_name(const surf_table *table, const char *name);

#endif

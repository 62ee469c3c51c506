/* Reading a table: a window of text moves through the file, and its pieces are parsed at once.
 *
 * A piece starts after a line break, on the guess that a record starts there. Pieces are merged in
 * order, and one whose guess was wrong, because the break was inside quotes, is parsed again. */
#include "core/error.h"
#include "core/parallel.h"
#include "io/input.h"
#include "table/layout.h"
#include "table/scan.h"

enum { PIECE_BYTES = 128 << 10, WINDOW_BYTES = 4 << 20, LONGEST_RECORD = 16 << 20 };

typedef struct reader {
    surf_table *table;
    input file;
    arena scratch;
    buffer window;
    const char *start; /* of the window's first piece */
    cursor text;       /* the next record to merge; its lines count from the top of the file */
    scan *scans;
    size_t workers;
    surf_status status;
    surf_error *error;
} reader;

static const char *piece_start(const reader *source, size_t piece) {
    if (piece == 0)
        return source->start;
    cursor text = {.end = source->text.end};
    text.at = source->start + lesser(piece * PIECE_BYTES, (size_t)(text.end - source->start));
    while (text.at < text.end && !is_line_break(*text.at))
        ++text.at;
    end_field(&text);
    return text.at;
}

static void scan_from(const reader *source, const char *start, size_t piece, scan *result) {
    scan_records(source->table, (cursor){start, source->text.end, 0},
                 piece_start(source, piece + 1), source->file.ended, result);
}

static void scan_piece(void *context, size_t piece, size_t worker) {
    const reader *source = context;
    scan_from(source, piece_start(source, piece), piece, &source->scans[worker]);
}

static surf_status explain(const reader *source, const scan *result) {
    const char *name = source->table->file_name;
    const size_t line = source->text.lines + 1;
    switch (result->end) {
    case SCAN_COMPLETE:
        break;
    case SCAN_CUT_SHORT:
        if (source->file.ended)
            return FAIL(source->error, SURF_BAD_DATA,
                        "%s, line %zu: a quote is never closed; close it or remove it.", name,
                        line);
        if (source->text.end - source->text.at > LONGEST_RECORD)
            return FAIL(source->error, SURF_BAD_DATA,
                        "%s, line %zu: a row is longer than the limit of %d MiB; look for a quote "
                        "that is never closed.",
                        name, line, LONGEST_RECORD >> 20);
        break;
    case SCAN_WRONG_LENGTH:
        return FAIL(source->error, SURF_BAD_DATA,
                    "%s, line %zu has %zu field%s where the table has %zu; mend or remove it.",
                    name, line, result->fields, plural(result->fields),
                    source->table->column_count);
    case SCAN_NOT_UTF8:
        return FAIL(source->error, SURF_BAD_DATA, "%s, line %zu is not UTF-8 text.", name, line);
    case SCAN_OUT_OF_MEMORY:
        return out_of_memory(source->error);
    }
    return SURF_OK;
}

static bool merge_piece(void *context, size_t piece, size_t worker) {
    reader *source = context;
    surf_table *table = source->table;
    scan *result = &source->scans[worker];
    if (source->text.at != piece_start(source, piece))
        scan_from(source, source->text.at, piece, result);
    if (!store_append(&table->store, &result->store, source->text.lines + 1))
        result->end = SCAN_OUT_OF_MEMORY;
    for (size_t column = 0; column < table->column_count; ++column)
        for (size_t kind = 0; kind < CELL_KINDS; ++kind)
            table->columns[column].counts[kind] += result->counts[column][kind];
    source->text.at = result->rest.at;
    source->text.lines += result->rest.lines;
    source->status = explain(source, result);
    return result->end == SCAN_COMPLETE;
}

/* Keeps the text that is not yet parsed, and reads more after it. */
static surf_status advance_window(reader *source) {
    const size_t kept = (size_t)(source->text.end - source->text.at);
    if (kept > 0)
        memmove(source->window.data, source->text.at, kept);
    source->window.size = kept;
    TRY(input_read(&source->file, &source->window, WINDOW_BYTES, source->error));
    source->text.at = source->window.data;
    source->text.end = source->text.at + source->window.size;
    return SURF_OK;
}

static size_t pieces_in_window(const reader *source) {
    return blocks_of((size_t)(source->text.end - source->text.at), PIECE_BYTES);
}

static surf_status prepare_scans(reader *source, const char *verbatim) {
    surf_table *table = source->table;
    const size_t pieces = pieces_in_window(source);
    source->workers = parallel_workers(pieces, 8.0 * PIECE_BYTES * (double)pieces);
    source->scans = NEW(&source->scratch, scan, source->workers);
    size_t *listed = NEW(&source->scratch, size_t, table->column_count);
    if (source->scratch.failed)
        return out_of_memory(source->error);
    size_t count;
    TRY(surf_table_find(table, verbatim, listed, &count, source->error));
    table->store.slots = table->column_count;
    for (size_t i = 0; i < count; ++i)
        table->columns[listed[i]].verbatim_slot = table->store.slots++;
    for (size_t i = 0; i < source->workers; ++i) {
        scan *result = &source->scans[i];
        result->store.slots = table->store.slots;
        result->counts =
            arena_allocate(&source->scratch, table->column_count, sizeof *result->counts);
    }
    return source->scratch.failed ? out_of_memory(source->error) : SURF_OK;
}

static surf_status read_rows(reader *source, const surf_table_options *options) {
    TRY(advance_window(source));
    TRY(read_layout(source->table, &source->text, source->error));
    TRY(prepare_scans(source, options->verbatim));
    for (;;) {
        source->start = source->text.at;
        parallel_run((parallel_loop){pieces_in_window(source), source->workers, scan_piece,
                                     merge_piece, source});
        if (source->status != SURF_OK || source->file.ended)
            return source->status;
        TRY(advance_window(source));
    }
}

static surf_status read_file(surf_table *table, const char *path, const surf_table_options *options,
                             surf_error *error) {
    reader source = {.table = table, .error = error};
    table->file_name = arena_string(&table->memory, input_name(path));
    if (table->file_name == NULL)
        return out_of_memory(error);
    TRY(input_open(&source.file, path, error));
    const surf_status status = read_rows(&source, options);
    for (size_t i = 0; source.scans != NULL && i < source.workers; ++i)
        store_release(&source.scans[i].store);
    buffer_release(&source.window);
    arena_release(&source.scratch);
    input_close(&source.file);
    return status;
}

surf_status surf_table_read(const char *path, const surf_table_options *options, surf_table **table,
                            surf_error *error) {
    *table = NULL;
    surf_table_options settings = surf_table_defaults();
    TRY(merge_options(&settings, options, error));
    arena memory = {0};
    surf_table *result = NEW(&memory, surf_table, 1);
    if (result == NULL)
        return out_of_memory(error);
    result->memory = memory;
    const surf_status status = read_file(result, path, &settings, error);
    if (status == SURF_OK)
        *table = result;
    else
        surf_table_free(result);
    return status;
}

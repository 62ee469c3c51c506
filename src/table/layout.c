#include "table/layout.h"

#include "core/error.h"
#include "core/text.h"
#include "table/header.h"

surf_status not_utf8(const surf_table *table, size_t line, surf_error *error) {
    return FAIL(error, SURF_BAD_DATA,
                "%s, line %zu is not UTF-8 text; name its encoding, as in --encoding windows-1252 "
                "or --encoding utf-16.",
                table->file_name, line);
}

static surf_status require_utf8(const surf_table *table, cursor text, surf_error *error) {
    const char *fault = text.at + utf8_span(text.at, (size_t)(text.end - text.at));
    if (fault == text.end)
        return SURF_OK;
    for (text.end = fault; text.at < fault;)
        skip_line(&text);
    return not_utf8(table, text.lines + 1, error);
}

static bool take_prefix(cursor *text, const char *prefix) {
    const size_t length = strlen(prefix);
    const bool found =
        (size_t)(text->end - text->at) >= length && memcmp(text->at, prefix, length) == 0;
    text->at += found ? length : 0;
    return found;
}

/* Excel's "sep=;" line. Returns '\0' if there is none. */
static char take_separator_line(cursor *text) {
    cursor rest = *text;
    take_prefix(&rest, "\"");
    if (!(take_prefix(&rest, "sep=") || take_prefix(&rest, "SEP=")) || rest.at == rest.end ||
        !can_delimit(*rest.at))
        return '\0';
    skip_line(text);
    return *rest.at;
}

/* NumPy's savetxt writes the names in a comment, just above the data. */
static void find_commented_names(cursor text, const head *sample, header *names) {
    const record *data = &sample->records[names->record];
    cursor line = text;
    while (text.at < data->start.at) {
        line = text;
        skip_line(&text);
    }
    if (line.at == data->start.at || !take_prefix(&line, "#"))
        return;
    const record row = read_record(line, sample->delimiter, NULL);
    if (row.words == sample->columns && row.reach == sample->columns &&
        row.after.at == data->start.at) {
        names->found = true;
        names->names = line;
    }
}

static surf_status name_columns(surf_table *table, const head *sample, const header *names,
                                arena *scratch, surf_error *error) {
    if (!names->found)
        return table_name_columns(table, NULL, sample->columns, error);
    const char **list = NEW(scratch, const char *, sample->columns);
    if (list == NULL)
        return out_of_memory(error);
    cursor text = names->names;
    buffer name = {0};
    list[0] = "";
    bool more = true;
    for (size_t i = names->lacks_first_name; i < sample->columns && !scratch->failed; ++i) {
        field cell = {0};
        more = more && next_field(&text, sample->delimiter, &cell) == NEXT_FIELD;
        name.size = 0;
        scratch->failed = !append_field(&name, cell);
        /* A name that a spreadsheet wrapped is the same name. */
        for (char *c = name.data; !scratch->failed && *c != '\0'; ++c) {
            if (c[0] == '\r' && c[1] == '\n')
                memmove(c, c + 1, strlen(c));
            if (is_control(*c))
                *c = ' ';
        }
        list[i] = scratch->failed ? NULL : arena_string(scratch, name.data);
    }
    buffer_release(&name);
    return scratch->failed ? out_of_memory(error)
                           : table_name_columns(table, list, sample->columns, error);
}

static surf_status check_head(const surf_table *table, const head *sample, bool whole,
                              surf_error *error) {
    if (sample->count == 0)
        return FAIL(error, SURF_BAD_DATA,
                    whole ? "%s is empty."
                          : "%s has no row in its first 16 MiB, which is the limit for one.",
                    table->file_name);
    const record *last = &sample->records[sample->count - 1];
    if (last->fields > MOST_COLUMNS)
        return FAIL(error, SURF_BAD_DATA, "%s, line %zu has more columns than the limit of %d.",
                    table->file_name, last->start.lines + 1, MOST_COLUMNS);
    if (sample->count == 1 && last->end == OPEN_QUOTE)
        return FAIL(error, SURF_BAD_DATA,
                    "%s, line %zu: a quote is never closed; close it or remove it.",
                    table->file_name, last->start.lines + 1);
    return SURF_OK;
}

static surf_status lay_out(surf_table *table, const surf_table_options *options, cursor *text,
                           bool whole, arena *scratch, line_list skipped[SKIP_REASONS],
                           surf_error *error) {
    const char stated = take_separator_line(text);
    head *sample = NEW(scratch, head, 1);
    if (sample == NULL)
        return out_of_memory(error);
    if (options->delimiter != '\0')
        read_head(*text, whole, options->delimiter, options, sample);
    else
        read_head(*text, whole, stated, options, sample);
    if (sample->count > 0)
        TRY(require_utf8(table, (cursor){text->at, sample->records[0].after.at, text->lines},
                         error));
    TRY(check_head(table, sample, whole, error));
    header names;
    TRY(find_header(sample, table->file_name, options, &names, error));
    if (!names.found && options->header == SURF_HEADER_AUTO)
        find_commented_names(*text, sample, &names);

    const record *top = &sample->records[names.record];
    const cursor data =
        names.first_data > names.record ? sample->records[names.first_data - 1].after : top->start;
    TRY(require_utf8(table, (cursor){text->at, data.at, text->lines}, error));
    list_lines(&skipped[SKIPPED_TITLE], text->lines + 1,
               names.found ? names.names.lines : top->start.lines);
    list_lines(&skipped[SKIPPED_UNITS], top->after.lines + 1, data.lines);
    *text = data;
    table->delimiter = sample->delimiter;
    return name_columns(table, sample, &names, scratch, error);
}

surf_status read_layout(surf_table *table, const surf_table_options *options, cursor *text,
                        bool whole, line_list skipped[SKIP_REASONS], surf_error *error) {
    if (take_prefix(text, "PK\3\4") || take_prefix(text, "\xD0\xCF\x11\xE0"))
        return FAIL(error, SURF_BAD_DATA, "%s is a workbook or an archive; save the table as CSV.",
                    table->file_name);
    while (take_prefix(text, "\xEF\xBB\xBF"))
        continue;
    arena scratch = {0};
    const surf_status status = lay_out(table, options, text, whole, &scratch, skipped, error);
    arena_release(&scratch);
    return status;
}

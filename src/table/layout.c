#include "table/layout.h"

#include "core/error.h"
#include "core/text.h"
#include "table/cell.h"

static surf_status read_first_record(surf_table *table, cursor *head, buffer *text, arena *scratch,
                                     surf_error *error) {
    cursor after = *head;
    size_t count = 0;
    bool is_header = false;
    for (field_end end = NEXT_FIELD; end == NEXT_FIELD; ++count) {
        field cell;
        double value;
        end = next_field(&after, ',', &cell);
        if (end == OPEN_QUOTE)
            return FAIL(error, SURF_BAD_DATA, "%s, line 1: a quote is never closed.",
                        table->file_name);
        is_header |= read_cell(cell, &value) == CELL_TEXT;
        if (!append_field(text, cell))
            return out_of_memory(error);
    }
    const size_t length = (size_t)(after.at - head->at);
    if (utf8_span(head->at, length) != length)
        return FAIL(error, SURF_BAD_DATA, "%s is not UTF-8 text.", table->file_name);
    const char **names = NEW(scratch, const char *, count);
    if (names == NULL)
        return out_of_memory(error);
    const char *name = text->data;
    for (size_t i = 0; i < count; ++i, name += strlen(name) + 1)
        names[i] = name;
    if (is_header)
        *head = after;
    return table_name_columns(table, is_header ? names : NULL, count, error);
}

surf_status read_layout(surf_table *table, cursor *head, surf_error *error) {
    if (head->at == head->end)
        return FAIL(error, SURF_BAD_DATA, "%s is empty.", table->file_name);
    arena scratch = {0};
    buffer text = {0};
    const surf_status status = read_first_record(table, head, &text, &scratch, error);
    buffer_release(&text);
    arena_release(&scratch);
    return status;
}

#include "table/field.h"

static bool is_padding(char c, char delimiter) {
    return (c == ' ' || c == '\t') && c != delimiter;
}

static void skip_padding(cursor *text, char delimiter) {
    while (text->at < text->end && is_padding(*text->at, delimiter))
        ++text->at;
}

/* Moves from an opening quote to just past the closing one. */
static bool skip_quoted(cursor *text) {
    for (const char *c = text->at + 1; c < text->end; ++c) {
        const bool more = c + 1 < text->end;
        if (*c == '"' && more && c[1] == '"') {
            ++c;
        } else if (*c == '"') {
            text->at = c + 1;
            return true;
        } else if (*c == '\n' || (*c == '\r' && !(more && c[1] == '\n'))) {
            ++text->lines;
        }
    }
    return false;
}

static bool ends_field(const cursor *text, char delimiter) {
    return text->at == text->end || *text->at == delimiter || is_line_break(*text->at);
}

static field trimmed(field text) {
    while (text.begin < text.end && is_padding(*text.begin, '\0'))
        ++text.begin;
    while (text.end > text.begin && is_padding(text.end[-1], '\0'))
        --text.end;
    return text;
}

field_end next_field(cursor *text, char delimiter, field *found) {
    skip_padding(text, delimiter);
    const char *begin = text->at;
    if (begin < text->end && *begin == '"') {
        if (!skip_quoted(text))
            return OPEN_QUOTE;
        *found = trimmed((field){begin + 1, text->at - 1, true});
        skip_padding(text, delimiter);
        if (ends_field(text, delimiter))
            return end_field(text);
    }
    while (!ends_field(text, delimiter))
        ++text->at;
    *found = trimmed((field){begin, text->at, false});
    return end_field(text);
}

bool append_field(buffer *text, field source) {
    char *const start = buffer_reserve(text, (size_t)(source.end - source.begin) + 1);
    if (start == NULL)
        return false;
    char *end = start;
    for (const char *c = source.begin; c < source.end; c += source.quoted && *c == '"' ? 2 : 1)
        *end++ = *c;
    *end++ = '\0';
    text->size += (size_t)(end - start);
    return true;
}

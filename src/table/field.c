#include "table/field.h"

static bool is_padding(char c, char delimiter) {
    return (c == ' ' || c == '\t') && (c != delimiter || delimiter == ALIGNED);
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
    return text->at == text->end || *text->at == delimiter || is_line_break(*text->at) ||
           (delimiter == ALIGNED && *text->at == '\t');
}

void skip_line(cursor *text) {
    while (text->at < text->end && !is_line_break(*text->at))
        ++text->at;
    end_field(text);
}

static bool is_no_break_space(const char *text) {
    return text[0] == '\xC2' && text[1] == '\xA0';
}

field trimmed(field text) {
    for (;;) {
        const size_t length = field_length(text);
        if (length > 0 && is_padding(*text.begin, ALIGNED))
            ++text.begin;
        else if (length > 0 && is_padding(text.end[-1], ALIGNED))
            --text.end;
        else if (length > 1 && is_no_break_space(text.begin))
            text.begin += 2;
        else if (length > 1 && is_no_break_space(text.end - 2))
            text.end -= 2;
        else
            return text;
    }
}

static field_end end_padded_field(cursor *text, char delimiter) {
    skip_padding(text, delimiter);
    return delimiter == ALIGNED && !ends_field(text, delimiter) ? NEXT_FIELD : end_field(text);
}

field_end next_field(cursor *text, char delimiter, field *found) {
    skip_padding(text, delimiter);
    const char *begin = text->at;
    *found = (field){begin, begin, false};
    if (begin < text->end && *begin == '"') {
        if (!skip_quoted(text))
            return OPEN_QUOTE;
        *found = trimmed((field){begin + 1, text->at - 1, true});
        if (delimiter != ALIGNED)
            skip_padding(text, delimiter);
        if (ends_field(text, delimiter))
            return end_padded_field(text, delimiter);
    }
    while (!ends_field(text, delimiter))
        ++text->at;
    *found = trimmed((field){begin, text->at, false});
    return end_padded_field(text, delimiter);
}

bool append_field(buffer *text, field source) {
    char *const start = buffer_reserve(text, field_length(source) + 1);
    if (start == NULL)
        return false;
    char *end = start;
    for (const char *c = source.begin; c < source.end; c += source.quoted && *c == '"' ? 2 : 1)
        *end++ = *c;
    *end++ = '\0';
    text->size += (size_t)(end - start);
    return true;
}

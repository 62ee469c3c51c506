#include "core/text.h"

/* The length of the character that starts here, or 0 if it is not well formed (RFC 3629). */
static size_t character_length(const unsigned char *bytes, size_t available) {
    const unsigned lead = bytes[0];
    if (lead < 0x80)
        return lead != 0;
    const size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (lead < 0xC2 || lead > 0xF4 || length > available)
        return 0;
    const unsigned lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    const unsigned highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (bytes[1] < lowest || bytes[1] > highest)
        return 0;
    for (size_t i = 2; i < length; ++i)
        if ((bytes[i] & 0xC0U) != 0x80)
            return 0;
    return length;
}

size_t utf8_span(const char *text, size_t length) {
    const unsigned char *bytes = (const unsigned char *)text;
    size_t valid = 0;
    for (size_t step = 1; valid < length && step > 0; valid += step)
        step = character_length(bytes + valid, length - valid);
    return valid;
}

static int lower_case(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool equal_in_any_case(const char *first, const char *second) {
    for (; lower_case(*first) == lower_case(*second); ++first, ++second)
        if (*first == '\0')
            return true;
    return false;
}

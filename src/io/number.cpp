#include "io/number.h"

#include <charconv>
#include <fast_float/fast_float.h>

__attribute__((flatten)) const char *parse_double(const char *text, const char *end,
                                                  char decimal_mark, double *value) {
    const fast_float::parse_options options(fast_float::chars_format::general, decimal_mark);
    const auto result = fast_float::from_chars_advanced(text, end, *value, options);
    return result.ec == std::errc::invalid_argument ? nullptr : result.ptr;
}

char *format_double(char *text, double value) {
    return std::to_chars(text, text + NUMBER_ROOM, value).ptr;
}

char *format_float(char *text, float value) {
    return std::to_chars(text, text + NUMBER_ROOM, value).ptr;
}

char *format_count(char *text, size_t value) {
    return std::to_chars(text, text + NUMBER_ROOM, value).ptr;
}

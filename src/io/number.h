/* Numbers as text, exactly, whatever the locale. */
#ifndef IO_NUMBER_H
#define IO_NUMBER_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The room that any of the formats needs. */
enum { NUMBER_ROOM = 32 };

/* Reads the number that starts the text, and returns its end, or NULL if there is none. */
const char *parse_double(const char *text, const char *end, char decimal_mark, double *value);

/* Each writes the shortest text that reads back as `value`, with no NUL, and returns its end. */
char *format_double(char *text, double value);
char *format_float(char *text, float value);
char *format_count(char *text, size_t value);

#ifdef __cplusplus
}
#endif
#endif

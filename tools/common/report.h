/* A report is one JSON object, printed as it is or as lines of text. */
#ifndef COMMON_REPORT_H
#define COMMON_REPORT_H

#include <surf/surf.h>

typedef struct json_t report;

/* A command has one, which lasts until it exits. */
report *report_new(void);

/* A group of entries inside `parent`, which owns it. */
report *report_group(report *parent, const char *key);

void report_text(report *entries, const char *key, const char *text);
void report_integer(report *entries, const char *key, long long value);
void report_count(report *entries, const char *key, size_t count);

/* A number that is not finite is null. */
void report_number(report *entries, const char *key, double number);
void report_numbers(report *entries, const char *key, const double *numbers, size_t count);
void report_matrix(report *entries, const char *key, surf_matrix matrix);
void report_texts(report *entries, const char *key, const char *const *texts, size_t count);

/* What each line of text starts with. */
extern const char *report_margin;

/* JSON also gets the notes, as "warnings". */
void report_print(report *entries, bool as_json);

#endif

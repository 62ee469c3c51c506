#include "common/report.h"

#include "common/command.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

enum { KEY_WIDTH = 21 };

static json_t *checked(json_t *value) {
    if (value == NULL)
        stop(EXIT_FAILURE, "There is not enough memory for the report.");
    return value;
}

static json_t *put(report *entries, const char *key, json_t *value) {
    return checked(json_object_set_new(entries, key, value) == 0 ? value : NULL);
}

static report *whole;

static void free_report(void) {
    json_decref(whole);
}

report *report_new(void) {
    atexit(free_report);
    return whole = checked(json_object());
}

report *report_group(report *parent, const char *key) {
    return put(parent, key, json_object());
}

void report_text(report *entries, const char *key, const char *text) {
    put(entries, key, json_string(text));
}

void report_integer(report *entries, const char *key, long long value) {
    put(entries, key, json_integer(value));
}

void report_count(report *entries, const char *key, size_t count) {
    report_integer(entries, key, (long long)count);
}

void report_number(report *entries, const char *key, double number) {
    put(entries, key, isfinite(number) ? json_real(number) : json_null());
}

static json_t *list_of(const double *numbers, size_t count) {
    json_t *list = checked(json_array());
    for (size_t i = 0; i < count; ++i)
        json_array_append_new(list,
                              checked(isfinite(numbers[i]) ? json_real(numbers[i]) : json_null()));
    return list;
}

void report_numbers(report *entries, const char *key, const double *numbers, size_t count) {
    put(entries, key, list_of(numbers, count));
}

void report_matrix(report *entries, const char *key, surf_matrix matrix) {
    json_t *rows = put(entries, key, json_array());
    for (size_t i = 0; i < matrix.rows; ++i)
        json_array_append_new(rows, list_of(matrix.values + i * matrix.stride, matrix.columns));
}

void report_texts(report *entries, const char *key, const char *const *texts, size_t count) {
    json_t *list = put(entries, key, json_array());
    for (size_t i = 0; i < count; ++i)
        json_array_append_new(list, checked(json_string(texts[i])));
}

/* Control characters in a user's text must not reach the terminal. */
static int print_text(const char *text) {
    int width = 0;
    for (const unsigned char *c = (const unsigned char *)text; *c != '\0'; ++c) {
        putchar(*c < ' ' || *c == 0x7F ? ' ' : *c);
        width += (*c & 0xC0U) != 0x80;
    }
    return width;
}

static void print_scalar(const json_t *value) {
    if (json_is_string(value))
        print_text(json_string_value(value));
    else if (json_is_integer(value))
        printf("%lld", json_integer_value(value));
    else if (json_is_real(value))
        printf("%.7g", json_real_value(value));
    else
        printf("unknown");
}

static void print_list(const json_t *value) {
    if (!json_is_array(value))
        print_scalar(value);
    for (size_t i = 0; i < json_array_size(value); ++i) {
        printf("%s", i == 0 ? "" : ", ");
        print_scalar(json_array_get(value, i));
    }
}

const char *report_margin = "";

static void print_key(const char *key, int indent) {
    fputs(report_margin, stdout);
    const int width = printf("%*s", indent, "") + print_text(key);
    printf("%*s", width < KEY_WIDTH ? KEY_WIDTH - width : 2, "");
}

/* A group inside a group takes one line. */
static void print_group(json_t *group) {
    const char *key;
    json_t *value;
    json_object_foreach(group, key, value) {
        print_key(key, 2);
        const char *inner_key;
        json_t *inner;
        const char *separator = "";
        json_object_foreach(value, inner_key, inner) {
            printf("%s", separator);
            print_text(inner_key);
            putchar(' ');
            print_list(inner);
            separator = "  ";
        }
        if (!json_is_object(value))
            print_list(value);
        putchar('\n');
    }
}

static void print_lines(report *entries) {
    const char *key;
    json_t *value;
    json_object_foreach(entries, key, value) {
        if (json_is_object(value)) {
            printf("%s%s\n", report_margin, key);
            print_group(value);
        } else if (json_is_array(json_array_get(value, 0)) || strcmp(key, "rules") == 0) {
            for (size_t row = 0; row < json_array_size(value); ++row) {
                print_key(row == 0 ? key : "", 0);
                print_list(json_array_get(value, row));
                putchar('\n');
            }
        } else {
            print_key(key, 0);
            print_list(value);
            putchar('\n');
        }
    }
}

void report_print(report *entries, bool as_json) {
    clear_progress();
    if (as_json) {
        size_t count;
        const char *const *notes = notes_so_far(&count);
        report_texts(entries, "warnings", notes, count);
        json_dumpf(entries, stdout, JSON_INDENT(2));
        putchar('\n');
    } else {
        print_lines(entries);
    }
}

/* The readers of point clouds. */
#ifndef CLOUD_FORMATS_H
#define CLOUD_FORMATS_H

#include "core/matrix.h"
#include "io/number.h"
#include "table/field.h"

#include <surf/cloud.h>

typedef struct cloud_file {
    const char *name;
    cursor text;
    surf_output rows; /* a point and a normal, which is 0 where there is none */
    arena *memory;
    surf_error *error;
} cloud_file;

surf_status read_ply(cloud_file *file);
surf_status read_obj(cloud_file *file);

/* The next word of the line; an empty one at its end. */
static inline field next_word(cursor *text) {
    while (text->at < text->end && (*text->at == ' ' || *text->at == '\t'))
        ++text->at;
    const char *begin = text->at;
    while (text->at < text->end && *text->at != ' ' && *text->at != '\t' &&
           !is_line_break(*text->at))
        ++text->at;
    return (field){begin, text->at, false};
}

static inline bool is_word(field word, const char *text) {
    return field_length(word) == strlen(text) && memcmp(word.begin, text, strlen(text)) == 0;
}

static inline bool next_number(cursor *text, double *value) {
    const field word = next_word(text);
    return word.begin < word.end &&
           parse_double(word.begin + (*word.begin == '+'), word.end, '.', value) == word.end;
}

#endif

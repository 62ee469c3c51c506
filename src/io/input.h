/* Reading a file, or standard input for the path "-". */
#ifndef IO_INPUT_H
#define IO_INPUT_H

#include "core/memory.h"

#include <surf/core.h>

typedef struct input {
    const char *name; /* for messages */
    int descriptor;
    bool ended;
} input;

/* On success, input_close must follow. `path` must outlive the input. */
surf_status input_open(input *file, const char *path, surf_error *error);
void input_close(input *file);

/* Appends `count` bytes, or fewer and sets `ended`. */
surf_status input_read(input *file, buffer *bytes, size_t count, surf_error *error);

const char *input_name(const char *path);

#endif

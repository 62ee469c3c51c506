/* Reading a file, or standard input for the path "-". gzip is unpacked on the way. */
#ifndef IO_INPUT_H
#define IO_INPUT_H

#include "core/memory.h"

#include <surf/core.h>

typedef struct input {
    const char *name; /* for messages */
    bool ended;
    size_t size;   /* on the disk; 0 for a pipe */
    bool seekable; /* the text is the bytes of a file, as they are */
    struct input_stages *stages;
} input;

/* Text in an `encoding` other than NULL is turned into UTF-8. On success, input_close must follow.
 * Both strings must outlive the input. */
surf_status input_open(input *file, const char *path, const char *encoding, surf_error *error);
void input_close(input *file);

/* Appends about `count` bytes, or fewer and sets `ended`. */
surf_status input_read(input *file, buffer *bytes, size_t count, surf_error *error);

surf_status input_read_all(input *file, buffer *bytes, surf_error *error);

/* How far into the file it has read. */
size_t input_position(const input *file);
surf_status input_seek(input *file, size_t position, surf_error *error);

const char *input_name(const char *path);

#endif

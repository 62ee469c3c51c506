/* Writing a file that appears whole or not at all, or standard output for the path "-". */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include "core/memory.h"

#include <surf/core.h>

typedef struct output {
    arena memory;
    const char *name;      /* for messages */
    const char *target;    /* the file to replace; NULL for a device or a pipe */
    const char *temporary; /* its name until then */
    int descriptor;
    bool nameless; /* not yet linked under `temporary`, so it vanishes with the process */
} output;

/* On success, output_close must follow. */
surf_status output_open(output *file, const char *path, surf_error *error);

/* Puts the file in place if `status` is SURF_OK, else discards it. Returns the final status. */
surf_status output_close(output *file, surf_status status, surf_error *error);

surf_status output_write(output *file, const void *bytes, size_t size, surf_error *error);

/* False, with errno set, if it fails. */
bool write_all(int descriptor, const void *bytes, size_t size);

/* Appends the bytes of `count` records from `first` on. False if memory ran out. */
typedef bool record_format(const void *context, size_t first, size_t count, buffer *bytes);

/* Formats records of about `record_size` bytes in parallel, and writes them in order. */
surf_status output_records(output *file, size_t count, size_t record_size, record_format *format,
                           const void *context, surf_error *error);

#endif

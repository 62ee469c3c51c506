/* A window of text that moves through a file, while the text after it is read ahead. */
#ifndef TABLE_WINDOW_H
#define TABLE_WINDOW_H

#include "io/input.h"
#include "table/field.h"

enum { LONGEST_RECORD = 16 << 20 };

typedef struct window {
    input file;
    buffer current, ahead;
    cursor text; /* what is left to parse; its lines count from the top of the file */
    bool last;   /* the text reaches the end of the file */
    size_t end_position;
} window;

/* Opens the file and passes over `skip` lines. The window then has the first rows, unless one is
 * too long. window_close follows even a failure. */
surf_status window_open(window *view, const char *path, const char *encoding, size_t skip,
                        surf_error *error);
void window_close(window *view);

/* Where the text that is left starts, in a file that is seekable. */
static inline size_t window_position(const window *view) {
    return view->end_position - (size_t)(view->text.end - view->text.at);
}

surf_status window_seek(window *view, size_t position, surf_error *error);

/* Reads up to `size` bytes of the next window. The current text stays as it is. */
surf_status window_read_ahead(window *view, size_t size, surf_error *error);

/* Keeps what is left of the text, and puts more after it. */
surf_status window_advance(window *view, surf_error *error);

#endif

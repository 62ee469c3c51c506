#include "io/input.h"

#include "core/error.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

const char *input_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

surf_status input_open(input *file, const char *path, surf_error *error) {
    *file = (input){.name = input_name(path)};
    file->descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                              : open(path, O_RDONLY | O_CLOEXEC);
    return file->descriptor < 0 ? io_failure(error, "open", file->name) : SURF_OK;
}

void input_close(input *file) {
    close(file->descriptor);
}

surf_status input_read(input *file, buffer *bytes, size_t count, surf_error *error) {
    char *room = buffer_reserve(bytes, count);
    if (room == NULL)
        return out_of_memory(error);
    size_t filled = 0;
    while (filled < count && !file->ended) {
        const ssize_t got = read(file->descriptor, room + filled, count - filled);
        if (got < 0 && errno != EINTR)
            return io_failure(error, "read", file->name);
        file->ended = got == 0;
        filled += got > 0 ? (size_t)got : 0;
    }
    bytes->size += filled;
    return SURF_OK;
}

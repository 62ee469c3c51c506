#include "io/output.h"

#include "core/error.h"
#include "core/parallel.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NEW_FILE_MODE = 0666, PERMISSION_BITS = 0777, BLOCK_BYTES = 256 << 10 };

/* Makes the file beside its target, so that a rename can put it in place. */
static surf_status open_beside(output *file, const char *target, surf_error *error) {
    uint64_t token;
    if (getentropy(&token, sizeof token) != 0)
        return io_failure(error, "write", file->name);
    file->target = arena_string(&file->memory, target);
    char *folder = arena_string(&file->memory, target);
    if (file->memory.failed)
        return out_of_memory(error);
    folder = dirname(folder);
    file->temporary = arena_format(&file->memory, "%s/.surf-%016" PRIx64, folder, token);
    if (file->temporary == NULL)
        return out_of_memory(error);

    file->descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, NEW_FILE_MODE);
    file->nameless = file->descriptor >= 0;
    if (!file->nameless) /* network file systems have no nameless files */
        file->descriptor =
            open(file->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, NEW_FILE_MODE);
    return file->descriptor < 0 ? io_failure(error, "write", file->name) : SURF_OK;
}

static surf_status open_path(output *file, const char *path, surf_error *error) {
    struct stat old;
    if (strcmp(path, "-") == 0) {
        file->name = "standard output";
        file->descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    } else if (stat(path, &old) != 0) {
        return open_beside(file, path, error);
    } else if (S_ISREG(old.st_mode)) {
        char resolved[PATH_MAX];
        if (access(path, W_OK) != 0 || realpath(path, resolved) == NULL)
            return io_failure(error, "write", path);
        TRY(open_beside(file, resolved, error));
        fchmod(file->descriptor, old.st_mode & (mode_t)PERMISSION_BITS);
    } else {
        file->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    }
    return file->descriptor < 0 ? io_failure(error, "write", file->name) : SURF_OK;
}

surf_status output_open(output *file, const char *path, surf_error *error) {
    *file = (output){.descriptor = -1};
    file->name = arena_string(&file->memory, path);
    const surf_status status =
        file->name == NULL ? out_of_memory(error) : open_path(file, path, error);
    if (status != SURF_OK)
        arena_release(&file->memory);
    return status;
}

static bool link_nameless(const output *file) {
    char self[64];
    snprintf(self, sizeof self, "/proc/self/fd/%d", file->descriptor);
    return linkat(AT_FDCWD, self, AT_FDCWD, file->temporary, AT_SYMLINK_FOLLOW) == 0;
}

surf_status output_close(output *file, surf_status status, surf_error *error) {
    if (status == SURF_OK && file->nameless && !link_nameless(file))
        status = io_failure(error, "write", file->name);
    if (close(file->descriptor) != 0 && status == SURF_OK)
        status = io_failure(error, "write", file->name);
    if (file->target != NULL) {
        if (status == SURF_OK && rename(file->temporary, file->target) != 0)
            status = io_failure(error, "write", file->name);
        if (status != SURF_OK)
            unlink(file->temporary);
    }
    arena_release(&file->memory);
    return status;
}

bool write_all(int descriptor, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(descriptor, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

surf_status output_write(output *file, const void *bytes, size_t size, surf_error *error) {
    return write_all(file->descriptor, bytes, size) ? SURF_OK
                                                    : io_failure(error, "write", file->name);
}

typedef struct formatted_block {
    _Alignas(64) buffer bytes;
    bool complete;
} formatted_block;

typedef struct record_job {
    output *file;
    size_t count, block_records;
    record_format *format;
    const void *context;
    formatted_block *blocks;
    surf_status status;
    surf_error *error;
} record_job;

static void format_block(void *context, size_t task, size_t worker) {
    const record_job *job = context;
    formatted_block *block = &job->blocks[worker];
    const size_t first = task * job->block_records;
    block->bytes.size = 0;
    block->complete = job->format(job->context, first,
                                  lesser(job->block_records, job->count - first), &block->bytes);
}

static bool write_block(void *context, size_t task, size_t worker) {
    (void)task;
    record_job *job = context;
    const formatted_block *block = &job->blocks[worker];
    job->status = block->complete
                      ? output_write(job->file, block->bytes.data, block->bytes.size, job->error)
                      : out_of_memory(job->error);
    return job->status == SURF_OK;
}

surf_status output_records(output *file, size_t count, size_t record_size, record_format *format,
                           const void *context, surf_error *error) {
    const size_t block_records = blocks_of(BLOCK_BYTES, record_size);
    const size_t tasks = blocks_of(count, block_records);
    const size_t workers = parallel_workers(tasks, (double)count * (double)record_size);
    arena scratch = {0};
    formatted_block *blocks = NEW(&scratch, formatted_block, workers);
    if (blocks == NULL)
        return out_of_memory(error);
    record_job job = {file, count, block_records, format, context, blocks, SURF_OK, error};
    parallel_run((parallel_loop){tasks, workers, format_block, write_block, &job});
    for (size_t i = 0; i < workers; ++i)
        buffer_release(&blocks[i].bytes);
    arena_release(&scratch);
    return job.status;
}

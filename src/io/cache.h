/* Arrays in temporary files. The files have no names, so they go with the process however it ends.
 * They are seen through mappings, whose pages a long loop hands back as it goes. */
#ifndef IO_CACHE_H
#define IO_CACHE_H

#include <surf/core.h>

enum { MOST_CACHE_FILES = 8 };

/* Start from {0}. */
typedef struct cache {
    struct cache_file {
        int descriptor;
        size_t size;
        void *view;
    } files[MOST_CACHE_FILES];
    size_t count;
} cache;

/* Adds to the end of a file that is not yet mapped. The next unused index makes a file. */
surf_status cache_append(cache *disk, size_t index, const void *bytes, size_t size,
                         surf_error *error);
surf_status cache_map(cache *disk, size_t index, void **view, surf_error *error);

/* A new file of zeros, mapped. Its room on the disk is taken at once. */
surf_status cache_array(cache *disk, size_t size, void **view, surf_error *error);

/* Gives back the memory of the pages that were touched. The views stay valid. */
void cache_evict(const cache *disk);

void cache_close(cache *disk);

#endif

/* Telling the header from what stands above and below it. */
#ifndef TABLE_HEADER_H
#define TABLE_HEADER_H

#include "table/delimiter.h"

typedef struct header {
    bool found;
    cursor names;
    bool lacks_first_name; /* as R writes a table with row names */
    size_t record;         /* among the head's, where the table starts */
    size_t first_data;     /* likewise; units lie between the two */
} header;

surf_status find_header(const head *sample, const char *file_name,
                        const surf_table_options *options, header *result, surf_error *error);

#endif

/* Telling the delimiter and the number of columns from the first records of a file. */
#ifndef TABLE_DELIMITER_H
#define TABLE_DELIMITER_H

#include "table/record.h"

enum { SAMPLED_RECORDS = 200 };

/* The first records that are neither empty nor comments. */
typedef struct head {
    char delimiter;
    size_t columns;
    size_t count;
    record records[SAMPLED_RECORDS];
} head;

/* `whole` says that the text is all of the file. A delimiter of '\0' is chosen. */
void read_head(cursor text, bool whole, char delimiter, const surf_table_options *options,
               head *found);

#endif

/* Means, spreads and ranges that neither overflow nor lose digits to an offset. */
#ifndef TABLE_SUMMARY_H
#define TABLE_SUMMARY_H

#include <surf/table.h>

/* Adds the finite values of each column to its summary. Start from zeros. */
surf_status summary_add(surf_summary *summaries, surf_matrix matrix, surf_error *error);

#endif

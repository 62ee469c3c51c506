/* The rows that training reads, a block at a time and as often as it likes. */
#ifndef TABLE_SOURCE_H
#define TABLE_SOURCE_H

#include "core/matrix.h"

#include <surf/table.h>

/* Blocks have this many rows, but for the last, wherever the rows are kept. */
enum { SOURCE_BLOCK_ROWS = 1 << 16 };

typedef struct row_block {
    surf_matrix x, y;
    surf_matrix weights, groups; /* one column each, or none */
} row_block;

static inline double row_weight(row_block block, size_t row) {
    return block.weights.columns > 0 ? matrix_row(block.weights, row)[0] : 1;
}

typedef struct row_source row_source;
struct row_source {
    row_block all; /* the sizes; and the values too, for a source in memory */
    /* The block lasts until the next read. */
    surf_status (*read)(const row_source *source, size_t first, size_t count, row_block *block,
                        surf_error *error);
};

row_source source_in_memory(row_block rows);

static inline size_t source_rows(const row_source *source) {
    return source->all.x.rows;
}

row_block block_rows(row_block block, size_t first, size_t count);

row_block every_nth_of(row_block block, size_t step);

/* A copy of the listed rows, in `memory`. */
row_block pick_rows(row_block block, const size_t *rows, size_t count, arena *memory);

typedef surf_status block_visitor(void *context, row_block block, size_t first, surf_error *error);

/* Visits every block in order. */
surf_status source_visit(const row_source *source, block_visitor *visit, void *context,
                         surf_error *error);

/* One random row from each of `count` equal runs of rows, in `memory`; or all, if that is fewer. */
surf_status source_sample(const row_source *source, size_t count, uint64_t seed, arena *memory,
                          row_source *sample, surf_error *error);

/* Summarizes the inputs, the targets and then any weights. Fails at a value that is not finite. */
surf_status source_summarize(const row_source *source, surf_summary *summaries, surf_error *error);

#endif

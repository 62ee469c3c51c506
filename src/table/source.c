#include "table/source.h"

#include "core/error.h"
#include "core/matrix.h"
#include "core/random.h"
#include "table/summary.h"

row_block block_rows(row_block block, size_t first, size_t count) {
    count = lesser(count, block.x.rows - first);
    return (row_block){matrix_rows(block.x, first, count), matrix_rows(block.y, first, count)};
}

static surf_status read_memory(const row_source *source, size_t first, size_t count,
                               row_block *block, surf_error *error) {
    (void)error;
    *block = block_rows(source->all, first, count);
    return SURF_OK;
}

row_source source_in_memory(row_block rows) {
    return (row_source){rows, read_memory};
}

surf_status source_visit(const row_source *source, block_visitor *visit, void *context,
                         surf_error *error) {
    const size_t rows = source_rows(source);
    for (size_t first = 0; first < rows; first += SOURCE_BLOCK_ROWS) {
        row_block block;
        TRY(source->read(source, first, lesser(SOURCE_BLOCK_ROWS, rows - first), &block, error));
        TRY(visit(context, block, first, error));
    }
    return SURF_OK;
}

typedef struct sampler {
    size_t rows, taken;
    uint64_t seed;
    surf_output x, y;
} sampler;

static size_t run_start(const sampler *sample, size_t run) {
    return (size_t)((double)run / (double)sample->x.rows * (double)sample->rows + 0.5);
}

static surf_status take_sample(void *context, row_block block, size_t first, surf_error *error) {
    (void)error;
    sampler *sample = context;
    for (; sample->taken < sample->x.rows; ++sample->taken) {
        const size_t start = run_start(sample, sample->taken);
        const size_t length = greater(run_start(sample, sample->taken + 1) - start, 1);
        const size_t row = start + random_bits(sample->seed, sample->taken) % length - first;
        if (row >= block.x.rows)
            break;
        copy_matrix(output_rows(sample->x, sample->taken, 1), matrix_rows(block.x, row, 1));
        copy_matrix(output_rows(sample->y, sample->taken, 1), matrix_rows(block.y, row, 1));
    }
    return SURF_OK;
}

surf_status source_sample(const row_source *source, size_t count, uint64_t seed, arena *memory,
                          row_source *sample, surf_error *error) {
    count = lesser(count, source_rows(source));
    if (count == source_rows(source) && source->read == read_memory) {
        *sample = *source;
        return SURF_OK;
    }
    sampler taker = {source_rows(source), 0, seed, new_matrix(memory, count, source->all.x.columns),
                     new_matrix(memory, count, source->all.y.columns)};
    if (memory->failed)
        return out_of_memory(error);
    *sample = source_in_memory((row_block){matrix_of(taker.x), matrix_of(taker.y)});
    return source_visit(source, take_sample, &taker, error);
}

static surf_status summarize_finite(surf_summary *summaries, surf_matrix block, size_t first,
                                    const char *name, surf_error *error) {
    TRY(summary_add(summaries, block, error));
    for (size_t column = 0; column < block.columns; ++column) {
        if (summaries[column].count == first + block.rows)
            continue;
        size_t row = 0;
        while (isfinite(matrix_row(block, row)[column]))
            ++row;
        return FAIL(error, SURF_BAD_DATA,
                    "Row %zu, column %zu of the %s (counting from 0) is not a finite number.",
                    first + row, column, name);
    }
    return SURF_OK;
}

static surf_status summarize_block(void *context, row_block block, size_t first,
                                   surf_error *error) {
    surf_summary *summaries = context;
    TRY(summarize_finite(summaries, block.x, first, "inputs", error));
    return summarize_finite(summaries + block.x.columns, block.y, first, "targets", error);
}

surf_status source_summarize(const row_source *source, surf_summary *summaries, surf_error *error) {
    return source_visit(source, summarize_block, summaries, error);
}

#include "table/source.h"

#include "core/error.h"
#include "core/matrix.h"
#include "core/random.h"
#include "table/summary.h"

static surf_matrix part_rows(surf_matrix part, size_t first, size_t count) {
    return part.columns > 0 ? matrix_rows(part, first, count) : part;
}

row_block block_rows(row_block block, size_t first, size_t count) {
    count = lesser(count, block.x.rows - first);
    return (row_block){matrix_rows(block.x, first, count), matrix_rows(block.y, first, count),
                       part_rows(block.weights, first, count),
                       part_rows(block.groups, first, count)};
}

row_block every_nth_of(row_block block, size_t step) {
    return (row_block){every_nth_row(block.x, step), every_nth_row(block.y, step),
                       every_nth_row(block.weights, step), every_nth_row(block.groups, step)};
}

enum { PARTS = 4 };

typedef struct row_copy {
    surf_output parts[PARTS];
} row_copy;

static row_copy new_rows(row_block like, size_t count, arena *memory) {
    return (row_copy){{new_matrix(memory, count, like.x.columns),
                       new_matrix(memory, count, like.y.columns),
                       new_matrix(memory, count, like.weights.columns),
                       new_matrix(memory, count, like.groups.columns)}};
}

static void copy_row(const row_copy *target, size_t place, row_block block, size_t row) {
    const surf_matrix parts[PARTS] = {block.x, block.y, block.weights, block.groups};
    for (size_t i = 0; i < PARTS; ++i)
        if (parts[i].columns > 0)
            copy_matrix(output_rows(target->parts[i], place, 1), matrix_rows(parts[i], row, 1));
}

static row_block block_of(const row_copy *rows) {
    return (row_block){matrix_of(rows->parts[0]), matrix_of(rows->parts[1]),
                       matrix_of(rows->parts[2]), matrix_of(rows->parts[3])};
}

row_block pick_rows(row_block block, const size_t *rows, size_t count, arena *memory) {
    const row_copy picked = new_rows(block, count, memory);
    for (size_t i = 0; i < count && !memory->failed; ++i)
        copy_row(&picked, i, block, rows[i]);
    return block_of(&picked);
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
    size_t rows, wanted, taken;
    uint64_t seed;
    row_copy copy;
} sampler;

static size_t run_start(const sampler *sample, size_t run) {
    return (size_t)((double)run / (double)sample->wanted * (double)sample->rows + 0.5);
}

static surf_status take_sample(void *context, row_block block, size_t first, surf_error *error) {
    (void)error;
    sampler *sample = context;
    for (; sample->taken < sample->wanted; ++sample->taken) {
        const size_t start = run_start(sample, sample->taken);
        const size_t length = greater(run_start(sample, sample->taken + 1) - start, 1);
        const size_t row = start + random_bits(sample->seed, sample->taken) % length - first;
        if (row >= block.x.rows)
            break;
        copy_row(&sample->copy, sample->taken, block, row);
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
    sampler taker = {source_rows(source), count, 0, seed, new_rows(source->all, count, memory)};
    if (memory->failed)
        return out_of_memory(error);
    *sample = source_in_memory(block_of(&taker.copy));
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
    TRY(summarize_finite(summaries + block.x.columns, block.y, first, "targets", error));
    return summarize_finite(summaries + block.x.columns + block.y.columns, block.weights, first,
                            "weights", error);
}

surf_status source_summarize(const row_source *source, surf_summary *summaries, surf_error *error) {
    return source_visit(source, summarize_block, summaries, error);
}

#include "mesh/grid.h"

#include "core/parallel.h"

typedef struct grid {
    grid_axis rows, columns;
    grid_row *fill;
    const void *context;
    mesh_builder *builder;
} grid;

/* Two triangles that also read as the quad 0, 1, 2, 5. */
static void connect_cell(const uint32_t rows[2], const uint32_t columns[2], size_t row_length,
                         bool mirrored, uint32_t *indices) {
    const uint32_t low = rows[0] * (uint32_t)row_length;
    const uint32_t high = rows[1] * (uint32_t)row_length;
    const uint32_t around[] = {low + columns[0], low + columns[1], high + columns[1],
                               high + columns[0], low + columns[0]};
    const uint32_t *quad = around + mirrored;
    indices[0] = indices[3] = quad[0];
    indices[1] = quad[1];
    indices[2] = indices[4] = quad[2];
    indices[5] = quad[3];
}

static void fill_side(const grid *job, const grid_span *span, size_t end, bool with_positions) {
    double *positions = job->builder->positions + 3 * job->columns.line_count * span->lines[end];
    const size_t first = job->columns.side_count * span->sides[end];
    double *texture = job->builder->texture;
    job->fill(job->context, span->sides[end], with_positions ? positions : NULL,
              job->builder->normals + 3 * first, texture != NULL ? texture + 2 * first : NULL);
}

static void mesh_row(void *context, size_t task, size_t worker) {
    (void)worker;
    const grid *job = context;
    const mesh_builder *builder = job->builder;
    const grid_span *row = &job->rows.spans[task];
    const grid_span *next = &job->rows.spans[(task + 1) % job->rows.span_count];
    fill_side(job, row, 0, true);
    if (row->sides[1] != next->sides[0])
        fill_side(job, row, 1, row->lines[1] != next->lines[0]);
    for (size_t j = 0; j < job->columns.span_count; ++j) {
        const grid_span *column = &job->columns.spans[j];
        const size_t first = 6 * (task * job->columns.span_count + j);
        const bool mirrored = row->mirrored != column->mirrored;
        connect_cell(row->lines, column->lines, job->columns.line_count, mirrored,
                     builder->triangles + first);
        if (builder->normal_indices != builder->triangles)
            connect_cell(row->sides, column->sides, job->columns.side_count, mirrored,
                         builder->normal_indices + first);
    }
}

mesh_size grid_size(grid_axis rows, grid_axis columns) {
    return (mesh_size){.vertices = (double)rows.line_count * (double)columns.line_count,
                       .normals = (double)rows.side_count * (double)columns.side_count,
                       .triangles = 2 * (double)rows.span_count * (double)columns.span_count};
}

void mesh_grid(grid_axis rows, grid_axis columns, grid_row *fill, const void *context,
               mesh_builder *builder) {
    const size_t cells = rows.span_count * columns.span_count;
    builder->mesh.quad_count = cells;
    grid job = {rows, columns, fill, context, builder};
    parallel_run((parallel_loop){rows.span_count,
                                 parallel_workers(rows.span_count, 50 * (double)cells), mesh_row,
                                 NULL, &job});
}

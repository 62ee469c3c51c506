/* Charts in SVG: a page of equal panels, each with its own axes. */
#ifndef PICTURE_CHART_H
#define PICTURE_CHART_H

#include "core/matrix.h"

typedef struct page {
    buffer text;
    bool failed; /* for lack of memory */
} page;

typedef struct axis {
    const char *name;
    double least, most;
    const char *const *labels; /* for the unit cells from 0 on, in place of numbers; or NULL */
} axis;

typedef struct panel {
    page *sheet;
    double left, top;
    axis across, up;
} panel;

typedef uint32_t colour; /* 0xRRGGBB */

page page_begin(size_t rows, size_t columns);

/* Writes the page if `status` is SURF_OK, and frees it. */
surf_status page_end(page *sheet, surf_status status, const char *path, surf_error *error);

/* Takes in the finite ones of a column of values. */
void axis_include(axis *range, surf_matrix values);

/* Leaves a margin round what the axis includes. */
axis axis_padded(axis range);

/* Draws the frame, the ticks and the names. */
panel panel_at(page *sheet, size_t row, size_t column, const char *title, axis across, axis up);

void draw_dot(const panel *chart, double x, double y, colour fill);
void draw_box(const panel *chart, double x, double y, double width, double height, colour fill);
void draw_number(const panel *chart, double x, double y, double number);

/* Through the rows of two columns. */
void draw_line(const panel *chart, surf_matrix x, surf_matrix y, colour stroke);

/* A key beside the panel: equal bands of colour along an axis. */
void draw_key(const panel *chart, axis range, const colour *bands, size_t count);

#endif

/* The cells of a partition of unity. A cube is halved along each axis in turn, and a patch's weight
 * fades across the faces of its cell. */
#ifndef MODEL_CELL_H
#define MODEL_CELL_H

#include "spatial/kd_tree.h"

enum { DEEPEST_CELL = 150 };

/* Of a cell's side: how far the weight reaches past it. */
static const double cell_overlap = 0.15;

typedef struct patch_cell {
    box bounds;
    size_t depth;
} patch_cell;

/* `cube` holds the lowest corner, and then the side. */
static inline patch_cell root_cell(const double *cube, size_t dimensions) {
    patch_cell root = {0};
    for (size_t d = 0; d < dimensions; ++d) {
        root.bounds.low[d] = cube[d];
        root.bounds.high[d] = cube[d] + cube[dimensions];
    }
    return root;
}

static inline double cell_middle(const patch_cell *cell, size_t axis) {
    return cell->bounds.low[axis] / 2 + cell->bounds.high[axis] / 2;
}

static inline double cell_margin(const patch_cell *cell, size_t axis) {
    return cell_overlap * (cell->bounds.high[axis] - cell->bounds.low[axis]);
}

static inline patch_cell cell_half(patch_cell cell, size_t dimensions, bool upper) {
    const size_t axis = cell.depth++ % dimensions;
    (upper ? cell.bounds.low : cell.bounds.high)[axis] = cell_middle(&cell, axis);
    return cell;
}

static inline box cell_support(const patch_cell *cell) {
    box support = cell->bounds;
    for (size_t d = 0; d < SPACE; ++d) {
        support.low[d] -= cell_margin(cell, d);
        support.high[d] += cell_margin(cell, d);
    }
    return support;
}

#endif

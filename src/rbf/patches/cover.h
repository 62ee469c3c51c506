/* Cells that follow the density of the sites, and the small problem that each one solves. */
#ifndef RBF_PATCHES_COVER_H
#define RBF_PATCHES_COVER_H

#include "model/cell.h"
#include "rbf/training.h"

typedef struct cover {
    const training *job;
    row_block sites; /* with z in place of x */
    double cube[SPACE + 1];
    kd_tree tree;
    size_t members;       /* the most in a patch */
    buffer splits, cells; /* doubles, and patch_cell */
    arena memory;
} cover;

/* release_cover follows even a failure. */
surf_status make_cover(const training *job, row_block rows, cover *result);
void release_cover(cover *all);

/* Lists the splits and the cells. False if memory ran out. */
bool divide_cube(cover *all);

static inline size_t patch_count(const cover *all) {
    return all->cells.size / sizeof(patch_cell);
}

static inline const patch_cell *cell_of(const cover *all, size_t patch) {
    return (const patch_cell *)all->cells.data + patch;
}

/* The patch that would hold a site. */
patch_cell cell_around(const cover *all, size_t site);

typedef struct solved_patch {
    size_t count;
    size_t members[MOST_PATCH_MEMBERS]; /* those in the support come first */
    surf_model *model;                  /* of z less the middle of the cell */
    held_out left_out;
    arena memory;
    surf_error error;
} solved_patch;

/* For any thread. release_patch follows even a failure. */
surf_status solve_patch(const cover *all, const design *plan, const patch_cell *cell, bool validate,
                        solved_patch *result);
void release_patch(solved_patch *patch);

/* Leaves out some sites of each of `count` patches in turn. `picked` gets their rows. */
surf_status probe_patches(const cover *all, const design *plan, size_t count, arena *memory,
                          size_t **picked, surf_output *predictions);

#endif

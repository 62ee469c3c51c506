/* Interpolating or smoothing many rows of up to three inputs, by a partition of unity. */
#ifndef RBF_PATCHES_PATCHES_H
#define RBF_PATCHES_PATCHES_H

#include "rbf/training.h"

/* Sets the kernel, the degree and the smoothing that the options leave open, among kernels that
 * have no width to suit to the density. */
surf_status choose_for_patches(const training *job, row_block rows, design *plan);

/* As fit_design. */
surf_status fit_patches(const training *job, const design *plan, row_block rows, arena *memory,
                        surf_model **model, held_out *left_out);

#endif

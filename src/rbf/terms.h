/* The monomials of the polynomial. */
#ifndef RBF_TERMS_H
#define RBF_TERMS_H

#include "rbf/training.h"

/* The monomials up to `degree`, the constant first, in `memory`. */
surf_status all_terms(const training *job, int degree, arena *memory, surf_output *terms);

/* The same, less those that on these rows are combinations of earlier ones. */
surf_status supported_terms(const training *job, const row_source *rows, int degree, arena *memory,
                            surf_matrix *terms);

#endif

/* The monomials of the polynomial. */
#ifndef RBF_TERMS_H
#define RBF_TERMS_H

#include "rbf/training.h"

/* The monomials up to `degree`, the constant first, less those that on these rows are
 * combinations of earlier ones. They are in `memory`, as surf_layer describes them. */
surf_status supported_terms(const training *job, const row_source *rows, int degree, arena *memory,
                            surf_matrix *terms);

#endif

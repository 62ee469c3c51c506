/* A change of basis B makes the columns of U = A B orthogonal and keeps the penalty diagonal: the
 * polynomial is made orthonormal and projected out of the units, whose Gram matrix is then
 * diagonalized. With eigenvalues e, every ridge L has the leverages sum_k U_k^2 / (e_k + L) and the
 * fit sum_k U_k (U_k . y) / (e_k + L). */
#include "rbf/ridge_path.h"

#include "core/error.h"
#include "core/matrix.h"
#include "linalg/linalg.h"

#include <float.h>

/* Ridges fall by half decades, from ten times the trace to where the eigenvalues are rounding. */
enum { RIDGES = 31 };
static const double least_freedom = 1e-7;

typedef struct path {
    size_t count;
    double ridges[RIDGES];
    surf_output basis;      /* B', units x units */
    surf_output shrinkages; /* units x ridges */
    surf_output weights;    /* units x (ridges x targets) */
} path;

static size_t scratch_a_row(const path *all) {
    return all->basis.rows + all->shrinkages.columns + all->weights.columns;
}

static void fold_path(const void *context, surf_output tile, surf_output sum, double *scratch) {
    const path *all = context;
    const size_t units = all->basis.rows;
    const size_t targets = tile.columns - units;
    const surf_output room = {scratch, tile.rows, scratch_a_row(all), scratch_a_row(all)};
    const surf_output u = output_columns(room, 0, units);
    const surf_output leverages = output_columns(room, units, all->count);
    const surf_output fits = output_columns(room, units + all->count, SIZE_MAX);
    linalg_multiply(1, matrix_of(output_columns(tile, 0, units)), AS_IS, matrix_of(all->basis),
                    TRANSPOSED, 0, u);
    linalg_multiply(1, matrix_of(u), AS_IS, matrix_of(all->weights), AS_IS, 0, fits);
    for (size_t i = 0; i < u.rows; ++i)
        for (size_t k = 0; k < units; ++k)
            output_row(u, i)[k] *= output_row(u, i)[k];
    linalg_multiply(1, matrix_of(u), AS_IS, matrix_of(all->shrinkages), AS_IS, 0, leverages);
    for (size_t i = 0; i < tile.rows; ++i)
        for (size_t r = 0; r < all->count; ++r) {
            const double freedom = 1 - output_row(leverages, i)[r];
            for (size_t j = 0; j < targets; ++j) {
                const double miss =
                    (output_row(tile, i)[units + j] - output_row(fits, i)[r * targets + j]) /
                    freedom;
                sum.values[r] += freedom > least_freedom ? miss * miss : (double)INFINITY;
            }
        }
}

/* Fills the basis and its eigenvalues; the polynomial's are left at 0. Destroys A'A. */
static surf_status diagonalize(problem task, surf_output gram, surf_output basis,
                               double *eigenvalues) {
    const size_t units = basis.rows;
    const size_t radial = model_penalized_width(task.model);
    const size_t terms = units - radial;
    const surf_output vectors = output_block(basis, 0, radial, 0, radial);
    copy_matrix(vectors, matrix_of(output_block(gram, 0, radial, 0, radial)));
    if (terms == 0)
        return linalg_eigen(vectors, eigenvalues, task.job->error);

    const surf_output factor = output_block(gram, radial, terms, radial, terms);
    const surf_output overlap = output_block(gram, radial, terms, 0, radial);
    if (!linalg_cholesky(factor))
        return FAIL(task.job->error, SURF_SOLVE_FAILED,
                    "The rows do not determine the polynomial; lower --degree.");
    for (size_t p = 0; p < terms; ++p)
        for (size_t k = 0; k < radial; ++k)
            output_row(overlap, p)[k] = output_row(gram, k)[radial + p];
    linalg_solve_left(matrix_of(factor), TRANSPOSED, overlap);
    linalg_gram(-1, matrix_of(overlap), 1, vectors);
    TRY(linalg_eigen(vectors, eigenvalues, task.job->error));

    linalg_solve_left(matrix_of(factor), AS_IS, overlap);
    linalg_multiply(-1, matrix_of(vectors), AS_IS, matrix_of(overlap), TRANSPOSED, 0,
                    output_block(basis, 0, radial, radial, terms));
    const surf_output inverse = output_block(basis, radial, terms, radial, terms);
    for (size_t p = 0; p < terms; ++p)
        output_row(inverse, p)[p] = 1;
    linalg_solve_left(matrix_of(factor), TRANSPOSED, inverse);
    return SURF_OK;
}

static void fill_path(path *all, size_t radial, const double *eigenvalues,
                      surf_matrix projections) {
    for (size_t k = 0; k < all->basis.rows; ++k)
        for (size_t r = 0; r < all->count; ++r) {
            const double shrinkage =
                k < radial ? 1 / (fmax(eigenvalues[k], 0) + all->ridges[r]) : 1;
            output_row(all->shrinkages, k)[r] = shrinkage;
            for (size_t j = 0; j < projections.columns; ++j)
                output_row(all->weights, k)[r * projections.columns + j] =
                    shrinkage * matrix_row(projections, k)[j];
        }
}

static surf_status walk_path(problem task, double given, arena *scratch, ridge_choice *choice) {
    const size_t units = problem_units(task);
    const size_t targets = problem_targets(task);
    const size_t radial = model_penalized_width(task.model);
    path all = {.count = isnan(given) ? RIDGES : 1};
    all.basis = new_matrix(scratch, units, units);
    all.shrinkages = new_matrix(scratch, units, all.count);
    all.weights = new_matrix(scratch, units, all.count * targets);
    const surf_output projections = new_matrix(scratch, units, targets);
    const surf_output squares = new_matrix(scratch, 1, all.count);
    double *eigenvalues = NEW(scratch, double, units);
    if (scratch->failed)
        return out_of_memory(task.job->error);
    surf_output gram;
    TRY(gram_matrix(task, scratch, &gram));

    double trace = DBL_MIN / DBL_EPSILON / DBL_EPSILON;
    for (size_t k = 0; k < radial; ++k)
        trace += output_row(gram, k)[k];
    for (size_t r = 0; r < RIDGES; ++r)
        all.ridges[r] = trace * pow(10, 1 - 0.5 * (double)r);
    if (!isnan(given))
        all.ridges[0] = fmax(given, all.ridges[RIDGES - 1]);
    TRY(diagonalize(task, gram, all.basis, eigenvalues));
    linalg_multiply(1, matrix_of(all.basis), AS_IS,
                    matrix_of(output_block(gram, 0, units, units, targets)), AS_IS, 0, projections);
    fill_path(&all, radial, eigenvalues, matrix_of(projections));
    TRY(run_pass(
        task,
        &(pass){PRODUCT_TILE_ROWS, PRODUCT_TILE_ROWS * scratch_a_row(&all), fold_path, NULL, &all},
        squares));

    size_t best = 0;
    for (size_t r = 1; r < all.count; ++r)
        best = squares.values[r] < squares.values[best] ? r : best;
    choice->ridge = isnan(given) ? all.ridges[best] : given;
    choice->error = sqrt(squares.values[best] / (double)(source_rows(task.rows) * targets));
    return SURF_OK;
}

surf_status choose_ridge(problem task, double given, ridge_choice *choice) {
    arena scratch = {0};
    const surf_status status = walk_path(task, given, &scratch, choice);
    arena_release(&scratch);
    return status;
}

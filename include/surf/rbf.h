/* Training radial basis function networks. */
#ifndef SURF_RBF_H
#define SURF_RBF_H

#include <math.h>
#include <stdint.h>
#include <surf/model.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { SURF_DEGREE_AUTO = -2, SURF_DEGREE_NONE = -1 };

/* Whatever is set is obeyed; whatever is left at its default is chosen from the data. */
typedef struct surf_rbf_options {
    size_t size;
    size_t centers;            /* how many, placed by k-means; 0 chooses */
    surf_matrix given_centers; /* or these, in the units of the data */
    surf_kernel kernel;
    double epsilon;   /* 1 / width, in the scaled space; NaN chooses */
    double power;     /* of the multiquadrics; NaN takes the usual one */
    double ridge;     /* the penalty on the sum of squared unit weights; NaN chooses */
    int degree;       /* of the unpenalized polynomial */
    surf_scale scale; /* left to choose, it is SURF_SCALE_NONE if epsilon is given */
    uint64_t seed;
    const surf_schema *schema; /* names for the columns, which the model keeps; optional */
    surf_notes notes;
} surf_rbf_options;

static inline surf_rbf_options surf_rbf_defaults(void) {
    surf_rbf_options options;
    memset(&options, 0, sizeof options);
    options.size = sizeof options;
    options.epsilon = options.power = options.ridge = (double)NAN;
    options.degree = SURF_DEGREE_AUTO;
    return options;
}

/* Fails with SURF_BAD_ARGUMENT if no data could make these options right. */
SURF_API surf_status surf_rbf_check(const surf_rbf_options *options, surf_error *error);

/* Fits y from x, row by row; the caller frees the model. `options` may be NULL. The same call
 * gives the same model at any thread count. Values that are not finite are SURF_BAD_DATA. */
SURF_API surf_status surf_rbf_fit(surf_matrix x, surf_matrix y, const surf_rbf_options *options,
                                  surf_model **model, surf_error *error);

#ifdef __cplusplus
}
#endif
#endif

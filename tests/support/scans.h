/* Noisy scans of random supertoroids, and functions with many minima. */
#ifndef SUPPORT_SCANS_H
#define SUPPORT_SCANS_H

#include "support/meshes.h"

typedef struct planted {
    surf_fitted_shape truth;
    surf_output points;
} planted;

/* 2,000 points with a noise of 0.01, a tenth of them outliers, and none on a `missing` share of the
 * ring. */
planted plant_shape(double missing);

/* The root-mean-square distance from the whole of the true surface to the fitted one. */
double surface_gap(const surf_fitted_shape *truth, const surf_fitted_shape *fitted);

/* Rastrigin's function, or Schwefel's, in 10 dimensions and polished by L-BFGS. The least value is
 * 0. */
surf_search many_minima(bool schwefel);

#endif

/* Sigmoid and mixed units, as their layers prepare them. */
#ifndef MODEL_SIGMOID_H
#define MODEL_SIGMOID_H

#include "model/layer.h"

/* One row's values for up to TILE_UNITS units, in whole panels. */
typedef struct activations {
    size_t count;
    double values[TILE_UNITS];
    double slopes[TILE_UNITS];    /* of the activation */
    double distances[TILE_UNITS]; /* from the centers, for mixed units */
} activations;

void activate_units(const layer *self, const double *z, size_t first, activations *result);

#endif

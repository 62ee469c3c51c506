/* A model is an input transform, layers side by side, and a linear readout. */
#ifndef MODEL_MODEL_H
#define MODEL_MODEL_H

#include "model/layer.h"

enum { MOST_LAYERS = 8 };

struct surf_model {
    arena memory;
    surf_model_info info;
    layer layers[MOST_LAYERS]; /* the penalized ones first */
    size_t width;              /* of all the layers */
};

extern const char *const scale_names[];

/* An empty model; NULL if memory ran out. */
surf_model *model_new(void);

/* Prepares the layers, and gives those that have none weights of zero. False if memory ran out,
 * which the model's arena tells, or if the parts do not fit together. */
bool model_prepare(surf_model *model);

/* The number of units in the penalized layers. */
size_t model_penalized_width(const surf_model *model);

/* Fills dense rows of z. */
void transform_inputs(const surf_model *model, surf_matrix x, double *z);

/* Every layer's units, side by side. A row of `features` has a panel of room past the last. */
void model_features(const surf_model *model, surf_matrix z, surf_output features);

#endif

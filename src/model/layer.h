/* A layer is a row of units of one kind, and their weights. */
#ifndef MODEL_LAYER_H
#define MODEL_LAYER_H

#include "core/memory.h"
#include "simd/kernels.h"

enum { MOST_PARAMETERS = 4 };

/* Tiles of unit values stay in the first-level cache. */
enum { TILE_ROWS = 16, TILE_UNITS = 128 };

typedef struct tile_sums {
    surf_matrix z; /* dense */
    surf_output y;
    surf_output gradients; /* by z, for each target in turn; no columns if not wanted */
    double *scratch;       /* as many doubles as z has columns */
} tile_sums;

typedef struct layer_kind layer_kind;

typedef struct layer {
    const layer_kind *kind;
    size_t variant; /* among the kind's, such as which kernel */
    surf_output parameters[MOST_PARAMETERS];
    surf_output weights; /* targets x width; a panel of zeros follows each row */

    /* Made by the kind's `prepare`. */
    size_t width;
    const void *prepared;
} layer;

struct layer_kind {
    const char *name;
    const char *variant_key;          /* NULL if there is only one */
    const char *const *variant_names; /* ended by NULL */
    const char *parameter_names[MOST_PARAMETERS];
    bool penalized; /* by the ridge */

    /* Works out what evaluation needs, in `memory`. False if the parameters do not fit the model.
     */
    bool (*prepare)(layer *self, const surf_model *model, arena *memory);

    /* The value of every unit, for each dense row of z. A panel past the last may be overwritten.
     */
    void (*features)(const layer *self, surf_matrix z, surf_output features);

    /* Adds the layer's part, for at most TILE_ROWS rows. */
    void (*predict)(const layer *self, const tile_sums *tile);

    void (*describe)(const layer *self, surf_layer *description);
};

/* Units phi(epsilon |z - center|), for each surf_network. The variant is a surf_kernel. */
extern const layer_kind radial_layers[4];
enum {
    RADIAL_SHAPE,    /* epsilon and power */
    RADIAL_NARROWING /* optional */
};

/* Units that are products of inputs. */
extern const layer_kind polynomial_layer;
enum { POLYNOMIAL_TERMS };

#endif

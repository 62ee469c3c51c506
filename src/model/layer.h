/* A layer is a row of units of one kind, and their weights. */
#ifndef MODEL_LAYER_H
#define MODEL_LAYER_H

#include "core/memory.h"
#include "simd/kernels.h"

enum { MOST_PARAMETERS = 4 };

typedef struct layer_kind layer_kind;

typedef struct layer {
    const layer_kind *kind;
    size_t variant; /* among the kind's, such as which kernel */
    surf_output parameters[MOST_PARAMETERS];
    surf_output weights; /* targets x width; each row is followed by zeros up to a whole panel */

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

    /* The values of the units from `first` on, for each dense row of z. Both `first` and the number
     * of columns are whole panels; values past the last unit are finite and mean nothing. */
    void (*features)(const layer *self, surf_matrix z, size_t first, surf_output features);

    void (*describe)(const layer *self, surf_layer *description);
};

/* Units phi(epsilon |z - center|). The variant is a surf_kernel. */
extern const layer_kind plain_layer;
enum { RADIAL_SHAPE /* epsilon and power */ };

/* Units that are products of inputs. */
extern const layer_kind polynomial_layer;
enum { POLYNOMIAL_TERMS };

#endif

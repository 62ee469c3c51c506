/* A trained model: predict with it, look inside it, save it and load it.
 * A model never changes, so any number of threads can share one. */
#ifndef SURF_MODEL_H
#define SURF_MODEL_H

#include <surf/core.h>
#include <surf/table.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct surf_model surf_model;

/* Radial functions of s = epsilon r; docs/models.md has their formulas. */
typedef enum surf_kernel {
    SURF_KERNEL_AUTO,
    SURF_KERNEL_GAUSSIAN,
    SURF_KERNEL_INVERSE_MULTIQUADRIC,
    SURF_KERNEL_INVERSE_QUADRATIC,
    SURF_KERNEL_MULTIQUADRIC,
    SURF_KERNEL_LINEAR,
    SURF_KERNEL_CUBIC,
    SURF_KERNEL_QUINTIC,
    SURF_KERNEL_THIN_PLATE_SPLINE,
    SURF_KERNEL_MATERN12,
    SURF_KERNEL_MATERN32,
    SURF_KERNEL_MATERN52,
    SURF_KERNEL_WENDLAND
} surf_kernel;

typedef enum surf_scale {
    SURF_SCALE_AUTO,
    SURF_SCALE_STANDARD, /* each input over its own standard deviation */
    SURF_SCALE_COMMON,   /* all over one number, which keeps their geometry */
    SURF_SCALE_NONE
} surf_scale;

/* The names that the commands use, indexed by the enum and ended by NULL. */
SURF_API const char *const *surf_kernel_names(void);
SURF_API const char *const *surf_scale_names(void);

/* Writes one row of `y` for each row of `x`. A row that holds NaN or an infinity gets NaN.
 * One row of up to 1,000 inputs needs no allocation and no thread. Fails if the sizes differ from
 * the model's. */
SURF_API surf_status surf_model_predict(const surf_model *model, surf_matrix x, surf_output y,
                                        surf_error *error);

/* Errors over the rows that have both a prediction and a value, pooled over the targets. */
typedef struct surf_score {
    size_t rows;
    double rmse, mean_absolute_error, largest_error;
    double r_squared;
} surf_score;

SURF_API surf_status surf_score_predictions(surf_matrix predicted, surf_matrix observed,
                                            surf_score *score, surf_error *error);

/* Writes a safetensors file, whole or not at all. */
SURF_API surf_status surf_model_save(const surf_model *model, const char *path, surf_error *error);

/* The caller frees the model. A damaged file, or one from a newer version, is SURF_BAD_DATA. */
SURF_API surf_status surf_model_load(const char *path, surf_model **model, surf_error *error);

SURF_API void surf_model_free(surf_model *model);

/* How the fit went. Errors are pooled over the targets, in their units. */
typedef struct surf_report {
    size_t rows;
    double train_rmse;
    double validation_rmse; /* expected on new rows; NaN if the rows are too few to tell */
    double ridge;
    surf_scale scale;
} surf_report;

/* The parts of a model. All that they point to is borrowed from it. */
typedef struct surf_model_info {
    size_t inputs, targets; /* the columns of x and y */
    surf_schema schema;
    const double *offset, *factor; /* units see z = (x - offset) * factor */
    surf_matrix centers;           /* in the units of the data */
    size_t layers;
    const surf_summary *summaries; /* of the training rows: the inputs, then the targets */
    surf_report report;
} surf_model_info;

SURF_API const surf_model_info *surf_model_describe(const surf_model *model);

/* A prediction is the sum, over the layers, of `weights` times the layer's units. */
typedef struct surf_layer {
    const char *kind;    /* "plain" or "polynomial"; NULL past the last layer */
    surf_matrix weights; /* targets x units */
    surf_kernel kernel;  /* SURF_KERNEL_AUTO if the layer has none */
    double epsilon, power;
    /* For a polynomial, units x degree: a unit is the product of the z that its row numbers,
     * from 1. A 0 stands for the number 1. */
    surf_matrix terms;
    int degree;
} surf_layer;

SURF_API void surf_model_layer(const surf_model *model, size_t index, surf_layer *description);

#ifdef __cplusplus
}
#endif
#endif

/* Radial units, as their layers prepare them. */
#ifndef MODEL_RADIAL_H
#define MODEL_RADIAL_H

#include "model/layer.h"
#include "model/metric.h"

typedef struct radial {
    radial_shape shape;
    bool normalized, local;
    size_t count;
    metric space;
    packed_points centers;                        /* in that space, as are the points below */
    const double *square_factors, *slope_factors; /* of each unit's own width; or NULL */
} radial;

extern const char *const distance_names[];

/* The radial function that a layer's choices and RADIAL_SHAPE give. */
bool shape_fits(const layer *self);
radial_shape shape_of(const layer *self);
void describe_shape(const radial_shape *shape, surf_layer *description);

/* Below this a sum of units has lost digits to underflow, and is made again with a lift. */
static const double least_unit_sum = 1e-100;

/* The r^2 of the units from `first` on, each in its own width. `squares` has whole panels. */
void radial_squares(const radial *units, surf_matrix points, size_t first, surf_output squares);

/* Turns a row of those into values or slopes, with 0 past the last unit. */
void radial_values(const radial *units, double lift, size_t first, double *squares, size_t count);
void radial_slopes(const radial *units, double lift, size_t first, double *squares, size_t count);

/* Adds `factor` times the values of the units from `first` on, in whole panels. */
void radial_add_values(const radial *units, double factor, surf_matrix points, size_t first,
                       surf_output sums);

/* Adds the gradient by the point of some units, from their slopes times their weights. */
void radial_add_gradient(const radial *units, const double *point, size_t first,
                         const double *slopes, size_t count, double *gradient);

/* The least r^2 from one point. */
double radial_lift(const radial *units, const double *z);

void radial_predict(const layer *self, const tile_sums *tile);

#endif

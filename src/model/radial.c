/* The plain layer of radial units. */
#include "core/matrix.h"
#include "model/kernel.h"
#include "model/model.h"

typedef struct radial {
    radial_shape shape;
    packed_points centers;
} radial;

static bool prepare(layer *self, const surf_model *model, arena *memory) {
    const surf_output shape = self->parameters[RADIAL_SHAPE];
    const surf_matrix centers = model->info.centers;
    if (self->variant == SURF_KERNEL_AUTO || shape.rows != 1 || shape.columns != 2 ||
        !(shape.values[0] > 0) || shape.values[1] < 0 || shape.values[1] > 1e9 || centers.rows == 0)
        return false;
    radial *units = NEW(memory, radial, 1);
    const surf_output scaled = new_matrix(memory, centers.rows, centers.columns);
    double *packed = NEW(memory, double, times(round_up(centers.rows, PANEL), centers.columns));
    if (memory->failed)
        return false;
    transform_inputs(model, centers, scaled.values);
    units->shape = (radial_shape){(surf_kernel)self->variant, shape.values[0], shape.values[1]};
    units->centers = pack_points(matrix_of(scaled), packed);
    self->prepared = units;
    self->width = centers.rows;
    return true;
}

static void features(const layer *self, surf_matrix z, size_t first, surf_output values) {
    const radial *units = self->prepared;
    const kernel_table *kernels = simd();
    kernels->squared_distances(z.values, z.rows,
                               packed_range(units->centers, first, values.columns), values.values,
                               values.stride);
    for (size_t i = 0; i < z.rows; ++i)
        kernels->apply_shape(&units->shape, output_row(values, i), values.columns);
}

static void describe(const layer *self, surf_layer *description) {
    const radial *units = self->prepared;
    description->kernel = units->shape.kernel;
    description->epsilon = units->shape.epsilon;
    description->power = units->shape.power;
}

const layer_kind plain_layer = {
    .name = "plain",
    .variant_key = "kernel",
    .variant_names = kernel_names,
    .parameter_names = {[RADIAL_SHAPE] = "shape"},
    .penalized = true,
    .prepare = prepare,
    .features = features,
    .describe = describe,
};

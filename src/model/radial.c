/* The layers of radial units: plain, normalized, local-linear, and both. */
#include "model/radial.h"

#include "core/matrix.h"
#include "model/kernel.h"
#include "model/model.h"

static const char *const network_names[] = {"plain", "normalized", "local-linear",
                                            "normalized-local-linear", NULL};

const char *const *surf_network_names(void) {
    return network_names;
}

static bool parameters_fit(const layer *self, const surf_model *model, bool normalized) {
    const surf_output shape = self->parameters[RADIAL_SHAPE];
    const surf_output narrowing = self->parameters[RADIAL_NARROWING];
    /* A normalized layer divides the sums so far, so it comes first. */
    return self->variant != SURF_KERNEL_AUTO && shape.rows == 1 && shape.columns == 2 &&
           shape.values[0] > 0 && shape.values[1] >= 0 && shape.values[1] <= 1e9 &&
           model->info.centers.rows > 0 &&
           (narrowing.rows == 0 ||
            (narrowing.rows == 1 && narrowing.columns == model->info.centers.rows)) &&
           (!normalized || self == model->layers);
}

static bool prepare(layer *self, const surf_model *model, arena *memory) {
    const ptrdiff_t network = self->kind - radial_layers;
    const bool normalized =
        network == SURF_NETWORK_NORMALIZED || network == SURF_NETWORK_NORMALIZED_LOCAL_LINEAR;
    if (!parameters_fit(self, model, normalized))
        return false;
    const surf_matrix centers = model->info.centers;
    const surf_output narrowing = self->parameters[RADIAL_NARROWING];
    const size_t padded = round_up(centers.rows, PANEL);
    radial *units = NEW(memory, radial, 1);
    const surf_output scaled = new_matrix(memory, centers.rows, centers.columns);
    double *packed = NEW(memory, double, times(padded, centers.columns));
    double *squared = narrowing.rows > 0 ? NEW(memory, double, padded) : NULL;
    if (memory->failed)
        return false;
    for (size_t k = 0; squared != NULL && k < padded; ++k)
        squared[k] = pow(narrowing.values[lesser(k, centers.rows - 1)], 2);
    transform_inputs(model, centers, scaled.values);
    const double *shape = self->parameters[RADIAL_SHAPE].values;
    *units = (radial){{(surf_kernel)self->variant, shape[0], shape[1], 0},
                      normalized,
                      network >= SURF_NETWORK_LOCAL_LINEAR,
                      centers.rows,
                      pack_points(matrix_of(scaled), packed),
                      squared};
    self->prepared = units;
    self->width = centers.rows * (units->local ? 1 + centers.columns : 1);
    return true;
}

void radial_squares(const radial *units, surf_matrix z, size_t first, surf_output squares) {
    simd()->squared_distances(z.values, z.rows,
                              packed_range(units->centers, first, squares.columns), squares.values,
                              squares.stride);
    for (size_t i = 0; units->narrowing_squared != NULL && i < z.rows; ++i)
        simd()->multiply(output_row(squares, i), units->narrowing_squared + first, squares.columns);
}

static void apply(apply_shape_kernel *kernel, const radial *units, double lift, size_t first,
                  double *squares, size_t count) {
    radial_shape shape = units->shape;
    shape.lift = lift;
    kernel(&shape, squares, count);
    for (size_t k = units->count - first; k < count; ++k)
        squares[k] = 0;
}

void radial_values(const radial *units, double lift, size_t first, double *squares, size_t count) {
    apply(simd()->apply_shape, units, lift, first, squares, count);
}

void radial_slopes(const radial *units, double lift, size_t first, double *squares, size_t count) {
    apply(simd()->apply_slope, units, lift, first, squares, count);
    if (units->narrowing_squared != NULL)
        simd()->multiply(squares, units->narrowing_squared + first, count);
}

double radial_lift(const radial *units, const double *z) {
    double least = INFINITY;
    for (size_t first = 0; first < units->centers.count; first += TILE_UNITS) {
        double squares[TILE_UNITS];
        const size_t count = lesser(TILE_UNITS, units->centers.count - first);
        radial_squares(units, (surf_matrix){z, 1, units->centers.dimensions, 0}, first,
                       (surf_output){squares, 1, count, count});
        least = fmin(least, squares[simd()->find_least(squares, count)]);
    }
    return least;
}

static double sum_of(const double *values, size_t count) {
    double parts[4] = {0};
    for (size_t k = 0; k < count; ++k)
        parts[k % 4] += values[k];
    return parts[0] + parts[1] + parts[2] + parts[3];
}

static void normalize(const radial *units, surf_matrix z, surf_output row) {
    double sum = sum_of(row.values, row.columns);
    if (fabs(sum) < least_unit_sum) {
        radial_squares(units, z, 0, row);
        radial_values(units, radial_lift(units, z.values), 0, row.values, row.columns);
        sum = sum_of(row.values, row.columns);
    }
    const double share = 1 / sum;
    for (size_t k = 0; k < row.columns; ++k)
        row.values[k] *= share;
}

static void features(const layer *self, surf_matrix z, surf_output values) {
    const radial *units = self->prepared;
    values.columns = units->centers.count;
    radial_squares(units, z, 0, values);
    for (size_t i = 0; i < z.rows; ++i) {
        double *row = output_row(values, i);
        radial_values(units, 0, 0, row, values.columns);
        if (units->normalized)
            normalize(units, matrix_rows(z, i, 1), output_rows(values, i, 1));
        for (size_t d = 0; units->local && d < z.columns; ++d)
            for (size_t k = 0; k < units->count; ++k)
                row[(d + 1) * units->count + k] =
                    row[k] * (matrix_row(z, i)[d] - packed_coordinate(units->centers, k, d));
    }
}

static void describe(const layer *self, surf_layer *description) {
    const radial *units = self->prepared;
    description->kernel = units->shape.kernel;
    description->epsilon = units->shape.epsilon;
    description->power = units->shape.power;
    description->narrowing = matrix_of(self->parameters[RADIAL_NARROWING]);
}

#define RADIAL_LAYER(network_name)                                                                 \
    {                                                                                              \
        network_name, "kernel", kernel_names, {"shape", "narrowing"}, true, prepare, features,     \
            radial_predict, describe                                                               \
    }

const layer_kind radial_layers[] = {RADIAL_LAYER("plain"), RADIAL_LAYER("normalized"),
                                    RADIAL_LAYER("local-linear"),
                                    RADIAL_LAYER("normalized-local-linear")};

/* The layer of monomials. */
#include "core/matrix.h"
#include "model/model.h"

static bool prepare(layer *self, const surf_model *model, arena *memory) {
    const surf_output terms = self->parameters[POLYNOMIAL_TERMS];
    size_t *factors = NEW(memory, size_t, terms.rows * terms.columns);
    if (factors == NULL || terms.rows == 0)
        return false;
    for (size_t i = 0; i < terms.rows * terms.columns; ++i) {
        const double input = terms.values[i];
        if (input < 0 || input > (double)model->info.inputs || input != floor(input))
            return false;
        factors[i] = (size_t)input;
    }
    self->prepared = factors;
    self->width = terms.rows;
    return true;
}

static void features(const layer *self, surf_matrix z, size_t first, surf_output values) {
    const size_t degree = self->parameters[POLYNOMIAL_TERMS].columns;
    const size_t count = lesser(values.columns, self->width - first);
    for (size_t i = 0; i < z.rows; ++i) {
        const double *inputs = matrix_row(z, i);
        const size_t *factor = (const size_t *)self->prepared + first * degree;
        double *row = output_row(values, i);
        for (size_t k = 0; k < count; ++k) {
            row[k] = 1;
            for (size_t d = 0; d < degree; ++d, ++factor)
                row[k] *= *factor == 0 ? 1 : inputs[*factor - 1];
        }
        memset(row + count, 0, (values.columns - count) * sizeof *row);
    }
}

static void describe(const layer *self, surf_layer *description) {
    description->terms = matrix_of(self->parameters[POLYNOMIAL_TERMS]);
    const double *highest = matrix_row(description->terms, self->width - 1);
    for (size_t d = 0; d < description->terms.columns; ++d)
        description->degree += highest[d] != 0;
}

const layer_kind polynomial_layer = {
    .name = "polynomial",
    .parameter_names = {[POLYNOMIAL_TERMS] = "terms"},
    .prepare = prepare,
    .features = features,
    .describe = describe,
};

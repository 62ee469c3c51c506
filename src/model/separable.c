/* The layer of separable units, each a product of conditions with a weight for one target. */
#include "model/condition.h"
#include "model/model.h"

static bool read_condition(const double *row, const layer *self, size_t inputs, condition *test) {
    const double *at = row + CONDITION_NUMBERS;
    const double limits[] = {(double)self->width - 1, (double)inputs, SURF_SHAPE_NORMAL + 1};
    for (size_t k = 0; k < CONDITION_NUMBERS; ++k)
        if (row[k] < 0 || row[k] >= limits[k])
            return false;
    *test = (condition){(surf_shape)row[CONDITION_SHAPE], {at[0], at[1], at[2], at[3]}};
    return test->shape != SURF_SHAPE_AUTO && (!is_bell(test->shape) || at[1] > 0);
}

static bool prepare(layer *self, const surf_model *model, arena *memory) {
    const surf_output rows = self->parameters[SEPARABLE_CONDITIONS];
    separable *all = NEW(memory, separable, 1);
    self->width = self->weights.columns;
    if (all == NULL || self->width == 0 || model->info.layers != 1 ||
        z_columns(model) != model->info.inputs ||
        (rows.rows > 0 && rows.columns != CONDITION_COLUMNS))
        return false;
    *all = (separable){NEW(memory, separable_unit, self->width), NEW(memory, condition, rows.rows),
                       NEW(memory, size_t, rows.rows)};
    self->prepared = all;
    size_t next = 0;
    for (size_t k = 0; k < self->width && !memory->failed; ++k) {
        separable_unit *unit = &all->units[k];
        for (size_t j = 0; j < self->weights.rows; ++j)
            if (output_row(self->weights, j)[k] > unit->weight)
                *unit = (separable_unit){.target = j, .weight = output_row(self->weights, j)[k]};
        unit->log_height = log(unit->weight);
        for (unit->first = next;
             next < rows.rows && output_row(rows, next)[CONDITION_UNIT] == (double)k; ++next) {
            condition *test = &all->conditions[next];
            if (!read_condition(output_row(rows, next), self, model->info.inputs, test))
                return false;
            all->inputs[next] = (size_t)output_row(rows, next)[CONDITION_INPUT];
            unit->log_height -=
                test->shape == SURF_SHAPE_NORMAL ? log(test->at[1]) + log(2 * M_PI) / 2 : 0;
        }
        unit->end = next;
    }
    return !memory->failed && next == rows.rows;
}

/* Leaves the gradient in the scratch. Bells are summed as logarithms, so that they never vanish. */
static double log_value(const separable *all, const separable_unit *unit, const tile_sums *row) {
    double sum = unit->log_height;
    double product = 1;
    if (row->gradients.columns > 0)
        memset(row->scratch, 0, row->z.columns * sizeof(double));
    for (size_t c = unit->first; c < unit->end; ++c) {
        const condition *test = &all->conditions[c];
        const double x = row->z.values[all->inputs[c]];
        double slope;
        if (!isfinite(x))
            return NAN;
        if (is_bell(test->shape)) {
            const double gap = (x - test->at[0]) / test->at[1];
            sum -= gap * gap / 2;
            slope = row->gradients.columns > 0 ? -gap / test->at[1] : 0;
        } else {
            product *= membership(test, x, &slope);
        }
        if (row->gradients.columns > 0)
            row->scratch[all->inputs[c]] += slope;
    }
    return product == 1 ? sum : product == 0 ? -(double)INFINITY : sum + log(product);
}

static void predict(const layer *self, const tile_sums *tile) {
    const separable *all = self->prepared;
    for (size_t i = 0; i < tile->z.rows; ++i) {
        const tile_sums row = row_of(tile, i);
        for (size_t j = 0; j < row.y.columns; ++j)
            row.y.values[j] = log_of_nothing;
        bool covered = false;
        for (size_t k = 0; k < self->width - covered; ++k) {
            const double term = log_value(all, &all->units[k], &row);
            if (term <= log_of_nothing)
                continue;
            add_in_logarithms(&row, all->units[k].target, term);
            covered = k + 1 < self->width;
        }
    }
}

static void describe(const layer *self, surf_layer *description) {
    (void)self, (void)description;
}

const layer_kind separable_layer = {
    .name = "separable",
    .parameter_names = {[SEPARABLE_CONDITIONS] = "conditions"},
    .skips_inputs = true,
    .prepare = prepare,
    .predict = predict,
    .describe = describe,
};

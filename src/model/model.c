#include "model/model.h"

#include "core/matrix.h"

const char *const scale_names[] = {"auto", "standard", "common", "none", NULL};

const char *const *surf_scale_names(void) {
    return scale_names;
}

surf_model *model_new(void) {
    arena memory = {0};
    surf_model *model = NEW(&memory, surf_model, 1);
    if (model != NULL)
        model->memory = memory;
    return model;
}

void surf_model_free(surf_model *model) {
    if (model != NULL)
        arena_release(&model->memory);
}

static bool prepare_layer(surf_model *model, layer *units) {
    for (size_t i = 0; i < MOST_PARAMETERS; ++i)
        if (!matrix_is_finite(matrix_of(units->parameters[i])))
            return false;
    if (!units->kind->prepare(units, model, &model->memory))
        return false;
    const surf_matrix given = matrix_of(units->weights);
    if (given.values != NULL && (given.rows != model->info.targets ||
                                 given.columns != units->width || !matrix_is_finite(given)))
        return false;
    const surf_output padded =
        new_matrix(&model->memory, model->info.targets, round_up(units->width, PANEL));
    if (padded.values == NULL)
        return false;
    units->weights = output_columns(padded, 0, units->width);
    copy_matrix(units->weights, given);
    return true;
}

bool model_prepare(surf_model *model) {
    model->width = 0;
    for (size_t i = 0; i < model->info.layers; ++i) {
        if (!prepare_layer(model, &model->layers[i]))
            return false;
        model->width += model->layers[i].width;
    }
    return true;
}

size_t model_penalized_width(const surf_model *model) {
    size_t width = 0;
    for (size_t i = 0; i < model->info.layers; ++i)
        width += model->layers[i].kind->penalized ? model->layers[i].width : 0;
    return width;
}

void transform_inputs(const surf_model *model, surf_matrix x, double *z) {
    const surf_model_info *info = &model->info;
    for (size_t i = 0; i < x.rows; ++i) {
        const double *row = matrix_row(x, i);
        for (size_t d = 0; d < x.columns; ++d)
            *z++ = (row[d] - info->offset[d]) * info->factor[d];
    }
}

void model_features(const surf_model *model, surf_matrix z, surf_output features) {
    features.stride = matrix_stride(matrix_of(features));
    for (size_t i = 0; i < model->info.layers; ++i) {
        const layer *units = &model->layers[i];
        features.columns = round_up(units->width, PANEL);
        units->kind->features(units, z, 0, features);
        features.values += units->width;
    }
}

const surf_model_info *surf_model_describe(const surf_model *model) {
    return &model->info;
}

void surf_model_layer(const surf_model *model, size_t index, surf_layer *description) {
    *description = (surf_layer){0};
    if (index >= model->info.layers)
        return;
    const layer *units = &model->layers[index];
    description->kind = units->kind->name;
    description->weights = matrix_of(units->weights);
    units->kind->describe(units, description);
}

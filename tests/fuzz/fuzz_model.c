/* Any bytes are an error, or a model that predicts and can be saved again. */
#include "fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    surf_model *model;
    if (surf_model_load(as_file(bytes, size), &model, ERROR) != SURF_OK)
        return 0;
    const surf_model_info *info = surf_model_describe(model);
    arena memory = {0};
    const surf_matrix x = matrix_of(new_matrix(&memory, 5, info->inputs));
    const surf_output y = new_matrix(&memory, 5, info->targets);
    assert_ok(surf_model_gradient(model, x, y, new_matrix(&memory, 5, info->inputs * info->targets),
                                  ERROR));
    if (info->has_uncertainty)
        assert_ok(surf_model_uncertainty(model, x, y, ERROR));
    require(surf_rules_text(model, NULL, 0) < SIZE_MAX);
    for (size_t i = 0; i < info->layers; ++i) {
        surf_layer layer;
        surf_model_layer(model, i, &layer);
        require(layer.weights.rows == info->targets);
    }
    assert_ok(surf_model_save(model, "/dev/null", ERROR));
    arena_release(&memory);
    surf_model_free(model);
    return 0;
}

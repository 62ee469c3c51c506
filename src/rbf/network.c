/* From a design to a model. */
#include "core/error.h"
#include "core/matrix.h"
#include "core/random.h"
#include "linalg/linalg.h"
#include "model/kernel.h"
#include "rbf/training.h"

uint64_t seed_for(const training *job, random_use use) {
    return random_bits(job->options.seed, use);
}

static layer *add_layer(surf_model *model, const layer_kind *kind) {
    layer *units = &model->layers[model->info.layers++];
    units->kind = kind;
    return units;
}

static surf_status add_parts(const training *job, const design *plan, surf_model *model) {
    arena *memory = &model->memory;
    surf_model_info *info = &model->info;
    *info = job->base.info;
    info->offset = arena_copy(memory, info->offset, info->inputs, sizeof(double));
    info->factor = arena_copy(memory, info->factor, info->inputs, sizeof(double));
    info->summaries =
        arena_copy(memory, info->summaries, info->inputs + info->targets, sizeof(surf_summary));
    info->centers = matrix_of(new_copy(memory, plan->centers));
    if (plan->centers.rows > 0) {
        const double shape[] = {plan->epsilon,
                                kernel_power(plan->kernel, job->options.power, info->inputs)};
        layer *units = add_layer(model, &plain_layer);
        units->variant = plan->kernel;
        units->parameters[RADIAL_SHAPE] = new_copy(memory, (surf_matrix){shape, 1, 2, 0});
    }
    if (plan->terms.rows > 0)
        add_layer(model, &polynomial_layer)->parameters[POLYNOMIAL_TERMS] =
            new_copy(memory, plan->terms);
    if (memory->failed || !model_prepare(model))
        return memory->failed ? out_of_memory(job->error)
                              : FAIL(job->error, SURF_BAD_DATA,
                                     "The inputs are too large or too small to be left unscaled; "
                                     "use --scale standard.");
    if (model->width + info->targets > LINALG_LARGEST_ORDER)
        return FAIL(
            job->error, SURF_BAD_ARGUMENT,
            "%zu weights and %zu targets pass the limit of %d together; use fewer --centers.",
            model->width, info->targets, LINALG_LARGEST_ORDER);
    return SURF_OK;
}

surf_status build_network(const training *job, const design *plan, surf_model **model) {
    *model = model_new();
    if (*model == NULL)
        return out_of_memory(job->error);
    const surf_status status = add_parts(job, plan, *model);
    if (status != SURF_OK) {
        surf_model_free(*model);
        *model = NULL;
    }
    return status;
}

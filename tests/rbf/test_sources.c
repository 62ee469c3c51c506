/* Rows from a callback, progress, cancelling and refusal. */
#include "support/networks.h"

static surf_status lend(void *context, size_t first, size_t count, surf_block *block,
                        surf_error *error) {
    (void)error;
    const samples part = sample_range(*(const samples *)context, first, count);
    *block = (surf_block){.x = matrix_of(part.x), .y = matrix_of(part.y)};
    return SURF_OK;
}

TEST(a_source_gives_the_same_bytes_as_memory) {
    samples data = smooth_samples(140000, 3, 1, 0.1);
    surf_rbf_options options = fixed_options(40, SURF_KERNEL_GAUSSIAN, 1, 1e-6);
    options.scale = SURF_SCALE_STANDARD;
    options.forgetting = 0.99999;
    surf_model *models[] = {fit(data, &options), NULL};
    assert_ok(surf_rbf_fit_source(
        &(surf_source){.rows = 140000, .inputs = 3, .targets = 1, .read = lend, .context = &data},
        &options, &models[1], ERROR));
    size_t size;
    const char *bytes = model_bytes(models[0], &size);
    assert_memory_equal(model_bytes(models[1], &size), bytes, size);
    surf_model_free(models[0]);
    surf_model_free(models[1]);
    assert_fails(
        surf_rbf_fit_source(
            &(surf_source){.rows = 100, .inputs = 2, .targets = 1, .read = lend, .context = &data},
            &options, models, ERROR),
        SURF_BAD_ARGUMENT, "another size");
}

static bool count_down(void *context, const char *step, double share) {
    size_t *left = context;
    require(*step != '\0' && share >= 0 && share <= 1);
    return --*left > 0;
}

TEST(every_kind_of_fit_can_be_cancelled) {
    const samples data = smooth_samples(700, 2, 1, 0.1);
    surf_rbf_options kinds[] = {surf_rbf_defaults(),
                                fixed_options(30, SURF_KERNEL_GAUSSIAN, 1, 1e-6),
                                exact_options(SURF_KERNEL_MATERN32, 3, 0.1), surf_rbf_defaults()};
    kinds[3].method = SURF_METHOD_PATCHES;
    for (size_t i = 0; i < COUNT_OF(kinds); ++i) {
        size_t left = 2;
        kinds[i].progress = (surf_progress){count_down, &left};
        surf_model *model;
        assert_fails(surf_rbf_fit(matrix_of(data.x), matrix_of(data.y), &kinds[i], &model, ERROR),
                     SURF_CANCELLED, "cancelled");
        require(model == NULL && left == 0);
    }
}

TEST(a_job_that_cannot_fit_is_refused_with_its_needs) {
    const samples data = smooth_samples(20000, 2, 1, 0);
    surf_rbf_options options = exact_options(SURF_KERNEL_CUBIC, 1, 0);
    options.method = SURF_METHOD_DENSE;
    options.memory = 500 << 20;
    surf_model *model;
    assert_fails(surf_rbf_fit(matrix_of(data.x), matrix_of(data.y), &options, &model, ERROR),
                 SURF_OUT_OF_MEMORY, "needs 3.2 GB");
}

RUN_TESTS(CASE(a_source_gives_the_same_bytes_as_memory), CASE(every_kind_of_fit_can_be_cancelled),
          CASE(a_job_that_cannot_fit_is_refused_with_its_needs))

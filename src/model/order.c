/* A counting sort of rows along a Z curve through the training box. */
#include "core/matrix.h"
#include "core/vector3.h"
#include "model/model.h"

enum { KEY_BITS = 15 };

static size_t place_of(const surf_model_info *info, const double *x) {
    size_t key = 0;
    const size_t bits = KEY_BITS / info->inputs;
    for (size_t d = 0; d < info->inputs; ++d) {
        const surf_summary *range = &info->summaries[d];
        const size_t cell =
            (size_t)(clamped((x[d] - range->min) / (range->max - range->min), 0, 0.999) *
                     (double)((size_t)1 << bits));
        for (size_t bit = 0; bit < bits; ++bit)
            key |= (cell >> bit & 1U) << (bit * info->inputs + d);
    }
    return key;
}

const size_t *order_by_place(const surf_model *model, surf_matrix x, arena *memory) {
    size_t *starts = NEW(memory, size_t, (1U << KEY_BITS) + 1);
    uint16_t *keys = NEW(memory, uint16_t, x.rows);
    size_t *order = NEW(memory, size_t, x.rows);
    if (memory->failed)
        return NULL;
    for (size_t i = 0; i < x.rows; ++i) {
        keys[i] = (uint16_t)place_of(&model->info, matrix_row(x, i));
        ++starts[keys[i] + 1];
    }
    for (size_t key = 0; key < 1U << KEY_BITS; ++key)
        starts[key + 1] += starts[key];
    for (size_t i = 0; i < x.rows; ++i)
        order[starts[keys[i]]++] = i;
    return order;
}

#include "simd/variant.h"

const kernel_table VARIANT(kernels) = {
    .name = SIMD_NAME,
    .squared_distances = VARIANT(squared_distances),
    .find_least = VARIANT(find_least),
    .cap_and_sum = VARIANT(cap_and_sum),
    .apply_shape = VARIANT(apply_shape),
    .add_products = VARIANT(add_products),
    .superellipse = VARIANT(superellipse),
};

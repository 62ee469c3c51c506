#include "simd/variant.h"

const kernel_table VARIANT(kernels) = {
    .name = SIMD_NAME,
    .squared_distances = VARIANT(squared_distances),
    .squared_manhattan = VARIANT(squared_manhattan),
    .find_least = VARIANT(find_least),
    .cap_and_sum = VARIANT(cap_and_sum),
    .apply_shape = VARIANT(apply_shape),
    .apply_slope = VARIANT(apply_slope),
    .multiply = VARIANT(multiply),
    .add_offsets = VARIANT(add_offsets),
    .add_signs = VARIANT(add_signs),
    .add_multiple = VARIANT(add_multiple),
    .add_slopes = VARIANT(add_slopes),
    .add_linear = VARIANT(add_linear),
    .activate = VARIANT(activate),
    .add_products = VARIANT(add_products),
    .superellipse = VARIANT(superellipse),
};

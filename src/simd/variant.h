/* The kernels of the instruction set that is being compiled. */
#ifndef SIMD_VARIANT_H
#define SIMD_VARIANT_H

#include "simd/kernels.h"
#include "simd/vector.h"

squared_distances_kernel VARIANT(squared_distances);
find_least_kernel VARIANT(find_least);
cap_and_sum_kernel VARIANT(cap_and_sum);
apply_shape_kernel VARIANT(apply_shape);
add_products_kernel VARIANT(add_products);
superellipse_kernel VARIANT(superellipse);

#endif

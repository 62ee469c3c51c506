/* The kernels of the instruction set that is being compiled. */
#ifndef SIMD_VARIANT_H
#define SIMD_VARIANT_H

#include "simd/kernels.h"
#include "simd/vector.h"

squared_distances_kernel VARIANT(squared_distances);
squared_distances_kernel VARIANT(squared_manhattan);
find_least_kernel VARIANT(find_least);
cap_and_sum_kernel VARIANT(cap_and_sum);
apply_shape_kernel VARIANT(apply_shape);
apply_slope_kernel VARIANT(apply_slope);
multiply_kernel VARIANT(multiply);
add_offsets_kernel VARIANT(add_offsets);
add_offsets_kernel VARIANT(add_signs);
add_multiple_kernel VARIANT(add_multiple);
add_slopes_kernel VARIANT(add_slopes);
add_linear_kernel VARIANT(add_linear);
activate_kernel VARIANT(activate);
add_products_kernel VARIANT(add_products);
superellipse_kernel VARIANT(superellipse);

#endif

/* Independent checks of meshes. */
#ifndef SUPPORT_MESHES_H
#define SUPPORT_MESHES_H

#include "support/check.h"

/* Requires that each edge is run once in each direction. Returns the Euler characteristic. */
long require_closed(const surf_mesh *mesh);

/* Positive if the faces look outward. */
double mesh_volume(const surf_mesh *mesh);

/* Twice the area, as a vector along the face's normal. */
void face_vector(const surf_mesh *mesh, size_t triangle, double vector[3]);

static inline double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

void cross(const double a[3], const double b[3], double product[3]);

const surf_mesh *grid_mesh(surf_supertoroid shape, size_t tube_segments, size_t ring_segments);

/* With a unlike b, unequal scales, and exponents in this range. */
surf_supertoroid random_shape(double least_exponent, double largest_exponent);

#endif

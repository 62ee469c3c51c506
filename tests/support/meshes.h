/* Independent checks of meshes. */
#ifndef SUPPORT_MESHES_H
#define SUPPORT_MESHES_H

#include "core/vector3.h"
#include "support/check.h"

/* Requires that each edge is run once in each direction. Returns the Euler characteristic. */
long require_closed(const surf_mesh *mesh);

/* Positive if the faces look outward. */
double mesh_volume(const surf_mesh *mesh);

/* Twice the area, as a vector along the face's normal. */
vector3 face_vector(const surf_mesh *mesh, size_t triangle);
vector3 mesh_corner(const surf_mesh *mesh, size_t triangle, size_t corner);

/* Requires that each face agrees with the normals at its corners. */
void require_agreeing_normals(const surf_mesh *mesh);

double distance_to_triangle(vector3 point, vector3 a, vector3 b, vector3 c);

/* The distance to the mesh, or else some distance to it that is at most `enough`. */
double distance_to_mesh(const surf_mesh *mesh, vector3 point, double enough);

/* By the definition, from signed powers of the cosine and sine of the angles. */
vector3 defined_point(const surf_supertoroid *shape, double u, double v);

const surf_mesh *mesh_with(surf_supertoroid shape, surf_tessellation options);
const surf_mesh *grid_mesh(surf_supertoroid shape, size_t tube_segments, size_t ring_segments);

/* With a unlike b, unequal scales, and exponents in this range. */
surf_supertoroid random_shape(double least_exponent, double largest_exponent);

#endif

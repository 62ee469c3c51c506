/* Barr's supertoroid. With the signed powers C(x, e) = sgn(cos x) |cos x|^e and S likewise,
 *
 *     P(u, v) = scale .* ((a + C(u, s)) C(v, t), (b + C(u, s)) S(v, t), S(u, s))
 *
 * where u goes round the tube and v round the ring, in radians. */
#ifndef SURF_SUPERTOROID_H
#define SURF_SUPERTOROID_H

#include <string.h>
#include <surf/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct surf_supertoroid {
    double a, b;     /* the ring's radii in x and y, in tube radii: at least 1 */
    double s, t;     /* the exponents of tube and ring: near 0 square, 1 round, 2 a diamond */
    double scale[3]; /* positive */
} surf_supertoroid;

/* An ordinary torus. */
static inline surf_supertoroid surf_supertoroid_defaults(void) {
    const surf_supertoroid torus = {3, 3, 1, 1, {1, 1, 1}};
    return torus;
}

/* Fails with SURF_BAD_ARGUMENT, naming the parameter, as every call below does for such a shape. */
SURF_API surf_status surf_supertoroid_check(const surf_supertoroid *shape, surf_error *error);

/* One point and its outward unit normal; either may be NULL. On a crease or a cusp the normal is
 * that of the side with the greater angle. */
SURF_API surf_status surf_supertoroid_point(const surf_supertoroid *shape, double u, double v,
                                            double point[3], double normal[3], surf_error *error);

/* The same for `count` pairs of angles, into `count` triples. An angle that is not finite gives
 * NaN. */
SURF_API surf_status surf_supertoroid_points(const surf_supertoroid *shape, const double *u,
                                             const double *v, size_t count, double *points,
                                             double *normals, surf_error *error);

typedef struct surf_tessellation {
    size_t size;
    size_t tube_segments, ring_segments; /* at least 4; 0 takes 32 and 64 */
    surf_notes notes;
} surf_tessellation;

static inline surf_tessellation surf_tessellation_defaults(void) {
    surf_tessellation options;
    memset(&options, 0, sizeof options);
    options.size = sizeof options;
    return options;
}

/* A closed mesh that touches the shape's box; the caller frees it. `options` may be NULL. */
SURF_API surf_status surf_supertoroid_mesh(const surf_supertoroid *shape,
                                           const surf_tessellation *options, const surf_mesh **mesh,
                                           surf_error *error);

#ifdef __cplusplus
}
#endif
#endif

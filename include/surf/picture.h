/* Pictures. They are a library of their own, so that libsurf needs no libpng: link surf-picture
 * (surf::picture in CMake). surf.h does not include this header. */
#ifndef SURF_PICTURE_H
#define SURF_PICTURE_H

#include <surf/mesh.h>
#include <surf/model.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Writes a shaded view of a mesh as an 800 x 600 PNG with a clear background, z upward. It is meant
 * for the `draw` of surf_mesh_options, and trusts the mesh's indices. */
SURF_API surf_status surf_picture_mesh(const surf_mesh *mesh, const char *path, surf_error *error);

/* Writes an SVG file of how a model fits these rows: predicted against observed with the residuals,
 * or a confusion table; and the curve for one input, or a map for two. It shows the first four
 * targets, and at most 2,000 rows. */
SURF_API surf_status surf_picture_fit(const surf_model *model, surf_matrix x, surf_matrix y,
                                      const char *path, surf_error *error);

#ifdef __cplusplus
}
#endif
#endif

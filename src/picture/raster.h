/* Which triangle each sample of a picture sees. */
#ifndef PICTURE_RASTER_H
#define PICTURE_RASTER_H

#include "core/memory.h"
#include "core/vector3.h"

#include <surf/mesh.h>

/* A parallel projection: x runs right, y down, and z towards the viewer. */
typedef struct camera {
    vector3 right, down, back;
} camera;

typedef struct raster {
    size_t width, height;
    const surf_mesh *mesh;
    vector3 *projected; /* each vertex, in samples */
    uint32_t *seen;     /* 1 + the triangle, or 0 */
    float *depth;
} raster;

/* Fits the mesh into the picture. False if memory ran out. */
bool rasterize(const surf_mesh *mesh, camera view, size_t width, size_t height, arena *memory,
               raster *result);

/* The weights of a triangle's corners at a sample; all are 0 or more inside it. */
vector3 corner_weights(const raster *image, size_t triangle, size_t column, size_t row);

#endif

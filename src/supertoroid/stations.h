/* The two curves of a mesh, laid out as the axes of a grid. */
#ifndef SUPERTOROID_STATIONS_H
#define SUPERTOROID_STATIONS_H

#include "mesh/grid.h"
#include "supertoroid/knots.h"

typedef struct station {
    curve_point point;
    double shift[2]; /* in x and y, along a leg */
    double texture;  /* the share of the curve's length that lies before it */
} station;

typedef struct stations {
    grid_axis axis;
    station *lines, *sides;
} stations;

typedef struct lattice {
    surf_supertoroid shape;
    extent reach;
    bool textured;
    stations tube, ring;
    surf_pose pose;
} lattice;

/* Checks the options, and works out the mesh without making it. `options` may be NULL. */
surf_status plan_lattice(const surf_supertoroid *shape, const surf_tessellation *options,
                         arena *memory, lattice *result, surf_error *error);

mesh_size lattice_size(const lattice *grid);
surf_status mesh_lattice(const lattice *grid, const surf_mesh **mesh, surf_error *error);

void note_closed_hole(const surf_supertoroid *shape, const surf_tessellation *options);

#endif

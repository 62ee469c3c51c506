/* The mesh: each curve is sampled in its first quadrant and mirrored, so the symmetry is exact. */
#include "core/error.h"
#include "mesh/grid.h"
#include "supertoroid/surface.h"

enum { USUAL_TUBE_SEGMENTS = 32, USUAL_RING_SEGMENTS = 64 };

typedef struct sampled_curve {
    grid_axis axis;
    curve_point *lines, *sides;
} sampled_curve;

static curve_point mirrored(curve_point point, size_t quadrant) {
    const double sign_x = quadrant == 1 || quadrant == 2 ? -1 : 1;
    const double sign_y = quadrant >= 2 ? -1 : 1;
    point.x = sign_x * fabs(point.x) + 0.0;
    point.y = sign_y * fabs(point.y) + 0.0;
    point.normal_x = sign_x * fabs(point.normal_x);
    point.normal_y = sign_y * fabs(point.normal_y);
    return point;
}

/* Writes the segments + 1 points of one quadrant, in the order of rising angles. */
static void sample_quadrant(size_t segments, double exponent, size_t quadrant,
                            curve_point *points) {
    for (size_t first = 0; first <= segments; first += CURVE_BLOCK) {
        const size_t count = lesser(CURVE_BLOCK, segments + 1 - first);
        double angles[CURVE_BLOCK] = {0};
        for (size_t i = 0; i < count; ++i)
            angles[i] =
                (double)(quadrant % 2 == 0 ? first + i : segments - first - i) / (double)segments;
        curve_block block;
        simd()->superellipse(angles, round_up(count, PANEL), exponent, true, &block);
        for (size_t i = 0; i < count; ++i)
            points[first + i] = mirrored(curve_at(&block, i), quadrant);
    }
}

/* Every quarter turn is a grid line, so the quadrants differ if the segments do not divide by 4. */
static bool sample_curve(size_t segments, double exponent, arena *memory, sampled_curve *curve) {
    const bool creased = exponent >= 2;
    grid_span *spans = NEW(memory, grid_span, segments);
    *curve = (sampled_curve){{spans, segments, segments, segments + (creased ? 4 : 0)},
                             NEW(memory, curve_point, segments),
                             NEW(memory, curve_point, segments + 4)};
    if (memory->failed)
        return false;
    uint32_t line = 0;
    uint32_t side = 0;
    for (size_t quadrant = 0; quadrant < 4; ++quadrant, side += creased) {
        const size_t count = (segments + 3 - quadrant) / 4;
        sample_quadrant(count, exponent, quadrant, curve->sides + side);
        for (size_t i = 0; i < count; ++i, ++line, ++side) {
            curve->lines[line] = curve->sides[side];
            spans[line] = (grid_span){{line, (line + 1) % (uint32_t)segments},
                                      {side, (side + 1) % (uint32_t)curve->axis.side_count},
                                      quadrant % 2 == 1};
        }
    }
    return true;
}

typedef struct sampled_surface {
    surf_supertoroid shape;
    sampled_curve tube, ring;
} sampled_surface;

static void fill_row(const void *context, size_t side, double *positions, double *normals) {
    const sampled_surface surface = *(const sampled_surface *)context;
    const curve_point tube = surface.tube.sides[side];
    for (size_t j = 0; positions != NULL && j < surface.ring.axis.line_count; ++j)
        surface_point(&surface.shape, tube, surface.ring.lines[j], positions + 3 * j);
    for (size_t j = 0; j < surface.ring.axis.side_count; ++j)
        surface_normal(&surface.shape, tube, surface.ring.sides[j], normals + 3 * j);
}

surf_status surf_supertoroid_mesh(const surf_supertoroid *shape, const surf_tessellation *options,
                                  const surf_mesh **mesh, surf_error *error) {
    *mesh = NULL;
    surf_tessellation all = surf_tessellation_defaults();
    TRY(merge_options(&all, options, error));
    TRY(surf_supertoroid_check(shape, error));
    const size_t tube = all.tube_segments != 0 ? all.tube_segments : USUAL_TUBE_SEGMENTS;
    const size_t ring = all.ring_segments != 0 ? all.ring_segments : USUAL_RING_SEGMENTS;
    if (tube < 4 || ring < 4)
        return FAIL(error, SURF_BAD_ARGUMENT, "--segments must be at least 4 each way.");
    const double cells = (double)tube * (double)ring;
    TRY(check_mesh_size(cells, cells, 2 * cells, error));
    if (shape->a == 1 || shape->b == 1)
        send_note(&all.notes,
                  "With a radius of 1 the hole closes, and the surface touches itself.");

    arena scratch = {0};
    sampled_surface surface = {.shape = *shape};
    mesh_builder *builder = NULL;
    const surf_status status =
        sample_curve(tube, shape->s, &scratch, &surface.tube) &&
                sample_curve(ring, shape->t, &scratch, &surface.ring)
            ? mesh_grid(surface.tube.axis, surface.ring.axis, fill_row, &surface, &builder, error)
            : out_of_memory(error);
    arena_release(&scratch);
    if (status == SURF_OK)
        *mesh = &builder->mesh;
    return status;
}

#include "supertoroid/piece.h"

#include "core/error.h"

/* At 270 degrees the legs cross each other's paths; at 180 they run side by side. */
static bool legs_collide(const surf_supertoroid *shape, surf_piece piece) {
    if (piece.sweep == 180)
        return shape->a == 1;
    return piece.sweep == 270 && piece.legs >= shape->scale[0] * (shape->a - 1) &&
           piece.legs >= shape->scale[1] * (shape->b - 1);
}

surf_status extent_of(const surf_supertoroid *shape, surf_piece piece, extent *result,
                      surf_error *error) {
    TRY(surf_supertoroid_check(shape, error));
    const double sweep = piece.sweep == 0 ? 360 : piece.sweep;
    if (!(sweep >= 1e-3 && sweep <= 360))
        return FAIL(error, SURF_BAD_ARGUMENT, "--sweep must be from 0.001 to 360 degrees, not %g.",
                    sweep);
    if (!(piece.legs >= 0 && piece.legs <= 1e24))
        return FAIL(error, SURF_BAD_ARGUMENT, "--legs must be a length from 0 to 1e24, not %g.",
                    piece.legs);
    const double rest = fmod(sweep, 90);
    if (piece.legs > 0 && (rest != 0 || sweep == 360))
        return FAIL(error, SURF_BAD_ARGUMENT, "--legs needs a --sweep of 90, 180 or 270.");
    if (rest != 0 && shape->a != shape->b)
        return FAIL(
            error, SURF_BAD_ARGUMENT,
            "--sweep must be a multiple of 90 when a and b differ, since other cuts are not flat.");
    if (piece.legs > 0 && legs_collide(shape, piece))
        return FAIL(error, SURF_BAD_ARGUMENT,
                    "--legs of %g would collide; shorten them, or widen the ring.", piece.legs);

    *result = (extent){sweep == 360, (size_t)ceil(sweep / 90), 1, piece.legs};
    if (rest != 0) {
        const size_t entered_on = (result->quadrants - 1) % 2;
        result->share =
            place_towards(cos(rest * M_PI / 180) / shape->scale[entered_on],
                          sin(rest * M_PI / 180) / shape->scale[1 - entered_on], shape->t);
    }
    return SURF_OK;
}

void ends_of(const surf_supertoroid *shape, extent ring, piece_end ends[2]) {
    const size_t last = ring.quadrants - 1;
    const curve_point end = reflected(arc_point(running_place(last, ring.share), shape->t),
                                      quadrant_sign_x(last), quadrant_sign_y(last));
    ends[0] = (piece_end){arc_point(0, shape->t), {0, -1, 0}};
    ends[1] =
        (piece_end){end, unit((vector3){-shape->scale[1] * end.y, shape->scale[0] * end.x, 0})};
}

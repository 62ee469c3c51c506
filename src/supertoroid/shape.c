/* Which shapes there are. */
#include "core/error.h"

#include <surf/supertoroid.h>

/* Within these limits no square of a length or of a normal leaves the range of a double. */
static const double largest_radius = 1e9;
static const double smallest_exponent = 1e-6;
static const double largest_exponent = 100;
static const double smallest_scale = 1e-15;
static const double largest_scale = 1e15;

static surf_status check_range(const char *name, double value, double least, double most,
                               surf_error *error) {
    if (value >= least && value <= most)
        return SURF_OK;
    return FAIL(error, SURF_BAD_ARGUMENT, "%s must be %sfrom %g to %g, not %g.", name,
                least < 1 ? "positive, " : "", least, most, value);
}

surf_status surf_supertoroid_check(const surf_supertoroid *shape, surf_error *error) {
    TRY(check_range("The radius -a", shape->a, 1, largest_radius, error));
    TRY(check_range("The radius -b", shape->b, 1, largest_radius, error));
    TRY(check_range("The exponent -s", shape->s, smallest_exponent, largest_exponent, error));
    TRY(check_range("The exponent -t", shape->t, smallest_exponent, largest_exponent, error));
    for (size_t axis = 0; axis < 3; ++axis)
        TRY(check_range("--scale", shape->scale[axis], smallest_scale, largest_scale, error));
    return SURF_OK;
}

/* Builds terrain from scattered heights, and asks for the height and the slope at a new place. */
#include <stdio.h>
#include <surf/surf.h>

enum { POINTS = 300 };

static double hill(double east, double north) {
    return 80 * exp(-(pow(east - 400, 2) + pow(north - 600, 2)) / 1e5) + east / 50;
}

int main(void) {
    double places[POINTS][2];
    double heights[POINTS];
    for (size_t i = 0; i < POINTS; ++i) {
        places[i][0] = 1000 * fmod(0.7548776662 * (double)i, 1);
        places[i][1] = 1000 * fmod(0.5698402910 * (double)i, 1);
        heights[i] = hill(places[i][0], places[i][1]);
    }

    surf_rbf_options options = surf_rbf_defaults();
    options.smoothing = 0; /* pass through every point */
    options.kernel = SURF_KERNEL_THIN_PLATE_SPLINE;
    options.scale = SURF_SCALE_COMMON;
    surf_model *terrain;
    surf_error error;
    if (surf_rbf_fit((surf_matrix){places[0], POINTS, 2, 0}, (surf_matrix){heights, POINTS, 1, 0},
                     &options, &terrain, &error) != SURF_OK) {
        puts(error.message);
        return 1;
    }

    const double place[] = {550, 500};
    double height;
    double slope[2];
    surf_model_gradient(terrain, (surf_matrix){place, 1, 2, 0}, (surf_output){&height, 1, 1, 0},
                        (surf_output){slope, 1, 2, 0}, &error);
    printf("height %.1f, true %.1f; slope %.2f east, %.2f north\n", height,
           hill(place[0], place[1]), slope[0], slope[1]);
    surf_model_free(terrain);
    return 0;
}

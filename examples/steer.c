/* Steers the logistic map to a set point. A network learns the map online, and the control cancels
 * what the network expects it to do. */
#include <stdio.h>
#include <surf/surf.h>

enum { UNITS = 12, WATCHED = 60, STEPS = 80 };

/* Gaussians spread evenly over the states. What they are fitted to does not matter. */
static surf_status make_updater(surf_updater **updater, surf_error *error) {
    double centers[UNITS];
    for (size_t k = 0; k < UNITS; ++k)
        centers[k] = (double)k / (UNITS - 1);
    const surf_matrix states = {centers, UNITS, 1, 0};
    surf_rbf_options options = surf_rbf_defaults();
    options.given_centers = states;
    options.kernel = SURF_KERNEL_GAUSSIAN;
    options.epsilon = 4;
    surf_model *units;
    surf_status status = surf_rbf_fit(states, states, &options, &units, error);
    if (status == SURF_OK)
        status = surf_updater_new(units, 1e-8, 0.99, updater, error);
    surf_model_free(units);
    return status;
}

int main(void) {
    const double set_point = 0.6;
    double state = 0.3;
    surf_updater *updater = NULL;
    surf_error error;
    bool failed = make_updater(&updater, &error);
    for (size_t t = 0; t < STEPS && !failed; ++t) {
        const surf_matrix now = {&state, 1, 1, 0};
        double expected = set_point;
        surf_model *model = NULL;
        if (t >= WATCHED)
            failed = surf_updater_model(updater, &model, &error) ||
                     surf_model_predict(model, now, (surf_output){&expected, 1, 1, 0}, &error);
        surf_model_free(model);
        const double unforced = 4 * state * (1 - state);
        failed =
            failed || surf_updater_add(updater, now, (surf_matrix){&unforced, 1, 1, 0}, &error);
        state = unforced + (set_point - expected);
    }
    if (failed)
        puts(error.message);
    else
        printf("set point %.3f, state %.3f\n", set_point, state);
    surf_updater_free(updater);
    return failed;
}

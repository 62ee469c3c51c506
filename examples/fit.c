/* Fits a network to samples of a function of two inputs, and predicts at a new point. */
#include <stdio.h>
#include <surf/surf.h>

enum { SIDE = 20, ROWS = SIDE * SIDE };

static double wave(double u, double v) {
    return sin(3 * u) * cos(2 * v);
}

int main(void) {
    double x[ROWS][2];
    double y[ROWS];
    for (size_t i = 0, row = 0; i < SIDE; ++i)
        for (size_t j = 0; j < SIDE; ++j, ++row) {
            x[row][0] = (double)i / SIDE;
            x[row][1] = (double)j / SIDE;
            y[row] = wave(x[row][0], x[row][1]);
        }

    surf_rbf_options options = surf_rbf_defaults();
    options.centers = 64;
    surf_model *model;
    surf_error error;
    if (surf_rbf_fit((surf_matrix){x[0], ROWS, 2, 0}, (surf_matrix){y, ROWS, 1, 0}, &options,
                     &model, &error) != SURF_OK) {
        puts(error.message);
        return 1;
    }

    const double query[] = {0.33, 0.71};
    double prediction;
    surf_model_predict(model, (surf_matrix){query, 1, 2, 0}, (surf_output){&prediction, 1, 1, 0},
                       &error);
    printf("predicted %.3f, true %.3f\n", prediction, wave(query[0], query[1]));
    surf_model_free(model);
    return 0;
}

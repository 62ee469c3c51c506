#include "optim/squares.h"

#include "core/matrix.h"

#include <cminpack.h>

enum { WANTS_JACOBIAN = 2, GIVEN_SCALES = 2 };

static int evaluate(void *context, int residuals, int dimensions, const double *point,
                    double *values, double *jacobian, int stride, int wanted) {
    (void)residuals, (void)dimensions, (void)stride;
    const squares_goal *goal = context;
    goal->evaluate(goal->context, point, values, wanted == WANTS_JACOBIAN ? jacobian : NULL);
    return 0;
}

size_t minimize_squares(const squares_goal *goal, double *point, double *sum) {
    arena scratch = {0};
    const surf_output tall = new_matrix(&scratch, goal->dimensions + 2, goal->residuals);
    const surf_output small = new_matrix(&scratch, 5, goal->dimensions);
    int *pivots = NEW(&scratch, int, goal->dimensions);
    int evaluations = 0;
    int jacobians = 0;
    if (!scratch.failed) {
        for (size_t d = 0; d < goal->dimensions; ++d)
            small.values[d] = 1;
        squares_goal own = *goal;
        lmder(evaluate, &own, (int)goal->residuals, (int)goal->dimensions, point, tall.values,
              output_row(tall, 2), (int)goal->residuals, goal->least_gain, 1e-12, 0,
              (int)goal->most_evaluations, small.values, GIVEN_SCALES, 0.1, 0, &evaluations,
              &jacobians, pivots, output_row(small, 1), output_row(small, 2), output_row(small, 3),
              output_row(small, 4), output_row(tall, 1));
        *sum = sum_of_squares(tall.values, tall.columns);
    }
    arena_release(&scratch);
    return (size_t)evaluations + (size_t)jacobians;
}

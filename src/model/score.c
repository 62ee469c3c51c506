/* How far predictions are from what was observed. */
#include "core/error.h"
#include "core/matrix.h"

#include <float.h>
#include <surf/model.h>

static bool is_scored(surf_matrix predicted, surf_matrix observed, size_t row) {
    return all_finite(matrix_row(predicted, row), predicted.columns) &&
           all_finite(matrix_row(observed, row), observed.columns);
}

surf_status surf_score_predictions(surf_matrix predicted, surf_matrix observed, surf_score *score,
                                   surf_error *error) {
    if (predicted.rows != observed.rows || predicted.columns != observed.columns ||
        !matrix_is_well_formed(predicted) || !matrix_is_well_formed(observed))
        return FAIL(error, SURF_BAD_ARGUMENT, "The predictions and the values differ in size.");
    *score = (surf_score){0};
    double unit = DBL_MIN; /* the largest magnitude: squares are taken relative to it */
    for (size_t i = 0; i < observed.rows; ++i) {
        if (!is_scored(predicted, observed, i))
            continue;
        ++score->rows;
        for (size_t j = 0; j < observed.columns; ++j)
            unit = fmax(unit,
                        fmax(fabs(matrix_row(observed, i)[j]), fabs(matrix_row(predicted, i)[j])));
    }
    if (score->rows == 0 || observed.columns == 0)
        return FAIL(error, SURF_BAD_DATA, "No row has both a prediction and a value to score.");

    double squares = 0;
    double absolutes = 0;
    double variation = 0;
    for (size_t j = 0; j < observed.columns; ++j) {
        double mean = 0;
        for (size_t i = 0, seen = 0; i < observed.rows; ++i) {
            if (!is_scored(predicted, observed, i))
                continue;
            const double value = matrix_row(observed, i)[j] / unit;
            const double miss = fabs(matrix_row(predicted, i)[j] - matrix_row(observed, i)[j]);
            const double surprise = value - mean;
            mean += surprise / (double)++seen;
            variation += surprise * (value - mean);
            squares += (miss / unit) * (miss / unit);
            absolutes += miss / unit;
            score->largest_error = fmax(score->largest_error, miss);
        }
    }
    const double cells = (double)score->rows * (double)observed.columns;
    score->rmse = unit * sqrt(squares / cells);
    score->mean_absolute_error = unit * (absolutes / cells);
    score->r_squared = variation > 0 ? 1 - squares / variation : (double)NAN;
    return SURF_OK;
}

size_t surf_likeliest_class(const double *probabilities, size_t classes) {
    size_t best = 0;
    for (size_t j = 1; j < classes; ++j)
        best = probabilities[j] > probabilities[best] ? j : best;
    return classes > 0 && all_finite(probabilities, classes) ? best : SIZE_MAX;
}

double surf_score_classes(surf_matrix predicted, surf_matrix observed, double *confusion) {
    const size_t classes = lesser(predicted.columns, observed.columns);
    double agreeing = 0;
    double scored = 0;
    if (confusion != NULL)
        memset(confusion, 0, classes * classes * sizeof *confusion);
    for (size_t i = 0; i < lesser(predicted.rows, observed.rows); ++i) {
        const size_t guess = surf_likeliest_class(matrix_row(predicted, i), classes);
        const size_t truth = surf_likeliest_class(matrix_row(observed, i), classes);
        if (guess == SIZE_MAX || truth == SIZE_MAX)
            continue;
        ++scored;
        agreeing += guess == truth;
        if (confusion != NULL)
            ++confusion[truth * classes + guess];
    }
    return agreeing / scored;
}

#include "common/scores.h"

#include "common/command.h"
#include "common/models.h"

void report_confusion(report *entries, const surf_variable *target, surf_matrix counts) {
    report *table = report_group(entries, "confusion");
    for (size_t truth = 0; truth < counts.rows; ++truth) {
        report *row = report_group(table, target->categories[truth]);
        for (size_t guess = 0; guess < counts.columns; ++guess)
            report_count(
                row, target->categories[guess],
                (size_t)fmin(fmax(counts.values[truth * counts.columns + guess] + 0.5, 0), 1e18));
    }
}

static void report_misses(report *entries, surf_score score) {
    report_number(entries, "rmse", score.rmse);
    report_number(entries, "mae", score.mean_absolute_error);
    report_number(entries, "max_error", score.largest_error);
    report_number(entries, "r2", score.r_squared);
}

void report_score(report *entries, const surf_model *model, const surf_dataset *data) {
    const size_t classes = classifies(model) ? data->y.columns : 0;
    const surf_output counts = allocate_matrix(classes, classes);
    surf_score score;
    check(surf_model_score(model, data, &score, classes > 0 ? counts.values : NULL, &failure));
    report_count(entries, "rows_scored", score.rows);
    if (classes > 0) {
        report_number(entries, "accuracy", score.accuracy);
        report_confusion(entries, surf_model_describe(model)->schema.targets, view_of(counts));
        return;
    }
    report_misses(entries, score);
}

void report_flow_score(report *entries, surf_matrix predicted, surf_matrix observed) {
    surf_score score;
    surf_summary flows;
    check(surf_score_predictions(predicted, observed, &score, &failure));
    check(surf_summarize(observed, &flows, &failure));
    report_count(entries, "rows_scored", score.rows);
    report_misses(entries, score);
    report_number(entries, "arv", 1 - score.r_squared);
    report_number(entries, "srmse", score.rmse / flows.mean);
}

void report_test(report *entries, const surf_model *model, const surf_dataset *test) {
    surf_score score;
    check(surf_model_score(model, test, &score, NULL, &failure));
    report_count(entries, "test_rows", score.rows);
    report_number(entries, classifies(model) ? "test_accuracy" : "test_rmse",
                  classifies(model) ? score.accuracy : score.rmse);
}

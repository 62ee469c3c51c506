/* rbf-fit: trains a network on a table. */
#include "common/fit_request.h"
#include "common/models.h"
#include "common/reading.h"
#include "common/tables.h"

#include <stdlib.h>

int main(int argc, char **argv) {
    fit_request job = parse_fit_request(argc, argv);
    if (job.output == NULL && !job.check)
        note("No model will be saved, because there is no -o.");
    surf_table *table = read_table(job.data, options_for(MAIN_TABLE));
    if (job.check) {
        report_print(report_reading(table, &job.columns), job.json);
        surf_table_free(table);
        return finish();
    }
    const surf_dataset *data;
    check(surf_dataset_for_training(table, &job.columns, &data, &failure));
    job.fit.schema = &data->schema;

    matched_table test = {0};
    matched_table centers = {0};
    if (job.test != NULL)
        test = read_matched(job.test, options_for(SIDE_TABLE), &data->schema, true);
    if (job.centers != NULL) {
        centers = read_matched(job.centers, options_for(SIDE_TABLE), &data->schema, false);
        job.fit.given_centers = centers.data->x;
        if (centers.data->x.rows == 0)
            stop(EXIT_FAILURE, "%s has no rows, and --centers needs at least one.", job.centers);
    }

    surf_model *model;
    check(surf_rbf_fit(data->x, data->y, &job.fit, &model, &failure));
    report *entries = report_new();
    report_model(entries, model, job.json);
    report_count(entries, "rows_dropped", data->rows_dropped);
    if (job.test != NULL) {
        surf_score score;
        check(surf_score_predictions(predict_all(model, test.data->x), test.data->y, &score,
                                     &failure));
        report_count(entries, "test_rows", score.rows);
        report_number(entries, "test_rmse", score.rmse);
    }
    if (job.output != NULL)
        check(surf_model_save(model, job.output, &failure));
    if (!is_standard_stream(job.output))
        report_print(entries, job.json);

    surf_model_free(model);
    free_matched(centers);
    free_matched(test);
    free_matched((matched_table){table, data});
    return finish();
}

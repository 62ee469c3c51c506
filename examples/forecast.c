/* Learns the chaotic logistic map from its own series, and forecasts ten steps. */
#include <stdio.h>
#include <surf/surf.h>

enum { KNOWN = 200, AHEAD = 10 };

int main(void) {
    double series[KNOWN + AHEAD] = {0.3};
    for (size_t t = 1; t < KNOWN + AHEAD; ++t)
        series[t] = 4 * series[t - 1] * (1 - series[t - 1]);

    surf_dataset_options columns = surf_dataset_defaults();
    columns.lags = (const size_t[]){1};
    columns.lag_count = 1;
    surf_table *table = NULL;
    const surf_dataset *data = NULL;
    surf_model *model = NULL;
    surf_error error;
    double future[AHEAD];
    const bool failed =
        surf_table_from_matrix((surf_matrix){series, KNOWN, 1, 0}, NULL, &table, &error) ||
        surf_dataset_for_training(table, &columns, &data, &error) ||
        surf_rbf_fit_dataset(data, NULL, &model, &error) ||
        surf_model_forecast(model, (surf_matrix){0}, (surf_output){future, AHEAD, 1, 0}, &error);
    if (failed)
        puts(error.message);
    else
        printf("%.2f %.2f\n", future[AHEAD - 1], series[KNOWN + AHEAD - 1]);
    surf_model_free(model);
    surf_dataset_free(data);
    surf_table_free(table);
    return failed;
}

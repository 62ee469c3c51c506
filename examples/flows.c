/* Fits a gravity model to trips between three towns, and shares out 100 trips from a fourth. */
#include <stdio.h>
#include <surf/surf.h>

int main(void) {
    const char *const names[] = {"from", "to", "km", "trips"};
    const double trips[][4] = {{1, 2, 10, 90}, {1, 3, 30, 10}, {2, 1, 10, 40},
                               {2, 3, 20, 10}, {3, 1, 30, 8},  {3, 2, 20, 18}};
    surf_flow_options options = surf_flow_defaults();
    options.origin = "from";
    options.destination = "to";

    const double distances[] = {15, 30};
    const double origins[] = {4, 4};
    const double totals[] = {100, 100};
    double flows[2];
    surf_table *table;
    surf_model *model = NULL;
    surf_error error;
    const bool failed = surf_table_from_matrix((surf_matrix){trips[0], 6, 4, 0}, names, &table,
                                               &error) != SURF_OK ||
                        surf_flow_fit(table, &options, &model, &error) != SURF_OK ||
                        surf_model_predict(model, (surf_matrix){distances, 2, 1, 0},
                                           (surf_output){flows, 2, 1, 0}, &error) != SURF_OK ||
                        surf_flow_normalize(flows, origins, (surf_matrix){totals, 2, 1, 0}, false,
                                            2, &error) != SURF_OK;
    if (failed)
        puts(error.message);
    else
        printf("%.1f near, %.1f far\n", flows[0], flows[1]);
    surf_model_free(model);
    surf_table_free(table);
    return failed;
}

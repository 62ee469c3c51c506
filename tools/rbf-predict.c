/* rbf-predict: applies a model to a table. */
#include "common/models.h"
#include "common/tables.h"

typedef struct request {
    const char *model, *data, *output, *keep;
    bool score, describe, json;
} request;

static request parse_request(int argc, char **argv) {
    request job = {0};
    /* clang-format off */
    const command_option options[] = {
        {"o,output", "FILE", OPTION_TEXT, &job.output, "write the predictions here (standard output)", NULL},
        {"keep", "COLS", OPTION_TEXT, &job.keep, "copy these columns after the predictions", NULL},
        {"score", NULL, OPTION_FLAG, &job.score, "report the errors against the data's own targets; predictions are then written only with -o", NULL},
        {"describe", NULL, OPTION_FLAG, &job.describe, "print the model, and read no data", NULL},
        {"json", NULL, OPTION_FLAG, &job.json, "print either report as JSON", NULL},
        {0}};
    /* clang-format on */
    const command self = {
        .name = "rbf-predict",
        .usage = "MODEL [DATA] [-o FILE] [OPTIONS]",
        .summary = "Writes a row of predictions, as CSV, for each row of DATA (standard input).",
        .example = "rbf-predict houses.surf new.csv --keep address -o prices.csv",
        .least_arguments = 1,
        .most_arguments = 2,
        .options = options,
        .table_options = table_options};
    char **arguments = parse_command_line(&self, argc, argv);
    job.model = arguments[0];
    job.data = arguments[1] != NULL ? arguments[1] : "-";
    if (job.describe && (arguments[1] != NULL || job.output != NULL || job.score))
        stop(EXIT_WRONG_CALL, "--describe takes a model alone: no data, -o or --score.");
    if (job.output == NULL && !job.score && !job.describe)
        job.output = "-";
    if (is_standard_stream(job.output) && (job.json || job.score))
        stop(EXIT_WRONG_CALL, "%s cannot share standard output with the table; give -o a file.",
             job.json ? "--json" : "--score");
    check_output(job.output, (const char *[]){job.model, job.data}, 2);
    return job;
}

static size_t add_kept(const surf_table *table, const char *keep, surf_csv_column *columns) {
    const size_t rows = surf_table_rows(table);
    size_t *kept = allocate(surf_table_columns(table), sizeof *kept);
    size_t count;
    check(surf_table_find(table, keep, kept, &count, &failure));
    for (size_t i = 0; i < count; ++i) {
        const char **texts = allocate(rows, sizeof *texts);
        for (size_t row = 0; row < rows; ++row)
            texts[row] = surf_table_text(table, row, kept[i]);
        columns[i] = (surf_csv_column){.name = surf_table_name(table, kept[i]), .texts = texts};
    }
    return count;
}

static void write_predictions(const request *job, const surf_schema *schema,
                              const surf_table *table, surf_matrix y) {
    surf_csv_column *columns = allocate(y.columns + surf_table_columns(table), sizeof *columns);
    for (size_t j = 0; j < y.columns; ++j)
        columns[j] = (surf_csv_column){format_text("%s_predicted", schema->targets[j].name),
                                       y.values + j, y.stride, NULL};
    const size_t count = y.columns + add_kept(table, job->keep, columns + y.columns);
    check(surf_table_write(job->output, columns, count, y.rows, &failure));
}

static size_t count_missing(surf_matrix y) {
    size_t missing = 0;
    for (size_t row = 0; row < y.rows; ++row)
        missing += isnan(y.values[row * y.stride]) != 0;
    return missing;
}

static void predict(const request *job, const surf_model *model, report *entries) {
    const surf_schema *schema = &surf_model_describe(model)->schema;
    surf_table_options options = options_for(MAIN_TABLE);
    options.verbatim = job->keep;
    options.keep_empty_rows = true;
    const matched_table input = read_matched(job->data, options, schema, job->score);
    const surf_matrix y = predict_all(model, input.data->x);
    const size_t missing = count_missing(y);
    if (missing > 0)
        note("%zu of %zu rows have no prediction, for lack of a usable input.", missing, y.rows);
    report_count(entries, "rows", y.rows);
    if (job->score) {
        surf_score score;
        check(surf_score_predictions(y, input.data->y, &score, &failure));
        report_count(entries, "rows_scored", score.rows);
        report_number(entries, "rmse", score.rmse);
        report_number(entries, "mae", score.mean_absolute_error);
        report_number(entries, "max_error", score.largest_error);
        report_number(entries, "r2", score.r_squared);
    }
    if (job->output != NULL)
        write_predictions(job, schema, input.table, y);
    free_matched(input);
}

int main(int argc, char **argv) {
    const request job = parse_request(argc, argv);
    surf_model *model;
    check(surf_model_load(job.model, &model, &failure));
    report *entries = report_new();
    if (job.describe)
        report_model(entries, model, true);
    else
        predict(&job, model, entries);
    if (job.describe || job.score || job.json)
        report_print(entries, job.json);
    surf_model_free(model);
    return finish();
}

#include "common/models.h"

#include "common/command.h"

void report_names(report *entries, const char *key, const surf_variable *variables, size_t count) {
    const char **names = allocate(count, sizeof *names);
    for (size_t i = 0; i < count; ++i)
        names[i] = variables[i].name;
    report_texts(entries, key, names, count);
}

void report_summary(report *column, surf_summary summary) {
    report_number(column, "mean", summary.mean);
    report_number(column, "min", summary.min);
    report_number(column, "max", summary.max);
}

static void report_summaries(report *columns, const surf_variable *variables, size_t count,
                             const surf_summary *summaries) {
    for (const surf_variable *variable = variables; variable < variables + count; ++variable) {
        report *column = report_group(columns, variable->name);
        if (variable->type == SURF_COLUMN_CATEGORY)
            report_texts(column, "categories", variable->categories, variable->category_count);
        else
            report_summary(column, *summaries);
        summaries += variable->type == SURF_COLUMN_CATEGORY ? variable->category_count : 1;
    }
}

static void report_layers(report *entries, const surf_model *model) {
    surf_layer layer;
    surf_model_layer(model, 0, &layer);
    report_text(entries, "kernel", surf_kernel_names()[layer.kernel]);
    report_number(entries, "epsilon", layer.epsilon);
    if (layer.power != 0 && layer.kernel != SURF_KERNEL_WENDLAND)
        report_number(entries, "power", layer.power);
    surf_model_layer(model, surf_model_describe(model)->layers - 1, &layer);
    report_integer(entries, "degree", layer.terms.rows > 0 ? layer.degree : SURF_DEGREE_NONE);
}

void report_model(report *entries, const surf_model *model, bool in_full) {
    const surf_model_info *info = surf_model_describe(model);
    const surf_schema *schema = &info->schema;
    report_count(entries, "rows", info->report.rows);
    report_names(entries, "inputs", schema->inputs, schema->input_count);
    report_names(entries, "targets", schema->targets, schema->target_count);
    if (in_full) {
        report *columns = report_group(entries, "columns");
        report_summaries(columns, schema->inputs, schema->input_count, info->summaries);
        report_summaries(columns, schema->targets, schema->target_count,
                         info->summaries + info->inputs);
    }
    report_count(entries, "centers", info->centers.rows);
    report_layers(entries, model);
    report_number(entries, "ridge", info->report.ridge);
    report_text(entries, "scale", surf_scale_names()[info->report.scale]);
    report_number(entries, "train_rmse", info->report.train_rmse);
    report_number(entries, "validation_rmse", info->report.validation_rmse);
}

surf_matrix predict_all(const surf_model *model, surf_matrix x) {
    const size_t targets = surf_model_describe(model)->targets;
    const surf_output y = {allocate(x.rows, targets * sizeof(double)), x.rows, targets, targets};
    check(surf_model_predict(model, x, y, &failure));
    return (surf_matrix){y.values, y.rows, y.columns, y.stride};
}

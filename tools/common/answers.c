#include "common/answers.h"

#include "common/command.h"
#include "common/models.h"

void add_numbers(answers *table, const char *name, surf_matrix values, size_t column) {
    table->columns[table->count++] =
        (surf_csv_column){name, values.values + column, values.stride, NULL};
}

static void add_labels(answers *table, const surf_variable *target) {
    const surf_matrix y = table->predicted;
    const char **labels = allocate(y.rows, sizeof *labels);
    for (size_t row = 0; row < y.rows; ++row) {
        const size_t best = surf_likeliest_class(y.values + row * y.stride, y.columns);
        labels[row] = best != SIZE_MAX ? target->categories[best] : "";
    }
    table->columns[table->count++] =
        (surf_csv_column){.name = format_text("%s_predicted", target->name), .texts = labels};
}

answers answers_from(const surf_model *model, surf_matrix predicted, size_t more) {
    const surf_variable *targets = surf_model_describe(model)->schema.targets;
    answers table = {allocate(predicted.columns + more, sizeof *table.columns), 0, predicted};
    if (classifies(model))
        add_labels(&table, targets);
    for (size_t j = 0; !classifies(model) && j < predicted.columns; ++j)
        add_numbers(&table, format_text("%s_predicted", targets[j].name), predicted, j);
    return table;
}

static const char *output_name(const surf_model *model, size_t index) {
    const surf_variable *targets = surf_model_describe(model)->schema.targets;
    return classifies(model) ? format_text("p_%s", targets->categories[index])
                             : targets[index].name;
}

/* A category has no derivative. */
static void add_gradients(answers *table, const surf_model *model, surf_matrix gradients) {
    const surf_model_info *info = surf_model_describe(model);
    for (size_t j = 0, column = 0; j < info->targets; ++j)
        for (size_t i = 0; i < info->schema.input_count; ++i) {
            const surf_variable *input = &info->schema.inputs[i];
            if (input->type == SURF_COLUMN_CATEGORY)
                column += input->category_count;
            else
                add_numbers(table, format_text("d%s/d%s", output_name(model, j), label_of(input)),
                            gradients, column++);
        }
}

answers answers_at(const surf_model *model, surf_matrix x, extras wanted, size_t more) {
    const size_t targets = surf_model_describe(model)->targets;
    const surf_output y = allocate_matrix(x.rows, targets);
    const surf_output deviations = allocate_matrix(x.rows, wanted.uncertainty ? targets : 0);
    const surf_output gradients =
        allocate_matrix(x.rows, wanted.gradient ? targets * x.columns : 0);
    if (wanted.uncertainty)
        check(surf_model_uncertainty(model, x, deviations, &failure));
    check(wanted.gradient ? surf_model_gradient(model, x, y, gradients, &failure)
                          : surf_model_predict(model, x, y, &failure));
    answers table = answers_from(model, view_of(y), 1 + targets + gradients.columns + more);
    for (size_t j = 0; j < deviations.columns; ++j)
        add_numbers(&table, format_text("%s_sd", output_name(model, j)), view_of(deviations), j);
    if (wanted.gradient)
        add_gradients(&table, model, view_of(gradients));
    for (size_t j = 0; wanted.probabilities && j < targets; ++j)
        add_numbers(&table, output_name(model, j), table.predicted, j);
    return table;
}

void add_kept(answers *table, const surf_table *data, const char *list) {
    const size_t rows = surf_table_rows(data);
    size_t *kept = allocate(surf_table_columns(data), sizeof *kept);
    size_t count;
    check(surf_table_find(data, list, kept, &count, &failure));
    for (size_t i = 0; i < count; ++i) {
        const char **texts = allocate(rows, sizeof *texts);
        for (size_t row = 0; row < rows; ++row)
            texts[row] = surf_table_text(data, row, kept[i]);
        table->columns[table->count++] =
            (surf_csv_column){.name = surf_table_name(data, kept[i]), .texts = texts};
    }
}

#include "common/answers.h"

#include "common/command.h"
#include "common/models.h"

void add_numbers(answers *table, const char *name, surf_matrix values, size_t column) {
    table->columns[table->count++] =
        (surf_csv_column){name, values.values + column, values.stride, NULL};
}

static void add_predictions(answers *table) {
    const surf_variable *targets = surf_model_describe(table->model)->schema.targets;
    if (classifies(table->model)) {
        table->labels = allocate(table->block_rows, sizeof *table->labels);
        table->columns[table->count++] = (surf_csv_column){
            .name = format_text("%s_predicted", targets->name), .texts = table->labels};
    }
    for (size_t j = 0; table->labels == NULL && j < table->predicted.columns; ++j)
        add_numbers(table, format_text("%s_predicted", targets[j].name), view_of(table->predicted),
                    j);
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

answers answers_new(const surf_model *model, extras wanted, size_t rows, size_t more) {
    enum { BLOCK_CELLS = 1 << 21, LEAST_ROWS = 512 };
    const surf_model_info *info = surf_model_describe(model);
    const size_t slopes = wanted.gradient ? info->targets * info->inputs : 0;
    const size_t room = 1 + 2 * info->targets + slopes + more;
    const size_t most = LEAST_ROWS + BLOCK_CELLS / (room + info->inputs);
    rows = rows < most ? rows : most;
    answers table = {.model = model,
                     .columns = allocate(room, sizeof *table.columns),
                     .block_rows = rows,
                     .predicted = allocate_matrix(rows, info->targets),
                     .deviations = allocate_matrix(rows, wanted.uncertainty ? info->targets : 0),
                     .gradients = allocate_matrix(rows, slopes)};
    add_predictions(&table);
    for (size_t j = 0; j < table.deviations.columns; ++j)
        add_numbers(&table, format_text("%s_sd", output_name(model, j)), view_of(table.deviations),
                    j);
    if (wanted.gradient)
        add_gradients(&table, model, view_of(table.gradients));
    for (size_t j = 0; wanted.probabilities && j < info->targets; ++j)
        add_numbers(&table, output_name(model, j), view_of(table.predicted), j);
    return table;
}

void add_kept(answers *table, const surf_table *data, const char *list) {
    table->data = data;
    table->kept = allocate(surf_table_columns(data), sizeof *table->kept);
    check(surf_table_find(data, list, table->kept, &table->kept_count, &failure));
    table->kept_texts = allocate(table->kept_count * table->block_rows, sizeof *table->kept_texts);
    for (size_t i = 0; i < table->kept_count; ++i)
        table->columns[table->count++] =
            (surf_csv_column){.name = surf_table_name(data, table->kept[i]),
                              .texts = table->kept_texts + i * table->block_rows};
}

void answer_block(answers *table, surf_matrix x) {
    const surf_model *model = table->model;
    table->predicted.rows = table->deviations.rows = table->gradients.rows = x.rows;
    if (table->deviations.columns > 0)
        check(surf_model_uncertainty(model, x, table->deviations, &failure));
    if (table->known != NULL)
        memcpy(table->predicted.values, table->known + table->rows, x.rows * sizeof(double));
    else
        check(table->gradients.columns > 0
                  ? surf_model_gradient(model, x, table->predicted, table->gradients, &failure)
                  : surf_model_predict(model, x, table->predicted, &failure));
    const surf_variable *target = surf_model_describe(model)->schema.targets;
    for (size_t row = 0; row < x.rows; ++row) {
        const double *y = table->predicted.values + row * table->predicted.stride;
        table->missing += isnan(*y) != 0;
        if (table->labels != NULL)
            table->labels[row] =
                isnan(*y) ? ""
                          : target->categories[surf_likeliest_class(y, table->predicted.columns)];
        for (size_t i = 0; i < table->kept_count; ++i)
            table->kept_texts[i * table->block_rows + row] =
                surf_table_text(table->data, table->rows + row, table->kept[i]);
    }
    table->far += surf_model_count_far(model, x);
    table->rows += x.rows;
}

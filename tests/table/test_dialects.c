/* A seeded property: one table, written in any dialect, gives the same arrays. */
#include "support/tables.h"

enum { COLUMNS = 4, LABELS = 3 };

typedef struct dialect {
    const char *delimiter, *line_end;
    bool decimal_comma, grouped, all_quoted, decorated, wide;
} dialect;

static void put(FILE *file, const dialect *style, const char *text) {
    for (; *text != '\0'; ++text) {
        fputc(*text, file);
        if (style->wide)
            fputc(0, file);
    }
}

static void put_cell(FILE *file, const dialect *style, const char *text, bool last) {
    const bool quoted = style->all_quoted || strchr(text, style->delimiter[0]) != NULL ||
                        strpbrk(text, "\n\"") != NULL;
    put(file, style, quoted ? "\"" : "");
    put(file, style, text);
    put(file, style, quoted ? "\"" : "");
    put(file, style, last ? style->line_end : style->delimiter);
}

static void put_number(FILE *file, const dialect *style, long hundredths, bool last) {
    const char *marks = style->decimal_comma ? ",." : ".,";
    const long whole = labs(hundredths) / 100;
    char text[64];
    int length = snprintf(text, sizeof text, "%s", hundredths < 0 ? "-" : "");
    if (style->grouped && whole >= 1000)
        length += snprintf(text + length, 32, "%ld%c%03ld", whole / 1000, marks[1], whole % 1000);
    else
        length += snprintf(text + length, 32, "%ld", whole);
    if (hundredths % 100 != 0)
        snprintf(text + length, 8, "%c%02ld", marks[0], labs(hundredths) % 100);
    put_cell(file, style, text, last);
}

static long number_for(size_t row, size_t column) {
    const long hundredths = (long)(random_bits(column, row) % 2000000) - 1000000;
    return row % 5 == 4 ? hundredths / 100 * 100 : hundredths;
}

/* The second label looks like two rows of data, to a reader that starts inside it. */
static void write_table(const dialect *style, size_t rows) {
    const char *const labels[LABELS] = {"a \"\"b\"\"", "b\n1,2,3,4\n5;6;7;8\nc", "C"};
    FILE *file = fopen("dialect.csv", "wb");
    require(file != NULL);
    for (size_t i = below(3); style->decorated && i > 0; --i) {
        put(file, style, "A title");
        put(file, style, style->line_end);
    }
    for (size_t j = 0; j < COLUMNS; ++j)
        put_cell(file, style, (const char *[]){"u", "label", "v", "w"}[j], j + 1 == COLUMNS);
    for (size_t i = 0; i < rows; ++i) {
        put_number(file, style, number_for(i, 0), false);
        put_cell(file, style, labels[i % LABELS], false);
        put_number(file, style, number_for(i, 2), false);
        put_number(file, style, number_for(i, 3), true);
        put(file, style, style->decorated && below(50) == 0 ? style->line_end : "");
    }
    put(file, style, style->decorated ? "The end" : "");
    fclose(file);
}

static void check_dialect(size_t rows) {
    dialect style = {.delimiter = (const char *[]){",", ";", "\t", "|", "   "}[below(5)]};
    style.line_end = (const char *[]){"\n", "\r\n", "\r"}[below(3)];
    const size_t flags = below(64);
    style.decimal_comma = (flags & 1U) != 0;
    style.grouped = (flags & 2U) != 0;
    style.all_quoted = (flags & 4U) != 0;
    style.decorated = (flags & 8U) != 0;
    style.wide = flags >= 48;
    write_table(&style, rows);

    surf_table_options options = surf_table_defaults();
    options.encoding = style.wide ? "utf-16le" : NULL;
    surf_set_threads(1 + below(4));
    const surf_table *table;
    const surf_dataset *data;
    assert_ok(try_file("dialect.csv", &options, &table));
    assert_ok(surf_dataset_for_training(table, NULL, &data, ERROR));
    require(data->x.rows == rows && data->x.columns == 2 + LABELS);
    for (size_t i = 0; i < rows; ++i) {
        const double *x = matrix_row(data->x, i);
        require(x[0] == (double)number_for(i, 0) / 100 && x[1 + i % LABELS] == 1 &&
                x[4] == (double)number_for(i, 2) / 100 &&
                matrix_row(data->y, i)[0] == (double)number_for(i, 3) / 100);
    }
    surf_dataset_free(data);
}

TEST(small_tables) {
    for (size_t trial = 0; trial < 400; ++trial)
        check_dialect(6 + below(40));
}

TEST(tables_of_many_pieces_and_windows) {
    for (size_t trial = 0; trial < 12; ++trial)
        check_dialect(20000 + below(200000));
}

TEST(a_stray_word_is_found_however_late) {
    FILE *file = fopen("late.csv", "w");
    require(file != NULL);
    for (size_t i = 1; i <= 900000; ++i)
        fputs(i == 899999 ? "1,l0\r\n" : "1,10\r\n", file);
    fclose(file);
    const surf_table *table;
    const surf_dataset *data;
    assert_ok(try_file("late.csv", NULL, &table));
    assert_fails(surf_dataset_for_training(table, NULL, &data, ERROR), SURF_BAD_DATA,
                 "line 899999, column 2");
}

RUN_TESTS(CASE(small_tables), CASE(tables_of_many_pieces_and_windows),
          CASE(a_stray_word_is_found_however_late))

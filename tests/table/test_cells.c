#include "support/tables.h"

/* A column of these cells beside a column of 1s. */
static const char *column_of(const char *cells) {
    char *list = arena_string(&test_memory, cells);
    const char *text = "v;one\n";
    for (const char *cell; (cell = strsep(&list, "|")) != NULL;)
        text = arena_format(&test_memory, "%s%s;1\n", text, cell);
    return text;
}

static surf_status first_column(const char *text, const surf_table_options *options,
                                surf_matrix *numbers) {
    const surf_table *table;
    assert_ok(try_table(text, options, &table));
    return surf_table_numbers(table, 0, numbers, ERROR);
}

TEST(every_spelling_gives_the_exact_double) {
    const struct {
        const char *cells;
        double first;
    } cases[] = {{"1,5", 1.5},
                 {"+2", 2},
                 {"\u22123.5", -3.5},
                 {"1D3", 1000},
                 {"2,5d-1", 0.25},
                 {"3504.", 3504},
                 {".28", 0.28},
                 {"12.3%", 0.123},
                 {"12,3\u00A0%", 0.123},
                 {"$1,234.50", 1234.5},
                 {"-$7", -7},
                 {"1.234,5 \u20AC", 1234.5},
                 {"(1,234.5)", -1234.5},
                 {"1,234,567", 1234567},
                 {"1.234.567", 1234567},
                 {"1 234,5", 1234.5},
                 {"1'234.5", 1234.5},
                 {"12,34,567.5", 1234567.5},
                 {"0,123", 0.123},
                 {"4.5-", -4.5},
                 {"\uFF19\uFF0E\uFF17", 9.7},
                 {"\" 8 \"", 8},
                 {"1.234", 1.234},
                 {"1,234|2,5", 1.234},
                 {"1,234|2.5", 1234},
                 {"1.234|2,5", 1234},
                 {"1,234%|2.5%", 12.34},
                 {"1970-01-02", 1},
                 {"2000-03-01T18:00:00+06:00", 11017.5},
                 {"1969-12-31 12:00:00.0Z", -0.5}};
    for (size_t i = 0; i < COUNT_OF(cases); ++i)
        if (number_at(table_of(column_of(cases[i].cells)), 0, 0) != cases[i].first)
            fail_msg("%s was misread", cases[i].cells);
}

TEST(missing_values_have_many_names) {
    const char *const na[] = {"-999", "none", NULL};
    surf_table_options options = surf_table_defaults();
    options.na = na;
    surf_matrix numbers;
    assert_ok(
        first_column(column_of("5||NA|nan|N/A|null|?|#DIV/0!|#N/A|#NAME?|Err:502|-999.0|none"),
                     &options, &numbers));
    assert_int_equal(numbers.rows, 13);
    for (size_t i = 1; i < numbers.rows; ++i)
        assert_true(isnan(matrix_row(numbers, i)[0]));
}

TEST(other_columns_settle_a_comma_but_never_a_point) {
    surf_matrix numbers;
    assert_true(number_at(table_of("a;b\n1,234;2,5\n"), 0, 0) == 1.234);
    assert_true(number_at(table_of("a;b\n1,234;2.5\n"), 0, 0) == 1234);
    assert_fails(first_column("a;b\n7;1\n1,234;2\n", NULL, &numbers), SURF_BAD_DATA,
                 "line 3, column 1 (a): 1,234 could");
    assert_fails(first_column("a;b\n1.234;2,5\n", NULL, &numbers), SURF_BAD_DATA,
                 "--decimal 1=point");
    surf_table_options options = surf_table_defaults();
    options.decimal = SURF_DECIMAL_COMMA;
    assert_ok(first_column("a;b\n1.234;2,5\n", &options, &numbers));
    assert_true(numbers.values[0] == 1234);
    options.point_columns = "a";
    assert_ok(first_column("a;b\n1.234;2,5\n", &options, &numbers));
    assert_true(numbers.values[0] == 1.234);
}

TEST(what_is_not_a_number_never_becomes_one) {
    const char *const wrong[] = {
        "oops", "inf", "-Infinity", "1e999",  "14.6 9",     "1,5",        "1.2.3", "12kg",
        "0x10", "-",   "1e",        "1,23,4", "2024-02-30", "2024-02-03", "5,",    "--5"};
    surf_matrix numbers;
    for (size_t i = 0; i < COUNT_OF(wrong); ++i)
        assert_fails(first_column(column_of(arena_format(&test_memory, "1.5|2.5|%s", wrong[i])),
                                  NULL, &numbers),
                     SURF_BAD_DATA, "line 4, column 1");
}

TEST(formulas_are_written_as_text) {
    const char *const texts[] = {"=1+1", "@sum", "-2+3", "-2.5", "+a,b"};
    assert_ok(
        surf_table_write("out.csv", &(surf_csv_column){.name = "=x", .texts = texts}, 1, 5, ERROR));
    assert_string_equal(read_bytes("out.csv", NULL), "'=x\n'=1+1\n'@sum\n'-2+3\n-2.5\n\"'+a,b\"\n");
}

RUN_TESTS(CASE(every_spelling_gives_the_exact_double), CASE(missing_values_have_many_names),
          CASE(other_columns_settle_a_comma_but_never_a_point),
          CASE(what_is_not_a_number_never_becomes_one), CASE(formulas_are_written_as_text))

/* Clean CSV, in and out. */
#include "support/tables.h"

TEST(a_header_is_told_from_data) {
    const surf_table *table = table_of("x,y\n1,2.5\n-3e2,4\n");
    assert_int_equal(surf_table_rows(table), 2);
    assert_string_equal(surf_table_name(table, 1), "y");
    assert_true(number_at(table, 1, 0) == -300);
    table = table_of("1,2.5\r\n3,4");
    assert_int_equal(surf_table_rows(table), 2);
    assert_string_equal(surf_table_name(table, 1), "column_2");
    assert_true(number_at(table, 1, 1) == 4);
}

TEST(quotes_hold_commas_quotes_and_line_breaks) {
    surf_table_options options = surf_table_defaults();
    options.verbatim = "a, b";
    const surf_table *table;
    assert_ok(try_table("\"a, b\",c\n\"x \"\"y\"\"\nz\",\"1\"\n007,2\n", &options, &table));
    assert_string_equal(surf_table_text(table, 0, 0), "x \"y\"\nz");
    assert_string_equal(surf_table_text(table, 1, 0), "007");
    assert_true(number_at(table, 0, 1) == 1);
}

TEST(faults_are_named_by_line_and_column) {
    const surf_dataset *data;
    assert_fails(try_training("x,y\n1,2\n\n3,oops\n4,5\n", NULL, &data), SURF_BAD_DATA,
                 "line 4, column 2 (y): \"oops\"");
    assert_fails(try_training("x,y\n1,2\n1e999,3\n", NULL, &data), SURF_BAD_DATA, "line 3");
    assert_fails(try_training("x,y\n1,2\n3\n4,5\n", NULL, &data), SURF_BAD_DATA,
                 "line 3 has 1 field");
    assert_fails(try_training("x,y\n1,2\n\"3,4\n", NULL, &data), SURF_BAD_DATA, "never closed");
    assert_fails(try_training("", NULL, &data), SURF_BAD_DATA, "is empty");
    assert_fails(try_training("x,y\n", NULL, &data), SURF_BAD_DATA, "no rows");
}

TEST(columns_are_found_by_name_then_case_then_number) {
    const surf_table *table = table_of("a,A,3,Bee\n1,2,3,4\n");
    size_t columns[4];
    size_t count;
    assert_ok(surf_table_find(table, "A, bee,3,1", columns, &count, ERROR));
    assert_memory_equal(columns, ((size_t[]){1, 3, 2, 0}), sizeof columns);
    assert_fails(surf_table_find(table, "a,9", columns, &count, ERROR), SURF_BAD_ARGUMENT, "\"9\"");
}

TEST(training_takes_the_columns_asked_for_and_drops_gaps) {
    surf_dataset_options options = surf_dataset_defaults();
    options.target = "b";
    options.ignore = "c";
    const surf_dataset *data;
    assert_ok(try_training("a,b,c,d\n1,2,,4\n5,,7,8\n9,10,11,12\n", &options, &data));
    assert_int_equal(data->rows_dropped, 1);
    assert_true(noted("Dropped 1 of 3 rows"));
    assert_memory_equal(data->x.values, ((double[]){1, 4, 9, 12}), 4 * sizeof(double));
    assert_true(matrix_row(data->y, 1)[0] == 10);
}

TEST(written_numbers_read_back_exactly) {
    enum { ROWS = 300000 };
    const surf_output values = uniform_matrix(ROWS, 1);
    for (size_t i = 0; i < ROWS; ++i)
        values.values[i] = i % 1000 == 7 ? (double)NAN : normal() * pow(10, uniform(-300, 300));
    assert_ok(surf_table_write("out.csv", &(surf_csv_column){"v", values.values, 1, NULL}, 1, ROWS,
                               ERROR));
    const surf_table *table;
    assert_ok(try_file("out.csv", NULL, &table));
    assert_int_equal(surf_table_rows(table), ROWS);
    for (size_t i = 0; i < ROWS; ++i)
        require(i % 1000 == 7 ? isnan(number_at(table, i, 0))
                              : number_at(table, i, 0) == values.values[i]);
}

TEST(summaries_keep_their_digits_at_any_offset_and_size) {
    const surf_output values = new_matrix(&test_memory, 3000, 3);
    for (size_t i = 0; i < values.rows; ++i) {
        const double sign = i < 1500 ? 1 : -1;
        memcpy(output_row(values, i), (double[]){1e12 + sign, 1e308 * sign, 1e-300 * sign}, 24);
    }
    surf_summary summaries[3];
    assert_ok(surf_summarize(matrix_of(values), summaries, ERROR));
    assert_near(summaries[0].mean, 1e12, 1e-3);
    assert_near(summaries[0].deviation, 1, 1e-3);
    assert_near(summaries[1].deviation / 1e308, 1, 1e-12);
    assert_near(summaries[2].deviation / 1e-300, 1, 1e-12);
}

RUN_TESTS(CASE(a_header_is_told_from_data), CASE(quotes_hold_commas_quotes_and_line_breaks),
          CASE(faults_are_named_by_line_and_column),
          CASE(columns_are_found_by_name_then_case_then_number),
          CASE(training_takes_the_columns_asked_for_and_drops_gaps),
          CASE(written_numbers_read_back_exactly),
          CASE(summaries_keep_their_digits_at_any_offset_and_size))

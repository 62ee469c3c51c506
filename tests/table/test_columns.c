/* Which columns are used, and how they are encoded. */
#include "support/tables.h"

static const char shop[] = "id,day,note,colour,new,size,price\n"
                           "7,2024-01-01,one,Red,TRUE,1,10\n"
                           "3,2024-01-02,two, red ,false,2,20\n"
                           "9,2024-01-03,three,\u00C9CRU,true,1,30\n"
                           "4,2024-01-04,four,\u00E9cru,False,3,40\n";

TEST(labels_are_one_hot_and_names_of_rows_are_left_out) {
    const surf_dataset *data;
    assert_ok(try_training(shop, NULL, &data));
    assert_int_equal(data->x.columns, 5);
    assert_memory_equal(matrix_row(data->x, 1), ((double[]){1, 0, 1, 0, 2}), 5 * sizeof(double));
    assert_memory_equal(matrix_row(data->x, 2), ((double[]){0, 1, 0, 1, 1}), 5 * sizeof(double));
    assert_true(noted("\"id\", which looks like row numbers") &&
                noted("\"day\", which looks like dates") &&
                noted("\"note\", which looks like free text"));
}

TEST(times_and_categories_can_be_asked_for_and_encoded_from_text) {
    surf_dataset_options options = surf_dataset_defaults();
    options.inputs = "day,size,colour";
    options.categorical = "size";
    const surf_dataset *data;
    assert_ok(try_training(shop, &options, &data));
    const double expected[] = {19726, 0, 0, 1, 0, 1};
    assert_memory_equal(matrix_row(data->x, 3), expected, sizeof expected);
    double x[6];
    assert_ok(surf_schema_encode(&data->schema, (const char *[]){"2024-01-04", "3.0", " \u00C9cru"},
                                 x, ERROR));
    assert_memory_equal(x, expected, sizeof expected);
    assert_ok(surf_schema_encode(&data->schema, (const char *[]){"NA", "3", "mauve"}, x, ERROR));
    assert_true(isnan(x[0]) && isnan(x[4]));
    assert_fails(surf_schema_encode(&data->schema, (const char *[]){"5", "3", "red"}, x, ERROR),
                 SURF_BAD_DATA, "ISO 8601");
}

TEST(row_numbers_stay_if_they_are_the_only_input) {
    const surf_dataset *data;
    assert_ok(try_training("index,y\n1,5\n2,6\n3,8\n", NULL, &data));
    assert_string_equal(data->schema.inputs[0].name, "index");
    assert_ok(try_training("id,x,y\n1,1,5\n1,2,6\n3,3,8\n", NULL, &data));
    assert_int_equal(data->x.columns, 2);
}

TEST(unlikely_targets_and_mostly_missing_rows_stop_a_fit) {
    const surf_dataset *data;
    assert_fails(try_training("x,userId\n1,5\n2,6\n3,8\n", NULL, &data), SURF_BAD_DATA,
                 "row numbers; name the column to predict with --target");
    assert_fails(try_training("x,who\n1,a\n2,b\n3,c\n", NULL, &data), SURF_BAD_DATA, "free text");
    assert_fails(try_training("x,w,y\n1,,5\n2,,6\n3,1,8\n", NULL, &data), SURF_BAD_DATA,
                 "2 of them in \"w\"");
    assert_fails(try_training("x,y\nn.d.,5\nn.d.,6\n0.5,8\nn.d.,9\n", NULL, &data), SURF_BAD_DATA,
                 "--na");
}

RUN_TESTS(CASE(labels_are_one_hot_and_names_of_rows_are_left_out),
          CASE(times_and_categories_can_be_asked_for_and_encoded_from_text),
          CASE(row_numbers_stay_if_they_are_the_only_input),
          CASE(unlikely_targets_and_mostly_missing_rows_stop_a_fit))

/* Whatever the values, a job gives finite results or an error with a message. */
#include "support/jobs.h"

static void run_all(surf_matrix rows, const char *what) {
    for (size_t job = 0; job < JOBS; ++job) {
        double digest;
        problem_found = (surf_error){0};
        const surf_status status = run_job(job, rows, "job", &digest, ERROR);
        if (status == SURF_OK ? !isfinite(digest)
                              : problem_found.status != status || status == SURF_OUT_OF_MEMORY ||
                                    strlen(problem_found.message) < 10)
            fail_at(__FILE__, __LINE__, "job %zu gives %d, \"%s\", on %s", job, status,
                    problem_found.message, what);
    }
}

TEST(no_rows_few_rows_and_equal_rows) {
    const surf_output rows = job_rows(36);
    for (size_t count = 0; count <= 3; ++count)
        run_all(matrix_of(output_rows(rows, 0, count)), "few rows");
    for (size_t i = 0; i < rows.rows; ++i)
        memcpy(output_row(rows, i) + 3, (double[]){1, 2, 3}, 3 * sizeof(double));
    run_all(matrix_of(rows), "equal rows");
}

TEST(huge_tiny_and_missing_values) {
    const double factors[] = {1e300, 1e-300, -1.5e307, NAN, INFINITY};
    for (size_t k = 0; k < 3 * COUNT_OF(factors); ++k) {
        const surf_output rows = job_rows(36);
        /* One cell, one input, or every input and the target. */
        for (size_t i = 0; i < (k % 3 == 0 ? 1 : rows.rows); ++i)
            for (size_t j = 3; j < (k % 3 == 2 ? 6 : 4); ++j)
                output_row(rows, i)[j] *= factors[k / 3];
        run_all(matrix_of(rows), arena_format(&test_memory, "%g, case %zu", factors[k / 3], k % 3));
    }
}

TEST(queries_may_be_anything) {
    const double values[] = {0, 1e-300, 1e300, -1e300, INFINITY, NAN};
    const surf_matrix rows = matrix_of(job_rows(36));
    for (size_t job = 0; job < MODEL_JOBS; ++job) {
        surf_model *model;
        assert_ok(run_job(job, rows, "job", &(double){0}, ERROR));
        assert_ok(surf_model_load("job.surf", &model, ERROR));
        const size_t targets = surf_model_describe(model)->targets;
        for (size_t k = 0; k < COUNT_OF(values); ++k) {
            const surf_matrix x = {(double[]){values[k], 3}, 1, 2, 0};
            double y[2];
            assert_ok(surf_model_gradient(model, x, (surf_output){y, 1, targets, 0},
                                          (surf_output){(double[4]){0}, 1, 2 * targets, 0}, ERROR));
            require(!isinf(y[0]) && (k != 1 || isfinite(y[0])) &&
                    (!isnan(values[k]) || isnan(y[0])));
            assert_ok(surf_model_predict(model, matrix_rows(x, 0, 0),
                                         (surf_output){y, 0, targets, 0}, ERROR));
        }
        surf_model_free(model);
    }
}

RUN_TESTS(CASE(no_rows_few_rows_and_equal_rows), CASE(huge_tiny_and_missing_values),
          CASE(queries_may_be_anything))

/* What every test uses. */
#ifndef SUPPORT_CHECK_H
#define SUPPORT_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/matrix.h"
#include "core/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <surf/surf.h>

/* Tells the static analyzer that a failed check does not return. */
_Noreturn void fail_at(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define require(condition) ((condition) ? (void)0 : fail_at(__FILE__, __LINE__, "%s", #condition))

/* cmocka's own comparison rounds to float. */
#define assert_near(actual, expected, tolerance)                                                   \
    check_between(actual, (expected) - (tolerance), (expected) + (tolerance), #actual, __FILE__,   \
                  __LINE__)
#define assert_at_most(actual, limit)                                                              \
    check_between(actual, -INFINITY, limit, #actual, __FILE__, __LINE__)
#define assert_at_least(actual, limit)                                                             \
    check_between(actual, limit, INFINITY, #actual, __FILE__, __LINE__)
void check_between(double actual, double least, double most, const char *text, const char *file,
                   int line);

/* Calls in tests report to this. */
extern surf_error problem_found;
#define ERROR (&problem_found)
#define assert_ok(call)                                                                            \
    ((call) == SURF_OK ? (void)0 : fail_at(__FILE__, __LINE__, "%s", problem_found.message))
#define assert_fails(call, status, words) check_failure(call, status, words, __FILE__, __LINE__)
void check_failure(surf_status actual, surf_status expected, const char *words, const char *file,
                   int line);

/* Collects notes; `noted` tells whether one since the last reset holds these words. */
surf_notes fresh_notes(void);
bool noted(const char *words);

/* Memory that lasts for the whole test program. */
extern arena test_memory;

/* Each returns its path. */
const char *write_bytes(const char *path, const void *bytes, size_t size);
const char *write_text(const char *path, const char *text);

/* With a NUL after the end. */
char *read_bytes(const char *path, size_t *size);

/* Both end the program as skipped if what they need is not here. */
const char *data_path(const char *name);
void require_instruction_set(void);

/* Draws from one seeded stream. */
void restart_random(uint64_t seed);
double uniform(double low, double high);
double normal(void);
size_t below(size_t limit);
surf_output uniform_matrix(size_t rows, size_t columns);

#define RUN_TESTS(...)                                                                             \
    int main(void) {                                                                               \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                           \
        require_instruction_set();                                                                 \
        const int failures = cmocka_run_group_tests(tests, NULL, NULL);                            \
        arena_release(&test_memory);                                                               \
        return failures;                                                                           \
    }
#define TEST(name) static void name(void **state __attribute__((unused)))
#define CASE(name) cmocka_unit_test(name)

#endif

#include "support/scans.h"

TEST(it_finds_the_optimum_among_many_minima_at_any_thread_count) {
    for (size_t trial = 0; trial < 10; ++trial) {
        surf_search search = many_minima(trial % 2 == 1);
        search.seed = trial;
        double points[2][10];
        for (size_t threads = 1; threads <= 2; ++threads) {
            double value;
            surf_set_threads(threads);
            assert_ok(surf_search_minimum(&search, points[threads - 1], &value, ERROR));
            assert_near(value, 0, 1e-3);
        }
        assert_memory_equal(points[0], points[1], sizeof points[0]);
        assert_near(points[0][3], trial % 2 == 1 ? 420.9687 : 0, 0.1);
    }
    double value;
    assert_fails(surf_search_minimum(NULL, NULL, &value, ERROR), SURF_BAD_ARGUMENT, "a finite box");
}

RUN_TESTS(CASE(it_finds_the_optimum_among_many_minima_at_any_thread_count))

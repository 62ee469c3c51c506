/* The default fit on small public sets, against the errors of other tools on the same splits. */
#include "support/tables.h"

enum { SPLITS = 5 };

/* Takes one line of test rows off `list`, and returns the error on them. */
static double split_error(samples all, char **list) {
    const size_t rows = all.x.rows;
    bool *held = NEW(&test_memory, bool, rows);
    size_t held_count = 0;
    for (char *line = strsep(list, "\n"); *line != '\0'; line += strspn(line, ", \r"), ++held_count)
        held[strtoul(line, &line, 10)] = true;
    const samples sorted = {new_matrix(&test_memory, rows, all.x.columns),
                            new_matrix(&test_memory, rows, 1)};
    size_t next[] = {held_count, 0};
    for (size_t i = 0; i < rows; ++i) {
        const size_t row = next[held[i]]++;
        copy_matrix(output_rows(sorted.x, row, 1), matrix_of(output_rows(all.x, i, 1)));
        sorted.y.values[row] = all.y.values[i];
    }
    const samples train = {output_rows(sorted.x, held_count, rows - held_count),
                           output_rows(sorted.y, held_count, rows - held_count)};
    return rms_gap(fit_and_predict(train, NULL, output_rows(sorted.x, 0, held_count)), sorted.y);
}

static double mean_error(const char *name) {
    const samples all = public_samples(arena_format(&test_memory, "regression/%s.csv", name));
    char *list = read_bytes(
        data_path(arena_format(&test_memory, "regression/splits/%s.test_rows.txt", name)), NULL);
    double sum = 0;
    for (size_t split = 0; split < SPLITS; ++split)
        sum += split_error(all, &list);
    return sum / SPLITS;
}

/* The figures are the best of a Gaussian process, CatBoost and three other peers. */
TEST(it_beats_the_best_peer) {
    assert_at_most(mean_error("yacht"), 0.372);
    assert_at_most(mean_error("energy"), 0.328);
}

TEST(it_maps_the_swiss_rainfall) {
    const samples stations = public_samples("scattered/sic97_train.csv");
    const samples others = public_samples("scattered/sic97_test.csv");
    assert_at_most(rms_gap(fit_and_predict(stations, NULL, others.x), others.y), 60);
}

RUN_TESTS(CASE(it_beats_the_best_peer), CASE(it_maps_the_swiss_rainfall))

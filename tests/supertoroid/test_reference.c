/* Against values from 40-digit arithmetic. */
#include "support/meshes.h"
#include "support/tables.h"

enum { VOLUME = 4, AREA, INERTIA };

static const surf_table *reference(void) {
    const surf_table *table;
    assert_ok(try_file(data_path("supertoroid_reference.csv"), NULL, &table));
    return table;
}

static surf_supertoroid shape_at(const surf_table *table, size_t row) {
    return (surf_supertoroid){number_at(table, row, 0),
                              number_at(table, row, 1),
                              number_at(table, row, 2),
                              number_at(table, row, 3),
                              {1, 1, 1}};
}

static double volume_error(surf_supertoroid shape, size_t segments, double exact) {
    const surf_mesh *mesh = grid_mesh(shape, segments, segments);
    const double error = fabs(mesh_volume(mesh) / exact - 1);
    surf_mesh_free(mesh);
    return error;
}

TEST(mesh_volumes_converge) {
    const surf_table *table = reference();
    for (size_t row = 0; row < surf_table_rows(table); ++row) {
        const double exact = number_at(table, row, VOLUME);
        const double fine = volume_error(shape_at(table, row), 512, exact);
        assert_at_most(fine, 1e-3);
        assert_at_most(fine, volume_error(shape_at(table, row), 128, exact) / 4 + 1e-11);
    }
}

TEST(measures_agree) {
    const surf_table *table = reference();
    for (size_t row = 0; row < surf_table_rows(table); ++row) {
        const surf_supertoroid shape = shape_at(table, row);
        surf_measures measures;
        assert_ok(surf_supertoroid_measure(&shape, (surf_piece){0}, &measures, ERROR));
        assert_near(measures.volume / number_at(table, row, VOLUME), 1, 1e-12);
        assert_near(measures.area / number_at(table, row, AREA), 1, 1e-9);
        for (size_t k = 0; k < 3; ++k) {
            assert_near(measures.inertia[k] / number_at(table, row, INERTIA + k), 1, 1e-12);
            assert_true(measures.centroid[k] == 0);
        }
    }
}

RUN_TESTS(CASE(mesh_volumes_converge), CASE(measures_agree))

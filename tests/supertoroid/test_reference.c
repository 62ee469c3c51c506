/* Against values from 40-digit arithmetic. */
#include "support/meshes.h"
#include "support/tables.h"

enum { VOLUME = 4 };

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

RUN_TESTS(CASE(mesh_volumes_converge))

#include "support/scans.h"

TEST(planted_shapes_are_recovered_with_and_without_a_side) {
    for (size_t trial = 0; trial < 16; ++trial) {
        const planted scan = plant_shape(trial % 2 == 0 ? 0 : 1.0 / 3);
        surf_fitted_shape fitted;
        assert_ok(surf_supertoroid_fit(matrix_of(scan.points), 0, fresh_notes(), &fitted, ERROR));
        assert_at_most(surface_gap(&scan.truth, &fitted), 0.005);
        assert_near(fitted.rms, 0.01, 0.002);
        assert_near((double)fitted.inliers, 1800, 20);
        require(!noted("stray"));
    }
}

TEST(other_points_are_refused_or_doubted) {
    const surf_output points = uniform_matrix(300, 3);
    surf_fitted_shape fitted;
    assert_ok(surf_supertoroid_fit(matrix_of(points), 0, fresh_notes(), &fitted, ERROR));
    require(fitted.searched && noted("stray"));
    assert_fails(surf_supertoroid_fit(matrix_of(output_rows(points, 0, 9)), 0, fresh_notes(),
                                      &fitted, ERROR),
                 SURF_BAD_DATA, "too few");
    for (size_t i = 0; i < points.rows; ++i)
        output_row(points, i)[2] = output_row(points, i)[0] - 2 * output_row(points, i)[1];
    assert_fails(surf_supertoroid_fit(matrix_of(points), 0, fresh_notes(), &fitted, ERROR),
                 SURF_BAD_DATA, "one plane");
    points.values[7] = NAN;
    assert_fails(surf_supertoroid_fit(matrix_of(points), 0, fresh_notes(), &fitted, ERROR),
                 SURF_BAD_DATA, "Point 3");
}

RUN_TESTS(CASE(planted_shapes_are_recovered_with_and_without_a_side),
          CASE(other_points_are_refused_or_doubted))

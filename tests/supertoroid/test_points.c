#include "support/meshes.h"

static vector3 difference(const surf_supertoroid *shape, double u, double v, double du, double dv) {
    const double step = 1e-6;
    return scaled(minus(defined_point(shape, u + step * du, v + step * dv),
                        defined_point(shape, u - step * du, v - step * dv)),
                  0.5 / step);
}

static double angle_off_the_axes(void) {
    const double quadrant = (double)below(12) - 4;
    return M_PI_2 * (quadrant + uniform(0.03, 0.97));
}

TEST(points_normals_and_derivatives_follow_the_definition) {
    enum { COUNT = 301 };
    for (size_t trial = 0; trial < 30; ++trial) {
        const surf_supertoroid shape = random_shape(0.05, 4);
        double u[COUNT];
        double v[COUNT];
        double points[COUNT][3];
        double normals[COUNT][3];
        for (size_t i = 0; i < COUNT; ++i) {
            u[i] = angle_off_the_axes();
            v[i] = angle_off_the_axes();
        }
        assert_ok(surf_supertoroid_points(&shape, u, v, COUNT, points[0], normals[0], ERROR));
        for (size_t i = 0; i < COUNT; ++i) {
            assert_at_most(norm(minus(vector_at(points[i]), defined_point(&shape, u[i], v[i]))),
                           1e-12);
            const vector3 along_u = difference(&shape, u[i], v[i], 1, 0);
            const vector3 along_v = difference(&shape, u[i], v[i], 0, 1);
            assert_near(dot(unit(cross(along_v, along_u)), vector_at(normals[i])), 1, 1e-8);
            double derivatives[2][3];
            assert_ok(surf_supertoroid_derivatives(&shape, u[i], v[i], derivatives[0],
                                                   derivatives[1], ERROR));
            assert_at_most(norm(minus(vector_at(derivatives[0]), along_u)) +
                               norm(minus(vector_at(derivatives[1]), along_v)),
                           1e-7);
        }
    }
}

TEST(quarter_turns_are_exact_and_have_unit_normals) {
    const double exponents[] = {0.1, 1, 2, 3};
    const double cosines[] = {1, 0, -1, 0};
    for (size_t i = 0; i < 2UL * 16 * 81; ++i) {
        const double radius = i % 2 == 0 ? 3 : 1;
        const surf_supertoroid shape = {
            radius, radius, exponents[i / 2 % 4], exponents[i / 8 % 4], {1, 1, 1}};
        const size_t u = i / 32 % 9;
        const size_t v = i / 32 / 9;
        double point[3];
        double normal[3];
        assert_ok(surf_supertoroid_point(&shape, (double)u * M_PI / 2, (double)v * M_PI / 2, point,
                                         normal, ERROR));
        const double expected[] = {(radius + cosines[u % 4]) * cosines[v % 4] + 0.0,
                                   (radius + cosines[u % 4]) * cosines[(v + 3) % 4] + 0.0,
                                   cosines[(u + 3) % 4]};
        assert_memory_equal(point, expected, sizeof point);
        assert_near(norm(vector_at(normal)), 1, 1e-15);
    }
}

TEST(bad_shapes_are_named_and_bad_angles_are_missing) {
    double point[3];
    assert_fails(surf_supertoroid_check(&(surf_supertoroid){3, 0.9, 1, 1, {1, 1, 1}}, ERROR),
                 SURF_BAD_ARGUMENT, "-b");
    assert_fails(surf_supertoroid_check(&(surf_supertoroid){3, 3, NAN, 1, {1, 1, 1}}, ERROR),
                 SURF_BAD_ARGUMENT, "-s");
    assert_fails(surf_supertoroid_check(&(surf_supertoroid){3, 3, 1, 0, {1, 1, 1}}, ERROR),
                 SURF_BAD_ARGUMENT, "-t");
    assert_fails(surf_supertoroid_check(&(surf_supertoroid){3, 3, 1, 1, {1, -1, 1}}, ERROR),
                 SURF_BAD_ARGUMENT, "--scale");
    const surf_supertoroid torus = surf_supertoroid_defaults();
    assert_ok(surf_supertoroid_point(&torus, 1, INFINITY, point, NULL, ERROR));
    assert_true(isnan(point[2]));
}

RUN_TESTS(CASE(points_normals_and_derivatives_follow_the_definition),
          CASE(quarter_turns_are_exact_and_have_unit_normals),
          CASE(bad_shapes_are_named_and_bad_angles_are_missing))

#include "support/meshes.h"

TEST(every_mesh_is_a_closed_outward_ring_that_touches_its_box) {
    for (size_t trial = 0; trial < 60; ++trial) {
        const surf_supertoroid shape = random_shape(0.05, 6);
        const size_t tube = 4 + below(30);
        const size_t ring = 4 + below(30);
        const surf_mesh *mesh = grid_mesh(shape, tube, ring);
        assert_int_equal(mesh->triangle_count, 2 * tube * ring);
        assert_int_equal(require_closed(mesh), 0);
        assert_at_least(mesh_volume(mesh), 1e-3);
        surf_summary box[3];
        assert_ok(
            surf_summarize((surf_matrix){mesh->positions, mesh->vertex_count, 3, 0}, box, ERROR));
        const double reach[] = {shape.a + 1, shape.b + 1, 1};
        for (size_t i = 0; i < 3; ++i)
            assert_true(box[i].max == shape.scale[i] * reach[i] && box[i].min == -box[i].max);
        surf_mesh_free(mesh);
    }
}

TEST(each_face_agrees_with_its_normals) {
    const double exponents[] = {0.1, 1, 2, 3};
    for (size_t i = 0; i < 16; ++i) {
        const surf_mesh *mesh = grid_mesh(
            (surf_supertoroid){3, 2, exponents[i % 4], exponents[i / 4], {1, 1, 1}}, 32, 64);
        require_agreeing_normals(mesh);
        surf_mesh_free(mesh);
    }
}

TEST(a_closed_hole_is_noted_and_a_vast_mesh_refused) {
    const surf_supertoroid shape = {1, 2, 1, 1, {1, 1, 1}};
    surf_mesh_free(grid_mesh(shape, 8, 8));
    assert_true(noted("hole closes"));
    surf_tessellation options = surf_tessellation_defaults();
    options.tube_segments = options.ring_segments = (size_t)1 << 32U;
    const surf_mesh *mesh;
    assert_fails(surf_supertoroid_mesh(&shape, &options, &mesh, ERROR), SURF_BAD_ARGUMENT,
                 "too large");
}

RUN_TESTS(CASE(every_mesh_is_a_closed_outward_ring_that_touches_its_box),
          CASE(each_face_agrees_with_its_normals),
          CASE(a_closed_hole_is_noted_and_a_vast_mesh_refused))

/* Level surfaces and height fields, against exact volumes. */
#include "support/meshes.h"
#include "support/networks.h"

typedef struct ball {
    vector3 center;
    double radius, sign;
    size_t evaluations;
} ball;

static surf_status ball_field(void *context, surf_matrix points, double *values, double *gradients,
                              surf_error *error) {
    (void)error;
    ball *shape = context;
    shape->evaluations += points.rows;
    for (size_t i = 0; i < points.rows; ++i) {
        const vector3 offset = minus(vector_at(matrix_row(points, i)), shape->center);
        values[i] = shape->sign * (norm(offset) - shape->radius);
        if (gradients != NULL)
            store_vector(gradients + 3 * i, scaled(unit(offset), shape->sign));
    }
    return SURF_OK;
}

static surf_sampling cube_of(double half, size_t resolution) {
    surf_sampling options = surf_sampling_defaults();
    for (size_t k = 0; k < 6; ++k)
        options.bounds[k] = k % 2 == 0 ? -half : half;
    options.resolution = resolution;
    return options;
}

static double closed_volume(surf_field field, surf_sampling options, long euler) {
    const surf_mesh *mesh;
    assert_ok(surf_mesh_level(field, &options, &mesh, ERROR));
    assert_int_equal(require_closed(mesh), euler);
    const double volume = mesh_volume(mesh);
    assert_ok(surf_mesh_write(mesh, "level.stl", NULL, ERROR));
    surf_mesh_free(mesh);
    return volume;
}

TEST(a_sphere_is_closed_and_outward_and_costs_only_its_surface) {
    for (int sign = -1; sign <= 1; sign += 2) {
        ball shape = {{0, 0, 0}, 0.75, sign, 0};
        assert_near(closed_volume((surf_field){ball_field, &shape}, cube_of(1, 160), 2),
                    4 * M_PI / 3 * pow(0.75, 3), 1e-3);
        assert_at_most((double)shape.evaluations, pow(160, 3) / 15);
    }
    const surf_sampling options = cube_of(1, 20);
    const surf_mesh *mesh;
    assert_ok(surf_mesh_level((surf_field){ball_field, &(ball){{0, 0, 0}, 0.71, -1, 0}}, &options,
                              &mesh, ERROR));
    for (size_t v = 0; v < mesh->vertex_count; ++v)
        assert_near(dot(vector_at(mesh->positions + 3 * v), vector_at(mesh->normals + 3 * v)), 0.71,
                    1e-3);
    surf_mesh_free(mesh);
}

TEST(small_spheres_are_found_and_cut_ones_are_capped) {
    assert_near(closed_volume((surf_field){ball_field, &(ball){{0.04, 0.04, 0.04}, 0.025, 1, 0}},
                              cube_of(1, 240), 2),
                6.5e-5, 0.6e-5);
    assert_near(
        closed_volume((surf_field){ball_field, &(ball){{1, 1, -1}, 0.9, 1, 0}}, cube_of(1, 100), 2),
        M_PI / 6 * pow(0.9, 3), 1e-3);
    const surf_sampling options = cube_of(1, 20);
    const surf_mesh *mesh;
    assert_fails(surf_mesh_level((surf_field){ball_field, &(ball){{9, 0, 0}, 1, 1, 0}}, &options,
                                 &mesh, ERROR),
                 SURF_BAD_DATA, "--level");
}

static surf_status noise_field(void *context, surf_matrix points, double *values, double *gradients,
                               surf_error *error) {
    (void)context, (void)error;
    for (size_t i = 0; i < points.rows; ++i)
        values[i] =
            round(8 * sin(1e4 * dot(vector_at(matrix_row(points, i)), (vector3){1.3, 7.7, 31.1}) *
                          matrix_row(points, i)[0]));
    if (gradients != NULL)
        memset(gradients, 0, 3 * points.rows * sizeof *gradients);
    return SURF_OK;
}

TEST(noise_with_every_ambiguous_case_is_still_a_manifold) {
    const surf_sampling options = cube_of(1, 23);
    const surf_mesh *mesh;
    assert_ok(surf_mesh_level((surf_field){noise_field, NULL}, &options, &mesh, ERROR));
    require(require_closed(mesh) % 2 == 0 && mesh_volume(mesh) > 1);
    surf_mesh_free(mesh);
}

static surf_status distance_field(void *context, surf_matrix points, double *values,
                                  double *gradients, surf_error *error) {
    surf_contact *contacts = NEW(&test_memory, surf_contact, points.rows);
    const surf_status status = surf_solid_closest(context, points, contacts, error);
    for (size_t i = 0; i < points.rows; ++i) {
        values[i] = contacts[i].distance;
        if (gradients != NULL)
            store_vector(gradients + 3 * i, vector_at(contacts[i].normal));
    }
    return status;
}

TEST(a_supertoroids_distance_gives_its_volume) {
    const surf_supertoroid shape = {3, 2, 0.6, 1.4, {1, 1, 1}};
    surf_solid *solid;
    surf_measures exact;
    assert_ok(surf_solid_new(&shape, &solid, ERROR));
    assert_ok(surf_supertoroid_measure(&shape, (surf_piece){0}, &exact, ERROR));
    assert_near(closed_volume((surf_field){distance_field, solid}, cube_of(4.3, 100), 0) /
                    exact.volume,
                1, 0.003);
    surf_solid_free(solid);
}

TEST(a_height_field_lies_on_its_model_and_faces_up) {
    const surf_rbf_options options = exact_options(SURF_KERNEL_CUBIC, 1, 0);
    surf_model *model = fit(smooth_samples(100, 2, 2, 0), &options);
    const surf_mesh *mesh;
    assert_ok(surf_model_mesh(model, 1, NULL, &mesh, ERROR));
    const surf_output vertices =
        new_copy(&test_memory, (surf_matrix){mesh->positions, mesh->vertex_count, 3, 3});
    assert_at_most(largest_gap(output_columns(predict(model, output_columns(vertices, 0, 2)), 1, 1),
                               output_columns(vertices, 2, 1)),
                   1e-12);
    require_agreeing_normals(mesh);
    require(face_vector(mesh, 0).z > 0);
    surf_mesh_free(mesh);
    surf_model_free(model);
}

RUN_TESTS(CASE(a_sphere_is_closed_and_outward_and_costs_only_its_surface),
          CASE(small_spheres_are_found_and_cut_ones_are_capped),
          CASE(noise_with_every_ambiguous_case_is_still_a_manifold),
          CASE(a_supertoroids_distance_gives_its_volume),
          CASE(a_height_field_lies_on_its_model_and_faces_up))

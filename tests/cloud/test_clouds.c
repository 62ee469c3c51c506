#include "support/meshes.h"

TEST(a_noisy_ring_with_outliers_gives_its_volume_and_one_handle) {
    const surf_supertoroid shape = {3, 2.5, 0.8, 0.7, {1, 1, 1}};
    surf_solid *solid;
    surf_measures exact;
    assert_ok(surf_solid_new(&shape, &solid, ERROR));
    assert_ok(surf_supertoroid_measure(&shape, (surf_piece){0}, &exact, ERROR));
    const surf_output points = new_matrix(&test_memory, 6000, 3);
    const surf_output normals[] = {new_matrix(&test_memory, 6000, 3),
                                   new_matrix(&test_memory, 6000, 3)};
    surf_solid_scatter(solid, points.rows, 1, points.values, normals[0].values);
    surf_solid_free(solid);
    assert_ok(surf_cloud_normals(matrix_of(points), normals[1].values, ERROR));
    for (size_t i = 0; i < points.rows; ++i)
        assert_at_least(inner_product(output_row(normals[0], i), output_row(normals[1], i), 3),
                        0.98);
    for (size_t round = 0; round < 3; ++round) {
        surf_cloud_options options = surf_cloud_defaults();
        options.notes = fresh_notes();
        const surf_mesh *mesh;
        assert_ok(
            surf_cloud_mesh(&(surf_cloud){.points = matrix_of(points)}, &options, &mesh, ERROR));
        assert_int_equal(require_closed(mesh), 0);
        assert_near(mesh_volume(mesh) / exact.volume, 1, 0.01);
        require(noted("noise") == (round > 0));
        surf_mesh_free(mesh);
        for (size_t i = 0; i < 3 * points.rows; ++i)
            points.values[i] =
                i < 60 ? uniform(-6, 6) : points.values[i] + (round == 0 ? 0.02 : 0.06) * normal();
    }
}

static surf_status try_cloud(const char *path, surf_output *rows) {
    const surf_cloud *cloud;
    const surf_status status = surf_cloud_read(path, NULL, &cloud, ERROR);
    *rows = new_matrix(&test_memory, status == SURF_OK ? cloud->points.rows : 0, 6);
    if (status == SURF_OK) {
        copy_matrix(*rows, cloud->points);
        copy_matrix(output_columns(*rows, 3, 3), cloud->normals);
    }
    surf_cloud_free(cloud);
    return status;
}

TEST(every_format_gives_the_same_points) {
    static const char big[] =
        "ply\nformat binary_big_endian 1.0\nelement face 1\nproperty list uchar int "
        "corners\nelement vertex 2\nproperty short x\nproperty float y\nproperty uchar z\nproperty "
        "char nz\nend_header\n\1\0\0\0\7\0\1\x40\x20\0\0\3\1\xff\xfc\x40\xa0\0\0\6\xff";
    const char *const paths[] = {
        write_text("a.csv", "nz,z,y,x,nx,ny\n1,3,2.5,1,0,0\n-1,6,5,-4,0,0\n"),
        write_text("a.xyz", "1 2.5 3 255 0 0 0 0 1\r\n-4 5 6 9 9 9 0 0 -1\r\n"),
        write_text("a.OBJ",
                   "# two\nv 1 2.5 3\nv -4 +5 6 0.5 0.5 0.5\nvn 0 0 -1\nvn 0 0 1\nf 1//2 -1/7/1\n"),
        write_text("a.ply", "ply\r\nformat ascii 1.0\r\ncomment x\r\nelement vertex 2\r\nproperty "
                            "float x\r\nproperty double y\r\nproperty int z\r\nproperty float "
                            "nz\r\nend_header\r\n1 2.5 3 1\r\n-4 5 6 -1"),
        write_bytes("b.ply", big, sizeof big - 1)};
    static const double expected[] = {1, 2.5, 3, 0, 0, 1, -4, 5, 6, 0, 0, -1};
    surf_output rows;
    for (size_t i = 0; i < COUNT_OF(paths); ++i) {
        assert_ok(try_cloud(paths[i], &rows));
        assert_int_equal(rows.rows, 2);
        assert_memory_equal(rows.values, expected, sizeof expected);
    }
    for (size_t size = 0; size < sizeof big - 1; ++size)
        assert_fails(try_cloud(write_bytes("cut.ply", big, size), &rows), SURF_BAD_DATA,
                     "damaged PLY");
    assert_fails(try_cloud(write_text("a.csv", "x,y,z\n1,2,3\n4,NaN,6\n"), &rows), SURF_BAD_DATA,
                 "line 3");
    assert_fails(try_cloud(write_text("a.obj", "v 1 2 3\nv 1 2\n"), &rows), SURF_BAD_DATA,
                 "line 2");
}

RUN_TESTS(CASE(a_noisy_ring_with_outliers_gives_its_volume_and_one_handle),
          CASE(every_format_gives_the_same_points))

#include "support/meshes.h"

#include <png.h>
#include <surf/picture.h>

TEST(a_torus_has_a_hole_soft_edges_and_shading) {
    const surf_mesh *mesh = grid_mesh(surf_supertoroid_defaults(), 32, 64);
    assert_ok(surf_picture_mesh(mesh, "torus.png", ERROR));
    surf_mesh_free(mesh);
    png_image png = {.version = PNG_IMAGE_VERSION};
    require(png_image_begin_read_from_file(&png, "torus.png"));
    png_byte(*pixels)[800][4] = arena_allocate(&test_memory, 600, sizeof *pixels);
    require(png.width == 800 && png.height == 600 &&
            png_image_finish_read(&png, NULL, pixels, 0, NULL));
    assert_true(pixels[0][0][3] == 0 && pixels[300][400][3] == 0);
    assert_true(pixels[300][120][3] == 255 && pixels[300][680][3] == 255);
    size_t soft = 0;
    for (size_t x = 0; x < 800; ++x)
        for (size_t y = 0; y < 600; ++y)
            soft += pixels[y][x][3] > 0 && pixels[y][x][3] < 255;
    assert_in_range(soft, 1500, 4000);
    assert_at_least(pixels[300][60][2], pixels[300][745][2] + 15);
}

RUN_TESTS(CASE(a_torus_has_a_hole_soft_edges_and_shading))

/* supertorus: writes the mesh of a supertoroid. */
#include "common/command.h"

static void settle_scale(number_list scale, surf_supertoroid *shape) {
    if (scale.count == 2 || scale.count > 3)
        stop(EXIT_WRONG_CALL, "--scale takes one number or three, as K or X,Y,Z.");
    for (size_t axis = 0; scale.count > 0 && axis < 3; ++axis)
        shape->scale[axis] = scale.values[axis % scale.count];
}

static size_t segment_count(double count) {
    if (count < 4 || count > 1e15 || count != floor(count))
        stop(EXIT_WRONG_CALL, "--segments must be whole numbers from 4 up, not %g.", count);
    return (size_t)count;
}

int main(int argc, char **argv) {
    surf_supertoroid shape = surf_supertoroid_defaults();
    shape.b = NAN;
    const char *output = "-";
    number_list scale = {0};
    number_list segments = {0};
    /* clang-format off */
    const command_option options[] = {
        {"o,output", "MESH", OPTION_TEXT, &output, "write the mesh here (standard output)", NULL},
        {"a", "A", OPTION_NUMBER, &shape.a, "the ring's radius in x, in tube radii (3)", NULL},
        {"b", "B", OPTION_NUMBER, &shape.b, "the same in y (A)", NULL},
        {"s", "S", OPTION_NUMBER, &shape.s, "the tube's exponent: near 0 square, 1 round, 2 a diamond (1)", NULL},
        {"t", "T", OPTION_NUMBER, &shape.t, "the ring's exponent (1)", NULL},
        {"scale", "K|X,Y,Z", OPTION_NUMBERS, &scale, "multiply the lengths", NULL},
        {"segments", "NU,NV", OPTION_NUMBERS, &segments, "round the tube and round the ring (32,64)", NULL},
        {0}};
    /* clang-format on */
    const command self = {.name = "supertorus",
                          .usage = "[-o MESH] [OPTIONS]",
                          .summary = "Writes a closed mesh of Barr's supertoroid, as OBJ.",
                          .example = "supertorus -a 3 -b 2 -s 0.2 -t 0.2 -o frame.obj",
                          .options = options};
    parse_command_line(&self, argc, argv);
    shape.b = isnan(shape.b) ? shape.a : shape.b;
    settle_scale(scale, &shape);
    surf_tessellation tessellation = surf_tessellation_defaults();
    tessellation.notes = command_notes;
    if (segments.count > 0 && segments.count != 2)
        stop(EXIT_WRONG_CALL, "--segments takes two numbers, as NU,NV.");
    if (segments.count == 2) {
        tessellation.tube_segments = segment_count(segments.values[0]);
        tessellation.ring_segments = segment_count(segments.values[1]);
    }
    check_output(output, NULL, 0);

    const surf_mesh *mesh;
    check(surf_supertoroid_mesh(&shape, &tessellation, &mesh, &failure));
    check(surf_mesh_write(mesh, output, &failure));
    surf_mesh_free(mesh);
    return finish();
}

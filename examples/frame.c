/* Evaluates a supertoroid, and writes its mesh to frame.obj. */
#include <stdio.h>
#include <surf/surf.h>

int main(void) {
    const surf_supertoroid shape = {.a = 3, .b = 2, .s = 0.3, .t = 0.3, .scale = {1, 1, 1}};
    double point[3];
    double normal[3];
    const surf_mesh *mesh = NULL;
    surf_error error;
    if (surf_supertoroid_point(&shape, 0, 0, point, normal, &error) != SURF_OK ||
        surf_supertoroid_mesh(&shape, NULL, &mesh, &error) != SURF_OK ||
        surf_mesh_write(mesh, "frame.obj", NULL, &error) != SURF_OK) {
        puts(error.message);
        surf_mesh_free(mesh);
        return 1;
    }
    printf("P(0, 0) = (%g, %g, %g); wrote %zu triangles\n", point[0], point[1], point[2],
           mesh->triangle_count);
    surf_mesh_free(mesh);
    return 0;
}

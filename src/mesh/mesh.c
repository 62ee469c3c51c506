#include "mesh/mesh.h"

#include "core/error.h"

#include <unistd.h>

surf_status check_mesh_size(double vertices, double normals, double triangles, surf_error *error) {
    const double bytes =
        3 * sizeof(double) * (vertices + normals) + 6 * sizeof(uint32_t) * triangles;
    const double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    if (vertices <= INT32_MAX && normals <= INT32_MAX && bytes <= 0.75 * memory)
        return SURF_OK;
    return FAIL(
        error, SURF_BAD_ARGUMENT,
        "A mesh of %.3g triangles needs %.3g GB, which is too large for this machine or for "
        "32-bit indices; ask for fewer --segments.",
        triangles, bytes / 1e9);
}

surf_status mesh_new(size_t vertices, size_t normals, size_t triangles, mesh_builder **builder,
                     surf_error *error) {
    TRY(check_mesh_size((double)vertices, (double)normals, (double)triangles, error));
    arena memory = {0};
    *builder = NEW(&memory, mesh_builder, 1);
    mesh_builder made = {.positions = NEW(&memory, double, 3 * vertices),
                         .normals = NEW(&memory, double, 3 * normals),
                         .triangles = NEW(&memory, uint32_t, 3 * triangles)};
    made.normal_indices =
        normals == vertices ? made.triangles : NEW(&memory, uint32_t, 3 * triangles);
    if (memory.failed) {
        arena_release(&memory);
        return out_of_memory(error);
    }
    made.mesh = (surf_mesh){vertices, made.positions, triangles,          made.triangles,
                            normals,  made.normals,   made.normal_indices};
    made.memory = memory;
    **builder = made;
    return SURF_OK;
}

void surf_mesh_free(const surf_mesh *mesh) {
    if (mesh == NULL)
        return;
    arena memory = ((const mesh_builder *)mesh)->memory;
    arena_release(&memory);
}

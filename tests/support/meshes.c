#include "support/meshes.h"

static int compare_edges(const void *first, const void *second) {
    const uint64_t a = *(const uint64_t *)first;
    const uint64_t b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

long require_closed(const surf_mesh *mesh) {
    const size_t count = 3 * mesh->triangle_count;
    uint64_t *edges = NEW(&test_memory, uint64_t, count);
    for (size_t i = 0; i < count; ++i) {
        require(mesh->triangles[i] < mesh->vertex_count);
        edges[i] = (uint64_t)mesh->triangles[i] << 32U | mesh->triangles[i - i % 3 + (i + 1) % 3];
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    for (size_t i = 0; i < count; ++i) {
        const uint64_t opposite = edges[i] << 32U | edges[i] >> 32U;
        require(opposite != edges[i] && (i == 0 || edges[i] != edges[i - 1]));
        require(bsearch(&opposite, edges, count, sizeof *edges, compare_edges) != NULL);
    }
    return (long)(mesh->vertex_count + mesh->triangle_count) - (long)(count / 2);
}

void cross(const double a[3], const double b[3], double product[3]) {
    for (size_t i = 0; i < 3; ++i)
        product[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

void face_vector(const surf_mesh *mesh, size_t triangle, double vector[3]) {
    const uint32_t *corners = mesh->triangles + 3 * triangle;
    double edges[2][3];
    for (size_t edge = 0; edge < 2; ++edge)
        for (size_t i = 0; i < 3; ++i)
            edges[edge][i] = mesh->positions[3 * (size_t)corners[edge + 1] + i] -
                             mesh->positions[3 * (size_t)corners[0] + i];
    cross(edges[0], edges[1], vector);
}

double mesh_volume(const surf_mesh *mesh) {
    double volume = 0;
    for (size_t i = 0; i < mesh->triangle_count; ++i) {
        double face[3];
        face_vector(mesh, i, face);
        volume += dot(face, mesh->positions + 3 * (size_t)mesh->triangles[3 * i]) / 6;
    }
    return volume;
}

const surf_mesh *grid_mesh(surf_supertoroid shape, size_t tube_segments, size_t ring_segments) {
    surf_tessellation options = surf_tessellation_defaults();
    options.tube_segments = tube_segments;
    options.ring_segments = ring_segments;
    options.notes = fresh_notes();
    const surf_mesh *mesh;
    assert_ok(surf_supertoroid_mesh(&shape, &options, &mesh, ERROR));
    return mesh;
}

surf_supertoroid random_shape(double least_exponent, double largest_exponent) {
    surf_supertoroid shape;
    shape.a = uniform(1.1, 5);
    shape.b = uniform(1.1, 5);
    shape.s = exp(uniform(log(least_exponent), log(largest_exponent)));
    shape.t = exp(uniform(log(least_exponent), log(largest_exponent)));
    for (size_t axis = 0; axis < 3; ++axis)
        shape.scale[axis] = uniform(0.5, 2);
    return shape;
}

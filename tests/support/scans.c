#include "support/scans.h"

#include "optim/minimize.h"

enum { POINTS = 2000, DIMENSIONS = 10 };

static vector3 normal_vector(void) {
    return (vector3){normal(), normal(), normal()};
}

static surf_output scatter_on(const surf_supertoroid *shape, size_t count) {
    const surf_output points = new_matrix(&test_memory, count, 3);
    surf_solid *solid;
    assert_ok(surf_solid_new(shape, &solid, ERROR));
    surf_solid_scatter(solid, count, below(1000000), points.values, NULL);
    surf_solid_free(solid);
    return points;
}

planted plant_shape(double missing) {
    planted result = {.truth.shape = {uniform(1.5, 5),
                                      uniform(1.5, 5),
                                      uniform(0.2, 2),
                                      uniform(0.2, 2),
                                      {1, 1, 1}},
                      .points = new_matrix(&test_memory, POINTS, 3)};
    const surf_supertoroid *shape = &result.truth.shape;
    surf_pose *pose = &result.truth.pose;
    const vector3 first = unit(normal_vector());
    const vector3 second = unit(cross(first, normal_vector()));
    store_vector(pose->rotation, first);
    store_vector(pose->rotation + 3, second);
    store_vector(pose->rotation + 6, cross(first, second));
    store_vector(pose->center, scaled(normal_vector(), 3));
    const double *next = scatter_on(shape, 4 * (size_t)POINTS).values;
    const double gap_start = uniform(0, 1);
    for (size_t i = 0; i < POINTS; ++i, next += 3) {
        while (fmod(atan2(next[1], next[0]) / (2 * M_PI) + 1 + gap_start, 1) < missing)
            next += 3;
        const vector3 outlier = {uniform(-1, 1) * (shape->a + 2), uniform(-1, 1) * (shape->b + 2),
                                 uniform(-4, 4)};
        double *point = output_row(result.points, i);
        store_vector(point,
                     i % 10 == 0 ? outlier : plus(vector_at(next), scaled(normal_vector(), 0.01)));
        assert_ok(surf_pose_place(pose, point, point, ERROR));
    }
    return result;
}

double surface_gap(const surf_fitted_shape *truth, const surf_fitted_shape *fitted) {
    const surf_output points = scatter_on(&truth->shape, 500);
    const double *rows = fitted->pose.rotation;
    for (double *point = points.values; point < output_row(points, points.rows); point += 3) {
        assert_ok(surf_pose_place(&truth->pose, point, point, ERROR));
        const vector3 offset = minus(vector_at(point), vector_at(fitted->pose.center));
        store_vector(point, plus(plus(scaled(vector_at(rows), offset.x),
                                      scaled(vector_at(rows + 3), offset.y)),
                                 scaled(vector_at(rows + 6), offset.z)));
    }
    surf_contact *contacts = NEW(&test_memory, surf_contact, points.rows);
    surf_solid *solid;
    assert_ok(surf_solid_new(&fitted->shape, &solid, ERROR));
    assert_ok(surf_solid_closest(solid, matrix_of(points), contacts, ERROR));
    surf_solid_free(solid);
    double sum = 0;
    for (size_t i = 0; i < points.rows; ++i)
        sum += contacts[i].distance * contacts[i].distance;
    return sqrt(sum / (double)points.rows);
}

typedef struct bumpy {
    bool schwefel;
    size_t calls;
} bumpy;

static surf_status evaluate(void *context, const double *point, double *value, double *gradient) {
    bumpy *function = context;
    ++function->calls;
    *value = 0;
    for (size_t d = 0; d < DIMENSIONS; ++d) {
        const double x = point[d];
        const double root = sqrt(fabs(x));
        *value += function->schwefel ? 418.9828872724338 - x * sin(root)
                                     : x * x + 10 - 10 * cos(2 * M_PI * x);
        *value += fabs(x) > 500 ? (double)INFINITY : 0;
        gradient[d] = function->schwefel ? -sin(root) - root * cos(root) / 2
                                         : 2 * x + 20 * M_PI * sin(2 * M_PI * x);
    }
    return SURF_OK;
}

static double value_at(void *context, const double *point) {
    double value;
    evaluate(&(bumpy){context != NULL, 0}, point, &value, (double[DIMENSIONS]){0});
    return value;
}

static size_t polish(void *context, double *point, double *value) {
    bumpy function = {context != NULL, 0};
    assert_ok(minimize(&(objective){evaluate, &function, DIMENSIONS, 40, 1e-9, NULL}, point, value,
                       NULL));
    return 2 * function.calls;
}

surf_search many_minima(bool schwefel) {
    const surf_output box = new_matrix(&test_memory, 2, DIMENSIONS);
    for (size_t k = 0; k < 2 * (size_t)DIMENSIONS; ++k)
        box.values[k] = (k < DIMENSIONS ? -1 : 1) * (schwefel ? 500 : 5.12);
    surf_search search = surf_search_defaults();
    search.dimensions = DIMENSIONS;
    search.low = box.values;
    search.high = output_row(box, 1);
    search.value = value_at;
    search.polish = polish;
    search.context = schwefel ? box.values : NULL;
    search.evaluations = 40000;
    return search;
}

#include "tests/support/case_reading.h"

#include <math.h>
#include <stdio.h>

static wm_case *read_body(const char *base, const char *body) {
    char override[256];
    snprintf(override, sizeof override, "sph.bodies.it={%s}", body);
    return require_case(base, OVERRIDES(override));
}

// Counts the sites of a lattice over the unit cube, and checks that the bounding box holds them all closely.
static void check_volume(const char *base, const char *body, double volume) {
    wm_case *description = read_body(base, body);
    const wm_shape *shape = &description->sph->bodies[0].shape;
    const int across = shape->dimensions == 2 ? 1000 : 100, sites = 1000000;
    double low[3] = {1, 1, 1}, high[3] = {0, 0, 0};
    int inside = 0;
    for (int site = 0; site < sites; site++) {
        const int cell[3] = {site % across, site / across % across, site / across / across};
        const double point[3] = {(cell[0] + 0.5) / across, (cell[1] + 0.5) / across,
                                 (cell[2] + 0.5) / across};
        if (!wm_shape_contains(shape, point))
            continue;
        inside++;
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = fmin(low[axis], point[axis]);
            high[axis] = fmax(high[axis], point[axis]);
        }
    }
    check_near((double)inside / sites, volume, volume / across, body, __FILE__, __LINE__);
    for (int axis = 0; axis < shape->dimensions && axis < 3 && !shape->condition; axis++) {
        CHECK_BETWEEN(low[axis] - shape->min[axis], 0, 2.0 / across);
        CHECK_BETWEEN(shape->max[axis] - high[axis], 0, 2.0 / across);
    }
    wm_case_free(description);
}

static void shapes_have_their_volumes(void) {
    check_volume(plane_case, "box: {center: [0.5, 0.4], size: [0.2, 60 cm]}", 0.12);
    check_volume(plane_case, "circle: {center: [0.5, 0.4], radius: 0.3}", WM_PI * 0.09);
    check_volume(plane_case, "polygon: [[0, 0], [1, 0], [1, 1], [0.5, 0.3], [0, 1]]", 0.65);
    check_volume(plane_case, "where: y < x^2", 1.0 / 3);
    check_volume(plane_case, "circle: {center: [0.5, 0.5], radius: 0.4}, where: x > 0.5", WM_PI * 0.08);
    check_volume(solid_case, "box: {min: [0.1, 0.2, 0.3], max: [0.9, 0.7, 0.5]}", 0.08);
    check_volume(solid_case, "sphere: {center: [0.5, 0.45, 0.55], radius: 0.4}", 4 * WM_PI * 0.064 / 3);
    check_volume(solid_case, "cylinder: {from: [0.3, 0.6, 0.3], to: [0.5, 0.4, 0.7], radius: 0.25}",
                 WM_PI * 0.0625 * sqrt(0.24));
    check_volume(solid_case, "polygon: {vertices: [[0, 0], [0.2, 0.8], [1, 0.8], [0.7, 0]], z: [0.2, 0.7]}",
                 0.3);
}

static void shapes_are_turned_and_hollowed(void) {
    check_volume(plane_case, "box: {center: [0.5, 0.5], size: [0.6, 0.2]}, rotate: 30 deg", 0.12);
    check_volume(plane_case,
                 "polygon: [[0.2, 0.2], [0.8, 0.2], [0.8, 0.6], [0.2, 0.6]], rotate: -25 deg, hollow: 0.1",
                 0.16);
    check_volume(plane_case,
                 "circle: {center: [0.5, 0.5], radius: 0.3}, hollow: {thickness: 0.2, side: centered}",
                 WM_PI * 0.12);
    check_volume(solid_case,
                 "box: {min: [0.2, 0.2, 0.2], max: [0.8, 0.7, 0.6]}, hollow: {thickness: 0.1, side: outside}",
                 0.216);
    check_volume(solid_case, "box: {min: [0.2, 0.2, 0.2], max: [0.8, 0.7, 0.6]}, hollow: 0.1, where: z < 0.5",
                 0.066);
    check_volume(solid_case,
                 "cylinder: {from: [0.5, 0.5, 0.3], to: [0.5, 0.5, 0.7], radius: 0.3}, hollow: 0.1, rotate: "
                 "[0.5 rad, 0.3 rad, 0 rad]",
                 WM_PI * (0.036 - 0.008));
    check_volume(solid_case, "polygon: {vertices: [[0, 0], [0.2, 0.8], [1, 0.8], [0.7, 0]], y: [0.2, 0.7]}",
                 0.3);
}

static void check_holds(const char *base, const char *body, const double inside[3], const double outside[3]) {
    wm_case *description = read_body(base, body);
    CHECK(wm_shape_contains(&description->sph->bodies[0].shape, inside));
    CHECK(!wm_shape_contains(&description->sph->bodies[0].shape, outside));
    wm_case_free(description);
}

static void turns_are_right_handed_and_prisms_keep_the_order_of_axes(void) {
    check_holds(plane_case, "box: {center: [0.5, 0.5], size: [1, 0.1]}, rotate: 45 deg",
                (double[]){0.8, 0.8, 0}, (double[]){0.8, 0.2, 0});
    check_holds(
        plane_case,
        "polygon: [[0.5, 0], [1, 0], [1, 0.2]], rotate: {angle: 90 deg, about: [0, 0]}, translate: [0.5, 0]",
        (double[]){0.45, 0.9, 0}, (double[]){0.55, 0.9, 0});
    check_holds(solid_case,
                "sphere: {center: [0.5, 0, 0], radius: 0.1}, rotate: {angle: 120 deg, axis: [1, 1, 1], "
                "about: [0, 0, 0]}",
                (double[]){0, 0.5, 0}, (double[]){0, 0, 0.5});
    check_holds(solid_case, "polygon: {vertices: [[0, 0], [1, 0], [1, 0.5]], x: [0, 0.2]}",
                (double[]){0.1, 0.9, 0.3}, (double[]){0.1, 0.3, 0.9});
    check_holds(solid_case, "polygon: {vertices: [[0, 0], [1, 0], [1, 0.5]], y: [0, 0.2]}",
                (double[]){0.9, 0.1, 0.3}, (double[]){0.3, 0.1, 0.9});
}

static void touching_shapes_share_no_point(void) {
    static const char *const pairs[][2] = {
        {"box: {min: [0, 0], max: [0.5, 1]}", "box: {min: [0.5, 0], max: [1, 1]}"},
        {"polygon: [[0, 0], [1, 0], [1, 1]]", "polygon: [[0, 0], [1, 1], [0, 1]]"}};
    for (size_t pair = 0; pair < WM_COUNT(pairs); pair++) {
        wm_case *first = read_body(plane_case, pairs[pair][0]),
                *second = read_body(plane_case, pairs[pair][1]);
        for (int site = 0; site < 100; site++) {
            const double point[3] = {site % 10 / 10.0, floor(site / 10.0) / 10, 42};
            CHECK(wm_shape_contains(&first->sph->bodies[0].shape, point) !=
                  wm_shape_contains(&second->sph->bodies[0].shape, point));
        }
        wm_case_free(first);
        wm_case_free(second);
    }
}

static void bad_shapes_are_refused(void) {
    static const refusal plane[] = {
        {"sph.bodies.it={}", "'it' needs a shape: box, circle, polygon, stl, gds, voxels, bed or where"},
        {"sph.bodies.it.box={min: [0, 1], max: [1, 0]}", "'box' is empty along y"},
        {"sph.bodies.it.box={min: [0, 0], size: [1, 1]}", "either 'min' and 'max', or 'center' and 'size'"},
        {"sph.bodies.it.box={center: [0, 0], size: [1, -1]}", "'size' must be at least 0, not -1"},
        {"sph.bodies.it.circle={centre: [0, 0], radius: 1}", "did you mean 'center'?"},
        {"sph.bodies.it.circle={center: [0, 0]}", "'circle' needs the key 'radius'"},
        {"sph.bodies.it={box: {}, circle: {}}", "cannot have both 'box' and 'circle'"},
        {"sph.bodies.it.sphere={}", "a 2-D case takes 'circle'"},
        {"sph.bodies.it.polygon=[[0, 0], [1, 1]]", "at least 3 vertices"},
        {"sph.bodies.it.polygon=[[0, 0], [1, 1], [2, 2]]", "no area"},
        {"sph.bodies.it.polygon={vertices: [], z: [0, 1]}", "a 2-D case has no 'z'"},
        {"sph.bodies.it.where=z > 0", "a 2-D case has no 'z'"},
        {"sph.bodies.it.where=x > t", "'where' cannot depend on t"},
        {"sph.bodies.it.where=x - 0.5", "'where' must be a condition"},
        {"sph.bodies.it={where: x > 0, hollow: 0.1}", "'hollow' needs a shape other than 'where'"},
        {"sph.bodies.it={polygon: [[0, 0], [1, 0], [1, 1]], hollow: true}",
         "takes the thickness of the wall"},
        {"sph.bodies.it={polygon: [[0, 0], [1, 0], [1, 1]], rotate: {angle: 1 rad, axis: x}}",
         "turns about z"},
        {"sph.bodies.it.stl={file: hull.stl}", "'hull.stl' is not among the files"}};
    static const refusal solid[] = {
        {"sph.bodies.it.polygon={vertices: [], x: [0, 1], z: [0, 1]}", "a prism has one axis"},
        {"sph.bodies.it.circle={}", "a 3-D case takes 'sphere' or 'cylinder'"},
        {"sph.bodies.it.cylinder={from: [0, 0, 0], to: [0, 0, 0], radius: 1}", "no length"},
        {"sph.bodies.it.polygon={vertices: [], z: [1, 0]}", "low less than high"}};
    check_overrides_refused(plane_case, plane, WM_COUNT(plane));
    check_overrides_refused(solid_case, solid, WM_COUNT(solid));
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(shapes_have_their_volumes), TEST(shapes_are_turned_and_hollowed),
                                      TEST(turns_are_right_handed_and_prisms_keep_the_order_of_axes),
                                      TEST(touching_shapes_share_no_point), TEST(bad_shapes_are_refused)};
    return RUN_TESTS(argc, argv, tests);
}

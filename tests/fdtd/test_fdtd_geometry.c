// Fill fractions and the decomposition, which need no device.
#include "engine/fdtd/grid/decomposition.h"
#include "engine/fdtd/materials/averaging.h"
#include "tests/support/case_reading.h"
#include "tests/support/scratch.h"

#include <math.h>

static const char cube_case[] = "wavemote: 1\n"
                                "domain: {min: [0, 0, 0], max: [32, 32, 32]}\n"
                                "time: {end: 1 us}\n"
                                "materials: {glass: {index: 2}}\n"
                                "fdtd:\n"
                                "  spacing: 1\n"
                                "  boundaries: periodic\n"
                                "  sources: {feed: {dipole: [1, 1, 1], field: Ez, signal: 0}}\n";

// The cells around one component tile the domain.
static double volume_of(const char *bodies, int component) {
    wm_case *description = require_case(cube_case, OVERRIDES(text_of("fdtd.bodies={%s}", bodies)));
    wm_fdtd_grid grid;
    wm_fdtd_geometry geometry;
    REQUIRE_OK(wm_fdtd_grid_plan(description, &description->arena, &grid));
    REQUIRE_OK(wm_fdtd_geometry_plan(&grid, &description->fdtd->scene, (wm_fdtd_method){true, true, 0},
                                     &description->arena, &geometry));
    const wm_fdtd_box cells = {.end = {32, 32, 32}};
    double volume = 0;
    WM_FOR_EACH_INDEX(index, cells) {
        int scratch[4];
        wm_fdtd_average average;
        wm_fdtd_average_cell(&geometry, &geometry.everywhere, scratch, component, index, &average);
        for (int slot = 0; slot < average.count; slot++)
            volume += average.materials[slot] == 1 ? average.fills[slot] : 0;
    }
    wm_case_free(description);
    return volume;
}

// Where the component is tangential or normal to the surface, the whole cell is measured.
static void faces_along_a_component_are_measured_exactly(void) {
    CHECK_NEAR(volume_of("a: {material: glass, box: {min: [3.3, 0, 0], max: [3.45, 32, 32]}}", WM_EX) /
                   (0.15 * 32 * 32),
               1, 1e-9);
    CHECK_NEAR(volume_of("a: {material: glass, box: {min: [0, 2.2, 0], max: [7.7, 31.9, 32]}}", WM_EZ) /
                   (7.7 * 29.7 * 32),
               1, 1e-9);
    CHECK_NEAR(
        volume_of(
            "a: {material: glass, cylinder: {from: [15.2, 16.1, -1], to: [15.2, 16.1, 33], radius: 9.3}}",
            WM_EZ) /
            (WM_PI * 9.3 * 9.3 * 32),
        1, 2e-5);
    CHECK_NEAR(volume_of("a: {material: glass, where: '(x - 15.2)^2 + (y - 16.1)^2 < 9.3^2'}", WM_EZ) /
                   (WM_PI * 9.3 * 9.3 * 32),
               1, 2e-4);
    CHECK_NEAR(
        volume_of(
            "a: {material: glass, polygon: {vertices: [[2.1, 3.2], [29.1, 7.2], [12.1, 27.2]], z: [0, 32]}}",
            WM_EZ) /
            (304 * 32),
        1, 3e-4);
}

static void oblique_surfaces_keep_their_volume(void) {
    const char *ball = "a: {material: glass, sphere: {center: [15.2, 16.1, 14.7], radius: 11.3}}";
    const double volume = 4 * WM_PI / 3 * pow(11.3, 3);
    CHECK_NEAR(volume_of(ball, WM_EY) / volume, 1, 2e-3);
    CHECK_NEAR(
        volume_of(text_of("%s, b: {material: vacuum, box: {min: [15.2, 0, 0], max: [32, 32, 32]}}", ball),
                  WM_EX) /
            volume,
        0.5, 2e-3);
    CHECK_NEAR(
        volume_of("a: {material: glass, cylinder: {from: [9, 8, 10], to: [21, 24, 25], radius: 6}}", WM_HX) /
            (WM_PI * 36 * 25),
        1, 3e-3);
}

static wm_fdtd_decomposition decompose(const char *const *overrides, const double *speeds, int count) {
    static wm_arena arena;
    wm_case *description = require_case(cube_case, overrides);
    wm_fdtd_grid grid;
    wm_fdtd_decomposition decomposition;
    REQUIRE_OK(wm_fdtd_grid_plan(description, &description->arena, &grid));
    REQUIRE_OK(wm_fdtd_decompose(&grid, &description->fdtd->scene, speeds, count, (const int[3]){0}, &arena,
                                 &decomposition));
    wm_case_free(description);
    return decomposition;
}

#define COLUMN "domain.max=[32, 32, 1000]"

static void cuts_follow_speeds_layers_and_poles(void) {
    const double alike[] = {1, 1}, unlike[] = {3, 1};
    CHECK_NEAR(decompose(OVERRIDES(COLUMN), alike, 2).cuts[2][1], 500, 0);
    CHECK_NEAR(decompose(OVERRIDES(COLUMN), unlike, 2).cuts[2][1], 750, 0);
    // Of 1,200 planes the first 200 are dearer, and then the last 100.
    CHECK_BETWEEN(
        decompose(OVERRIDES(COLUMN, "fdtd.boundaries={x: pec, y: pec, z: [pml, pec]}", "fdtd.pml_cells=200"),
                  alike, 2)
            .cuts[2][1],
        500, 580);
    CHECK_BETWEEN(
        decompose(
            OVERRIDES(COLUMN,
                      "fdtd.bodies={a: {material: gold, box: {min: [0, 0, 900], max: [32, 32, 1000]}}}"),
            alike, 2)
            .cuts[2][1],
        850, 950);
}

static void many_partitions_cut_all_axes(void) {
    static double speeds[512];
    for (size_t index = 0; index < WM_COUNT(speeds); index++)
        speeds[index] = 1;
    const wm_fdtd_decomposition decomposition =
        decompose(OVERRIDES("domain.max=[2048, 2048, 2048]"), speeds, 512);
    CHECK(decomposition.counts[0] > 1 && decomposition.counts[1] > 1 && decomposition.counts[2] > 1);
    for (int partition = 0; partition < 512; partition++) {
        const wm_fdtd_box box = wm_fdtd_partition_box(&decomposition, partition);
        CHECK_NEAR((double)wm_fdtd_box_count(&box), pow(256, 3), 0);
    }
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(faces_along_a_component_are_measured_exactly),
                               TEST(oblique_surfaces_keep_their_volume),
                               TEST(cuts_follow_speeds_layers_and_poles), TEST(many_partitions_cut_all_axes)};
    return RUN_TESTS(argc, argv, tests);
}

// Fill fractions and the decomposition, which need no device.
#include "engine/fdtd/grid/decomposition.h"
#include "engine/fdtd/materials/response.h"
#include "engine/fdtd/materials/trace.h"
#include "engine/geometry/voxels.h"
#include "tests/support/case_reading.h"
#include "tests/support/scratch.h"

#include <math.h>

static const char cube_case[] = "wavemote: 1\n"
                                "domain: {min: [0, 0, 0], max: [32, 32, 32]}\n"
                                "time: {end: 1 us}\n"
                                "materials: {glass: {permittivity: 4, permeability: 2}}\n"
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
    REQUIRE_OK(wm_fdtd_geometry_plan(&grid, &description->fdtd->scene, (wm_fdtd_method){true, true, 0, false},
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

// Its bounds are wide along every axis. The last cell before the rim may be lost.
static void a_tilted_disc_is_a_thin_layer(void) {
    const double volume = volume_of(
        "a: {material: glass, cylinder: {from: [16, 16, 16], to: [16.002, 16.003, 16.006], radius: 13}}",
        WM_EX);
    CHECK_BETWEEN(sqrt(volume / (WM_PI * 0.007)), 12, 13.1);
}

enum { KINDS = 5, VOXELS = 4 * 3 * 5 };

// One body for each kind of voxel in the first scene, and one for each voxel in the second. Kind 0 is none.
static void make_voxels(double step, wm_arena *arena, wm_fdtd_scene scenes[2]) {
    static const wm_pole poles[] = {{WM_POLE_DEBYE, 2, 0, 0, 1e-8}, {WM_POLE_DEBYE, 5, 0, 0, 1e-8}};
    static const wm_optics kinds[KINDS] = {
        {"under", .permittivity = 2, .permeability = 1},
        {"dry", .permittivity = 3, .permeability = 1, .conductivity = 1e-3, .poles = poles, .pole_count = 1},
        {"wet", .permittivity = 7, .permeability = 1, .poles = poles + 1, .pole_count = 1},
        {"ore", .permittivity = 5, .permeability = 3},
        {"pec", .perfect_conductor = true, .permittivity = 1, .permeability = 1}};
    wm_voxels *sets = wm_arena_take(arena, KINDS, sizeof *sets);
    wm_fdtd_body *bodies = wm_arena_take(arena, KINDS + VOXELS, sizeof *bodies), *box = bodies + KINDS;
    REQUIRE(sets && bodies);
    for (int kind = 1; kind < KINDS; kind++) {
        sets[kind] = (wm_voxels){3, {-0.4, 2.3, 1}, {step, 1.3 * step, 0.9 * step}, .end = {4, 3, 5}};
        REQUIRE_OK(wm_voxels_allocate(arena, &sets[kind]));
        bodies[kind] = (wm_fdtd_body){"set", .optics = &kinds[kind], wm_voxel_shape(&sets[kind])};
    }
    uint64_t random = 1;
    WM_FOR_EACH_INDEX(index, ((wm_fdtd_box){.end = {4, 3, 5}})) {
        const bool is_metal = step > 2 && index[0] + index[1] + index[2] == 9;
        const int kind = is_metal ? KINDS - 1 : (int)((KINDS - 1) * wm_random_unit(&random));
        if (kind == 0)
            continue;
        wm_voxels_add(&sets[kind], (int64_t[]){index[0], index[1], index[2]});
        wm_bounds bounds;
        for (int axis = 0; axis < 3; axis++) {
            bounds.min[axis] = sets[kind].origin[axis] + index[axis] * sets[kind].step[axis];
            bounds.max[axis] = bounds.min[axis] + sets[kind].step[axis];
        }
        *box++ = (wm_fdtd_body){"box", .optics = &kinds[kind], wm_box_shape(3, bounds)};
    }
    scenes[0] = (wm_fdtd_scene){kinds, bodies + 1, .body_count = KINDS - 1 - (step < 2)};
    scenes[1] = (wm_fdtd_scene){kinds, bodies + KINDS, .body_count = (size_t)(box - bodies - KINDS)};
}

static void voxels_are_averaged_as_their_boxes_are(void) {
    static const double steps[] = {0.45, 1, 2.26};
    wm_case *description =
        require_case(cube_case, OVERRIDES("fdtd.boundaries={x: pec, y: periodic, z: pec}"));
    wm_fdtd_grid grid;
    REQUIRE_OK(wm_fdtd_grid_plan(description, &description->arena, &grid));
    for (const double *step = steps; step < steps + WM_COUNT(steps); step++) {
        wm_fdtd_scene scenes[2];
        wm_fdtd_geometry both[2];
        make_voxels(*step, &description->arena, scenes);
        for (int way = 0; way < 2; way++)
            REQUIRE_OK(wm_fdtd_geometry_plan(&grid, &scenes[way], (wm_fdtd_method){true, true, 0, false},
                                             &description->arena, &both[way]));
        CHECK(both[0].everywhere.count == 1 + (*step > 2));
        double largest = 0;
        const int reach = (int)(5 * *step) + 3;
        WM_FOR_EACH_INDEX(index, ((wm_fdtd_box){.end = {reach, reach, reach}})) {
            for (int component = 0; component < WM_COMPONENTS; component++) {
                double complex values[2];
                for (int way = 0; way < 2; way++) {
                    int scratch[VOXELS];
                    wm_fdtd_average average;
                    wm_fdtd_average_cell(&both[way], &both[way].everywhere, scratch, component, index,
                                         &average);
                    // Along the normal the largest fill has all the loss, and their order breaks a tie.
                    values[way] = wm_fdtd_permittivity(&both[way], &average, component, 1e30);
                }
                largest = fmax(largest, cabs(values[0] / values[1] - 1));
            }
        }
        CHECK_NEAR(largest, 0, 1e-5);
    }
    wm_case_free(description);
}

// Across a thin V a line crosses four surfaces, or three from within one arm.
static void a_line_meets_every_wall_near_a_tip(void) {
    wm_case *description = require_case(
        cube_case,
        OVERRIDES("fdtd.bodies={v: {material: pec, polygon: [[10, 10], [11, 20], [9, 20]], hollow: 0.002}}"));
    wm_fdtd_grid grid;
    wm_fdtd_geometry geometry;
    REQUIRE_OK(wm_fdtd_grid_plan(description, &description->arena, &grid));
    REQUIRE_OK(wm_fdtd_geometry_plan(&grid, &description->fdtd->scene, (wm_fdtd_method){true, true, 0, false},
                                     &description->arena, &geometry));
    const wm_fdtd_view view = {&geometry, &geometry.everywhere};
    for (int row = 1; row <= 8; row++)
        for (int within = 0; within < 2; within++) {
            const double half = 0.05 * row, start = within ? 10 - half + 0.001 : 9.53, y = 10 + 10 * half;
            const wm_fdtd_obstacle walls =
                wm_fdtd_obstacle_between(&view, (wm_point){{start, y, 5}}, (wm_point){{start + 1, y, 5}});
            CHECK_NEAR(start + walls.from, within ? start : 10 - half, 1e-5);
            CHECK_NEAR(start + walls.to, 10 + half, 1e-5);
        }
    wm_case_free(description);
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(faces_along_a_component_are_measured_exactly),
                               TEST(oblique_surfaces_keep_their_volume),
                               TEST(a_tilted_disc_is_a_thin_layer),
                               TEST(voxels_are_averaged_as_their_boxes_are),
                               TEST(a_line_meets_every_wall_near_a_tip),
                               TEST(cuts_follow_speeds_layers_and_poles),
                               TEST(many_partitions_cut_all_axes)};
    return RUN_TESTS(argc, argv, tests);
}

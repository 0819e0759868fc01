// Meshes, layouts, voxels, walls and turned shapes on the grid.
#include "engine/fdtd/materials/averaging.h"
#include "tests/support/fdtd_cases.h"
#include "tests/support/geometry_files.h"

#include <stdlib.h>
#include <unistd.h>

enum { CELLS = 20 };

static const char cube_case[] = "wavemote: 1\n"
                                "domain: {min: [0, 0, 0], max: [20, 20, 20]}\n"
                                "time: {end: 1 us}\n"
                                "materials: {glass: {index: 2}}\n"
                                "fdtd:\n"
                                "  spacing: 1\n"
                                "  boundaries: periodic\n"
                                "  sources: {feed: {dipole: [1, 1, 1], field: Ez, signal: 0}}\n";

typedef struct laid_body {
    wm_case *description;
    wm_fdtd_grid grid;
    wm_fdtd_geometry geometry;
} laid_body;

static void lay(const char *shape, wm_input_file file, laid_body *body) {
    wm_case *description = body->description =
        require_case_with(cube_case, text_of("fdtd.bodies.it={material: glass, %s}", shape), file);
    REQUIRE_OK(wm_fdtd_grid_plan(description, &description->arena, &body->grid));
    REQUIRE_OK(wm_fdtd_geometry_plan(&body->grid, &description->fdtd->scene,
                                     (wm_fdtd_method){true, true, 0, false}, &description->arena,
                                     &body->geometry));
}

static double fill_at(const laid_body *body, int component, const int index[3], double *normal_share) {
    int scratch[4];
    wm_fdtd_average average;
    wm_fdtd_average_cell(&body->geometry, &body->geometry.everywhere, scratch, component, index, &average);
    double fill = 0;
    for (int slot = 0; slot < average.count; slot++)
        fill += average.materials[slot] == 1 ? average.fills[slot] : 0;
    *normal_share = average.normal_share;
    return fill;
}

// The largest difference in any cell, of the fill, and of the normal where the fill is neither 0 nor 1.
static double difference_between(const char *shape, wm_input_file file, const char *plain_shape,
                                 int component) {
    laid_body bodies[2];
    lay(shape, file, &bodies[0]);
    lay(plain_shape, file, &bodies[1]);
    const wm_fdtd_box cells = {.end = {CELLS, CELLS, CELLS}};
    double largest = 0, normals[2], volumes[2] = {0};
    WM_FOR_EACH_INDEX(index, cells) {
        const double fill = fill_at(&bodies[0], component, index, &normals[0]),
                     plain = fill_at(&bodies[1], component, index, &normals[1]);
        volumes[0] += fill;
        volumes[1] += plain;
        largest =
            fmax(largest, fmax(fabs(fill - plain), 4 * plain * (1 - plain) * fabs(normals[0] - normals[1])));
    }
    CHECK_NEAR(volumes[0] / volumes[1], 1, 2e-3);
    wm_case_free(bodies[0].description);
    wm_case_free(bodies[1].description);
    return largest;
}

static double volume_of(const char *shape, int component) {
    laid_body body;
    lay(shape, text_file("none", ""), &body);
    const wm_fdtd_box cells = {.end = {CELLS, CELLS, CELLS}};
    double volume = 0, normal_share;
    WM_FOR_EACH_INDEX(index, cells) {
        volume += fill_at(&body, component, index, &normal_share);
    }
    wm_case_free(body.description);
    return volume;
}

static wm_input_file ball_file(int divisions, size_t missing) {
    wm_facets facets = {0};
    add_ball(&facets, (double[]){10.2, 9.9, 10.4}, 9.3, divisions);
    facets.count -= missing;
    const wm_input_file file = binary_stl("a.stl", &facets);
    free(facets.items);
    return file;
}

// Spheres and boxes are smoothed by formulas of their own. An edge that barely enters a cell is taken for a
// plane, which costs a few hundredths of that cell.
static void other_shapes_are_smoothed_as_spheres_and_boxes_are(void) {
    const char *sphere = "sphere: {center: [10.2, 9.9, 10.4], radius: 9.3}",
               *box = "box: {min: [3.3, 4.1, 5.7], max: [12.9, 13.7, 10.5]}";
    CHECK_BETWEEN(
        reported("mesh of a sphere", difference_between("stl: a.stl", ball_file(40, 0), sphere, WM_EY)), 0,
        0.05);
    wm_facets facets = {0};
    add_cuboid(&facets, (double[]){3.3, 4.1, 5.7}, (double[]){12.9, 13.7, 10.5});
    CHECK_BETWEEN(difference_between("stl: a.stl", ascii_stl("a.stl", &facets), box, WM_EZ), 0, 0.05);
    free(facets.items);
    const wm_input_file voxels = voxel_file("a.h5", (size_t[]){3, 2, 1}, (double[]){0, 0, 1, 1, 1, 1}, 4.8);
    CHECK_BETWEEN(difference_between("voxels: {file: a.h5, origin: [-1.5, 4.1, 5.7]}", voxels, box, WM_EX), 0,
                  1e-9);
    CHECK_BETWEEN(
        difference_between(
            "polygon: {vertices: [[4.1, 5.7], [13.7, 5.7], [13.7, 10.5], [4.1, 10.5]], x: [3.3, 12.9]}",
            voxels, box, WM_EY),
        0, 0.05);
}

static void walls_and_turned_shapes_keep_their_volume(void) {
    CHECK_NEAR(
        volume_of("box: {min: [3.3, 4.1, 0], max: [12.9, 13.7, 20]}, hollow: {thickness: 0.3, side: outside}",
                  WM_EZ) /
            (20 * (10.2 * 10.2 - 9.6 * 9.6)),
        1, 1e-9);
    CHECK_NEAR(volume_of("box: {center: [10, 10, 10], size: [12, 7, 30]}, rotate: 25 deg", WM_EZ) /
                   (12 * 7 * 20),
               1, 1e-3);
    CHECK_NEAR(
        volume_of("cylinder: {from: [10.2, 9.9, -9], to: [10.2, 9.9, 29], radius: 9}, hollow: 3", WM_EZ) /
            (WM_PI * 45 * 20),
        1, 1e-3);
}

static wm_bounds random_box_in(const wm_bounds *outer, double most, uint64_t *seed) {
    wm_bounds box;
    for (int axis = 0; axis < 3; axis++) {
        const double room = outer->max[axis] - outer->min[axis], size = fmin(room, most) * random_unit(seed);
        box.min[axis] = outer->min[axis] + (room - size) * random_unit(seed);
        box.max[axis] = box.min[axis] + size;
    }
    return box;
}

// Partitions narrow by other boxes, so the same bits rest on this.
static void check_covers(const char *text, wm_input_file file) {
    laid_body body;
    lay(text, file, &body);
    const wm_shape *shape = &body.description->fdtd->scene.bodies[0].shape;
    uint64_t seed = 11;
    int counts[3] = {0}, wrong = 0;
    for (int trial = 0; trial < 3000; trial++) {
        const wm_bounds box =
                            random_box_in(&(wm_bounds){{-1, -1, -1}, {21, 21, 21}}, trial % 2 ? 8 : 1, &seed),
                        cell = random_box_in(&box, 0.2, &seed);
        const wm_cover cover = wm_shape_cover(shape, &box, 0.6);
        counts[cover]++;
        wrong += cover != WM_COVER_CUT && (wm_shape_cover(shape, &cell, 0) != cover ||
                                           wm_shape_contains(shape, cell.min) != (cover == WM_COVER_ALL));
    }
    record_check(wrong == 0 && counts[WM_COVER_NONE] > 100 && counts[WM_COVER_ALL] > 5, __FILE__, __LINE__,
                 "%s: %d wrong; %d outside, %d inside", text, wrong, counts[WM_COVER_NONE],
                 counts[WM_COVER_ALL]);
    wm_case_free(body.description);
}

static void a_box_that_is_not_cut_speaks_for_all_within_it(void) {
    const wm_input_file ball = ball_file(6, 0), holed = ball_file(6, 30);
    check_covers("stl: a.stl", ball);
    check_covers("stl: a.stl", holed);
    check_covers("stl: a.stl, hollow: 4, rotate: [1 rad, 2 rad, 3 rad]", holed);
    check_covers("stl: {file: a.stl, scale: 0.8, thickness: 4}", holed);
    check_covers("box: {center: [10, 10, 10], size: [8, 6, 5]}, rotate: [1 rad, 2 rad, 3 rad], hollow: "
                 "{thickness: 4, side: outside}",
                 ball);
    check_covers(
        "polygon: {vertices: [[1, 1], [19, 3], [9, 9], [17, 18], [2, 15]], y: [4, 15]}, rotate: 0.4 rad",
        ball);
    double values[125];
    uint64_t seed = 3;
    for (size_t index = 0; index < WM_COUNT(values); index++)
        values[index] = (double)(random_bits(&seed) % 2);
    check_covers("voxels: {file: a.h5}", voxel_file("a.h5", (size_t[]){5, 5, 5}, values, 3.7));
}

static const char mixed_case[] =
    "wavemote: 1\n"
    "domain: {min: [0, -0.6 um, 0], max: [2 um, 1.5 um, 1 um]}\n"
    "time: {end: 12 fs}\n"
    "materials: {glass: {index: 1.5}, dye: {index_table: dye.csv}}\n"
    "fdtd:\n"
    "  spacing: 70 nm\n"
    "  pml_cells: 3\n"
    "  bodies:\n"
    "    ground: {voxels: {file: a.h5, materials: {0: glass, 1: dye, 2: pec}}}\n"
    "    lens: {material: dye, stl: {file: a.stl, scale: 40 nm, translate: [0.6 um, 0, 0.1 um]}, hollow: 150 "
    "nm}\n"
    "    guide: {material: glass, gds: {file: a.gds, layer: 1, z: [0.3 um, 0.52 um]}}\n"
    "    patch: {material: pec, gds: {file: a.gds, layer: 2/1, z: 0.9 um}}\n"
    "    plate: {material: glass, box: {center: [0.5 um, 1 um, 0.5 um], size: [0.6 um, 0.1 um, 0.4 um]}, "
    "rotate: [1 rad, 0 rad, 1 rad]}\n"
    "  sources: {feed: {dipole: [1 um, 0.3 um, 0.5 um], field: Ez, signal: sin(2 * pi * 400 THz * t)}}\n"
    "probes: {far: {point: [0.3 um, 1.1 um, 0.4 um], field: E}}\n";

static void runs_agree_on_ranks_and_resume_without_their_files(void) {
    const char *const paths[] = {
        save_file(ball_file(6, 1)), save_file(sample_layout("a.gds")),
        save_file(voxel_file("a.h5", (size_t[]){3, 2, 1}, (double[]){0, 1, 2, 1, 0, 1}, 0.3e-6)),
        write_scratch("dye.csv", read_file(source_path("cases/dye_film.csv"), NULL))};
    const char *path = write_case(mixed_case);
    const char *whole = CHECK_SAME_ON_RANKS(path, "--set report=none", 3);
    CHECK(largest_magnitude(read_probe(whole, "far", "Ez")) > 0);
    const char *broken = run_case(2, path, "--set report=none --steps 30");
    for (size_t index = 0; index < WM_COUNT(paths); index++)
        CHECK(unlink(paths[index]) == 0);
    REQUIRE_EXIT(run_program(1, "resume %s", broken), 0);
    CHECK_SAME_RUNS(whole, broken);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(other_shapes_are_smoothed_as_spheres_and_boxes_are),
                                      TEST(walls_and_turned_shapes_keep_their_volume),
                                      TEST(a_box_that_is_not_cut_speaks_for_all_within_it),
                                      TEST(runs_agree_on_ranks_and_resume_without_their_files)};
    return RUN_TESTS(argc, argv, tests);
}

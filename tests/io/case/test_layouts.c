// GDSII layers and voxel arrays.
#include "engine/case/fdtd.h"
#include "tests/support/geometry_files.h"

#include <string.h>

static const char fdtd_case[] = "wavemote: 1\n"
                                "domain: {min: [0, 0, 0], max: [1, 1, 1]}\n"
                                "time: {end: 1 ns}\n"
                                "materials: {sand: {permittivity: 4}, oil: {density: 900}}\n"
                                "fdtd:\n"
                                "  spacing: 0.1\n"
                                "  sources: {feed: {dipole: [0.5, 0.5, 0.5], field: Ez, signal: 0}}\n";

static const char *layer_keys(const char *keys) {
    return text_of("sph.bodies.it={gds: {file: a.gds, %s}}", keys);
}

// In square micrometres.
static double area_of(const char *keys, int across) {
    wm_case *description = require_case_with(plane_case, layer_keys(keys), sample_layout("a.gds"));
    const double area = filled_volume(&description->sph->bodies[0].shape, across) * 1e12;
    wm_case_free(description);
    return area;
}

// On layer 1/0, an L of 0.05 um^2 is mirrored, doubled in size, turned a quarter and put at (1, -0.5) um, and
// a clockwise bar of 0.07 um^2 overlaps it by 0.03 um^2. Layer 1/7 has three by two boxes of 0.01 um^2.
static void references_and_arrays_are_placed(void) {
    CHECK_NEAR(area_of("layer: 1, cell: corner", 20), 0.05, 1e-9);
    CHECK_NEAR(area_of("layer: 1/0", 80), 0.24, 1e-9);
    CHECK_NEAR(area_of("layer: [1, 7]", 40), 0.06, 1e-9);
    CHECK_NEAR(area_of("layer: 1", 180), 0.30, 1e-9);
    wm_case *description =
        require_case_with(solid_case, layer_keys("layer: 1, z: [0, 220 nm]"), sample_layout("a.gds"));
    CHECK_CONTAINS(description->notes,
                   "layer 1 has 8 polygons with 34 edges, and their union 32\n  bounds x 0 to 1.8e-06 m, y "
                   "-5e-07 to 1.4e-06 m, z 0 to 2.2e-07 m");
    const wm_shape *shape = &description->sph->bodies[0].shape;
    CHECK(wm_shape_contains(shape, (double[]){1.1e-6, 0.25e-6, 1e-7}) &&
          !wm_shape_contains(shape, (double[]){1.3e-6, 0, 1e-7}));
    CHECK(wm_shape_contains(shape, (double[]){0.45e-6, 1.35e-6, 1e-7}) &&
          !wm_shape_contains(shape, (double[]){0.45e-6, 1.35e-6, 3e-7}));
    wm_case_free(description);
}

// Each is 2 um long and 0.1 um wide, and its datatype is its type. Mitred corners keep that area.
static void paths_have_their_ends(void) {
    CHECK_NEAR(area_of("layer: 2/0", 500), 0.2, 6e-4);
    CHECK_NEAR(area_of("layer: 2/1", 500), 0.2 + WM_PI * 0.0025, 6e-4);
    CHECK_NEAR(area_of("layer: 2/2", 500), 0.21, 6e-4);
    CHECK_NEAR(area_of("layer: 2/4", 500), 0.211, 6e-4);
}

static wm_input_file with_name_changed(const char *name, const char *other) {
    wm_input_file file = sample_layout("a.gds");
    char *place = memmem(file.bytes, file.size, name, strlen(name));
    REQUIRE(place);
    for (size_t index = 0; other[index]; index++)
        place[index] = other[index];
    return file;
}

static void faulty_layouts_are_refused(void) {
    wm_input_file file = sample_layout("a.gds");
    static const refusal keys[] = {
        {"layer: 3", "a.gds: error: the cell 'chip' has nothing on layer 3; the file has 1/0, 2/0, 2/1"},
        {"layer: 1/2", "nothing on layer 1/2"},
        {"layer: 1, cell: Chip", "no cell 'Chip'; at its top are: chip"},
        {"layer: -1", "'layer' must be at least 0"},
        {"layer: 1, z: [0, 1]", "2-D case has no 'z'"}};
    for (size_t index = 0; index < WM_COUNT(keys); index++)
        check_refused_with(plane_case, layer_keys(keys[index].input), file, keys[index].message);
    const char *first = layer_keys("layer: 1"), *chip = layer_keys("layer: 1, cell: chip");
    check_refused_with(plane_case, first, with_name_changed("corner", "cornet"),
                       "2 cells at its top: chip, corner; choose one");
    check_refused_with(plane_case, chip, with_name_changed("corner", "cornet"),
                       "places 'cornet', which is not in the file");
    wm_input_file looped = with_name_changed("corner", "chip");
    memset((char *)memmem(looped.bytes, looped.size, "chiper", 6) + 4, 0, 2);
    check_refused_with(plane_case, chip, looped, "the cell 'chip' holds itself");
    check_refused_with(plane_case, first, text_file("a.gds", ""), "the file is empty");
    check_refused_with(plane_case, first, text_file("a.gds", "%SEMI-OASIS\r\n"), "this is no GDSII file");
    file.size -= 30;
    check_refused_with(plane_case, first, file, "the file is cut short");
}

static void mutated_layouts_are_read_or_refused(void) {
    const wm_input_file file = sample_layout("a.gds");
    uint64_t seed = 7;
    int counts[3] = {0};
    for (int trial = 0; trial < 1500; trial++) {
        wm_case *description = NULL;
        const wm_status status = read_case_with(plane_case, layer_keys(trial % 2 ? "layer: 1/0" : "layer: 2"),
                                                mutated_file(file, &seed), &description);
        counts[status]++;
        if (status == WM_OK)
            CHECK(isfinite(description->sph->bodies[0].shape.max[0] -
                           description->sph->bodies[0].shape.min[1]));
        else
            CHECK_CONTAINS(wm_error_message(), "a.gds: error: ");
        wm_case_free(description);
    }
    CHECK(counts[WM_OK] > 300 && counts[WM_BAD_INPUT] > 300 && counts[WM_FAILED] == 0);
}

// Index (i, j, k) of 2 x 3 x 4 holds j + 1 where k < 2, and otherwise i - 1.
static wm_input_file sample_voxels(double spacing, double last) {
    double values[24];
    for (int index = 0; index < 24; index++)
        values[index] = index % 4 < 2 ? (double)(index / 4 % 3 + 1) : index < 12 ? -1 : 0;
    values[23] = last;
    return voxel_file("a.h5", (size_t[]){2, 3, 4}, values, spacing);
}

static const char *optics_at(const wm_case *description, double x, double y, double z) {
    const wm_fdtd_scene *scene = &description->fdtd->scene;
    for (size_t index = scene->body_count; index-- > 0;)
        if (wm_shape_contains(&scene->bodies[index].shape, (double[]){x, y, z}))
            return scene->bodies[index].optics->name;
    return "nothing";
}

static void voxels_take_a_material_for_each_value(void) {
    const wm_input_file file = sample_voxels(0.1, 0);
    wm_case *description = require_case_with(fdtd_case,
                                             "fdtd.bodies.it={voxels: {file: a.h5, origin: [0.5, 0, 0], "
                                             "materials: {0: air, 1: sand, 2: none, 3: pec, 9: gold}}}",
                                             file);
    CHECK_CONTAINS(description->notes,
                   "2 x 3 x 4 voxels of 3 materials\n  bounds x 0.5 to 0.7 m, y 0 to 0.3 m, z 0 to 0.4 m");
    CHECK_CONTAINS(optics_at(description, 0.55, 0.05, 0.15), "sand");
    CHECK_CONTAINS(optics_at(description, 0.55, 0.15, 0.15), "nothing");
    CHECK_CONTAINS(optics_at(description, 0.65, 0.25, 0.05), "pec");
    CHECK_CONTAINS(optics_at(description, 0.55, 0.25, 0.35), "nothing");
    CHECK_CONTAINS(optics_at(description, 0.65, 0.25, 0.35), "air");
    wm_case_free(description);

    description = require_case_with(
        solid_case,
        "sph.bodies.it={voxels: {file: a.h5, order: zyx, spacing: [0.1, 0.2, 0.3], values: [1, 3]}}", file);
    const wm_shape *shape = &description->sph->bodies[0].shape;
    CHECK_NEAR(filled_volume(shape, 10), 8 * 0.006, 1e-12);
    CHECK(wm_shape_contains(shape, (double[]){0.15, 0.5, 0.55}) &&
          !wm_shape_contains(shape, (double[]){0.25, 0.5, 0.25}));
    wm_case_free(description);
}

static void the_materials_of_gprmax_are_read(void) {
    const wm_input_file files[] = {
        text_file("case.yaml", fdtd_case), sample_voxels(0.1, 0),
        text_file("a.txt", "#material: 1 inf 1 0 pec\r\n#material: 1 0 1 0 free_space\r\nA remark\r\n"
                           "#material: 4.9 0.01 2 0 wet\r\n#add_dispersion_debye: 1 75.2 9.231e-12 wet\r\n"
                           "#material: 6 0 1 0 rock\r\n")};
    const char *override = "fdtd.bodies.it={voxels: {file: a.h5, materials: a.txt}}";
    wm_case *description = NULL;
    REQUIRE_OK(wm_case_read(&(wm_case_request){.path = "case.yaml",
                                               .overrides = &override,
                                               .override_count = 1,
                                               .files = files,
                                               .file_count = 3},
                            &description));
    const wm_fdtd_scene *scene = &description->fdtd->scene;
    REQUIRE(scene->body_count == 4);
    const wm_optics *wet = scene->bodies[2].optics;
    CHECK(scene->bodies[0].optics->perfect_conductor && scene->bodies[3].optics->permittivity == 6);
    CHECK(wet->conductivity == 0.01 && wet->permeability == 2 && wet->pole_count == 1 &&
          wet->poles[0].relaxation_time == 9.231e-12);
    CHECK_CONTAINS(optics_at(description, 0.05, 0.15, 0.05), "wet");
    wm_case_free(description);
}

// A cuboid of voxels from 1 to 8 m each way, with a cavity from 3 to 5 m.
static double exact_voxel_distance(const double point[3]) {
    double distances[2];
    for (int is_cavity = 0; is_cavity < 2; is_cavity++) {
        double square = 0, deepest = -INFINITY;
        for (int axis = 0; axis < 3; axis++) {
            const double beyond = is_cavity ? fabs(point[axis] - 4) - 1 : fabs(point[axis] - 4.5) - 3.5;
            square += pow(fmax(beyond, 0), 2);
            deepest = fmax(deepest, beyond);
        }
        distances[is_cavity] = sqrt(square) + fmin(deepest, 0);
    }
    return fmax(distances[0], -distances[1]);
}

static void voxels_have_an_exact_distance(void) {
    double values[9 * 9 * 9];
    for (int index = 0; index < 9 * 9 * 9; index++) {
        const int cell[3] = {index / 81, index / 9 % 9, index % 9};
        values[index] = exact_voxel_distance((double[]){cell[0] + 0.5, cell[1] + 0.5, cell[2] + 0.5}) < 0;
    }
    wm_case *description = require_case_with(solid_case, "sph.bodies.it={voxels: {file: a.h5}}",
                                             voxel_file("a.h5", (size_t[]){9, 9, 9}, values, 1));
    const wm_shape *shape = &description->sph->bodies[0].shape;
    uint64_t seed = 5;
    int wrong = 0;
    for (int trial = 0; trial < 3000; trial++) {
        const double point[3] = {12 * random_unit(&seed) - 1.5, 12 * random_unit(&seed) - 1.5,
                                 12 * random_unit(&seed) - 1.5};
        const double limit = trial % 2 ? 0.7 : INFINITY,
                     exact = fmax(fmin(exact_voxel_distance(point), limit), -limit);
        wrong += !(fabs(wm_shape_distance(shape, point, limit) - exact) < 1e-12);
    }
    CHECK(wrong == 0);
    wm_case_free(description);
}

static void faulty_voxels_are_refused(void) {
    wm_input_file file = sample_voxels(0.1, 0);
    static const refusal keys[] = {
        {"voxels: {file: a.h5, materials: {0: air, 1: sand}}", "holds the value 2, which needs a material"},
        {"voxels: {file: a.h5, materials: {0: oil}}", "has no 'permittivity'"},
        {"voxels: {file: a.h5, materials: {}}, material: sand", "not both"},
        {"voxels: {file: a.h5, values: 8}, material: sand", "no voxel of a.h5 has one of the chosen values"},
        {"voxels: {file: a.h5, dataset: soil}, material: sand", "no 'soil'; set 'dataset' to one of: data"},
        {"voxels: {file: a.h5}, material: sand, hollow: 1", "cannot be hollow"}};
    for (size_t index = 0; index < WM_COUNT(keys); index++)
        check_refused_with(fdtd_case, text_of("fdtd.bodies.it={%s}", keys[index].input), file,
                           keys[index].message);
    const char *body = "sph.bodies.it={voxels: {file: a.h5}}";
    check_refused_with(plane_case, body, file, "the array in a.h5 is 3-D, and the case is 2-D");
    check_refused_with(solid_case, body, sample_voxels(0, 0), "add 'spacing'");
    check_refused_with(solid_case, body, sample_voxels(0.1, 0.5), "must hold whole numbers");
    check_refused_with(solid_case, body, text_file("a.h5", "1,2,3"), "a.h5 is no HDF5 file");
    file.size /= 2;
    check_refused_with(solid_case, body, file, "a.h5");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(references_and_arrays_are_placed),
                                      TEST(paths_have_their_ends),
                                      TEST(faulty_layouts_are_refused),
                                      TEST(mutated_layouts_are_read_or_refused),
                                      TEST(voxels_take_a_material_for_each_value),
                                      TEST(the_materials_of_gprmax_are_read),
                                      TEST(voxels_have_an_exact_distance),
                                      TEST(faulty_voxels_are_refused)};
    return RUN_TESTS(argc, argv, tests);
}

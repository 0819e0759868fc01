// Designs and their commands, as users meet them.
#include "io/hdf5/voxel_file.h"
#include "tests/support/fdtd_cases.h"
#include "tests/support/pages.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ONE_PROBE                                                                                            \
    "--set 'probes={output: {mode: {x: 0.81 um}, wavelength: [1.5 um, 1.6 um]}}' --set time.decay=1e-7 "
#define SEARCH                                                                                               \
    ONE_PROBE "--set design.value=none --set design.minimum_feature=150nm --set optimize.iterations=40 "     \
              "--set 'parameters={rest: 1e-7}' --set time.decay=rest --set optimize.draft.rest=1e-4 "

static const char *plane(void) {
    return source_path("tests/design/plane.yaml");
}

static wm_voxel_array read_pixels(const char *path) {
    static wm_arena arena;
    wm_input_file file = {.name = path};
    wm_voxel_array array = {.takes_fractions = true};
    file.bytes = read_file(path, &file.size);
    REQUIRE_OK(wm_voxel_file_read(&file, NULL, false, &arena, &array));
    return array;
}

static bool are_same_files(const char *first, const char *second) {
    return run_program(1, "diff '%s' '%s'", first, second).status == 0;
}

static double power_of(const char *options) {
    const probe_column power = read_probe(
        run_case(1, plane(), text_of(ONE_PROBE "--set report=none %s", options)), "output", "forward_power");
    return fmin(power.values[0], power.values[1]);
}

// A film of the design's pixels, between the nodes, against Airy's formula.
static void pixels_are_their_materials_wherever_they_lie(void) {
    const char *path = write_case(
        "wavemote: 1\ndomain: {min: [-0.5 um, 0], max: [0.9 um, 20 nm]}\ntime: {end: 1 ps, decay: "
        "1e-9}\nreport: none\n"
        "materials: {high: {index: 2}}\nfdtd:\n  spacing: 10 nm\n  boundaries: {x: pml, y: periodic}\n"
        "  bodies: {film: {box: {min: [3 nm, 0], max: [403 nm, 20 nm]}, design: {materials: [vacuum, high], "
        "file: film.csv}}}\n"
        "  sources: {light: {plane_wave: {x: -0.4 um, direction: +x}, field: Ez, pulse: {wavelength: [0.9 "
        "um, 1.4 um]}}}\n"
        "probes: {T: {transmittance: {x: 0.8 um}, wavelength: 1.1 um}}\n");
    static const struct {
        const char *table;
        double permittivity, thickness;
    } films[] = {{"0\n1\n1\n0\n0\n", 4, 160e-9},
                 {"Pixels\n\n0,5;0,5\r\n0,5;0,5\r\n0;0\r\n", 2.5, 800e-9 / 3}};
    for (size_t index = 0; index < WM_COUNT(films); index++) {
        const double square = films[index].permittivity,
                     phase = 2 * WM_PI * sqrt(square) * films[index].thickness / 1.1e-6;
        write_scratch("film.csv", films[index].table);
        CHECK_NEAR(last_value(run_case(1, path, ""), "T", "transmittance"),
                   1 / (1 + pow((square - 1) * sin(phase), 2) / (4 * square)), 1e-3);
    }
}

// With Hz the field crosses the faces of a slot, which lie between the nodes.
static void layers_of_pixels_are_averaged_like_bodies(void) {
    const char *common = ONE_PROBE
        "--set fdtd.sources.feed.field=Hz --set report=none --set fdtd.bodies.guide.material=oxide "
        "--set fdtd.bodies.region.box.min.x=-1um --set fdtd.bodies.region.box.max.x=1um "
        "--set 'fdtd.bodies.post={material: oxide, box: {min: [-1 um, 0.7 um], max: [1 um, 0.8 um]}}' ";
    const char *pixels =
        run_case(1, plane(), text_of("%s --set 'design.value=abs(y - 21 nm) > 39 nm'", common));
    const char *drawn =
        run_case(1, plane(),
                 text_of("%s --set 'fdtd.bodies.region={material: core, box: {min: [-1 um, -0.33 um], max: "
                         "[1 um, 0.45 um]}}' "
                         "--set fdtd.bodies.post.box.min.y=-18nm --set fdtd.bodies.post.box.max.y=60nm",
                         common));
    CHECK_NEAR(last_value(pixels, "output", "effective_index"),
               last_value(drawn, "output", "effective_index"), 1e-6);
}

static void bad_designs_are_refused(void) {
    write_scratch("wide.csv", "0,1\n1,2\n");
    write_scratch("gap.csv", "0,1\n1,\n0,0\n");
    write_scratch("small.csv", "0,1\n1,0\n");
    const char *file = text_of("design.value=none --set design.file=%s", scratch_path(""));
    const char *const refusals[][2] = {
        {"optimize.maximize=none_such", "unknown name"},
        {"optimize.starts=30", "30 starts need at least 320 iterations"},
        {"design.value=x/0.1um", "a pixel must lie from 0 to 1"},
        {text_of("%swide.csv", file), "wide.csv:2:3: error: a pixel must be a number from 0 to 1"},
        {text_of("%sgap.csv", file), "gap.csv:2"},
        {text_of("%ssmall.csv", file), "gives 20 pixels along x, but"},
        {"design.materials=[oxide,pec]", "cannot mix 'pec'"},
        {"design.materials=[oxide,oxide]", "two different materials"},
        {"design.spacing=0.01nm", "more than 33554432 pixels"},
        {"design.minimum_feature=1m", "spans too many of these pixels"},
        {"fdtd.bodies.region.rotate=10deg", "a design fills a plain 'box'"},
        {"fdtd.bodies.region.box.max.x=2um", "reaches out of the domain along x"},
        {"fdtd.bodies.region.material=core", "needs the key 'material', or else 'design'"},
        {"fdtd.mirrors.y=pmc", "not symmetric about the mirror across y"}};
    for (size_t index = 0; index < WM_COUNT(refusals); index++)
        CHECK_ERROR(run_program(1, "check '%s' --set %s", plane(), refusals[index][0]), 2,
                    refusals[index][1]);
    CHECK_ERROR(run_program(1, "optimize '%s' --set 'optimize.maximize=argmax(side)' -o %s", plane(),
                            scratch_path("none")),
                2, "jumps");
    CHECK_ERROR(
        run_program(1, "optimize '%s' --set optimize.draft.size=1 -o %s", plane(), scratch_path("none")), 2,
        "'size' is not among the case's 'parameters'");
    CHECK_ERROR(run_program(1,
                            "optimize '%s' --set 'parameters={pixel: 39 nm}' --set design.spacing=pixel "
                            "--set optimize.draft.pixel=78nm -o %s",
                            plane(), scratch_path("none")),
                2, "must leave the design's pixels");
    CHECK_ERROR(run_program(1,
                            "optimize '%s' --set 'parameters={dx: 50 nm}' --set fdtd.spacing=dx --set "
                            "optimize.draft.dx=0 -o %s",
                            plane(), scratch_path("none")),
                2, "with the values of 'draft': ");
    CHECK_ERROR(run_program(1, "optimize '%s' --set optimize.starts=30 -o %s", plane(), scratch_path("none")),
                2, "30 starts need at least 320 iterations");
    CHECK(access(scratch_path("none"), F_OK) != 0);
}

static void check_gradient_on_ranks(const char *path, const char *options, int fewest, int most) {
    const char *alone = fresh_path("gradient");
    REQUIRE_EXIT(run_program(1, "gradient '%s' %s -o %s", path, options, alone), 0);
    for (int ranks = fewest; ranks <= most; ranks++) {
        const char *shared = fresh_path("gradient");
        REQUIRE_EXIT(run_program(ranks, "gradient '%s' %s -o %s", path, options, shared), 0);
        CHECK(are_same_files(alone, shared));
    }
}

static void gradients_have_the_same_bits_on_1_to_4_ranks(void) {
    check_gradient_on_ranks(
        plane(),
        "--set 'optimize.maximize=min(output.forward_power) + max(R) + first(spot.Ez_real) / (1e5 V/m)'", 2,
        4);
    check_gradient_on_ranks(source_path("tests/design/solid.yaml"),
                            "--set fdtd.mirrors.y=pmc --set time.decay=1e-6", 2, 4);
}

static void the_gradient_passes_through_filter_and_projection(void) {
    const char *path = scratch_path("slopes.h5"),
               *options =
                   ONE_PROBE "--set design.filter=0.1um --set design.sharpness=8 --set design.mirrors=y";
    double values[3], sum = 0;
    for (int index = 0; index < 3; index++) {
        const double shift = index == 2 ? 0 : index - 0.5;
        values[index] = strtod(
            REQUIRE_EXIT(
                run_program(
                    1, "gradient '%s' %s --set 'design.value=0.5 + y / 2 um + x / 3 um + %g / 500' -o %s",
                    plane(), options, shift, path),
                0)
                .output,
            NULL);
    }
    const wm_voxel_array slopes = read_pixels(path);
    for (size_t pixel = 0; pixel < slopes.size[0] * slopes.size[1]; pixel++)
        sum += slopes.fractions[pixel];
    CHECK_NEAR(sum / (500 * (values[1] - values[0])), 1, 0.01);
    CHECK_ERROR(run_program(1, "gradient '%s' -o %s", plane(), write_scratch("mine.h5", "notes")), 2,
                "did not write");
}

static void check_result(const char *folder) {
    const probe_column tried = read_csv_column(text_of("%s/history.csv", folder), "objective"),
                       fresh = read_probe(text_of("%s/final", folder), "output", "forward_power");
    const double score = fmin(fresh.values[0], fresh.values[1]);
    const wm_voxel_array design = read_pixels(text_of("%s/design.h5", folder));
    CHECK(tried.count <= 40 && score > 0.97 && score > tried.values[0] + 0.1);
    for (size_t pixel = 0; pixel < design.size[0] * design.size[1]; pixel++)
        REQUIRE(design.fractions[pixel] == 0 || design.fractions[pixel] == 1);
    CHECK(power_of(text_of("--set design.value=none --set design.file=%s/design.h5", folder)) == score);
    CHECK_NEAR(
        power_of(text_of(
            "--set 'fdtd.bodies={guide: {material: core, box: {center: [0, 0], size: [2 um, 400 nm]}}, "
            "hole: {material: oxide, box: {min: [-0.41 um, -0.33 um], max: [0.37 um, 0.45 um]}}, "
            "drawn: {material: core, gds: {file: %s/design.gds, layer: 1/0}}, "
            "post: {material: oxide, circle: {center: [0.3 um, 0.4 um], radius: 0.1 um}}}'",
            folder)),
        score, 1e-3);
    CHECK_CONTAINS(read_report(folder), "score of the binary design");
}

static void an_optimisation_survives_a_kill_and_a_stop(void) {
    const char *whole = fresh_path("whole"), *broken = fresh_path("broken"),
               *command = text_of("optimize '%s' " SEARCH, plane());
    REQUIRE_EXIT(run_program(1, "%s -o %s", command, whole), 0);
    check_result(whole);
    background_job job = start_shell("%s %s -o %s", program_line(1), command, broken);
    wait_for_file(&job, text_of("%s/iterations/000007.h5", broken));
    kill(job.id, SIGKILL);
    const size_t told = count_parts(wait_for_job(&job).errors, "iteration ");
    job = start_shell("%s resume %s", program_line(1), broken);
    wait_for_file(&job, text_of("%s/iterations/000025.h5", broken));
    write_bytes(text_of("%s/STOP", broken), "", 0);
    const char *said = strstr(REQUIRE_EXIT(wait_for_job(&job), 3).errors, "Resuming after iteration ");
    CHECK(said && strtoul(said + strlen("Resuming after iteration "), NULL, 10) >= WM_MAX(told, 7));
    CHECK_ERROR(run_program(1, "%s --set optimize.seed=1 -o %s", command, broken), 2,
                "holds another optimisation");
    CHECK_ERROR(run_program(1, "run '%s' --overwrite -o %s", plane(), broken), 2, "holds an optimisation");
    REQUIRE_EXIT(run_program(3, "%s -o %s", command, broken), 0);
    CHECK(are_same_files(text_of("%s/design.h5", whole), text_of("%s/design.h5", broken)));
    const probe_column histories[] = {read_csv_column(text_of("%s/history.csv", whole), "objective"),
                                      read_csv_column(text_of("%s/history.csv", broken), "objective")};
    CHECK(histories[0].count == histories[1].count && largest_difference(histories[0], histories[1]) == 0);
    CHECK_ERROR(run_program(1, "%s -o %s", command, broken), 0, "has finished already");
    CHECK_ERROR(
        run_program(1, "%s --set design.file=%s/design.h5 --overwrite -o %s", command, broken, broken), 2,
        "design.h5");
    write_bytes(text_of("%s/design.gds", broken), "mine", 4);
    CHECK_ERROR(run_program(1, "%s --overwrite -o %s", command, broken), 2, "design.gds");
}

static void a_stored_optimisation_opens_and_goes_on(void) {
    const char *folder = fresh_path("kept");
    REQUIRE_EXIT(run_shell("cp -r '%s' %s", source_path("tests/io/kept/optimization_1"), folder), 0);
    REQUIRE_EXIT(run_program(1, "report %s", folder), 0);
    CHECK_CONTAINS(read_report(folder), "2 of 4");
    CHECK_ERROR(run_program(1, "resume %s", folder), 0, "Finished: ");
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(pixels_are_their_materials_wherever_they_lie),
                               LONG_TEST(layers_of_pixels_are_averaged_like_bodies),
                               TEST(bad_designs_are_refused),
                               TEST(the_gradient_passes_through_filter_and_projection),
                               TEST(an_optimisation_survives_a_kill_and_a_stop),
                               TEST(a_stored_optimisation_opens_and_goes_on),
                               LONG_TEST(gradients_have_the_same_bits_on_1_to_4_ranks)};
    return RUN_TESTS(argc, argv, tests);
}

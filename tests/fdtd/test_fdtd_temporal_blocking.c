// A pass that takes several steps must give the bits of two separate passes a step, however it is cut up.
// Currents, poles and probes lie in the wedges between slabs, on the rims of tiles, in halos and at the
// walls.
#include "tests/support/fdtd_cases.h"

#include <stdlib.h>
#include <string.h>

static long count_launches(const char *kernel, const char *path, const char *tuning, const char *options) {
    set_fdtd_tuning(tuning);
    const program_result result = REQUIRE_EXIT(
        run_program(1, "run '%s' -o '%s' --overwrite --profile %s", path, scratch_path("profiled"), options),
        0);
    set_fdtd_tuning("");
    const char *line = strstr(result.output, kernel);
    return line ? strtol(line + strlen(kernel), NULL, 10) : 0;
}

static const char *check_sweeps(const char *path, const char *options) {
    static const char *const tunings[] = {"steps=16 slabs=1 strip=5", "steps=5 slabs=2 strip=1",
                                          "steps=16 slabs=3", "steps=2 slabs=1000",
                                          "steps=-1 slabs=4 strip=3"};
    const char *passes = run_tuned(1, path, "whole_rows=1 strip=-1", options);
    for (size_t index = 0; index < WM_COUNT(tunings); index++)
        CHECK_SAME_RUNS(passes, run_tuned(1, path, text_of("whole_rows=1 %s", tunings[index]), options));
    CHECK(count_launches("update_steps", path, "whole_rows=1 steps=2 slabs=1", options) > 0);
    return passes;
}

#define IN_PLACE "--set fdtd.update=in_place "
#define SOLID_SIDES IN_PLACE "--set 'fdtd.boundaries.y=[pec, pml]' --set snapshots.every=2fs"

// The run outlasts one table of signals and one of samples.
static void solid_case_in_any_sweep(void) {
    const char *path = write_case(busy_solid_case), *passes = check_sweeps(path, SOLID_SIDES " --steps 300");
    CHECK(largest_magnitude(read_probe(passes, "seam", "Hx")) > 0);
    set_fdtd_tuning("whole_rows=1 steps=7 slabs=1");
    CHECK_SAME_AFTER_RESUME(passes, path, SOLID_SIDES, 1, 1);
    set_fdtd_tuning("");
}

static void plane_case_in_any_sweep(void) {
    const char *passes =
        check_sweeps(write_case(busy_plane_case), IN_PLACE "--set 'fdtd.boundaries.x=pmc' --steps 600");
    CHECK(largest_magnitude(read_probe(passes, "R", "reflectance")) > 0);
}

static void ports_in_any_sweep(void) {
    const char *passes = check_sweeps(source_path("tests/fdtd/busy_circuit.yaml"),
                                      IN_PLACE "--set fdtd.boundaries.y=pmc --steps 200");
    CHECK(largest_magnitude(read_probe(passes, "S", "S31_real")) > 0);
}

static void a_point_probe_does_not_break_up_a_sweep(void) {
    const char *path = source_path("cases/dipole_3d.yaml"), *options = IN_PLACE "--set n=62 --steps 160";
    const long sweeps = count_launches("update_steps", path, "whole_rows=1 slabs=1", options);
    CHECK(sweeps >= 160 / 16 && sweeps < 2 * 160 / 16);
}

// With their own rates the solid case's spectra would end a block after each step.
#define SELDOM "--set probes.out.every=0.19fs --set probes.map.every=0.38fs --set snapshots.every=2fs "
#define FUSED "--set fdtd.update=fused "
#define TILES "lanes=4 whole_rows=0 steps=3 items=96 "

static const char *single_steps(const char *path, const char *options) {
    return run_tuned(1, path, "steps=-1", text_of("%s " IN_PLACE, options));
}

// Its y is periodic.
static void solid_case_with_deep_halos(void) {
    const char *path = write_case(busy_solid_case), *options = SELDOM IN_PLACE "--steps 60";
    const char *single = single_steps(path, options);
    CHECK_SAME_RUNS(single, run_tuned(3, path, "whole_rows=1 steps=5 cuts=1x1x3", options));
    CHECK(count_launches("copy_halo", path, "whole_rows=1 steps=5", options) < 60 / 3);
}

// The deep ghosts beyond each side hold the voxels of the other side, not copies of the last row.
static void voxels_across_a_periodic_side(void) {
    const char *path = source_path("cases/voxel_ground.yaml"),
               *options =
                   "--set fdtd.boundaries.y=periodic --set domain.max=[0.6,0.2] --set "
                   "fdtd.sources.antenna.dipole=[0.28,0.19] "
                   "--set probes.echo.point=[0.32,0.18] --set report=none --set snapshots=none --steps 300";
    CHECK_SAME_RUNS(single_steps(path, options),
                    run_tuned(1, path, "whole_rows=1 steps=8", text_of("%s " IN_PLACE, options)));
}

static void solid_case_in_tiles(void) {
    const char *path = write_case(busy_solid_case), *single = single_steps(path, SELDOM "--steps 50");
    CHECK(count_launches("update_tiles", path, TILES, SELDOM FUSED "--steps 12") >= 3);
    const char *tiled = run_tuned(2, path, TILES "tiles=2x1x3 cuts=1x1x2", SELDOM FUSED "--steps 50");
    CHECK_SAME_RUNS(single, tiled);
    set_fdtd_tuning(TILES);
    CHECK_SAME_AFTER_RESUME(tiled, path, SELDOM FUSED, 1, 1);
    set_fdtd_tuning("");
}

static void check_tiles(const char *path, const char *options) {
    static const char *const tunings[] = {"steps=2 items=32 tiles=1x1x1000", "steps=3 items=96 tiles=3x2x2",
                                          "steps=4 items=96", "steps=3"};
    const char *single = single_steps(path, options), *fused = text_of("%s " FUSED, options);
    for (int ranks = 1; ranks <= (int)WM_COUNT(tunings); ranks++)
        CHECK_SAME_RUNS(
            single, run_tuned(ranks, path, text_of("lanes=4 whole_rows=0 %s", tunings[ranks - 1]), fused));
    CHECK(count_launches("update_tiles", path, TILES, fused) > 0);
}

static void any_case_in_any_tiles(void) {
    check_tiles(write_case(busy_solid_case), SELDOM "--steps 300 --set 'fdtd.boundaries.y=[pec, pml]'");
    check_tiles(write_case(busy_solid_case), SELDOM "--steps 100 --set precision=double");
    check_tiles(write_case(busy_plane_case), "--steps 600 --set probes.held.every=20ps");
    check_tiles(source_path("tests/fdtd/busy_circuit.yaml"),
                "--steps 200 --set 'fdtd.sheets.strip={x: [0, 24 mm], y: [5 mm, 7 mm], z: 2 mm}'");
    check_tiles(source_path("cases/dipole_3d.yaml"),
                "--set n=62 --steps 100 --set 'fdtd.mirrors={x: pmc, z: pec}'");
}

// No edge is a multiple of a vector, and along z the halo is nearly as deep as the grid.
static void periodic_on_all_sides(void) {
    const char *path = write_case(busy_solid_case),
               *options = SELDOM "--steps 120 --set fdtd.boundaries=periodic";
    const char *single = single_steps(path, options);
    CHECK_SAME_RUNS(single, run_tuned(1, path, "whole_rows=1 steps=16", text_of("%s " IN_PLACE, options)));
    CHECK_SAME_RUNS(single,
                    run_tuned(4, path, "whole_rows=1 steps=7 cuts=2x1x2", text_of("%s " IN_PLACE, options)));
    CHECK_SAME_RUNS(single, run_tuned(2, path, TILES "cuts=1x2x1", text_of("%s " FUSED, options)));
    set_fdtd_tuning(TILES);
    CHECK_SAME_AFTER_RESUME(single, path, SELDOM FUSED "--set fdtd.boundaries=periodic", 4, 3);
    set_fdtd_tuning("");
}

int main(int argc, char **argv) {
    const test_case tests[] = {
        TEST(solid_case_in_any_sweep),    LONG_TEST(plane_case_in_any_sweep),
        TEST(ports_in_any_sweep),         TEST(a_point_probe_does_not_break_up_a_sweep),
        TEST(solid_case_with_deep_halos), TEST(voxels_across_a_periodic_side),
        TEST(solid_case_in_tiles),        LONG_TEST(any_case_in_any_tiles),
        LONG_TEST(periodic_on_all_sides)};
    return RUN_TESTS(argc, argv, tests);
}

// A sweep that takes several steps must give the bits of two separate passes a step, however it is cut up.
// Currents, poles and probes lie in the wedges between the slabs, and at the walls.
#include "tests/support/fdtd_cases.h"

#include <stdlib.h>
#include <string.h>

static long count_sweeps(const char *path, const char *tuning, const char *options) {
    set_fdtd_tuning(tuning);
    const program_result result = REQUIRE_EXIT(
        run_program(1, "run '%s' -o '%s' --overwrite --profile %s", path, scratch_path("profiled"), options),
        0);
    set_fdtd_tuning("");
    const char *line = strstr(result.output, "update_steps");
    return line ? strtol(line + strlen("update_steps"), NULL, 10) : 0;
}

static const char *check_sweeps(const char *path, const char *options) {
    static const char *const tunings[] = {"steps=16 slabs=1 strip=5", "steps=5 slabs=2 strip=1",
                                          "steps=16 slabs=3", "steps=2 slabs=1000",
                                          "steps=-1 slabs=4 strip=3"};
    const char *passes = run_tuned(1, path, "whole_rows=1 strip=-1", options);
    for (size_t index = 0; index < WM_COUNT(tunings); index++)
        CHECK_SAME_RUNS(passes, run_tuned(1, path, text_of("whole_rows=1 %s", tunings[index]), options));
    CHECK(count_sweeps(path, "whole_rows=1 steps=2 slabs=1", options) > 0);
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
    const long sweeps = count_sweeps(path, "whole_rows=1 slabs=1", options);
    CHECK(sweeps >= 160 / 16 && sweeps < 2 * 160 / 16);
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(solid_case_in_any_sweep), TEST(plane_case_in_any_sweep),
                               TEST(ports_in_any_sweep), TEST(a_point_probe_does_not_break_up_a_sweep)};
    return RUN_TESTS(argc, argv, tests);
}

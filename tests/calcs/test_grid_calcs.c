// A case's own physics on a grid.
#include "tests/support/own_physics.h"

#include <math.h>

static const char *busy_case(void) {
    return source_path("tests/kernels/cases/own_grid_calcs.yaml");
}

static void the_same_bits(void) {
    const char *options = "--set cell=5mm --set time.end=0.6ns --set snapshots.every=0.2ns";
    const char *folder = run_case(1, busy_case(), options);
    CHECK(fabs(last_value(folder, "polarisation", "P_x")) > 0);
    CHECK(last_value(folder, "peak", "peak") > 0);
    CHECK_SAME_AFTER_RESUME(folder, busy_case(), options, 3, 1);
}

static void what_a_grid_refuses(void) {
    static const char *const refusals[][2] = {
        {"fdtd.calcs.poynting={rates: {flow: sum(1)}}", "a calc on a grid is pointwise"},
        {"fdtd.calcs.poynting={rates: {H: H / 1 s}}", "'rates' cannot change 'H'"},
        {"fdtd.calcs.poynting={rates: {Ex: 1 ohm/s * Hy}}", "reads H, but E depends on it"},
        {"fdtd.properties.ez={}", "cannot be named 'ez', like a field"},
        {"probes.peak={resonances: [0, 0, 0], field: peak}", "only a 'point' probe can follow"}};
    for (size_t index = 0; index < WM_COUNT(refusals); index++)
        CHECK_ERROR(run_program(1, "check '%s' --set '%s'", busy_case(), refusals[index][0]), 2,
                    refusals[index][1]);
    CHECK_ERROR(run_program(1, "check '%s' --set 'fdtd.properties.time={}' --set probes.peak.field=time",
                            busy_case()),
                2, "the probe 'peak' has a column 'time' already");
    CHECK_ERROR(run_program(1,
                            "run '%s' -o '%s' --set omega=1e18Hz --set time.end=0.3ns "
                            "--set 'fdtd.sources.feed.signal=1e-3 * sin(t / 50 ps)'",
                            busy_case(), fresh_path("blown")),
                1, "got a value that is not finite");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(the_same_bits), TEST(what_a_grid_refuses)};
    return RUN_TESTS(argc, argv, tests);
}

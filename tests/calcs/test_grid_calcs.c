// A case's own physics on a grid.
#include "tests/support/own_physics.h"

#include <math.h>

static const char *busy_case(void) {
    return source_path("tests/kernels/cases/own_grid_calcs.yaml");
}

static double fluence(const char *folder) {
    const probe_column field = read_probe(folder, "behind", "Ez");
    double sum = 0;
    for (size_t row = 0; row < field.count; row++)
        sum += field.values[row] * field.values[row];
    return sum * summary_number(folder, "time") / summary_number(folder, "steps");
}

static const char *run_absorber(const char *options) {
    return run_case(
        1, source_path("cases/saturable_absorber.yaml"),
        text_of("--set height=1m --set snapshots=none --set report=none --set time.end=20ns %s", options));
}

// A weak loss takes exp(-sigma Z0 d) of the energy, and absorbs sigma times the integral of E^2.
static void a_loss_that_saturates(void) {
    const double sigma = 5e-4, exponent = sigma * 376.730313668 * 0.2;
    const double incident = fluence(run_absorber("--set sigma=0S/m"));
    const char *weak = run_absorber("--set sigma=5e-4S/m --set saturation=1e6V/m");
    CHECK_NEAR(-log(fluence(weak) / incident), exponent, 0.01 * exponent);
    const double dose = sigma * incident * exp(-exponent / 2);
    CHECK_NEAR(last_value(weak, "dose", "absorbed"), dose, 0.01 * dose);
    CHECK_NEAR(fluence(run_absorber("--set sigma=5e-4S/m --set saturation=1e-2V/m")) / incident, 1, 3e-4);
}

static void the_same_bits(void) {
    const char *options = "--set cell=5mm --set time.end=0.6ns --set snapshots.every=0.2ns";
    const char *folder = CHECK_SAME_ON_RANKS(busy_case(), options, 4);
    CHECK(fabs(last_value(folder, "polarisation", "P_x")) > 0);
    CHECK(last_value(folder, "peak", "peak") > 0);
    CHECK_SAME_AFTER_RESUME(folder, busy_case(), options, 3, 1);
    set_fdtd_tuning("cuts=1x2x1");
    CHECK_SAME_RUNS(folder, run_case(1, busy_case(), text_of("%s --device 0 --device 0", options)));
    set_fdtd_tuning("");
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
    CHECK_ERROR(run_program(1,
                            "run '%s' -o '%s' --set omega=1e18Hz --set time.end=0.3ns "
                            "--set 'fdtd.sources.feed.signal=1e-3 * sin(t / 50 ps)'",
                            busy_case(), fresh_path("blown")),
                1, "got a value that is not finite");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(a_loss_that_saturates), TEST(the_same_bits),
                                      TEST(what_a_grid_refuses)};
    return RUN_TESTS(argc, argv, tests);
}

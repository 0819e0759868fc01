// The compressible gas: small shocks, and the same bits with kernels that outgrow their lists and cells.
#include "tests/support/gas_flows.h"

#include <math.h>
#include <stdlib.h>

static void sods_tube(void) {
    const shock_errors errors = run_shock_tube("--set along=100");
    CHECK_BETWEEN(errors.profile, 0, 0.04);
    CHECK_BETWEEN(errors.energy, 0, 0.005);
}

static void sedovs_blast(void) {
    const shock_errors errors = run_blast_wave(source_path("cases/blast_wave.yaml"), 2, "--set across=32");
    CHECK_NEAR(errors.profile, 0, 0.05);
    CHECK_BETWEEN(errors.energy, 0, 0.005);
}

// A block on the floor has gas on its top and on both sides.
static const char cloud[] =
    "wavemote: 1\nparameters: {edge: 2 m}\ndomain: {min: [0, 0], max: [1, 1]}\ntime: {end: 1}\n"
    "sph:\n  scheme: gas\n  spacing: 1 / 32\n  fluids: {cloud: {where: x < edge, density: 1 + y / 1 m, "
    "pressure: 3}}\n"
    "  bodies: {block: {box: {min: [0.375, 0], max: [0.625, 0.25]}}}\n"
    "probes: {load: {force_on: block}, heat: {point: [0.2, 0.6], field: thermal_energy}, flow: {flow_rate: "
    "{x: 0.5}}}\n";

static void gas_at_rest_presses_on_a_body(void) {
    const char *folder = run_case(1, write_case(cloud), "--steps 20");
    const trace load = read_trace(folder, "load", "force_y"),
                heat = read_trace(folder, "heat", "thermal_energy");
    CHECK_NEAR(load.values[load.count - 1] / (-3 * 0.25), 1, 0.02);
    CHECK_NEAR(heat.values[heat.count - 1] / (3 / (0.4 * 1.6)), 1, 0.005);
}

static void expansion_into_vacuum_keeps_its_bits(void) {
    const char *path = write_case(cloud), *options = "--set edge=0.3m --steps 60";
    const char *folder = CHECK_SAME_ON_RANKS(path, options, 4);
    CHECK(summary_number(folder, "decompositions") > 3);
    CHECK_SAME_AFTER_RESUME(folder, path, "--set edge=0.3m", 2, 3);
    setenv("WAVEMOTE_SPH_TUNING", ",,,0", 1);
    const char *without_lists = run_case(1, path, options);
    unsetenv("WAVEMOTE_SPH_TUNING");
    CHECK_SAME_RUNS(folder, without_lists);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(sods_tube), TEST(sedovs_blast),
                                      TEST(gas_at_rest_presses_on_a_body),
                                      TEST(expansion_into_vacuum_keeps_its_bits)};
    return RUN_TESTS(argc, argv, tests);
}

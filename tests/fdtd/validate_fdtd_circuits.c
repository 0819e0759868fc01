// The antenna and radar examples at full size, against measurements and theory.
#include "engine/case/optics.h"
#include "tests/support/networks.h"

#include <math.h>

static void a_wire_dipole_resonates_near_950_MHz(void) {
    const char *folder = run_case(1, source_path("cases/wire_dipole.yaml"), "");
    const probe_column frequency = read_probe(folder, "Z", "frequency"),
                       reactance = read_probe(folder, "Z", "Z11_imaginary");
    size_t row = 0;
    while (row + 1 < reactance.count && reactance.values[row] < 0)
        row++;
    REQUIRE(row > 0);
    const double back = reactance.values[row] / (reactance.values[row] - reactance.values[row - 1]);
    const double resonance =
        frequency.values[row] - back * (frequency.values[row] - frequency.values[row - 1]);
    CHECK_NEAR(reported("resonance in MHz", resonance / 1e6), 950, 19);
    CHECK_NEAR(reported("resistance", read_probe(folder, "Z", "Z11_real").values[row]), 73, 3);
}

static double dip_between(const char *folder, double low, double high) {
    const probe_column frequency = read_probe(folder, "S", "frequency"),
                       level = read_probe(folder, "S", "S11_dB");
    size_t lowest = 0;
    for (size_t row = 0; row < level.count; row++)
        if (frequency.values[row] >= low && frequency.values[row] <= high &&
            level.values[row] < level.values[lowest])
            lowest = row;
    CHECK(reported("level in dB", level.values[lowest]) < -10);
    return reported("dip in GHz", frequency.values[lowest] / 1e9);
}

// Debian's python3-scikit-rf, or any newer one.
static void check_with_scikit_rf(const char *folder, int ports) {
    if (run_shell("python3 -c 'import skrf'").status != 0) {
        skip_test("python3 has no scikit-rf");
        return;
    }
    const program_result read = REQUIRE_EXIT(
        run_shell(
            "python3 -c 'import skrf; n = skrf.Network(\"%s/probes/S.s%dp\"); print(\"read %%d %%.9f\" %% "
            "(len(n.f), n.s[0, -1, 0].imag))'",
            folder, ports),
        0);
    CHECK_CONTAINS(read.output, text_of("read %zu %.9f", read_probe(folder, "S", "frequency").count,
                                        cimag(read_entry(folder, "S", text_of("S%d1", ports), 0))));
}

// Measured by Sheen, Ali, Abouzahra and Kong (1990).
static void the_patch_has_the_measured_dips(void) {
    const char *folder = run_case(1, source_path("cases/patch_antenna.yaml"), "");
    CHECK_NEAR(dip_between(folder, 6e9, 9e9), 7.45, 0.025 * 7.45);
    CHECK_NEAR(dip_between(folder, 17e9, 20e9), 18.44, 0.025 * 18.44);
    check_with_scikit_rf(folder, 1);
}

static void the_filter_is_reciprocal_and_passive(void) {
    const char *folder = run_case(1, source_path("cases/microstrip_filter.yaml"), "");
    CHECK(reported("reciprocity", reciprocity_error(folder)) < 0.01);
    CHECK(reported("largest gain", largest_gain(folder)) < 1.005);
    check_with_scikit_rf(folder, 2);
}

// Rays from the antennas, 20 mm either side of the middle, to the top of the pipe.
static void the_radar_finds_the_pipe(void) {
    const char *folder = fresh_path("scan");
    REQUIRE_EXIT(run_program(1, "sweep %s -o %s", source_path("cases/ground_radar.yaml"), folder), 0);
    CHECK_NEAR(reported("depth in m", reported_echo_depth(folder)), hypot(0.4, 0.02), 0.008);
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(a_wire_dipole_resonates_near_950_MHz),
                               TEST(the_patch_has_the_measured_dips),
                               TEST(the_filter_is_reciprocal_and_passive), TEST(the_radar_finds_the_pipe)};
    return RUN_TESTS(argc, argv, tests);
}

// Shocks at full size.
#include "tests/support/gas_flows.h"

#include <math.h>
#include <stdio.h>

static void sods_tube(void) {
    const shock_errors coarse = run_shock_tube("--set along=200"), fine = run_shock_tube("");
    const double order = log2(coarse.profile / fine.profile);
    printf("\n    L1 error %.4f at 200 along, %.4f at 400; order %.2f; energy %.1e ", coarse.profile,
           fine.profile, order, fine.energy);
    CHECK_BETWEEN(fine.profile, 0, 0.02);
    CHECK(fine.profile < coarse.profile);
    CHECK_BETWEEN(fine.energy, 0, 0.005);
}

static void check_blast(shock_errors errors) {
    printf("\n    radius %+.4f, energy %.4f ", errors.profile, errors.energy);
    CHECK_NEAR(errors.profile, 0, 0.03);
    CHECK_BETWEEN(errors.energy, 0, 0.005);
}

static void blast_from_a_line(void) {
    check_blast(run_blast_wave(source_path("cases/blast_wave.yaml"), 2, ""));
}

static void blast_from_a_point(void) {
    const char *path = write_case(
        "wavemote: 1\nparameters: {spark: 2 / 28}\ndomain: {min: [0, 0, 0], max: [1, 1, 1]}\ntime: {end: "
        "0.6}\n"
        "sph:\n  scheme: gas\n  spacing: 1 / 28\n  smoothing_ratio: 1.2\n  largest_smoothing: 3\n  fluids:\n "
        "   air:\n      where: x > 0\n      density: 1\n"
        "      pressure: 1e-5 + 0.4 * exp(-(x^2 + y^2 + z^2) / (spark * 1 m)^2) / (pi^1.5 * spark^3)\n"
        "probes: {total: {energy: all, every: 10 ms}}\nsnapshots: {every: 0.6, fields: [density]}\n");
    check_blast(run_blast_wave(path, 3, ""));
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(sods_tube), TEST(blast_from_a_line), TEST(blast_from_a_point)};
    return RUN_TESTS(argc, argv, tests);
}

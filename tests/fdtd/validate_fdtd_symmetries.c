// The examples with mirrors and Bloch sides: against the whole run, and with a GPU's kernels.
#include "tests/support/fdtd_cases.h"

static void check_same_as_on_gpu(const char *example, int steps) {
    const char *path = source_path(example), *options = text_of("--set report=none --steps %d", steps);
    const char *plain = run_case(1, path, options);
    CHECK_SAME_RUNS(plain, run_tuned(2, path, "lanes=4 whole_rows=0 group=4x2x2",
                                     text_of("%s --set fdtd.update=fused", options)));
}

static void the_fused_kernel_gives_the_same_bits(void) {
    check_same_as_on_gpu("cases/metasurface.yaml", 1500);
    check_same_as_on_gpu("cases/crystal_bands.yaml", 1500);
    check_same_as_on_gpu("cases/kerr_pulse.yaml", 1500);
}

static void the_mirrored_metasurface_equals_the_whole(void) {
    const char *path = source_path("cases/metasurface.yaml");
    const char *mirrored = run_case(1, path, "--set report=none"),
               *whole = run_case(1, path, "--set report=none --set fdtd.mirrors=none");
    // Each mirror halves 39 cells, and keeps the one that it cuts.
    CHECK_NEAR(summary_number(whole, "cells") / summary_number(mirrored, "cells"), 1.95 * 1.95, 1e-9);
    CHECK_BETWEEN(
        reported("largest difference in R", largest_difference(read_probe(whole, "R", "reflectance"),
                                                               read_probe(mirrored, "R", "reflectance"))),
        0, 1e-5);
    CHECK_BETWEEN(
        reported("largest difference in T", largest_difference(read_probe(whole, "T", "transmittance"),
                                                               read_probe(mirrored, "T", "transmittance"))),
        0, 1e-5);
    reported("time of the whole over the mirrored",
             summary_number(whole, "step_seconds") / summary_number(mirrored, "step_seconds"));
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(the_mirrored_metasurface_equals_the_whole),
                               TEST(the_fused_kernel_gives_the_same_bits)};
    return RUN_TESTS(argc, argv, tests);
}

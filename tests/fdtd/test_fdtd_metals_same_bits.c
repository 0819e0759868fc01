// Metal surfaces must not depend on ranks, kernels or a checkpoint, and must not gain energy.
#include "tests/support/fdtd_cases.h"

static const char *busy_case(void) {
    return source_path("tests/fdtd/busy_metals.yaml");
}

static void on_any_ranks(void) {
    const char *one = run_case(1, busy_case(), "");
    CHECK_SAME_RUNS(one, run_tuned(4, busy_case(), "cuts=1x2x2", ""));
    CHECK_SAME_AFTER_RESUME(one, busy_case(), "", 2, 1);
    CHECK(largest_magnitude(read_probe(one, "near", "Ez")) > 0);
}

static void with_any_kernel(void) {
    const char *options = "--set fdtd.boundaries.y=pmc",
               *one = run_tuned(1, busy_case(), "steps=-1", options);
    CHECK_SAME_RUNS(one, run_tuned(1, busy_case(), "steps=5", options));
    CHECK_SAME_RUNS(one, run_tuned(2, busy_case(), "lanes=4 whole_rows=0 group=4x2x2 cuts=2x1x1",
                                   text_of("%s --set fdtd.update=fused", options)));
}

static void between_bloch_sides(void) {
    const char *options = "--set 'fdtd.bloch={wavevector: [0, 90, 0]}'",
               *one = run_case(1, busy_case(), options);
    CHECK_SAME_AFTER_RESUME(one, busy_case(), options, 3, 2);
}

// A signal that jumps drives the fastest waves that the grid holds.
static void cut_cells_are_stable(void) {
    static const char *const grids[] = {"", "--set 'fdtd.lines={x: [10.6 mm, 11.1 mm], z: [4.4 mm, 5 mm]}'"};
    for (size_t grid = 0; grid < WM_COUNT(grids); grid++) {
        const probe_column energy = read_probe(
            run_case(
                1, busy_case(),
                text_of("%s --set time.end=60ns --set probes.held.every=2ns --set fdtd.boundaries=pec "
                        "--set 'fdtd.bodies.floor.material=pec' --set 'fdtd.bodies.foil.material=pec' "
                        "--set 'fdtd.sources={feed: {dipole: [6.3 mm, 12.6 mm, 3.4 mm], field: Ez, signal: "
                        "\"sin(t / 10 ps) * (t < 300 ps)\"}}'",
                        grids[grid])),
            "held", "energy");
        for (size_t row = 2; row < energy.count; row++)
            CHECK_BETWEEN(energy.values[row] / energy.values[1], 0, 1.001);
    }
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(on_any_ranks), LONG_TEST(with_any_kernel), LONG_TEST(between_bloch_sides),
                               LONG_TEST(cut_cells_are_stable)};
    return RUN_TESTS(argc, argv, tests);
}

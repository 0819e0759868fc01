// The state and the probes must not depend on ranks, devices, kernels or a checkpoint. Bodies, poles, sources
// and probes lie across the cuts.
#include "tests/support/fdtd_cases.h"

// As on a GPU: four lanes, and a work item for each vector.
#define AS_ON_GPU "lanes=4 whole_rows=0 group=4x2x2"

static void solid_case_on_any_ranks(void) {
    const char *path = write_case(busy_solid_case);
    const char *one = CHECK_SAME_ON_RANKS(path, "--steps 150", 2, 3);
    CHECK_SAME_RUNS(one, run_tuned(4, path, "cuts=2x2x1", "--steps 150"));
    CHECK_SAME_RUNS(one, run_tuned(4, path, "cuts=1x2x2", "--steps 150"));
    CHECK_SAME_AFTER_RESUME(one, path, "", 2, 3);
    CHECK(largest_magnitude(read_probe(one, "near", "Ey")) > 0);
    CHECK(largest_magnitude(read_probe(one, "out", "flux")) > 0);
}

static void solid_case_with_any_kernel(void) {
    const char *path = write_case(busy_solid_case);
    const char *one = run_case(1, path, "--steps 150 --set fdtd.update=in_place");
    set_fdtd_tuning(AS_ON_GPU);
    CHECK_SAME_RUNS(one, run_case(1, path, "--steps 150 --set fdtd.update=fused"));
    set_fdtd_tuning(AS_ON_GPU " cuts=2x1x2");
    const char *cut = run_case(4, path, "--steps 150 --set fdtd.update=fused");
    CHECK_SAME_RUNS(one, cut);
    set_fdtd_tuning(AS_ON_GPU);
    CHECK_SAME_AFTER_RESUME(cut, path, "--set fdtd.update=fused", 1, 2);
    set_fdtd_tuning("");
}

static void plane_case_on_any_ranks(void) {
    const char *path = write_case(busy_plane_case);
    const char *one = CHECK_SAME_ON_RANKS(path, "", 2, 3);
    CHECK_SAME_RUNS(one, run_tuned(4, path, "cuts=2x2x1", ""));
    CHECK_SAME_AFTER_RESUME(one, path, "", 3, 1);
    CHECK_CONTAINS(summary_text(one, "reason"), "decayed");
    CHECK(read_probe(one, "modes", "Q").count > 0);
}

static void plane_case_with_any_kernel(void) {
    const char *path = write_case(busy_plane_case);
    const char *one = run_case(1, path, "--steps 400");
    CHECK_SAME_RUNS(one,
                    run_tuned(2, path, AS_ON_GPU " cuts=2x1x1", "--steps 400 --set fdtd.update=in_place"));
    CHECK_SAME_RUNS(one, run_case(2, path, "--steps 400 --set fdtd.update=fused"));
}

// With four lanes, long rows are padded to whole cache lines.
static void long_rows_with_any_kernel(void) {
    const char *path = write_case(busy_plane_case), *options = "--steps 400 --set 'domain.min=[-530 mm, 0]'";
    const char *one = run_case(1, path, options);
    CHECK_SAME_RUNS(one, run_tuned(2, path, "lanes=4 whole_rows=0 cuts=2x1x1",
                                   text_of("%s --set fdtd.update=in_place", options)));
}

static void two_devices_in_one_rank(void) {
    const char *path = write_case(busy_solid_case);
    CHECK_SAME_RUNS(run_case(1, path, "--steps 150"), run_case(1, path, "--steps 150 --device 0 --device 0"));
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(solid_case_on_any_ranks),        TEST(solid_case_with_any_kernel),
                               TEST(plane_case_on_any_ranks),        LONG_TEST(plane_case_with_any_kernel),
                               LONG_TEST(long_rows_with_any_kernel), TEST(two_devices_in_one_rank)};
    return RUN_TESTS(argc, argv, tests);
}

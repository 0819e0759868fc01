// Partitions on two different devices: PoCL's `basic` driver has one thread, and its `pthread` driver
// several.
#include "engine/parallel/partitions.h"
#include "tests/support/suite.h"

#include <stdlib.h>

static wm_ranks *world;

static void speeds_are_measured_and_equal_among_likes(void) {
    const char *const specifications[] = {"pthread", "basic", "pthread"};
    wm_partitions partitions;
    const wm_status status = wm_partitions_open(world, specifications, WM_COUNT(specifications), &partitions);
    if (status == WM_BAD_INPUT) {
        skip_test("needs PoCL's basic and pthread devices");
        return;
    }
    REQUIRE_OK(status);
    const double *speed = partitions.speed;
    CHECK(speed[0] == speed[2] && speed[0] != speed[1]);
    CHECK(WM_MAX(speed[0], speed[1]) == 1 && WM_MIN(speed[0], speed[1]) > 0);
    for (int local = 0; local < partitions.local_count; local++) {
        CHECK(wm_device_peak_bytes(partitions.devices[local]) == 0);
        CHECK(wm_device_describe(partitions.devices[local])->sharers == 3);
    }
    wm_partitions_close(&partitions);
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(speeds_are_measured_and_equal_among_likes)};
    setenv("POCL_DEVICES", "basic pthread", 1);
    if (wm_ranks_start_process(&argc, &argv) != WM_OK || wm_ranks_open_world(&world) != WM_OK)
        return EXIT_FAILURE;
    const int result = RUN_TESTS(argc, argv, tests);
    wm_ranks_close(world);
    wm_ranks_end_process();
    return result;
}

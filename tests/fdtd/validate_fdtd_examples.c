// The examples on fine grids, against exact and independent solutions.
#include "tests/support/fdtd_cases.h"

static void ring_at_25_nanometres(void) {
    for (int mode = 3; mode <= 5; mode++) {
        double frequency = 0, quality = 0;
        ring_errors(mode, "25nm", &frequency, &quality);
        CHECK_NEAR(frequency, 0, 5e-4);
        CHECK_NEAR(quality, 0, 0.01);
    }
}

static void grating_at_2_5_nanometres(void) {
    CHECK_BETWEEN(grating_error("Hz", "2.5nm"), 0, 0.006);
    CHECK_BETWEEN(grating_error("Ez", "2.5nm"), 0, 0.006);
}

static void bend_at_31_25_nanometres(void) {
    CHECK_BETWEEN(bend_error("31.25nm"), 0, 0.005);
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(ring_at_25_nanometres), TEST(grating_at_2_5_nanometres),
                               TEST(bend_at_31_25_nanometres)};
    return RUN_TESTS(argc, argv, tests);
}

// The examples as they are written. Their cells are twice as large as in validate_fdtd_examples, so a smooth
// problem may have four times its error, and one with metal corners a little over twice.
#include "tests/support/fdtd_cases.h"

static void ring_has_its_mode(void) {
    double frequency = 0, quality = 0;
    ring_errors(4, "50nm", &frequency, &quality);
    CHECK_NEAR(frequency, 0, 1e-3);
    CHECK_NEAR(quality, 0, 0.01);
}

static void grating_has_its_spectrum(void) {
    CHECK_BETWEEN(grating_error("Hz", "5nm"), 0, 0.015);
    CHECK_BETWEEN(grating_error("Ez", "5nm"), 0, 0.006);
}

static void bend_has_its_spectrum(void) {
    CHECK_BETWEEN(bend_error("62.5nm"), 0, 0.005);
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(ring_has_its_mode), TEST(grating_has_its_spectrum),
                               TEST(bend_has_its_spectrum)};
    return RUN_TESTS(argc, argv, tests);
}

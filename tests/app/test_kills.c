#include "tests/support/survival.h"

static void sph_survives_kills(void) {
    check_kills(write_busy_sph_case(), 3, 1);
}

static void fdtd_survives_kills(void) {
    check_kills(write_busy_fdtd_case(), 3, 2);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(sph_survives_kills), TEST(fdtd_survives_kills)};
    return RUN_TESTS(argc, argv, tests);
}

// The trials of test_examples.c and test_kills.c at length.
#include "tests/support/survival.h"

enum { KILLS = 200 };

static void check_every_case_resumes(double work, double most_steps) {
    const name_list cases = example_cases();
    for (size_t index = 0; index < cases.count; index++)
        check_case_resumes(cases.names[index], work, most_steps);
}

static void every_case_resumes(void) {
    check_every_case_resumes(4e7, 300);
}

static void every_case_resumes_after_many_steps(void) {
    check_every_case_resumes(1e9, 6000);
}

static void sph_survives_200_kills(void) {
    CHECK(check_kills(write_busy_sph_case(), KILLS, 3) >= KILLS / 10);
}

static void fdtd_survives_200_kills(void) {
    CHECK(check_kills(write_busy_fdtd_case(), KILLS, 4) >= KILLS / 10);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(every_case_resumes), TEST(every_case_resumes_after_many_steps),
                                      TEST(sph_survives_200_kills), TEST(fdtd_survives_200_kills)};
    return RUN_TESTS(argc, argv, tests);
}

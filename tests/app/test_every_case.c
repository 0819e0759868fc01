#include "tests/support/survival.h"

static void every_case_resumes_on_other_ranks(void) {
    check_every_case_resumes(4e7, 300);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(every_case_resumes_on_other_ranks)};
    return RUN_TESTS(argc, argv, tests);
}

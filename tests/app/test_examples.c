// The cases in cases/. Compiling the kernels of all takes minutes, so validate_survival resumes the rest.
#include "tests/support/survival.h"

static void every_example_is_accepted(void) {
    const name_list cases = example_cases();
    for (size_t index = 0; index < cases.count; index++)
        REQUIRE_EXIT(run_program(1, "check '%s'", cases.names[index]), 0);
}

static void examples_resume_on_other_ranks(void) {
    check_case_resumes(source_path("cases/dam_break_2d.yaml"), 4e7, 300);
    check_case_resumes(source_path("cases/gold_grating.yaml"), 4e7, 300);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(every_example_is_accepted), TEST(examples_resume_on_other_ranks)};
    return RUN_TESTS(argc, argv, tests);
}

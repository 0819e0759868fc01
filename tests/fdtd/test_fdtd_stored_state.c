// Checkpoints of every version of the stored fields must go on as an unbroken run does.
#include "tests/support/fdtd_cases.h"

// Another kind of device may have written the file, so the last bits may differ.
static void version_1_resumes(void) {
    const char *folder = fresh_path("stored"),
               *unbroken = run_case(1, source_path("tests/fdtd/stored/film.yaml"), "");
    REQUIRE_EXIT(run_shell("mkdir '%s' && cp '%s' '%s/checkpoint.h5'", folder,
                           source_path("tests/fdtd/stored/film_version_1.h5"), folder),
                 0);
    REQUIRE_EXIT(run_program(1, "resume '%s'", folder), 0);
    CHECK_BETWEEN(largest_difference(read_probe(folder, "T", "transmittance"),
                                     read_probe(unbroken, "T", "transmittance")),
                  0, 1e-5);
    CHECK_BETWEEN(
        largest_difference(read_probe(folder, "behind", "Ez"), read_probe(unbroken, "behind", "Ez")), 0,
        1e-5);
    CHECK(largest_magnitude(read_probe(folder, "behind", "Ez")) > 0.1);
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(version_1_resumes)};
    return RUN_TESTS(argc, argv, tests);
}

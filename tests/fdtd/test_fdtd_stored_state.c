// Checkpoints of every version of the stored fields must go on as an unbroken run does.
#include "tests/support/fdtd_cases.h"

static const char *folder_with(const char *checkpoint) {
    const char *folder = fresh_path("stored");
    REQUIRE_EXIT(
        run_shell("mkdir '%s' && cp '%s' '%s/checkpoint.h5'", folder, source_path(checkpoint), folder), 0);
    return folder;
}

// Another kind of device may have written the file, so the last bits may differ.
static void version_1_resumes(void) {
    const char *folder = folder_with("tests/fdtd/stored/film_version_1.h5"),
               *unbroken = run_case(1, source_path("tests/fdtd/stored/film.yaml"), "");
    REQUIRE_EXIT(run_program(1, "resume '%s'", folder), 0);
    CHECK_BETWEEN(largest_difference(read_probe(folder, "T", "transmittance"),
                                     read_probe(unbroken, "T", "transmittance")),
                  0, 1e-5);
    CHECK_BETWEEN(
        largest_difference(read_probe(folder, "behind", "Ez"), read_probe(unbroken, "behind", "Ez")), 0,
        1e-5);
    CHECK(largest_magnitude(read_probe(folder, "behind", "Ez")) > 0.1);
}

// Its metals stay as they were laid then, with that time step, also after a further checkpoint.
static void staircases_of_version_1_resume(void) {
    const char *folder = folder_with("tests/fdtd/stored/metals_version_1.h5");
    REQUIRE_EXIT(run_program(1, "resume '%s' --steps 20", folder), 0);
    REQUIRE_EXIT(run_program(1, "resume '%s'", folder), 0);
    const probe_column unbroken =
        read_csv_column(source_path("tests/fdtd/stored/metals_version_1.csv"), "Ey");
    CHECK_BETWEEN(largest_difference(read_probe(folder, "behind", "Ey"), unbroken) /
                      largest_magnitude(unbroken),
                  0, 1e-4);
}

// The reference is what version 0.1.0 gave when it ran on.
static void version_1_keeps_its_materials(void) {
    const char *folder = folder_with("tests/fdtd/stored/coated_version_1.h5");
    REQUIRE_EXIT(run_program(1, "resume '%s'", folder), 0);
    CHECK_BETWEEN(
        largest_difference(read_probe(folder, "result", "transmittance"),
                           read_csv_column(source_path("tests/fdtd/stored/coated.csv"), "transmittance")),
        0, 1e-4);
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(version_1_resumes), TEST(version_1_keeps_its_materials),
                               TEST(staircases_of_version_1_resume)};
    return RUN_TESTS(argc, argv, tests);
}

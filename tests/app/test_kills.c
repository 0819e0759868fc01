#include "tests/support/survival.h"

#include <unistd.h>

static void sph_survives_kills(void) {
    check_kills(write_busy_sph_case(), 3, 1);
}

static void fdtd_survives_kills(void) {
    check_kills(write_busy_fdtd_case(), 3, 2);
}

static void a_resume_removes_the_side_files_of_mpi(void) {
    const char *folder = run_case(1, source_path("cases/still_water.yaml"), "--set deep=20 --steps 2");
    const char *left[] = {text_of("%s/.checkpoint.h5.partial.data.2", folder),
                          text_of("%s/snapshots/.particles_000001.hdf.partial.metadata.0", folder)};
    for (size_t index = 0; index < WM_COUNT(left); index++)
        write_bytes(left[index], "x", 1);
    REQUIRE_EXIT(run_program(1, "resume '%s' --steps 4", folder), 0);
    for (size_t index = 0; index < WM_COUNT(left); index++)
        CHECK(access(left[index], F_OK) != 0);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(a_resume_removes_the_side_files_of_mpi), TEST(sph_survives_kills),
                                      TEST(fdtd_survives_kills)};
    return RUN_TESTS(argc, argv, tests);
}

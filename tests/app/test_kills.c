#include "tests/support/survival.h"

#include <unistd.h>

static void sph_survives_kills(void) {
    check_kills(write_busy_sph_case(), 3, 1);
}

static void fdtd_survives_kills(void) {
    check_kills(write_busy_fdtd_case(), 3, 2);
}

static void a_resume_removes_its_own_partial_files_alone(void) {
    static const char *const ours[] = {".checkpoint.h5.partial.data.2",
                                       ".checkpoint.previous.h5.partial",
                                       ".checkpoint.h5.0123456789abcdef.partial",
                                       "probes/.old.csv.partial",
                                       "probes/.S.s2p.partial",
                                       "snapshots/.fields_000001.hdf.partial",
                                       "snapshots/.fields.hdf.series.partial",
                                       "snapshots/.particles_000001.hdf.partial.metadata.0"};
    static const char *const foreign[] = {".notes.txt.partial", ".film.partial.data.1",
                                          ".results.h5.mine.partial", "probes/old.csv.partial"};
    const char *folder = run_case(1, source_path("cases/still_water.yaml"), "--set deep=20 --steps 2");
    for (size_t index = 0; index < WM_COUNT(ours); index++)
        write_bytes(text_of("%s/%s", folder, ours[index]), "x", 1);
    for (size_t index = 0; index < WM_COUNT(foreign); index++)
        write_bytes(text_of("%s/%s", folder, foreign[index]), "x", 1);
    REQUIRE_EXIT(run_program(1, "resume '%s' --steps 4", folder), 0);
    for (size_t index = 0; index < WM_COUNT(ours); index++)
        CHECK(access(text_of("%s/%s", folder, ours[index]), F_OK) != 0);
    for (size_t index = 0; index < WM_COUNT(foreign); index++)
        CHECK(access(text_of("%s/%s", folder, foreign[index]), F_OK) == 0);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(a_resume_removes_its_own_partial_files_alone),
                                      TEST(sph_survives_kills), TEST(fdtd_survives_kills)};
    return RUN_TESTS(argc, argv, tests);
}

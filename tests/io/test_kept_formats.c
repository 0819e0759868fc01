// Folders that an earlier version wrote must stay readable. Each under tests/io/kept/version_N was made with
//   build/wavemote run tests/io/kept/MODEL.yaml -o tests/io/kept/version_N/MODEL --steps 20
// When what a model saves changes after a release, raise the checkpoint's version and add a folder beside the
// old one.
#include "io/formats/seal.h"
#include "io/hdf5/checkpoint.h"
#include "tests/support/run_folder.h"

#include <string.h>

enum { KEPT_STEPS = 20 };

static void check_resumes(const char *model, const char *end, const char *column, const char *snapshot) {
    const char *kept = source_path(text_of("tests/io/kept/version_1/%s", model)), *copy = fresh_path(model);
    CHECK(summary_number(kept, "format_version") == 1 && summary_number(kept, "steps") == KEPT_STEPS);
    REQUIRE_EXIT(run_shell("cp -r '%s' %s", kept, copy), 0);

    // With `--end`, the checkpoint is written anew from what was read.
    REQUIRE_EXIT(run_program(1, "resume %s --end %s --steps %d", copy, end, KEPT_STEPS), 0);
    CHECK(wm_path_exists(text_of("%s/checkpoint.previous.h5", copy)));
    REQUIRE_EXIT(run_program(1, "diff '%s' %s", kept, copy), 0);

    REQUIRE_EXIT(run_program(1, "resume %s", copy), 0);
    const probe_column before = read_probe(kept, "gauge", column), after = read_probe(copy, "gauge", column);
    REQUIRE(before.count > 0 && after.count > before.count);
    CHECK(memcmp(before.values, after.values, before.count * sizeof(double)) == 0);

    // Today's files have the same layout. No two numbers differ by more than twice the largest.
    const char *fresh =
        run_case(1, source_path(text_of("tests/io/kept/%s.yaml", model)), text_of("--steps %d", KEPT_STEPS));
    REQUIRE_EXIT(run_program(1, "diff '%s/results.h5' %s/results.h5 --tolerance 2", kept, fresh), 0);
    REQUIRE_EXIT(run_program(1, "diff '%s/%s' %s/%s --tolerance 2", kept, snapshot, fresh, snapshot), 0);
}

static void version_1_of_sph_resumes(void) {
    check_resumes("sph", "10ms", "pressure", "snapshots/particles_000000.hdf");
}

static void version_1_of_fdtd_resumes(void) {
    check_resumes("fdtd", "2fs", "Ey", "snapshots/fields_000000.hdf");
}

static void check_refused(wm_hdf5_format format, const char *message) {
    const char *folder = fresh_path("run"), *path = text_of("%s/checkpoint.h5", folder);
    wm_output_file file;
    REQUIRE_OK(wm_folder_make(folder));
    REQUIRE_OK(wm_output_file_create(NULL, path, &format, &file));
    // A file shorter than a seal would count as truncated.
    static const char filling[WM_SEAL_BYTES];
    REQUIRE_OK(wm_output_file_close(
        &file, wm_output_values(&file, "filling", WM_U8, sizeof filling, filling, NULL)));
    REQUIRE_OK(wm_file_publish(path));
    CHECK_ERROR(run_program(1, "resume %s", folder), 2, message);
}

static void other_formats_are_refused(void) {
    check_refused((wm_hdf5_format){"checkpoint", wm_checkpoint_format.version + 1, true},
                  "use a newer Wavemote");
    check_refused((wm_hdf5_format){"results", 1, true}, "is not a Wavemote checkpoint file");
    check_refused((wm_hdf5_format){"checkpoint", 1, false}, "does not begin with its checksum");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(version_1_of_sph_resumes), TEST(version_1_of_fdtd_resumes),
                                      TEST(other_formats_are_refused)};
    return RUN_TESTS(argc, argv, tests);
}

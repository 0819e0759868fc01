// What a long run writes again and again must not grow with it. The toy's probe gains 16 bytes a step.
#include "io/files/files.h"
#include "tests/support/faults.h"
#include "tests/support/toy_model.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SMALL "TOY_PARTICLES=10 "

static const char *long_case(void) {
    static const char *path;
    return path = path ? path
                       : write_toy_case("snapshots: {every: 20 s}\ncheckpoint: {steps: 3000}\nreport: none");
}

static const char *run_long(const char *environment, int ranks, const char *options, int status) {
    const char *folder = fresh_path("run");
    REQUIRE_EXIT(run_shell(SMALL "%s %s run %s -o %s --set time.end=300s %s", environment,
                           program_line(ranks), long_case(), folder, options),
                 status);
    return folder;
}

static const char *unbroken(void) {
    static const char *folder;
    return folder = folder ? folder : run_long("", 1, "", 0);
}

static const char *fail_at(int step, int ranks) {
    return run_long(text_of("TOY_FAULT=step TOY_FAULT_STEP=%d", step), ranks, "", 1);
}

static program_result resume(const char *folder, int ranks, const char *options) {
    return run_shell(SMALL "%s resume %s %s", program_line(ranks), folder, options);
}

static size_t size_of(const char *folder, const char *name) {
    size_t size;
    read_file(text_of("%s/%s", folder, name), &size);
    return size;
}

// The longest comes first.
static size_t find_journals(const char *folder, const char *paths[2]) {
    const name_list files = list_folder(folder);
    size_t count = 0, longest = 0;
    for (size_t index = 0; index < files.count; index++) {
        if (!wm_path_has_ending(files.names[index], ".journal") || count++ >= 2)
            continue;
        const size_t size = size_of(folder, files.names[index]);
        paths[1] = size > longest ? paths[0] : text_of("%s/%s", folder, files.names[index]);
        paths[0] = size > longest ? text_of("%s/%s", folder, files.names[index]) : paths[0];
        longest = WM_MAX(longest, size);
    }
    return count;
}

static void interim_checkpoints_keep_their_size(void) {
    const char *early = fail_at(10000, 1), *late = fail_at(29000, 2), *journals[2] = {0};
    CHECK(size_of(early, "checkpoint.h5") == size_of(late, "checkpoint.h5"));
    REQUIRE(find_journals(late, journals) == 2);
    CHECK_BETWEEN((double)size_of(late, wm_path_name(journals[0])), 16 * 27000, 16 * 27000 + 2000);
    CHECK_ERROR(resume(early, 2, ""), 0, "Resuming at step 9000,");
    CHECK_SAME_RUNS(unbroken(), early);
    CHECK(find_journals(early, journals) == 1);

    const char *whole = run_long("", 1, "--steps 27000", 0);
    CHECK_ERROR(run_program(1, "diff %s %s", whole, late), 2, "are in a journal");
    REQUIRE_EXIT(resume(late, 1, "--steps 0"), 0);
    CHECK_SAME_RUNS(whole, late);
}

static void appended_files_are_whole(void) {
    const probe_column height = read_probe(unbroken(), "height", "height");
    size_t right = 0;
    for (size_t step = 0; step < height.count; step++)
        right += height.values[step] == 10.0 * (double)step;
    CHECK(right == 30001 && height.count == right);
    const program_result read =
        run_shell("/usr/bin/python3 -c 'import json, sys; print(len(json.load(sys.stdin)[\"files\"]))' "
                  "<%s/snapshots/fields.hdf.series",
                  unbroken());
    CHECK(strcmp(read.output, "16\n") == 0);
}

// A kill can cut a row short. A backup made of hard links must not grow with the run.
static void a_resume_writes_them_anew(void) {
    const char *folder = fail_at(10000, 1), *backup = fresh_path("backup");
    REQUIRE_EXIT(
        run_shell("truncate -s -9 %s/probes/height.csv %s/snapshots/fields.hdf.series && cp -al %s %s",
                  folder, folder, folder, backup),
        0);
    const size_t size = size_of(backup, "probes/height.csv");
    REQUIRE_EXIT(resume(folder, 1, ""), 0);
    CHECK_SAME_RUNS(unbroken(), folder);
    CHECK(size_of(backup, "probes/height.csv") == size);
    REQUIRE_EXIT(resume(backup, 1, ""), 0);
    CHECK_SAME_RUNS(unbroken(), backup);
}

static void a_damaged_journal_spoils_one_checkpoint(void) {
    const char *folder = fail_at(16000, 1), *journals[2] = {0};
    REQUIRE(find_journals(folder, journals) == 2);
    flip_middle_bit(journals[0]);
    const program_result resumed = REQUIRE_EXIT(resume(folder, 2, ""), 0);
    CHECK_CONTAINS(resumed.errors, "checkpoint.h5 lacks its journal");
    CHECK_CONTAINS(resumed.errors, "Resuming at step 12000,");
    CHECK_SAME_RUNS(unbroken(), folder);
    REQUIRE_EXIT(run_program(1, "run %s -o %s --overwrite --steps 1", long_case(), folder), 0);
    CHECK(find_journals(folder, journals) == 0);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(interim_checkpoints_keep_their_size),
                                      TEST(appended_files_are_whole), TEST(a_resume_writes_them_anew),
                                      TEST(a_damaged_journal_spoils_one_checkpoint)};
    return RUN_TOY_TESTS(argc, argv, tests);
}

// A full disk, a limit on file size and an unwritable folder, with the toy model.
#include "io/files/files.h"
#include "tests/support/faults.h"
#include "tests/support/toy_model.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#define OUTPUT "snapshots: {every: 0.3 s}\ncheckpoint: {steps: 20}"

static bool disk_is(const char *kind) {
    const char *disk = getenv("DISK");
    return disk && strcmp(disk, kind) == 0;
}

// These take the place of the C library's calls, to imitate other file systems. With DISK=plain, space cannot
// be reserved. With DISK=quota, the free space that is reported is not to be had either.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int fallocate(int descriptor, int mode, off_t first, off_t bytes) {
    errno = EOPNOTSUPP;
    return disk_is("plain") || disk_is("quota") ? -1
                                                : (int)syscall(SYS_fallocate, descriptor, mode, first, bytes);
}

int fstatvfs(int descriptor, struct statvfs *disk) {
    const int result = statvfs(wm_path_print("/proc/self/fd/%d", descriptor).text, disk);
    if (result == 0 && disk_is("quota"))
        disk->f_bavail += 1 << 20;
    return result;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static void check_nothing_partial(const char *folder) {
    static const char *const parts[] = {".", "probes", "snapshots"};
    for (size_t part = 0; part < WM_COUNT(parts); part++) {
        const name_list files = list_folder(text_of("%s/%s", folder, parts[part]));
        for (size_t index = 0; index < files.count; index++)
            record_check(files.names[index][0] != '.', __FILE__, __LINE__, "%s is left", files.names[index]);
    }
}

static void a_full_disk_leaves_the_last_checkpoint(void) {
    // The disk fills at the summary, at a snapshot, or at a later checkpoint.
    static const struct {
        const char *disk;
        size_t free_kilobytes;
        int ranks;
    } trials[] = {{"", 0, 1},       {"", 40, 3},       {"", 150, 1},     {"", 230, 3},
                  {"plain", 40, 1}, {"plain", 150, 3}, {"quota", 24, 1}, {"quota", 100, 3}};
    const char *disk = scratch_path("disk"), *case_path = write_toy_case(OUTPUT);
    if (!mount_small_disk(disk)) {
        skip_test("mounting a small disk needs root");
        return;
    }
    const char *unbroken = run_case(1, case_path, "");
    const char *folder = text_of("%s/run", disk), *filler = text_of("%s/filler", disk);
    for (size_t index = 0; index < WM_COUNT(trials); index++) {
        REQUIRE_EXIT(run_program(1, "run %s -o %s --steps 25", case_path, folder), 0);
        fill_disk(filler, trials[index].free_kilobytes << 10);
        const program_result failed = run_shell("DISK=%s timeout 60 %s resume %s", trials[index].disk,
                                                program_line(trials[index].ranks), folder);
        CHECK_ERROR(failed, 1, "error: cannot ");
        CHECK_CONTAINS(failed.errors, "No space left on device");
        CHECK(index == 0 || strcmp(summary_text(folder, "status"), "failed") == 0);
        check_nothing_partial(folder);
        REQUIRE(unlink(filler) == 0);
        const program_result resumed = REQUIRE_EXIT(run_program(1, "resume %s", folder), 0);
        CHECK(strstr(resumed.errors, "Resuming at step") && !strstr(resumed.errors, "previous"));
        CHECK_SAME_RUNS(unbroken, folder);
        remove_tree(folder);
    }
    CHECK(umount(disk) == 0);
}

static void a_limit_on_file_size_is_an_error(void) {
    CHECK_ERROR(run_shell("ulimit -f 16000; TOY_PARTICLES=600000 %s run %s -o %s --steps 1", program_line(1),
                          write_toy_case(""), fresh_path("run")),
                1, "checkpoint.h5: File too large");
}

static void an_unwritable_folder_leaves_the_last_checkpoint(void) {
    // Root's children then heed permissions like anyone else.
    if (geteuid() == 0 && prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE, 0, 0, 0) != 0) {
        skip_test("root cannot give up its right to write anywhere");
        return;
    }
    const char *case_path = write_toy_case("checkpoint: {steps: 20}"), *folder = fresh_path("run");
    const background_job job = start_shell("TOY_STEP_MICROSECONDS=2000 %s run %s -o %s --set time.end=600s",
                                           program_line(2), case_path, folder);
    wait_for_file(&job, text_of("%s/checkpoint.h5", folder));
    REQUIRE(chmod(folder, 0555) == 0);
    const program_result result = REQUIRE_EXIT(wait_for_job(&job), 1);
    CHECK_CONTAINS(strstr(result.errors, "error: cannot"), "Permission denied");
    CHECK_ERROR(run_program(1, "run %s -o %s/below", case_path, folder), 1, "cannot make the folder");
    CHECK_ERROR(run_program(1, "resume %s", folder), 1, "cannot write in the folder");
    REQUIRE(chmod(folder, 0755) == 0);
    CHECK_ERROR(run_program(1, "resume %s --steps 1", folder), 0, "Resuming at step");
    check_nothing_partial(folder);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(a_full_disk_leaves_the_last_checkpoint),
                                      TEST(a_limit_on_file_size_is_an_error),
                                      TEST(an_unwritable_folder_leaves_the_last_checkpoint)};
    return RUN_TOY_TESTS(argc, argv, tests);
}

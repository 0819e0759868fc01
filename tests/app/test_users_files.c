// No command replaces or removes a file that Wavemote did not write, its own input, or what a link leads to.
#include "io/files/files.h"
#include "tests/support/toy_model.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#define OUTPUT "snapshots: {every: 0.3 s}\ncheckpoint: {steps: 20}\n"
#define SWEEP "sweep: {convergence: {dt: [0.5 s, 0.25 s, 0.125 s]}, collect: {top: max(height)}}\n"
// It would pass for a probe's table by its header.
#define MINE "time,height\n0,7.5\n"

// Takes the place of the C library's call, to imitate a file system without extended attributes.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int lsetxattr(const char *path, const char *name, const void *value, size_t size, int flags) {
    errno = ENOTSUP;
    return getenv("NO_ATTRIBUTES") ? -1 : (int)syscall(SYS_lsetxattr, path, name, value, size, flags);
}

static const char *put_mine(const char *folder, const char *name) {
    const char *path = text_of("%s/%s", folder, name);
    REQUIRE_OK(wm_folder_make(wm_path_parent(path).text));
    write_bytes(path, MINE, strlen(MINE));
    return path;
}

static bool is_mine(const char *path) {
    return wm_path_exists(path) && strcmp(read_file(path, NULL), MINE) == 0;
}

static const char *copy_of(const char *folder) {
    const char *copy = fresh_path("copy");
    REQUIRE_EXIT(run_shell("cp -r '%s' %s", folder, copy), 0);
    return copy;
}

static const char *contents_of(const char *folder) {
    return REQUIRE_EXIT(run_shell("cd %s && find . -type f ! -name .locks | sort | xargs -r cksum", folder),
                        0)
        .output;
}

// The command must be refused for this cause, and change no file in the folder.
static void check_refused(const char *folder, const char *command, const char *cause) {
    const char *before = contents_of(folder);
    CHECK_ERROR(run_program(1, "%s", command), 2, cause);
    record_check(strcmp(before, contents_of(folder)) == 0, __FILE__, __LINE__, "%s changed a file", command);
}

static const char *toy_case(void) {
    static const char *path;
    return path = path ? path : write_toy_case(OUTPUT "report: none");
}

static const char *half_run(void) {
    static const char *folder;
    return folder = folder ? folder : run_case(1, toy_case(), "--steps 50");
}

static void a_file_in_the_way_is_refused(void) {
    static const char *const names[] = {"summary.json",
                                        "results.h5",
                                        "probes/height.csv",
                                        "snapshots/particles_000003.hdf",
                                        "snapshots/fields.hdf.series",
                                        ".lock",
                                        "checkpoint.h5",
                                        "checkpoint.previous.h5"};
    for (size_t index = 0; index < WM_COUNT(names); index++) {
        const char *fresh = fresh_path("run"), *earlier = copy_of(half_run());
        check_refused(fresh, text_of("run %s -o %s", toy_case(), fresh), put_mine(fresh, names[index]));
        const char *path = put_mine(earlier, names[index]);
        check_refused(earlier, text_of("run %s -o %s --overwrite", toy_case(), earlier), path);
        if (!strstr(names[index], "checkpoint"))
            check_refused(earlier, text_of("resume %s", earlier), path);
    }
}

static void other_files_stay(void) {
    static const char *const names[] = {"report.html",
                                        "probes/old.csv",
                                        "probes/height.s2p",
                                        "checkpoint.h5.damaged",
                                        "checkpoint.0123.journal",
                                        "snapshots/best.hdf.series",
                                        "STOP.done"};
    const char *folder = copy_of(half_run()), *snapshot = text_of("%s/snapshots/best_000001.hdf", folder);
    REQUIRE_EXIT(run_shell("cp %s/snapshots/fields_000001.hdf %s", folder, snapshot), 0);
    for (size_t index = 0; index < WM_COUNT(names); index++)
        put_mine(folder, names[index]);
    // These two are renamed: the first may be a damaged checkpoint, and the second would stop the run.
    put_mine(folder, "checkpoint.h5");
    put_mine(folder, "STOP");
    CHECK_ERROR(run_program(1, "resume %s", folder), 0, "Resuming at step 40");
    CHECK_ERROR(run_program(2, "run %s -o %s --overwrite", write_toy_case(OUTPUT), folder), 0,
                "warning: no report was written");
    check_refused(folder, text_of("report %s", folder), "report.html");
    for (size_t index = 0; index < WM_COUNT(names); index++)
        CHECK(is_mine(text_of("%s/%s", folder, names[index])));
    CHECK(is_mine(text_of("%s/checkpoint.h5.damaged.2", folder)) &&
          is_mine(text_of("%s/STOP.done.2", folder)));
    CHECK(wm_path_exists(snapshot));
}

static void a_file_put_there_during_the_run_stays(void) {
    const char *folder = fresh_path("run");
    const background_job job = start_shell(
        "TOY_STEP_MICROSECONDS=2000 %s run %s -o %s --set time.end=600s --set snapshots.every=10s",
        program_line(2), toy_case(), folder);
    wait_for_file(&job, text_of("%s/summary.json", folder));
    const char *table = put_mine(folder, "probes/height.csv"),
               *snapshot = put_mine(folder, "snapshots/fields_000001.hdf");
    const program_result result = REQUIRE_EXIT(wait_for_job(&job), 1);
    CHECK_CONTAINS(result.errors, "height.csv was changed during the run");
    CHECK_CONTAINS(result.errors, text_of("error: cannot write %s", snapshot));
    CHECK(is_mine(table) && is_mine(snapshot));
}

static void edits_and_copies_are_the_user_s(void) {
    const char *failed = fresh_path("run"), *sweep = fresh_path("sweep"), *path = write_toy_case(SWEEP);
    REQUIRE_EXIT(
        run_shell("TOY_FAULT=step TOY_FAULT_STEP=50 %s run %s -o %s", program_line(1), toy_case(), failed),
        1);
    REQUIRE_EXIT(run_program(1, "sweep %s -o %s", path, sweep), 0);
    const char *network = source_path("tests/io/kept/version_1/network");
    const char *const edits[][3] = {
        {failed, "echo notes,1 >>probes/height.csv", "height.csv"},
        {failed, "sed -i 3s/1000/999/ probes/height.csv", "height.csv"},
        {failed, "cp snapshots/fields_000001.hdf snapshots/fields_000009.hdf", "fields_000009"},
        {sweep, "echo remarks >>sweep.csv", "sweep.csv"},
        {sweep, "sed -i 2s/top/tip/ convergence.csv", "convergence.csv"}};
    for (size_t index = 0; index < WM_COUNT(edits); index++) {
        const char *folder = copy_of(edits[index][0]);
        REQUIRE_EXIT(run_shell("cd %s && %s", folder, edits[index][1]), 0);
        check_refused(folder,
                      edits[index][0] == sweep ? text_of("sweep %s -o %s", path, folder)
                                               : text_of("resume %s", folder),
                      edits[index][2]);
    }
    const char *noted = copy_of(network);
    REQUIRE_EXIT(
        run_shell("echo '! note' >>%s/probes/S.s1p && cp -r %s/runs/0000 %s/runs/2024", noted, sweep, sweep),
        0);
    REQUIRE_EXIT(run_program(1, "run %s -o %s --overwrite --steps 1", toy_case(), noted), 0);
    REQUIRE_EXIT(run_program(1, "sweep %s -o %s --overwrite", path, sweep), 0);
    CHECK(wm_path_exists(text_of("%s/probes/S.s1p", noted)) &&
          wm_path_exists(text_of("%s/runs/2024/results.h5", sweep)));
}

static void no_link_is_followed(void) {
    static const char *const names[] = {"probes", "snapshots", ".lock", "checkpoint.h5", "probes/height.csv"};
    for (size_t index = 0; index < WM_COUNT(names); index++) {
        const char *parent = fresh_path("parent"), *folder = text_of("%s/run", parent);
        const char *link = text_of("%s/%s", folder, names[index]), *target = text_of("%s/target", parent);
        REQUIRE_EXIT(run_shell("mkdir %s && cp -r %s %s", parent, half_run(), folder), 0);
        // The lock's link leads nowhere.
        REQUIRE((rename(link, target) == 0 || errno == ENOENT) && symlink(target, link) == 0);
        check_refused(parent, text_of("resume %s", folder), "it is a link");
        check_refused(parent, text_of("run %s -o %s --overwrite", toy_case(), folder), "it is a link");
        CHECK(wm_path_kind_of(link) == WM_LINK);
    }
}

static void a_resume_never_wipes_results(void) {
    const char *path = write_toy_case("snapshots: {every: 0.1 s}\ncheckpoint: none\nreport: none");
    const char *ended = run_case(1, path, "--steps 15"), *cut_short = fresh_path("run"),
               *robbed = copy_of(half_run());
    check_refused(ended, text_of("resume %s --steps 2", ended), "--overwrite");
    check_refused(ended, text_of("run %s -o %s --resume", path, ended), "--overwrite");
    REQUIRE_EXIT(run_program(1, "run %s -o %s --wall-time 0.001s", path, cut_short), 1);
    check_refused(cut_short, text_of("resume %s", cut_short), "--overwrite");
    REQUIRE_EXIT(run_shell("cd %s && rm checkpoint*", robbed), 0);
    check_refused(robbed, text_of("resume %s", robbed), "--overwrite");
    REQUIRE_EXIT(run_shell("cd %s && rm summary.json", robbed), 0);
    check_refused(robbed, text_of("resume %s", robbed), "--overwrite");
    REQUIRE_EXIT(run_shell("cd %s && rm -r results.h5 probes", robbed), 0);
    check_refused(robbed, text_of("run %s -o %s", toy_case(), robbed), "already holds results");
}

static void a_case_may_not_read_what_it_replaces(void) {
    const char *folder = copy_of(half_run());
    const char *probe =
        text_of("probes: {height: {energy: all, compare: %s/probes/height.csv}}\n", wm_path_name(folder));
    const char *path = write_toy_case(text_of("%s" SWEEP, probe));
    check_refused(folder, text_of("run %s -o %s --overwrite", path, folder), "is an input of the case");
    check_refused(folder, text_of("sweep %s -o %s --overwrite", path, folder), "is an input of the case");
}

static void exports_replace_only_exports(void) {
    static const char *const commands[][2] = {
        {"export %s", "a.csv"},
        {"export %s --probe height", "b.csv"},
        {"export %s --dataset probes/height/time", "c.csv"},
        {"sample %s/snapshots/fields.hdf.series --point 0,-2,-3", "d.vtk"},
        {"spectrum %s --probe height", "e.png"},
        {"render %s --probe height", "f.png"},
        {"render %s --width 320", "g.gif"}};
    const char *folder = fresh_path("exports"), *run = copy_of(half_run());
    REQUIRE_OK(wm_folder_make(folder));
    for (size_t index = 0; index < WM_COUNT(commands); index++) {
        const char *path = text_of("%s/%s", folder, commands[index][1]),
                   *rest = strstr(commands[index][0], "%s") + 2;
        const char *command = text_of("%.*s %s%s -o %s", (int)strcspn(commands[index][0], " "),
                                      commands[index][0], run, rest, path);
        for (int time = 0; time < 3; time++)
            REQUIRE_EXIT(run_shell("%s %s %s", index % 2 ? "NO_ATTRIBUTES=1" : "", program_line(1), command),
                         0);
        check_refused(folder, command, put_mine(folder, commands[index][1]));
    }
    check_refused(folder, text_of("export %s --time all -o %s/frame.vtk", run, folder),
                  put_mine(folder, "frame_000001.vtk"));
    check_refused(run, text_of("spectrum %s --probe height -o %s/probes/height.csv", run, run), "height.csv");
    const char *points = text_of("%s/points.csv", folder);
    REQUIRE_EXIT(run_program(1, "export %s -o %s", run, points), 0);
    check_refused(folder, text_of("sample %s --points %s -o %s/./points.csv", run, points, folder),
                  "the input");
}

static void a_sweep_spares_them_too(void) {
    static const char *const names[] = {"sweep.csv", "convergence.csv", "sweep.h5"};
    static const char *const links[] = {"runs", "runs/0001", "runs/0002/probes", ".locks"};
    const char *path = write_toy_case(SWEEP), *done = fresh_path("sweep");
    REQUIRE_EXIT(run_program(1, "sweep %s -o %s", path, done), 0);
    for (size_t index = 0; index < WM_COUNT(names); index++) {
        const char *fresh = fresh_path("sweep"), *earlier = copy_of(done);
        check_refused(fresh, text_of("sweep %s -o %s --overwrite", path, fresh),
                      put_mine(fresh, names[index]));
        check_refused(earlier, text_of("sweep %s -o %s --overwrite", path, earlier),
                      put_mine(earlier, names[index]));
    }
    for (size_t index = 0; index < WM_COUNT(links); index++) {
        const char *folder = copy_of(done), *link = text_of("%s/%s", folder, links[index]);
        REQUIRE(rename(link, text_of("%s/target", folder)) == 0 &&
                symlink(text_of("%s/target", folder), link) == 0);
        check_refused(folder, text_of("sweep %s -o %s --overwrite", path, folder), "it is a link");
    }
    const char *folder = copy_of(done), *numbered = put_mine(folder, "notes/1"),
               *report = put_mine(folder, "report.html");
    const char *summary = put_mine(folder, "runs/0001/summary.json");
    REQUIRE(symlink("notes", text_of("%s/.queue-abcdef", folder)) == 0);
    CHECK_ERROR(run_program(1, "sweep %s -o %s --overwrite", path, folder), 1, "2 finished, 1 failed");
    CHECK(is_mine(numbered) && is_mine(report) && is_mine(summary));
}

static void the_released_version_s_files_are_ours(void) {
    static const char *const names[] = {"bodies", "network", "spectra", "coupled"};
    const char *path = write_toy_case("checkpoint: none\nreport: none\n" SWEEP);
    for (size_t index = 0; index < WM_COUNT(names); index++) {
        const char *folder = copy_of(source_path(text_of("tests/io/kept/version_1/%s", names[index])));
        REQUIRE_EXIT(run_program(1, "run %s -o %s --overwrite --steps 1", path, folder), 0);
        CHECK(list_folder(folder).count == 3 && list_folder(text_of("%s/probes", folder)).count == 2);
    }
    const char *sweep = copy_of(source_path("tests/io/kept/version_1/sweep"));
    REQUIRE_EXIT(run_program(1, "sweep %s -o %s --overwrite", path, sweep), 0);
    CHECK(!wm_path_exists(text_of("%s/report.html", sweep)) &&
          !wm_path_exists(text_of("%s/runs/0000/probes/T.csv", sweep)));
}

static void a_suggested_command_can_be_pasted(void) {
    const char *folder = scratch_path("my run's $HOME");
    REQUIRE(setenv("FOLDER", folder, 1) == 0);
    const program_result stopped =
        REQUIRE_EXIT(run_program(1, "run %s -o \"$FOLDER\" --wall-time 0.001s", toy_case()), 3);
    const char *command = strstr(stopped.errors, "wavemote resume ");
    REQUIRE(command != NULL);
    CHECK_ERROR(run_program(1, "%s", command + strlen("wavemote ")), 0, "Finished at step 100");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(a_file_in_the_way_is_refused),
                                      TEST(other_files_stay),
                                      TEST(a_file_put_there_during_the_run_stays),
                                      TEST(edits_and_copies_are_the_user_s),
                                      TEST(no_link_is_followed),
                                      TEST(a_resume_never_wipes_results),
                                      TEST(a_case_may_not_read_what_it_replaces),
                                      TEST(exports_replace_only_exports),
                                      TEST(a_sweep_spares_them_too),
                                      TEST(the_released_version_s_files_are_ours),
                                      TEST(a_suggested_command_can_be_pasted)};
    return RUN_TOY_TESTS(argc, argv, tests);
}

// Resuming, extending, and damaged checkpoints, with the toy model.
#include "io/files/files.h"
#include "tests/support/faults.h"
#include "tests/support/pages.h"
#include "tests/support/toy_model.h"

#include <string.h>
#include <unistd.h>

#define OUTPUT "snapshots: {every: 0.15 s}\ncheckpoint: {steps: 20}"

static const char *unbroken(void) {
    static const char *folder;
    return folder = folder ? folder : run_case(1, write_toy_case(OUTPUT), "");
}

static const char *checkpoint_of(const char *folder) {
    return text_of("%s/checkpoint.h5", folder);
}

static const char *previous_of(const char *folder) {
    return text_of("%s/checkpoint.previous.h5", folder);
}

static void the_folder_alone_is_enough(void) {
    const char *case_path = write_toy_case(OUTPUT), *moved = scratch_path("somewhere élse");
    REQUIRE(rename(run_case(2, case_path, "--steps 33 --set dt=0.01s"), moved) == 0 &&
            unlink(case_path) == 0);
    CHECK_ERROR(run_program(3, "resume '%s/'", moved), 0, "Resuming at step 33");
    CHECK_SAME_RUNS(unbroken(), moved);
}

static void a_new_end_extends_a_finished_run_and_lasts(void) {
    const char *case_path = write_toy_case(OUTPUT), *folder = run_case(1, case_path, "--set time.end=0.4s");
    CHECK_ERROR(run_program(1, "resume %s --end 1m", folder), 2, "time.end");
    CHECK_ERROR(run_program(1, "resume %s", folder), 0, "has finished already");
    REQUIRE_EXIT(run_program(1, "resume %s --end 1s --steps 70", folder), 0);
    REQUIRE_EXIT(run_program(1, "run %s -o %s --set time.end=0.4s --resume", case_path, folder), 0);
    CHECK_SAME_RUNS(unbroken(), folder);
    CHECK_ERROR(run_program(1, "resume %s --end 0.5s", folder), 0, "adds no step");
    CHECK_SAME_RUNS(unbroken(), folder);
}

static void run_with_resume_starts_continues_or_does_nothing(void) {
    const char *case_path = write_toy_case(OUTPUT), *folder = run_case(1, case_path, "--resume --steps 50");
    CHECK_ERROR(run_program(1, "run %s -o %s --resume --set dt=5ms", case_path, folder), 2,
                "--set options differ");
    CHECK_ERROR(run_program(2, "run %s -o %s --resume", write_toy_case(""), folder), 2,
                "the case has changed");
    REQUIRE_EXIT(run_program(1, "run %s -o %s --resume", case_path, folder), 0);
    const char *summary = read_file(text_of("%s/summary.json", folder), NULL);
    CHECK_ERROR(run_program(2, "run %s -o %s --resume", case_path, folder), 0, "has finished already");
    CHECK_ERROR(run_program(1, "run %s -o %s --resume", write_toy_case(""), folder), 2,
                "the case has changed");
    CHECK(strcmp(summary, read_file(text_of("%s/summary.json", folder), NULL)) == 0);
    CHECK_SAME_RUNS(unbroken(), folder);
}

static void a_run_that_failed_before_any_checkpoint_starts_again(void) {
    const char *folder = fresh_path("run");
    REQUIRE_EXIT(run_shell("TOY_FAULT=step TOY_FAULT_STEP=17 %s run %s -o %s", program_line(1),
                           write_toy_case(OUTPUT), folder),
                 1);
    CHECK_ERROR(run_program(1, "resume %s", folder), 0, "starts from the beginning");
    CHECK_SAME_RUNS(unbroken(), folder);
}

static void a_models_own_end_is_remembered(void) {
    const char *folder = fresh_path("run");
    REQUIRE_EXIT(run_shell("TOY_FAULT=decay TOY_FAULT_STEP=7 %s run %s -o %s", program_line(1),
                           write_toy_case(""), folder),
                 0);
    CHECK_ERROR(run_program(1, "resume %s --end 2s", folder), 0, "adds no step");
    CHECK(summary_number(folder, "steps") == 7);
    CHECK_CONTAINS(summary_text(folder, "reason"), "the toy has decayed");
}

static void warnings_outlast_resumes(void) {
    const char *folder = fresh_path("run");
    CHECK_ERROR(
        run_shell("TOY_FAULT=warning %s run %s -o %s --steps 5", program_line(2), write_toy_case(""), folder),
        0, "doubtful start");
    CHECK(!strstr(REQUIRE_EXIT(run_program(3, "resume %s --steps 9", folder), 0).errors, "doubtful start"));
    REQUIRE_EXIT(run_program(1, "resume %s", folder), 0);
    const char *warnings = summary_text(folder, "warnings");
    CHECK(count_parts(warnings, "doubtful start") == 1 && count_parts(warnings, "only a") == 1);
    CHECK_CONTAINS(read_report(folder), "<li>warning: the toy had a doubtful start</li>");
}

static void a_report_made_later_knows_the_new_end(void) {
    const char *folder = run_case(1, write_toy_case(""), "--set time.end=0.1s");
    REQUIRE_EXIT(run_program(1, "resume %s --end 0.2s", folder), 0);
    REQUIRE_EXIT(run_program(1, "report %s", folder), 0);
    CHECK_CONTAINS(read_report(folder), "--set time.end=0.2s");
}

static void a_damaged_checkpoint_gives_way_to_the_previous(void) {
    const char *case_path = write_toy_case(OUTPUT), *at_40 = run_case(1, case_path, "--steps 40");
    const char *folder = run_case(1, case_path, "--steps 50");
    REQUIRE(truncate(checkpoint_of(folder), 20000) == 0);
    CHECK_ERROR(run_program(1, "diff %s %s", at_40, folder), 2, "checkpoint.h5 is truncated to 20000 of");
    CHECK_ERROR(run_program(2, "resume %s --steps 43", folder), 0, "checkpoint.h5 is truncated to 20000 of");
    CHECK_CONTAINS(summary_text(folder, "warnings"), "resuming from");
    // The snapshot of step 45 has gone, and the damaged file has not become the previous one.
    CHECK(!wm_path_exists(text_of("%s/snapshots/particles_000003.hdf", folder)));
    REQUIRE_EXIT(run_program(1, "diff %s %s", at_40, previous_of(folder)), 0);

    flip_middle_bit(checkpoint_of(folder));
    CHECK_ERROR(run_program(3, "resume %s", folder), 0,
                "checkpoint.h5 is damaged: its checksum does not match");
    CHECK_SAME_RUNS(unbroken(), folder);
}

static void without_a_sound_checkpoint_nothing_is_touched(void) {
    const char *folder = run_case(1, write_toy_case(OUTPUT), "--steps 50");
    flip_middle_bit(checkpoint_of(folder));
    REQUIRE(truncate(previous_of(folder), 0) == 0);
    CHECK_ERROR(run_program(2, "resume %s", folder), 2, "and checkpoint.previous.h5 is truncated to 0 bytes");
    CHECK(read_probe(folder, "height", "time").count == 51 && list_folder(folder).count == 7);
    CHECK_ERROR(run_program(1, "resume %s/probes", folder), 2, "holds no run to resume");
    CHECK_ERROR(run_program(1, "resume %s/absent", folder), 2, "there is no folder");
    CHECK_ERROR(run_program(1, "resume %s --end 2s", run_case(1, write_toy_case("checkpoint: none"), "")), 2,
                "cannot be extended");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {
        TEST(the_folder_alone_is_enough),
        TEST(a_new_end_extends_a_finished_run_and_lasts),
        TEST(run_with_resume_starts_continues_or_does_nothing),
        TEST(a_run_that_failed_before_any_checkpoint_starts_again),
        TEST(a_models_own_end_is_remembered),
        TEST(warnings_outlast_resumes),
        TEST(a_report_made_later_knows_the_new_end),
        TEST(a_damaged_checkpoint_gives_way_to_the_previous),
        TEST(without_a_sound_checkpoint_nothing_is_touched),
    };
    return RUN_TOY_TESTS(argc, argv, tests);
}

// The ways to stop a live run of the toy model, and its lock.
#include "io/formats/files.h"
#include "tests/support/toy_model.h"

#include <signal.h>
#include <string.h>

// Left alone, it would take two minutes.
#define LONG_RUN "--set time.end=600s"

static background_job start_long_run(int ranks, const char *case_path, const char *folder,
                                     const char *options) {
    const background_job job = start_shell("TOY_STEP_MICROSECONDS=2000 %s run %s -o %s " LONG_RUN " %s",
                                           program_line(ranks), case_path, folder, options);
    wait_for_file(&job, text_of("%s/summary.json", folder));
    return job;
}

// A stopped run must go on as if nothing had happened.
static void check_stopped(const background_job *job, const char *case_path, const char *folder,
                          const char *reason) {
    CHECK_ERROR(wait_for_job(job), 3, reason);
    CHECK(strcmp(summary_text(folder, "status"), "stopped") == 0);
    CHECK_CONTAINS(summary_text(folder, "reason"), reason);
    const long steps = (long)summary_number(folder, "steps");
    CHECK_ERROR(run_program(1, "resume %s --steps %ld", folder, steps + 5), 0,
                text_of("Resuming at step %ld,", steps));
    CHECK_SAME_RUNS(run_case(1, case_path, text_of(LONG_RUN " --steps %ld", steps + 5)), folder);
}

static void signals_stop_with_a_checkpoint(void) {
    static const struct {
        int number, ranks;
        const char *name;
    } signals[] = {{SIGUSR1, 1, "SIGUSR1"},
                   {SIGUSR2, 1, "SIGUSR2"},
                   {SIGINT, 1, "SIGINT"},
                   {SIGTERM, 1, "SIGTERM"},
                   {SIGUSR2, 3, "SIGUSR2"}};
    const char *case_path = write_toy_case("");
    for (size_t index = 0; index < WM_COUNT(signals); index++) {
        const char *folder = fresh_path("run");
        const background_job job = start_long_run(signals[index].ranks, case_path, folder, "");
        REQUIRE(kill(job.id, signals[index].number) == 0);
        check_stopped(&job, case_path, folder, text_of("received %s", signals[index].name));
    }
}

static void a_signal_to_one_rank_stops_all(void) {
    const char *case_path = write_toy_case(""), *folder = fresh_path("run");
    const background_job job = start_long_run(2, case_path, folder, "");
    pid_t ranks[2];
    REQUIRE(children_of_job(&job, ranks, 2) == 2 && kill(ranks[1], SIGTERM) == 0);
    check_stopped(&job, case_path, folder, "received SIGTERM");
}

static void a_stop_file_stops_and_a_resume_removes_it(void) {
    const char *case_path = write_toy_case("checkpoint: {wall_time: 50 ms}"), *folder = fresh_path("run");
    const char *stop = text_of("%s/STOP", folder);
    const background_job job = start_long_run(2, case_path, folder, "");
    wait_for_file(&job, text_of("%s/checkpoint.previous.h5", folder));
    CHECK(strcmp(summary_text(folder, "status"), "running") == 0);
    write_bytes(stop, "", 0);
    check_stopped(&job, case_path, folder, "found a STOP file");
    CHECK(!wm_path_exists(stop));
}

static void the_wall_time_stops(void) {
    const char *case_path = write_toy_case(""), *folder = fresh_path("run");
    const background_job job = start_long_run(2, case_path, folder, "--wall-time 00:00:01");
    check_stopped(&job, case_path, folder, "wall time");
}

static void stopping_without_checkpoints_is_a_failure(void) {
    CHECK_ERROR(run_program(1, "run %s -o %s --wall-time 0.001s", write_toy_case("checkpoint: none"),
                            fresh_path("run")),
                1, "cannot be continued");
}

static void only_a_live_run_holds_the_lock(void) {
    const char *case_path = write_toy_case(""), *folder = fresh_path("run");
    const background_job job = start_long_run(1, case_path, folder, "");
    CHECK_ERROR(run_program(2, "run %s -o %s --overwrite", case_path, folder), 2, "another run is using");
    CHECK_ERROR(run_program(1, "resume %s", folder), 2, "another run is using");
    REQUIRE(kill(job.id, SIGKILL) == 0);
    REQUIRE_EXIT(wait_for_job(&job), 128 + SIGKILL);
    REQUIRE_EXIT(run_program(1, "resume %s --steps 3", folder), 0);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {
        TEST(signals_stop_with_a_checkpoint),
        TEST(a_signal_to_one_rank_stops_all),
        TEST(a_stop_file_stops_and_a_resume_removes_it),
        TEST(the_wall_time_stops),
        TEST(stopping_without_checkpoints_is_a_failure),
        TEST(only_a_live_run_holds_the_lock),
    };
    return RUN_TOY_TESTS(argc, argv, tests);
}

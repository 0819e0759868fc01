// The ways to stop a live run of the toy model, and its lock.
#include "io/files/files.h"
#include "io/files/seal.h"
#include "tests/support/toy_model.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

// Left alone, it would take two minutes.
#define LONG_RUN "--set time.end=600s"

// Takes the place of the C library's call. With LOCKS=none a lock fails, and with LOCKS=local it always
// succeeds, as between hosts that do not share their locks.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int fcntl(int descriptor, int command, ...) {
    va_list arguments;
    va_start(arguments, command);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    const char *locks = getenv("LOCKS");
    if (!locks || command != F_OFD_SETLK)
        return (int)syscall(SYS_fcntl, descriptor, command, argument);
    errno = ENOLCK;
    return strcmp(locks, "none") == 0 ? -1 : 0;
}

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
    } signals[] = {{SIGUSR1, 1, "SIGUSR1"}, {SIGUSR2, 1, "SIGUSR2"}, {SIGINT, 1, "SIGINT"},
                   {SIGTERM, 1, "SIGTERM"}, {SIGHUP, 1, "SIGHUP"},   {SIGUSR2, 3, "SIGUSR2"}};
    const char *case_path = write_toy_case("");
    // The tests themselves may run under nohup.
    signal(SIGHUP, SIG_DFL);
    for (size_t index = 0; index < WM_COUNT(signals); index++) {
        const char *folder = fresh_path("run");
        const background_job job = start_long_run(signals[index].ranks, case_path, folder, "");
        REQUIRE(kill(job.id, signals[index].number) == 0);
        check_stopped(&job, case_path, folder, text_of("received %s", signals[index].name));
    }
}

static void nohup_keeps_a_run_going(void) {
    const char *folder = fresh_path("run");
    const background_job job = start_shell("TOY_STEP_MICROSECONDS=5000 nohup %s run %s -o %s",
                                           program_line(1), write_toy_case(""), folder);
    wait_for_file(&job, text_of("%s/summary.json", folder));
    REQUIRE(kill(job.id, SIGHUP) == 0);
    CHECK_ERROR(wait_for_job(&job), 0, "Finished at step 100");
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

// Both write a checkpoint at every step.
static void without_locks_the_later_run_takes_over(void) {
    static const char *const kinds[] = {"none", "local"};
    const char *case_path = write_toy_case("checkpoint: {steps: 1}");
    for (size_t index = 0; index < WM_COUNT(kinds); index++) {
        const char *folder = fresh_path("run");
        const char *command = text_of("LOCKS=%s %s run %s -o %s " LONG_RUN " --resume", kinds[index],
                                      program_line(1), case_path, folder);
        const background_job first = start_shell("%s", command);
        wait_for_file(&first, text_of("%s/checkpoint.previous.h5", folder));
        const background_job second = start_shell("%s", command);
        REQUIRE_EXIT(wait_for_job(&first), 1);
        char damage[256];
        REQUIRE(kill(second.id, SIGSTOP) == 0);
        REQUIRE_OK(wm_seal_check(NULL, text_of("%s/checkpoint.h5", folder), damage, sizeof damage));
        CHECK(!damage[0]);
        // The first may have stored one step more than the second read, until that stores its own.
        const char *previous = text_of("%s/checkpoint.previous.h5", folder);
        REQUIRE(unlink(previous) == 0 || errno == ENOENT);
        REQUIRE(kill(second.id, SIGCONT) == 0);
        wait_for_file(&second, previous);
        REQUIRE(kill(second.id, SIGUSR2) == 0);
        check_stopped(&second, case_path, folder, "received SIGUSR2");
    }
}

int main(int argc, char **argv) {
    static const test_case tests[] = {
        TEST(signals_stop_with_a_checkpoint),
        TEST(a_signal_to_one_rank_stops_all),
        TEST(a_stop_file_stops_and_a_resume_removes_it),
        TEST(the_wall_time_stops),
        TEST(stopping_without_checkpoints_is_a_failure),
        TEST(nohup_keeps_a_run_going),
        TEST(without_locks_the_later_run_takes_over),
        TEST(only_a_live_run_holds_the_lock),
    };
    return RUN_TOY_TESTS(argc, argv, tests);
}

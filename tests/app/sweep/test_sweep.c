// The sweep driver, with the toy model: after n steps its probe `height` is 1000 n.
#include "io/results/sweep_file.h"
#include "tests/support/pages.h"
#include "tests/support/toy_model.h"

#include <math.h>
#include <signal.h>
#include <string.h>

#define SLOWLY "TOY_STEP_MICROSECONDS=3000"
#define USUAL_SWEEP                                                                                          \
    "sweep: {grid: {time.end: [1 s, 2 s], dt: [10 ms, 20 ms, 50 ms]}, collect: {top: max(height)}}"

static const char usual_table[] =
    "run,time.end,dt,status,top\n"
    "0,1,0.01,finished,100000\n1,1,0.02,finished,50000\n2,1,0.05,finished,20000\n"
    "3,2,0.01,finished,200000\n4,2,0.02,finished,100000\n5,2,0.05,finished,40000\n";

static const char *table_in(const char *folder) {
    return read_file(text_of("%s/sweep.csv", folder), NULL);
}

#define CHECK_USUAL_TABLE(folder)                                                                            \
    CHECK_CONTAINS(text_of("<%s>", table_in(folder)), text_of("<%s>", usual_table))

static background_job start_sweep(const char *environment, int ranks, const char *path, const char *folder,
                                  const char *options) {
    return start_shell("%s %s sweep %s -o %s %s", environment, program_line(ranks), path, folder, options);
}

static program_result sweep_with(const char *environment, int ranks, const char *path, const char *folder,
                                 const char *options) {
    const background_job job = start_sweep(environment, ranks, path, folder, options);
    return wait_for_job(&job);
}

static void any_grouping_does_each_run_once(void) {
    static const int groupings[][2] = {{1, 1}, {3, 1}, {4, 2}};
    const char *path = write_toy_case(USUAL_SWEEP);
    for (size_t index = 0; index < WM_COUNT(groupings); index++) {
        const char *folder = fresh_path("sweep"),
                   *options = text_of("--ranks-per-run %d", groupings[index][1]);
        CHECK(count_parts(REQUIRE_EXIT(sweep_with("", groupings[index][0], path, folder, options), 0).errors,
                          "finished in") == 6);
        CHECK_USUAL_TABLE(folder);
        CHECK(summary_number(text_of("%s/runs/0004", folder), "ranks") == groupings[index][1]);
        CHECK(!wm_path_exists(text_of("%s/runs/0004/report.html", folder)));
        CHECK(!strstr(REQUIRE_EXIT(sweep_with("", 1, path, folder, ""), 0).errors, "finished in"));
    }
    const char *reported = fresh_path("sweep");
    REQUIRE_EXIT(sweep_with("", 1, path, reported, "--reports --shard 4/6"), 0);
    CHECK(wm_path_exists(text_of("%s/runs/0004/report.html", reported)) &&
          wm_path_exists(text_of("%s/report.html", reported)));
    CHECK_ERROR(sweep_with("", 3, path, fresh_path("sweep"), "--ranks-per-run 2"), 2,
                "a multiple of 2 ranks");
    CHECK_ERROR(sweep_with("", 1, path, fresh_path("sweep"), "--shard 2/2"), 2, "I from 0 to N - 1");
}

// The first run would take ten minutes.
static void a_long_run_holds_up_no_other(void) {
    const char *path = write_toy_case("sweep: {grid: {time.end: [2000 s, 1 s, 0.5 s, 0.2 s, 0.1 s]}}");
    const char *folder = fresh_path("sweep");
    const background_job job = start_sweep(SLOWLY, 2, path, folder, "");
    wait_for_file(&job, text_of("%s/runs/0000/summary.json", folder));
    wait_for_file(&job, text_of("%s/runs/0004/checkpoint.h5", folder));
    CHECK_ERROR(sweep_with("", 1, path, folder, "--overwrite"), 2, "another sweep is using");
    CHECK_ERROR(sweep_with("", 1, path, folder, ""), 3, "4 finished, 0 failed, 1 left");
    CHECK_CONTAINS(table_in(folder), "0,2000,running\n");
    write_bytes(text_of("%s/STOP", folder), "", 0);
    CHECK_ERROR(wait_for_job(&job), 3, "found a STOP file");
    CHECK_CONTAINS(table_in(folder), "0,2000,stopped\n1,1,finished\n");
}

static void shards_merge_into_one_table(void) {
    const char *path = write_toy_case(USUAL_SWEEP), *folder = fresh_path("sweep");
    CHECK_ERROR(sweep_with("", 1, path, folder, "--shard 1/3"), 0, "2 finished, 0 failed, 0 left");
    CHECK_CONTAINS(table_in(folder), "0,1,0.01,pending,nan\n1,1,0.02,finished,50000\n");
    background_job jobs[3];
    for (int shard = 0; shard < 3; shard++)
        jobs[shard] = start_sweep(SLOWLY, 1, path, folder, text_of("--shard %d/3 --overwrite", shard));
    for (int shard = 0; shard < 3; shard++)
        CHECK(count_parts(REQUIRE_EXIT(wait_for_job(&jobs[shard]), 0).errors, "finished in") == 2);
    CHECK_USUAL_TABLE(folder);
}

static void an_interrupted_sweep_goes_on(void) {
    static const int signals[] = {SIGKILL, SIGTERM};
    const char *path = write_toy_case("checkpoint: {steps: 10}\n" USUAL_SWEEP);
    for (size_t index = 0; index < WM_COUNT(signals); index++) {
        const char *folder = fresh_path("sweep");
        // Run 3 is the first with over 100 steps, and lingers until the signal comes.
        const background_job job =
            start_sweep(SLOWLY " TOY_FAULT=slow TOY_FAULT_STEP=100", 1, path, folder, "");
        wait_for_file(&job, text_of("%s/runs/0003/checkpoint.h5", folder));
        REQUIRE(kill(job.id, signals[index]) == 0);
        REQUIRE_EXIT(wait_for_job(&job), signals[index] == SIGKILL ? 128 + SIGKILL : 3);
        const program_result again = REQUIRE_EXIT(sweep_with("", 1, path, folder, ""), 0);
        CHECK(!strstr(again.errors, "run 2 "));
        CHECK_CONTAINS(again.errors, "Resuming at step");
        CHECK_USUAL_TABLE(folder);
    }
}

static void wall_time_stops_it_even_without_checkpoints(void) {
    const char *path = write_toy_case("checkpoint: none\n" USUAL_SWEEP), *folder = fresh_path("sweep");
    CHECK_ERROR(sweep_with("TOY_STEP_MICROSECONDS=50000", 1, path, folder, "--wall-time 3s"), 3,
                "0 finished, 0 failed, 6 left");
    REQUIRE_EXIT(sweep_with("", 1, path, folder, ""), 0);
    CHECK_USUAL_TABLE(folder);
}

static void a_failed_run_is_recorded_and_tried_again(void) {
    const char *path = write_toy_case(USUAL_SWEEP), *folder = fresh_path("sweep");
    CHECK_ERROR(sweep_with("TOY_FAULT=start", 2, path, folder, ""), 1, "0 finished, 6 failed");
    CHECK_ERROR(sweep_with("TOY_FAULT=step TOY_FAULT_STEP=150", 4, path, folder, "--ranks-per-run 2"), 1,
                "run 3 (time.end=2 s, dt=10 ms) failed: ");
    CHECK_CONTAINS(table_in(folder), "3,2,0.01,failed,nan\n4,2,0.02,finished,100000\n");
    wm_sweep_table table;
    REQUIRE_OK(wm_sweep_file_read(text_of("%s/sweep.h5", folder), &table));
    CHECK(table.reason[3][0] &&
          strcmp(table.reason[3], summary_text(text_of("%s/runs/0003", folder), "reason")) == 0);
    wm_sweep_table_free(&table);
    write_bytes(text_of("%s/runs/0001/results.h5", folder), "damaged", 7);
    CHECK(count_parts(REQUIRE_EXIT(sweep_with("", 1, path, folder, ""), 0).errors, "finished in") == 2);
    CHECK_USUAL_TABLE(folder);
}

static void runs_at_once_fail_and_stop_each_by_itself(void) {
    static const char at_once[] = "--runs-at-once 4";
    const char *path = write_toy_case("snapshots: {every: 0.5 s}\n" USUAL_SWEEP),
               *folder = fresh_path("sweep");
    const program_result failed = sweep_with("TOY_FAULT=step TOY_FAULT_STEP=150", 2, path, folder, at_once);
    CHECK_ERROR(failed, 1, "5 finished, 1 failed");
    CHECK_CONTAINS(failed.errors, "6 at a time");
    CHECK(count_parts(failed.errors, "finished in") == 5);
    REQUIRE_EXIT(sweep_with("", 1, path, folder, at_once), 0);
    CHECK_USUAL_TABLE(folder);

    const char *stopped = fresh_path("sweep");
    const background_job job = start_sweep("TOY_FAULT=slow TOY_FAULT_STEP=10", 1, path, stopped, at_once);
    for (int run = 0; run < 4; run++)
        wait_for_file(&job, text_of("%s/runs/%04d/summary.json", stopped, run));
    REQUIRE(kill(job.id, SIGTERM) == 0);
    CHECK_ERROR(wait_for_job(&job), 3, "0 finished, 0 failed, 6 left");
    for (int run = 0; run < 6; run++)
        CHECK(wm_path_exists(text_of("%s/runs/%04d/checkpoint.h5", stopped, run)) == (run < 4));
    REQUIRE_EXIT(sweep_with("", 1, path, stopped, at_once), 0);
    for (int run = 0; run < 6; run++)
        CHECK_SAME_RUNS(text_of("%s/runs/%04d", folder, run), text_of("%s/runs/%04d", stopped, run));
    CHECK_ERROR(sweep_with("", 1, path, folder, "--runs-at-once 0"), 2, "a whole number of 1 or more");
}

static void a_run_without_a_sound_checkpoint_starts_again(void) {
    static const char *const names[] = {"checkpoint.h5", "checkpoint.previous.h5", "results.h5"};
    const char *path = write_toy_case("checkpoint: {steps: 40}\n" USUAL_SWEEP);
    for (size_t damaged = 2; damaged <= WM_COUNT(names); damaged++) {
        const char *folder = fresh_path("sweep"), *run = text_of("%s/runs/0003", folder);
        CHECK_ERROR(sweep_with("TOY_FAULT=step TOY_FAULT_STEP=150", 1, path, folder, ""), 1, "1 failed");
        for (size_t index = 0; index < damaged; index++)
            write_bytes(text_of("%s/%s", run, names[index]), names[index], strlen(names[index]));
        CHECK_ERROR(
            sweep_with("", (int)damaged - 1, path, folder, text_of("--ranks-per-run %zu", damaged - 1)), 0,
            "the run starts from the beginning");
        CHECK_USUAL_TABLE(folder);
        for (size_t index = 0; index < 2; index++)
            CHECK(strcmp(read_file(text_of("%s/%s.damaged", run, names[index]), NULL), names[index]) == 0);
    }
}

static void nothing_starts_unless_every_run_is_valid(void) {
    const char *folder = fresh_path("sweep");
    CHECK_ERROR(
        sweep_with("", 3, write_toy_case("sweep: {grid: {dt: [1 ms, 2 ms, 3 ms, 4 ms, -1 ms]}}"), folder, ""),
        2, "run 4 (dt=-1 ms): 'step' must be greater than 0");
    CHECK_ERROR(sweep_with("", 2, write_toy_case("sweep: {grid: {dt: [1 ms]}, collect: {top: max(heigth)}}"),
                           folder, ""),
                2, "did you mean 'height'?");
    CHECK_ERROR(sweep_with("TOY_FAULT=create", 1, write_toy_case(USUAL_SWEEP), folder, ""), 2,
                "error: run 0 (");
    CHECK_CONTAINS(REQUIRE_EXIT(sweep_with("", 1, write_toy_case(USUAL_SWEEP), folder, "--check"), 0).output,
                   "run 5 (time.end=2 s, dt=50 ms)\n");
    CHECK_ERROR(sweep_with("", 1, write_toy_case("sweep: {grid: {dt: [1 ms, 2 m]}}"), folder, "--check"), 2,
                ".yaml:9:27: error: run 1 (dt=2 m): ");
    CHECK(!wm_path_exists(folder));
}

static void results_are_never_mixed(void) {
    const char *path = write_toy_case(USUAL_SWEEP), *folder = fresh_path("sweep");
    const char *other = write_toy_case("sweep: {grid: {dt: [0.5 s]}}"),
               *own = text_of("%s/runs/0005/notes", folder);
    REQUIRE_EXIT(sweep_with("", 1, path, folder, "--set snapshots.every=1s"), 0);
    write_bytes(own, "mine", 4);
    CHECK_ERROR(sweep_with("", 2, other, folder, ""), 2, "the case has changed");
    CHECK_ERROR(sweep_with("", 1, path, folder, ""), 2, "the --set options differ");
    CHECK_ERROR(run_program(1, "run %s -o %s --overwrite", path, folder), 2, "holds the results of a sweep");
    CHECK_USUAL_TABLE(folder);
    remove_tree(text_of("%s/sweep.h5", folder));
    CHECK_ERROR(sweep_with("", 1, other, folder, ""), 2, "runs/0000 holds another case");
    const program_result more = sweep_with(
        "", 1, path, folder, "--set snapshots.every=1s --set 'sweep.collect.rate=at(height, 0.5 s) * dt'");
    CHECK(!strstr(REQUIRE_EXIT(more, 0).errors, "finished in"));
    CHECK_NEAR(read_csv_column(text_of("%s/sweep.csv", folder), "rate").values[4], 500, 1e-9);
    REQUIRE_EXIT(sweep_with("", 1, other, folder, "--overwrite"), 0);
    CHECK(strcmp(table_in(folder), "run,dt,status\n0,0.5,finished\n") == 0);
    CHECK(list_folder(text_of("%s/runs", folder)).count == 2 &&
          list_folder(text_of("%s/runs/0005", folder)).count == 1 && wm_path_exists(own));
    const char *single = run_case(1, path, "");
    CHECK_ERROR(sweep_with("", 1, path, single, ""), 2, "holds the results of a single run");
    REQUIRE_EXIT(sweep_with("", 1, path, single, "--overwrite"), 0);
    CHECK(!wm_path_exists(text_of("%s/summary.json", single)));
}

static void text_stays_text_and_names_no_file(void) {
    const char *parent = fresh_path("parent"), *folder = text_of("%s/out", parent);
    const char *path =
        write_toy_case("sweep: {grid: {title: ['=1+1', '../../up', '<b>a, \"b\"', '-x', '+a']}}");
    REQUIRE_EXIT(sweep_with("", 1, path, folder, ""), 0);
    CHECK_CONTAINS(table_in(folder),
                   "0,\"'=1+1\",finished\n1,../../up,finished\n2,\"<b>a, \"\"b\"\"\",finished\n"
                   "3,\"'-x\",finished\n4,\"'+a\",finished\n");
    CHECK(list_folder(parent).count == 1 && list_folder(text_of("%s/runs", folder)).count == 5);
}

// The collected value is exactly 3 + end dt^2.
#define CONVERGING_SWEEP                                                                                     \
    "sweep:\n  convergence: {dt: [0.25 s, 0.1 s, 0.5 s]}\n  grid: {time.end: [1 s, 2 s]}\n"                  \
    "  collect: {level: 3 s^3 + last(height.time) * dt^2, late: 'at(height, 0.5 s + 1e9 s * (max(height) > " \
    "1e4))'}"

static void check_converging_table(const char *path) {
    wm_sweep_table table;
    REQUIRE_OK(wm_sweep_file_read(path, &table));
    REQUIRE(table.run_count == 6 && table.series_count == 2 && table.parameter_count == 2 &&
            table.result_count == 2);
    CHECK(table.shape[0] == 3 && table.parameters[1].axis == 1 && table.parameters[0].values[2] == 0.1);
    CHECK(table.finest_run[1] == 3 && strcmp(table.results[0].unit, "s^3") == 0);
    CHECK_NEAR(table.results[0].order[1], 2, 1e-9);
    CHECK_NEAR(table.results[0].extrapolated[1], 3, 1e-9);
    CHECK(isnan(table.results[1].values[3]));
    CHECK_CONTAINS(table.warnings[3], "'late' has no value");
    const wm_probe_table *height = table.probes.list.items[0];
    CHECK(strcmp(height->columns[1].name, "time") == 0 &&
          height->values.items[height->values.count - 3] == 5);
    wm_sweep_table_free(&table);
}

static void convergence_is_estimated_for_each_series(void) {
    const char *folder = fresh_path("sweep");
    const program_result result = sweep_with("", 2, write_toy_case(CONVERGING_SWEEP), folder, "");
    CHECK_ERROR(result, 0, "warning: 'late' has no value");
    CHECK_CONTAINS(result.output, "level, time.end=2 s: order 2.00, extrapolated 3 s^3");
    CHECK_NEAR(read_csv_column(text_of("%s/convergence.csv", folder), "order").values[2], 2, 1e-9);
    check_converging_table(text_of("%s/sweep.h5", folder));
}

static void version_1_is_still_read(void) {
    check_converging_table(source_path("tests/app/sweep/sweep_version_1.h5"));
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(any_grouping_does_each_run_once),
                                      TEST(a_long_run_holds_up_no_other),
                                      TEST(shards_merge_into_one_table),
                                      TEST(an_interrupted_sweep_goes_on),
                                      TEST(wall_time_stops_it_even_without_checkpoints),
                                      TEST(a_failed_run_is_recorded_and_tried_again),
                                      TEST(runs_at_once_fail_and_stop_each_by_itself),
                                      TEST(a_run_without_a_sound_checkpoint_starts_again),
                                      TEST(nothing_starts_unless_every_run_is_valid),
                                      TEST(results_are_never_mixed),
                                      TEST(text_stays_text_and_names_no_file),
                                      TEST(convergence_is_estimated_for_each_series),
                                      TEST(version_1_is_still_read)};
    return RUN_TOY_TESTS(argc, argv, tests);
}

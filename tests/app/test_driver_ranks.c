// The run driver as a function: groups of ranks take run after run on the same devices, as a sweep's do.
#include "app/run/run.h"
#include "io/case/read_case.h"
#include "io/files/files.h"
#include "tests/support/toy_model.h"

#include <hdf5.h>
#include <stdlib.h>

static wm_ranks *group;
static wm_partitions partitions;

// Each group's first rank chooses its paths.
static const char *shared(const char *path) {
    wm_path copy = wm_path_print("%s", path);
    REQUIRE_OK(wm_ranks_broadcast(group, &copy, sizeof copy, 0));
    return text_of("%s", copy.text);
}

static size_t open_descriptors(void) {
    return list_folder("/proc/self/fd").count;
}

static void fail_then_finish(const wm_case *description, const char *fault) {
    const wm_run_request request = {.description = description,
                                    .models = toy_models,
                                    .folder = shared(fresh_path("run")),
                                    .resume = true};
    wm_run_outcome outcome;
    setenv("TOY_FAULT", fault, 1);
    CHECK_FAILS(wm_run(&partitions, &request, &outcome), WM_FAILED, "broke");
    CHECK(outcome.state == WM_RUN_FAILED);
    unsetenv("TOY_FAULT");
    REQUIRE_OK(wm_run(&partitions, &request, &outcome));
    CHECK(outcome.state == WM_RUN_FINISHED && outcome.steps == 100 && !outcome.was_finished);
    CHECK(read_probe(request.folder, "total", "height").values[0] == 1000 * 5050);
    REQUIRE_OK(wm_run(&partitions, &request, &outcome));
    CHECK(outcome.was_finished);
}

static void runs_follow_failed_runs_and_leave_nothing_open(void) {
    const wm_case_request source = {
        .path = shared(write_toy_case("snapshots: {every: 0.6 s}\ncheckpoint: {steps: 40}"))};
    wm_case *description;
    REQUIRE_OK(wm_case_read(&source, &description));
    setenv("TOY_FAULT_STEP", "45", 1);
    fail_then_finish(description, "step");
    const size_t descriptors = open_descriptors();
    fail_then_finish(description, "save");
    fail_then_finish(description, "snapshot");
    CHECK(open_descriptors() == descriptors);
    CHECK(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL) == 0);
    wm_case_free(description);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(runs_follow_failed_runs_and_leave_nothing_open)};
    wm_ranks *world;
    if (wm_ranks_start_process(&argc, &argv) != WM_OK || wm_ranks_open_world(&world) != WM_OK ||
        wm_ranks_split(world, wm_ranks_self(world) / 2, &group) != WM_OK ||
        wm_partitions_open(group, NULL, 0, &partitions) != WM_OK)
        return EXIT_FAILURE;
    const int status = RUN_TESTS(argc, argv, tests);
    wm_partitions_close(&partitions);
    wm_ranks_close(group);
    wm_ranks_close(world);
    wm_ranks_end_process();
    return status;
}

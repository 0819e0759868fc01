// `run` with the toy model: what it leaves, when it ends, and how it fails.
#include "io/hdf5/input_file.h"
#include "tests/support/toy_model.h"

#include <string.h>

#define SNAPSHOTS "snapshots: {every: 0.3 s}\n"

static bool has(const char *folder, const char *name) {
    return wm_path_exists(text_of("%s/%s", folder, name));
}

static void check_heights(const char *folder, size_t steps) {
    const probe_column time = read_probe(folder, "height", "time"),
                       height = read_probe(folder, "height", "height");
    REQUIRE(height.count == steps + 1);
    double sum_of_steps = 0;
    for (size_t step = 0; step <= steps; step++) {
        CHECK(time.values[step] == sum_of_steps && height.values[step] == 1000.0 * (double)step);
        sum_of_steps += 0.01;
    }
}

static void check_results(const char *folder, const char *case_path) {
    wm_input_hdf5 file;
    wm_arena arena = {0};
    double heights[101];
    char unit[8];
    const char *text;
    size_t size;
    REQUIRE_OK(wm_input_open(text_of("%s/results.h5", folder), NULL, &file));
    REQUIRE_OK(file.reader.values(&file.reader, "probes/height/height", WM_F64, 101, heights));
    CHECK(heights[100] == 100000);
    CHECK(wm_input_text_attribute(&file, "probes/height/time", "units", unit, sizeof unit) &&
          strcmp(unit, "s") == 0);
    REQUIRE_OK(wm_input_bytes(&file, "case/text", &arena, &text, &size));
    CHECK(strcmp(text, read_file(case_path, NULL)) == 0);
    wm_input_close(&file);
    wm_arena_free(&arena);
}

// Filters select whole cells, so each particle must be one.
static void check_vertex_cells(const char *snapshot) {
    wm_input_hdf5 file;
    int32_t offsets[1001];
    uint8_t types[1000];
    REQUIRE_OK(wm_input_open(snapshot, NULL, &file));
    REQUIRE_OK(file.reader.values(&file.reader, "VTKHDF/Offsets", WM_I32, WM_COUNT(offsets), offsets));
    REQUIRE_OK(file.reader.values(&file.reader, "VTKHDF/Types", WM_U8, WM_COUNT(types), types));
    wm_input_close(&file);
    int vertices = 0;
    for (int cell = 0; cell < 1000; cell++)
        vertices += types[cell] == 1 && offsets[cell] == cell && offsets[cell + 1] == cell + 1;
    CHECK(vertices == 1000);
}

static void a_run_leaves_its_folder(void) {
    const char *case_path = write_scratch("little.case.yaml", read_file(write_toy_case(SNAPSHOTS), NULL));
    const char *folder = scratch_path("little.case.out");
    const program_result result =
        run_shell("cd '%s' && %s run '%s'", scratch_path(""), program_line(2), case_path);
    CHECK_ERROR(result, 0, "warning: this is only a \"toy\"");
    CHECK_ERROR(result, 0, "Finished at step 100");
    CHECK(list_folder(folder).count == 6 && has(folder, "checkpoint.h5"));
    CHECK(strcmp(summary_text(folder, "status"), "finished") == 0);
    CHECK(summary_number(folder, "steps") == 100 && summary_number(folder, "ranks") == 2);
    CHECK(summary_number(folder, "toy_particles") == 1000);
    CHECK_NEAR(summary_number(folder, "time"), 1, 1e-12);
    CHECK_CONTAINS(summary_text(folder, "devices"), "\", \"");
    CHECK_CONTAINS(summary_text(folder, "warnings"), "only a \\\"toy\\\"");
    check_heights(folder, 100);
    CHECK(read_probe(folder, "total", "height").values[0] == 1000 * 5050);
    check_results(folder, case_path);
    check_vertex_cells(text_of("%s/snapshots/particles_000001.hdf", folder));
    CHECK(list_folder(text_of("%s/snapshots", folder)).count == 2 * 5);
    CHECK_CONTAINS(read_file(text_of("%s/snapshots/fields.hdf.series", folder), NULL),
                   "{\"name\": \"fields_000003.hdf\", \"time\": 0.9000");
}

static void the_end_is_the_first_step_that_reaches_it(void) {
    const char *case_path = write_toy_case("checkpoint: none");
    // Ten times 0.1 falls short of 1 in floating point.
    CHECK(summary_number(run_case(1, case_path, "--set dt=0.1s"), "steps") == 10);
    const char *folder = run_case(1, case_path, "--set dt=0.3s");
    CHECK_NEAR(summary_number(folder, "time"), 1.2, 1e-12);
    CHECK(!has(folder, "checkpoint.h5") && !has(folder, "snapshots"));
    check_heights(run_case(1, case_path, "--steps 0"), 0);
    REQUIRE_EXIT(run_shell("TOY_FAULT=decay TOY_FAULT_STEP=7 %s run %s -o %s --overwrite", program_line(1),
                           case_path, folder),
                 0);
    CHECK(summary_number(folder, "steps") == 7);
    CHECK_CONTAINS(summary_text(folder, "reason"), "decayed");
}

static void ranks_and_resuming_change_nothing(void) {
    const char *case_path = write_toy_case(SNAPSHOTS);
    const char *unbroken = CHECK_SAME_ON_RANKS(case_path, "", 4);
    CHECK_SAME_AFTER_RESUME(unbroken, case_path, "", 2, 3);
}

static void bad_input_changes_nothing(void) {
    const char *case_path = write_toy_case(""), *fresh = fresh_path("run");
    const char *earlier = run_case(1, case_path, "--steps 5");
    CHECK_ERROR(run_program(2, "run %s -o %s", write_toy_case("snapshot: none"), fresh), 2,
                "unknown key 'snapshot'");
    CHECK_ERROR(run_shell("TOY_FAULT=create %s run %s -o %s", program_line(2), case_path, fresh), 2,
                "create broke");
    CHECK_ERROR(run_shell("TOY_FAULT=start %s run %s -o %s", program_line(2), case_path, fresh), 2,
                "start broke");
    CHECK(!wm_path_exists(fresh));
    CHECK_ERROR(run_shell("TOY_FAULT=start %s run %s -o %s --overwrite", program_line(1), case_path, earlier),
                2, "start broke");
    CHECK_ERROR(run_program(1, "run %s -o %s", case_path, earlier), 2, "already holds results");
    CHECK_ERROR(run_program(1, "run %s -o %s/below", case_path, case_path), 2, "is a file");
    CHECK(list_folder(earlier).count == 5);
    check_heights(earlier, 5);
}

static void overwriting_keeps_the_users_files(void) {
    static const char *const own_files[] = {"notes.txt", "probes/measured.csv", "snapshots/best_000001.hdf",
                                            "snapshots/particles_000001.hdf.png"};
    const char *folder = run_case(1, write_toy_case(SNAPSHOTS "checkpoint: {steps: 40}"), "");
    CHECK(has(folder, "checkpoint.previous.h5"));
    for (size_t index = 0; index < WM_COUNT(own_files); index++)
        write_bytes(text_of("%s/%s", folder, own_files[index]), "mine", 4);
    REQUIRE_EXIT(
        run_program(1, "run %s -o %s --overwrite --steps 3", write_toy_case("checkpoint: none"), folder), 0);
    for (size_t index = 0; index < WM_COUNT(own_files); index++)
        CHECK(has(folder, own_files[index]));
    CHECK(!has(folder, "checkpoint.h5") && !has(folder, "checkpoint.previous.h5"));
    CHECK(list_folder(text_of("%s/snapshots", folder)).count == 2);
    check_heights(folder, 3);
}

static void a_failure_on_one_rank_ends_all_and_keeps_the_output(void) {
    static const struct {
        const char *call;
        size_t steps;
    } faults[] = {{"step", 45}, {"drain", 60}, {"save", 60}, {"snapshot", 60}};
    const char *case_path = write_toy_case(SNAPSHOTS "checkpoint: {steps: 20}");
    const char *good = run_case(1, case_path, "--steps 40");
    for (size_t index = 0; index < WM_COUNT(faults); index++) {
        const char *folder = fresh_path("run"), *message = text_of("the toy's %s broke", faults[index].call);
        CHECK_ERROR(run_shell("TOY_FAULT=%s TOY_FAULT_STEP=45 timeout 60 %s run %s -o %s", faults[index].call,
                              program_line(3), case_path, folder),
                    1, message);
        CHECK(strcmp(summary_text(folder, "status"), "failed") == 0);
        CHECK(strcmp(summary_text(folder, "reason"), message) == 0);
        check_heights(folder, faults[index].steps);
        REQUIRE_EXIT(run_program(1, "diff %s %s", good, folder), 0);
        CHECK(list_folder(folder).names[0][0] != '.' &&
              list_folder(text_of("%s/snapshots", folder)).names[0][0] != '.');
    }
}

static void a_failure_keeps_the_snapshots_under_way(void) {
    const char *folder = fresh_path("run");
    CHECK_ERROR(run_shell("TOY_FAULT=snapshot TOY_FAULT_STEP=9 timeout 60 %s run %s -o %s", program_line(2),
                          write_toy_case("snapshots: {every: dt}"), folder),
                1, "snapshot broke");
    CHECK(has(folder, "snapshots/particles_000009.hdf") && has(folder, "snapshots/fields_000008.hdf"));
    CHECK(list_folder(text_of("%s/snapshots", folder)).count == 10 + 9 + 2);
}

static void check_describes_the_case_once(void) {
    const program_result result = REQUIRE_EXIT(run_program(2, "check %s", write_toy_case("")), 0);
    const char *found = strstr(result.output, "1000 toy particles");
    CHECK(found && !strstr(found + 1, "1000 toy particles"));
    CHECK_CONTAINS(result.output, "2 partitions");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {
        TEST(a_run_leaves_its_folder),
        TEST(the_end_is_the_first_step_that_reaches_it),
        TEST(ranks_and_resuming_change_nothing),
        TEST(bad_input_changes_nothing),
        TEST(overwriting_keeps_the_users_files),
        TEST(a_failure_on_one_rank_ends_all_and_keeps_the_output),
        TEST(a_failure_keeps_the_snapshots_under_way),
        TEST(check_describes_the_case_once),
    };
    return RUN_TOY_TESTS(argc, argv, tests);
}

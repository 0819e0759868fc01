// What a calc's file may hold runs as C would, and what could do harm is refused or stops the run.
#include "tests/support/own_physics.h"

#include <string.h>

static const char *grid_case(void) {
    return source_path("tests/kernels/cases/calc_language.yaml");
}

static void each_part_gives_its_value(void) {
    int checks = -1; // the macro's definition is none
    for (const char *at = read_file(source_path("tests/kernels/cases/calc_language.cl"), NULL);
         (at = strstr(at, "EXPECT(")); at++)
        checks++;
    for (int is_double = 0; is_double < 2; is_double++) {
        const char *folder = run_case(1, grid_case(), is_double ? "--set precision=double" : "");
        CHECK_NEAR(last_value(folder, "checks", "checks"), checks, 0);
        CHECK_NEAR(last_value(folder, "wrong", "wrong"), 0, 0);
    }
}

// One file serves all, so that it is compiled once. The parameter picks the fault.
static void a_fault_stops_the_run_at_its_line(void) {
    const char *file = write_scratch("faults.cl", "real pick(int n) { if (n != 4) return 1; }\n"
                                                  "after_step { int n = one; real w[2], v = 1;\n"
                                                  "  w[n == 1 ? -1 : 1] = 1;\n"
                                                  "  set.wrong = 1 / (n - 2) + pick(n);\n"
                                                  "  while (n == 3 && v > 0) v += 1; }\n");
    static const char *const messages[] = {
        "faults.cl:3: error: in calc 'language', an index left its array",
        "faults.cl:4: error: in calc 'language', a whole number was divided by 0",
        "faults.cl:5: error: in calc 'language', a loop did not end",
        "faults.cl:1: error: in calc 'language', a function ended without returning"};
    for (size_t index = 0; index < WM_COUNT(messages); index++)
        CHECK_ERROR(run_program(1, "run '%s' -o '%s' --set fdtd.calcs.language.file='%s' --set one=%zu",
                                grid_case(), fresh_path("fault"), file, index + 1),
                    1, messages[index]);
}

// Pairs beyond the support are worked out too, but neither they nor their faults count.
static void a_fault_in_a_pair_stops_the_run(void) {
    write_scratch("table.cl", "constant real ones[4] = {1, 1, 1, 1};\n"
                              "with_fluid { sum.near += ones[(int)(r / h * rows)]; sum.all += 1; }\n"
                              "set { set.share = sum.near / sum.all; }\n");
    const char *path =
        write_case("wavemote: 1\nparameters: {rows: 1.99}\ndomain: {min: [0, 0], max: [1, 1]}\n"
                   "time: {end: 1}\nsph:\n  spacing: 0.1\n  sound_speed: 10\n"
                   "  boundaries: {x: periodic, y: periodic}\n"
                   "  fluids: {pool: {material: water, where: x < 2}}\n  properties: {share: {}}\n"
                   "  calcs: {table: {file: table.cl}}\nprobes: {share: {mean: share}}\n");
    CHECK_NEAR(last_value(run_case(1, path, "--steps 3"), "share", "share"), 1, 1e-6);
    CHECK_ERROR(run_program(2, "run '%s' -o '%s' --steps 3 --set rows=3", path, fresh_path("fault")), 1,
                "table.cl:2: error: in calc 'table', an index left its array");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(each_part_gives_its_value),
                                      TEST(a_fault_stops_the_run_at_its_line),
                                      TEST(a_fault_in_a_pair_stops_the_run)};
    return RUN_TESTS(argc, argv, tests);
}

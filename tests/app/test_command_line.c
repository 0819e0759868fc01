// Usage, help and option parsing.
#include "app/cli/options.h"
#include "tests/support/program.h"

#include <string.h>

static void wall_times_need_a_unit_or_colons(void) {
    static const struct {
        const char *text;
        double seconds;
    } good[] = {{"4h", 14400},  {"230min", 13800},     {"1.5 s", 1.5},
                {"2d", 172800}, {"100:00:01", 360001}, {"1-02:03:04", 93784}};
    static const char *const bad[] = {"60", "4m",       "10:30", "1-02", "0s",   "-1h",
                                      "h",  "00:60:00", "infh",  "nans", "1h30", "1:2:3:4"};
    double seconds;
    for (size_t index = 0; index < WM_COUNT(good); index++)
        CHECK(wm_parse_wall_time(good[index].text, &seconds) == WM_OK && seconds == good[index].seconds);
    for (size_t index = 0; index < WM_COUNT(bad); index++)
        CHECK_FAILS(wm_parse_wall_time(bad[index], &seconds), WM_BAD_INPUT, "230min");
}

static void options_come_in_any_order_and_form(void) {
    char *words[] = {"--set=a=1", "case.yaml", "-o", "there", "--set", "b=-2", "--steps=1e3", "--", "--odd"};
    wm_options options;
    REQUIRE_OK(wm_options_parse("run", ~0U, NULL, WM_COUNT(words), words, &options));
    REQUIRE(options.overrides.count == 2 && options.operands.count == 2);
    CHECK(strcmp(options.overrides.items[0], "a=1") == 0 && strcmp(options.overrides.items[1], "b=-2") == 0);
    CHECK(strcmp(options.output, "there") == 0 && options.steps == 1000);
    CHECK(strcmp(options.operands.items[1], "--odd") == 0);
    wm_options_free(&options);
}

static void bad_usage_says_what_is_wrong(void) {
    static const char *const mistakes[][2] = {
        {"", "no command given"},
        {"rnu", "unknown command 'rnu'"},
        {"swep", "did you mean 'sweep'"},
        {"tank.YAML", "write: wavemote run tank.YAML"},
        {"run", "'run' needs CASE"},
        {"run a b", "unexpected argument 'b'"},
        {"run a --end 2s", "'run' has no option '--end'"},
        {"run a --steps", "--steps needs a value"},
        {"run a -o --profile", "-o needs a value"},
        {"run a --steps 2.5", "whole number"},
        {"run a --steps 1 --steps 2", "given twice"},
        {"run a --set dp", "NAME=VALUE"},
        {"run a --profile=1", "takes no value"},
        {"run a --resume --overwrite", "not both"},
        {"run missing.yaml", "missing.yaml"},
        {"diff a", "'diff' needs A B"},
        {"diff a b --tolerance -1", "0 or more"},
    };
    for (size_t index = 0; index < WM_COUNT(mistakes); index++)
        CHECK_ERROR(run_program(1, "%s", mistakes[index][0]), 2, mistakes[index][1]);
    CHECK_ERROR(run_program(3, "rnu"), 2, "unknown command");
}

static void help_and_version_go_to_standard_output(void) {
    CHECK_CONTAINS(REQUIRE_EXIT(run_program(1, "--help"), 0).output, "  diff ");
    CHECK_CONTAINS(REQUIRE_EXIT(run_program(1, "run --help"), 0).output, "--wall-time T");
    CHECK_CONTAINS(REQUIRE_EXIT(run_program(1, "help resume"), 0).output, "--end T");
    const char *versions = REQUIRE_EXIT(run_program(2, "--version"), 0).output;
    CHECK(strstr(versions, "wavemote " WM_VERSION "\n") == versions &&
          !strstr(versions + 1, "wavemote " WM_VERSION));
    CHECK_CONTAINS(versions, "\nHDF5 1.");
    CHECK_CONTAINS(versions, "MPI");
}

// As the tasks of a job array on one host do.
static void lone_processes_start_side_by_side(void) {
    const program_result result = run_shell("for job in 1 2 3 4 5 6; do (for run in 1 2 3 4 5 6 7 8; do %s "
                                            "check missing.yaml; [ $? = 2 ] || echo crashed; "
                                            "done) & done; wait",
                                            program_line(1));
    CHECK_CONTAINS(result.errors, "missing.yaml");
    CHECK(result.output[0] == '\0');
}

int main(int argc, char **argv) {
    static const test_case tests[] = {
        TEST(lone_processes_start_side_by_side), TEST(wall_times_need_a_unit_or_colons),
        TEST(options_come_in_any_order_and_form), TEST(bad_usage_says_what_is_wrong),
        TEST(help_and_version_go_to_standard_output)};
    return RUN_TESTS(argc, argv, tests);
}

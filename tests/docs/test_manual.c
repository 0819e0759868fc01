// The links, files, tests, cases and commands on every page of the manual.
#include "app/cli/command.h"
#include "io/case/sweep/plan.h"
#include "tests/support/program.h"

#include <string.h>

enum { MOST_WORDS = 64 };

static program_result check_pages(const char *part) {
    return run_shell("/usr/bin/python3 -B '%s' %s", source_path("tests/docs/check_pages.py"), part);
}

static void links_and_anchors_resolve(void) {
    REQUIRE_EXIT(check_pages("links"), 0);
}

static void named_files_and_tests_exist(void) {
    REQUIRE_EXIT(check_pages("names"), 0);
}

static void parts_of_cases_fit_the_schema(void) {
    REQUIRE_EXIT(check_pages("fragments"), 0);
}

// Only reads it, since some are meant for a GPU. A case that the user supplies is passed over.
static wm_status read_case(const wm_command *command, const wm_options *options, size_t *read_count) {
    const wm_case_request request = {.path = options->operands.items[0],
                                     .overrides = options->overrides.items,
                                     .override_count = options->overrides.count};
    if (!wm_path_exists(request.path))
        return WM_OK;
    ++*read_count;
    wm_case *description = NULL;
    wm_sweep_plan plan = {0};
    const wm_status status = command == &wm_sweep_command ? wm_sweep_plan_read(&request, &plan)
                                                          : wm_case_read(&request, &description);
    wm_sweep_plan_free(&plan);
    wm_case_free(description);
    return status;
}

static wm_status try_command(int count, char **words, size_t *read_count) {
    const wm_command *const *command = wm_commands;
    while (*command && strcmp((*command)->name, words[0]) != 0)
        command++;
    if (!*command)
        return words[0][0] == '-' ? WM_OK : wm_refuse("there is no command '%s'", words[0]);
    wm_options options;
    wm_status status = wm_options_parse(words[0], (*command)->options, (*command)->own_options, count - 1,
                                        words + 1, &options);
    if (status == WM_OK && !options.help && options.operands.count != (*command)->operand_count)
        status = wm_refuse("'%s' takes %zu operands", words[0], (*command)->operand_count);
    if (status == WM_OK && !options.help && ((*command)->options & WM_OPTION_SET) &&
        options.operands.count > 0)
        status = read_case(*command, &options, read_count);
    wm_options_free(&options);
    return status;
}

static void commands_and_whole_cases_are_accepted(void) {
    char *lines = (char *)REQUIRE_EXIT(check_pages(text_of("commands '%s'", fresh_path("pages"))), 0).output;
    size_t read_count = 0, checked_count = 0;
    for (char *line; (line = strsep(&lines, "\n")) && *line;) {
        char *words[MOST_WORDS];
        int count = 0;
        while (line && count < MOST_WORDS)
            words[count++] = strsep(&line, "\t");
        REQUIRE(count > 2 && !line);
        if (strcmp(words[1], "case") == 0) {
            REQUIRE(count == 4);
            const program_result result = run_program(1, "%s '%s'", words[2], words[3]);
            record_check(result.status == 0 && !result.errors[0], __FILE__, __LINE__, "%s: %s", words[0],
                         result.errors);
            checked_count++;
        } else {
            const bool is_accepted = try_command(count - 2, words + 2, &read_count) == WM_OK;
            record_check(is_accepted, __FILE__, __LINE__, "%s: %s", words[0], wm_error_message());
        }
    }
    printf("%zu whole cases, and %zu commands that read a case ", checked_count, read_count);
    CHECK(checked_count >= 4 && read_count >= 20);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(links_and_anchors_resolve), TEST(named_files_and_tests_exist),
                                      TEST(parts_of_cases_fit_the_schema),
                                      TEST(commands_and_whole_cases_are_accepted)};
    return RUN_TESTS(argc, argv, tests);
}

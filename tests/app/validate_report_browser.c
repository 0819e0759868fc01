// Opens reports in headless Chromium, if it is installed.
#include "tests/support/pages.h"
#include "tests/support/program.h"

#include <string.h>

// The browser is kept off the network. It logs each line of the console, and prints the page as it sees it.
static program_result open_page(const char *path) {
    return REQUIRE_EXIT(run_shell("timeout 120 chromium --headless --no-sandbox --disable-gpu "
                                  "--host-resolver-rules='MAP * ~NOTFOUND' --disable-background-networking "
                                  "--user-data-dir='%s' --enable-logging=stderr --dump-dom 'file://%s'",
                                  scratch_path("profile"), path),
                        0);
}

static const char *check_in_browser(const char *folder, size_t pictures) {
    const char *written = read_report(folder);
    const program_result shown = open_page(text_of("%s/report.html", folder));
    CHECK(!strstr(shown.errors, "CONSOLE") && !strstr(written, "The report lacks"));
    CHECK(count_parts(shown.output, "<figure>") == count_parts(written, "<figure>"));
    CHECK(count_parts(shown.output, "<img") == pictures && !strstr(shown.output, "<script"));
    return shown.output;
}

static void reports_open_without_errors(void) {
    if (run_shell("command -v chromium").status != 0) {
        skip_test("chromium is not installed");
        return;
    }
    // A fault must show, or silence would prove nothing.
    CHECK_CONTAINS(open_page(write_scratch("faulty.html", "<svg><path d='M0 nan'/></svg>")).errors,
                   "CONSOLE");

    const char *flow = run_case(1, source_path("cases/dam_break_2d.yaml"),
                                "--set across=10 --set 'title=<script>alert(1)</script>'");
    CHECK_CONTAINS(check_in_browser(flow, 2), "<h1>&lt;script&gt;alert(1)&lt;/script&gt;</h1>");
    const char *sweep = fresh_path("sweep");
    REQUIRE_EXIT(
        run_program(1, "sweep %s -o %s --set dx=10nm", source_path("cases/gold_grating.yaml"), sweep), 0);
    CHECK_CONTAINS(check_in_browser(sweep, 1), "dip (nm)");
    REQUIRE_EXIT(run_program(1, "report %s --runs", sweep), 0);
    CHECK(count_parts(check_in_browser(sweep, 1), "/report.html") == 6);
    CHECK_CONTAINS(check_in_browser(text_of("%s/runs/0005", sweep), 1), "wavelength (nm)");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(reports_open_without_errors)};
    return RUN_TESTS(argc, argv, tests);
}

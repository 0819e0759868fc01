#include "io/files/files.h"
#include "tests/support/pages.h"
#include "tests/support/toy_model.h"

#include <string.h>

static bool has_report(const char *folder) {
    return wm_path_exists(text_of("%s/report.html", folder));
}

static void a_run_leaves_a_report_that_can_be_made_again(void) {
    // The toy's probe is 1000 at t = 10 ms and 2000 at t = 20 ms.
    const char *data = write_scratch("heights.csv", "t,h\n0.01,997\n0.02,2003\n");
    const char *case_path = write_toy_case("probes:\n  height: {energy: all, compare: heights.csv}");
    const char *folder = run_case(2, case_path, ""), *moved = fresh_path("moved"),
               *page = read_report(folder);
    CHECK_CONTAINS(page, "<span class='status finished'>finished</span>");
    CHECK_CONTAINS(page, "<li>warning: this is only a &#34;toy&#34;</li>");
    CHECK_CONTAINS(page, "<dt>steps</dt><dd>100</dd>");
    CHECK_CONTAINS(page, "RMS error 3 m");
    CHECK(count_parts(page, "<svg") == 2 && !strstr(page, "The report lacks"));
    remove_tree(data);
    remove_tree(case_path);
    REQUIRE_EXIT(run_shell("mv %s %s && rm %s/report.html", folder, moved, moved), 0);
    REQUIRE_EXIT(run_shell("OCL_ICD_VENDORS=/nonexistent %s report %s", program_line(1), moved), 0);
    CHECK(strcmp(read_report(moved), page) == 0);
}

static void stopped_and_failed_runs_have_reports(void) {
    const char *case_path = write_toy_case(""), *folder = fresh_path("run");
    REQUIRE_EXIT(run_shell("TOY_STEP_MICROSECONDS=20000 %s run %s -o %s --wall-time 0.1s", program_line(1),
                           case_path, folder),
                 3);
    CHECK_CONTAINS(read_report(folder), "stopped</span> the wall time was running out");
    CHECK_ERROR(run_shell("TOY_FAULT=step TOY_FAULT_STEP=90 %s resume %s", program_line(2), folder), 1,
                "error: the toy's step broke");
    CHECK_CONTAINS(read_report(folder), "failed</span> the toy&#39;s step broke");
    CHECK_CONTAINS(read_report(folder), "<b>height</b>");
}

static void none_switches_it_off_and_leaves_no_stale_one(void) {
    const char *case_path = write_toy_case(""), *folder = run_case(1, case_path, "--steps 2");
    CHECK(has_report(folder));
    REQUIRE_EXIT(run_program(1, "run %s -o %s --overwrite --steps 3 --set report=none", case_path, folder),
                 0);
    CHECK(!has_report(folder));
    REQUIRE_EXIT(run_program(1, "report %s", folder), 0);
    CHECK_CONTAINS(read_report(folder), " --set report=none");
}

static void a_report_that_cannot_be_written_is_a_warning(void) {
    const char *folder = fresh_path("run");
    REQUIRE_OK(wm_folder_make(text_of("%s/report.html", folder)));
    CHECK_ERROR(run_program(2, "run %s -o %s", write_toy_case(""), folder), 0,
                "warning: no report was written: cannot");
    CHECK(strcmp(summary_text(folder, "status"), "finished") == 0 && list_folder(folder).names[0][0] != '.');
    CHECK_ERROR(run_program(1, "report %s", folder), 2, "report.html: it is a folder");
}

static void damaged_files_cost_only_their_part(void) {
    const char *folder = run_case(1, write_toy_case(""), "--steps 2");
    write_bytes(text_of("%s/summary.json", folder), "{", 1);
    CHECK_ERROR(run_program(1, "report %s", folder), 0, "warning: the report lacks the status");
    CHECK_CONTAINS(read_report(folder), "<b>height</b>");
    write_bytes(text_of("%s/results.h5", folder), "?", 1);
    CHECK_ERROR(run_program(1, "report %s", folder), 2, "results.h5");
    CHECK_CONTAINS(read_report(folder), "<b>height</b>");
    CHECK_ERROR(run_program(1, "report %s/probes", folder), 2, "nothing to report");
    CHECK_ERROR(run_program(1, "report %s/absent", folder), 2, "there is no folder");
}

static void a_bad_comparison_is_refused_before_the_run(void) {
    write_scratch("two.csv", "t,a,b\n1,2,3\n");
    const char *case_path = write_toy_case("probes:\n  height: {energy: all, compare: two.csv}");
    const char *folder = fresh_path("run");
    CHECK_ERROR(run_program(2, "run %s -o %s", case_path, folder), 2, "needs 'column'");
    CHECK_ERROR(run_program(1, "check %s", case_path), 2, "needs 'column'");
    CHECK(!wm_path_exists(folder));
}

static void titles_and_names_stay_text(void) {
    write_scratch("<b>'&.csv", "t,<img src=x>\n0.01,1\n");
    const char *toy =
        write_toy_case("probes:\n  height:\n    energy: all\n    compare:\n"
                       "      - <b>'&.csv\n      - file: <b>'&.csv\n        label: " MARKUP_TEXT);
    const char *rest = strstr(read_file(toy, NULL), "parameters:");
    const char *case_path =
        write_scratch("<i>.yaml", text_of("wavemote: 1\ntitle: " MARKUP_TEXT "\n%s", rest));
    const char *folder = fresh_path("run");
    REQUIRE_EXIT(run_program(1, "run '%s' -o %s --steps 2", case_path, folder), 0);
    const char *page = read_report(folder);
    CHECK_CONTAINS(page, "<title>" MARKUP_TEXT_ESCAPED);
    CHECK_CONTAINS(page, "<h1>" MARKUP_TEXT_ESCAPED);
    CHECK_CONTAINS(page, "text-anchor='start'>" MARKUP_TEXT_ESCAPED);
    CHECK_CONTAINS(page, "&#60;img src=x&#62; in &#60;b&#62;&#39;&#38;.csv</text>");
    CHECK_CONTAINS(page, "<code>&#60;i&#62;.yaml");
}

static void a_sweep_has_a_report_and_its_runs_have_theirs_on_request(void) {
    const char *case_path =
        write_toy_case("sweep:\n  grid: {dt: [250 ms, 500 ms]}\n  collect: {top: max(height)}");
    const char *folder = fresh_path("sweep"), *second = text_of("%s/runs/0001", folder);
    REQUIRE_EXIT(run_program(1, "sweep %s -o %s", case_path, folder), 0);
    CHECK_CONTAINS(read_report(folder), "<tr><td>1</td><td>0.5</td><td>2</td>");
    CHECK(!has_report(second));
    REQUIRE_EXIT(run_program(1, "report %s --runs", folder), 0);
    CHECK_CONTAINS(read_report(folder), "<a href='./runs/0001/report.html'>1</a>");
    CHECK_CONTAINS(read_report(second), "<dt>steps</dt><dd>2</dd>");
    CHECK_ERROR(run_program(1, "report %s --runs", second), 2, "--runs is for a sweep");
}

static size_t animation_length(const char *folder) {
    const char *gif = strstr(read_report(folder), "data:image/gif;base64,R0lGOD");
    return gif ? strcspn(gif, "'") : 0;
}

static void the_animation_takes_the_time_that_there_is(void) {
    const char *case_path = write_toy_case("snapshots: {every: 25 ms}"), *hurried = fresh_path("run");
    REQUIRE_EXIT(run_program(1, "run %s -o %s --wall-time 0.1s", case_path, hurried), 3);
    CHECK(animation_length(hurried) == 0);
    CHECK_CONTAINS(read_report(hurried), "adds the animation");
    const char *folder = run_case(1, case_path, "");
    CHECK_CONTAINS(read_report(folder), "data:image/png;base64,iVBORw0KGgo");
    const size_t automatic = animation_length(folder);
    REQUIRE_EXIT(run_program(1, "report %s", folder), 0);
    CHECK(automatic > 0 && animation_length(folder) >= automatic);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(a_run_leaves_a_report_that_can_be_made_again),
                                      TEST(stopped_and_failed_runs_have_reports),
                                      TEST(none_switches_it_off_and_leaves_no_stale_one),
                                      TEST(a_report_that_cannot_be_written_is_a_warning),
                                      TEST(damaged_files_cost_only_their_part),
                                      TEST(a_bad_comparison_is_refused_before_the_run),
                                      TEST(a_sweep_has_a_report_and_its_runs_have_theirs_on_request),
                                      TEST(the_animation_takes_the_time_that_there_is),
                                      TEST(titles_and_names_stay_text)};
    return RUN_TOY_TESTS(argc, argv, tests);
}

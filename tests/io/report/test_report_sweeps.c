// Each kind of sweep, from tables whose values are known.
#include "io/report/page/report.h"
#include "io/results/sweep_file.h"
#include "tests/support/case_reading.h"
#include "tests/support/pages.h"

#include <math.h>
#include <string.h>

static wm_sweep_parameter parameters[3];
static wm_sweep_result result;
static wm_sweep_table table;

static const char **texts_of(const char *text) {
    const char **texts = scratch_memory(table.run_count, sizeof *texts);
    for (size_t run = 0; run < table.run_count; run++)
        texts[run] = text;
    return texts;
}

static double *zeros(void) {
    return scratch_memory(table.run_count, sizeof(double));
}

// The parameters are a, b and c, each 4, 2, 1, 0.5 ... mm along its axis. The result is 1 + 100 a^2 + b.
static void begin_sweep(int64_t first, int64_t second, int64_t third) {
    static int64_t shape[3];
    static wm_input_file file;
    shape[0] = first, shape[1] = second, shape[2] = third;
    file = (wm_input_file){"case.yaml", plane_case, strlen(plane_case)};
    table = (wm_sweep_table){.title = "",
                             .fingerprint = "0",
                             .stored = {.files = &file, .file_count = 1},
                             .run_count = (size_t)(first * second * third),
                             .shape = shape,
                             .axis_count = 3,
                             .parameters = parameters,
                             .parameter_count = 3,
                             .results = &result,
                             .result_count = 1};
    table.status = texts_of("finished");
    table.reason = texts_of("");
    table.warnings = texts_of("");
    table.steps = table.setup_seconds = table.step_seconds = table.output_seconds = zeros();
    for (size_t axis = 0, stride = table.run_count; axis < 3; axis++) {
        stride /= (size_t)shape[axis];
        parameters[axis] =
            (wm_sweep_parameter){text_of("%c", "abc"[axis]), "grid", axis, false, texts_of(""), zeros(), "m"};
        for (size_t run = 0; run < table.run_count; run++)
            parameters[axis].values[run] = ldexp(4e-3, -(int)(run / stride % (size_t)shape[axis]));
    }
    result = (wm_sweep_result){.name = "peak", .expression = "max(P)", .unit = "Pa", .values = zeros()};
    for (size_t run = 0; run < table.run_count; run++)
        result.values[run] = 1 + 100 * pow(parameters[0].values[run], 2) + parameters[1].values[run];
}

static const char *report_sweep(void) {
    const char *folder = fresh_path("sweep");
    REQUIRE_OK(wm_folder_make(folder));
    REQUIRE_OK(wm_sweep_file_write(text_of("%s/sweep.h5", folder), &table));
    wm_probe_tables_free(&table.probes);
    REQUIRE_OK(wm_report_sweep(folder, true));
    const char *page = read_report(folder);
    CHECK(!strstr(page, "The report lacks"));
    return page;
}

static void a_small_grid_gives_curves_and_a_table(void) {
    begin_sweep(3, 2, 1);
    table.status[5] = "failed";
    table.reason[5] = "it blew up";
    result.values[5] = NAN;
    table.warnings[1] = table.warnings[4] = "warning: coarse\nwarning: slow\n";
    const char *page = report_sweep();
    CHECK(count_parts(page, "<svg") == 1 && strstr(page, ">a (mm)</text>"));
    CHECK(strstr(page, ">b = 2 mm</text>") && strstr(page, ">b = 4 mm</text>"));
    // Five runs and two entries of the legend.
    CHECK(count_parts(page, "<circle") == 7);
    CHECK_CONTAINS(page, "<tr><td>1</td><td>4</td><td>2</td><td>4</td><td>1.0036</td>");
    CHECK_CONTAINS(page, "failed: it blew up");
    CHECK_CONTAINS(page, "<li>Run 1 and 1 more: warning: slow</li>");
    CHECK_CONTAINS(page, "<span class='status failed'>");
}

static void larger_grids_give_heat_maps_and_then_points(void) {
    begin_sweep(4, 3, 1);
    const char *page = report_sweep(), *first_cell = strstr(page, "crispEdges");
    // The cells, and the steps of the colour bar.
    CHECK(count_parts(page, "<svg") == 2 && count_parts(page, "crispEdges") == 12 + 64);
    // The cells start from the smallest a and b.
    REQUIRE(first_cell);
    CHECK(strstr(first_cell, ">1.00210<") &&
          strstr(first_cell, ">1.00210<") < strstr(first_cell, ">1.00560<"));
    begin_sweep(8, 7, 2);
    page = report_sweep();
    CHECK(count_parts(page, "<svg") == 2 && strstr(page, "for c = 2 mm") && strstr(page, "for c = 4 mm"));
    begin_sweep(7, 7, 7);
    CHECK(count_parts(report_sweep(), "<circle") == (size_t)3 * 343);
    begin_sweep(1, 1, 1);
    CHECK(count_parts(report_sweep(), "<svg") == 0);
}

static void samples_give_points_over_each_parameter(void) {
    begin_sweep(5, 1, 1);
    parameters[1].axis = 0;
    parameters[0].method = parameters[1].method = "latin_hypercube";
    const char *page = report_sweep();
    CHECK(count_parts(page, "<svg") == 2 && count_parts(page, "<circle") == 10);
}

static void convergence_has_its_estimates(void) {
    begin_sweep(4, 2, 1);
    parameters[0].method = "convergence";
    table.series_count = 2;
    table.finest_run = (int64_t[]){6, 7};
    table.spacing = parameters[0].values;
    table.spacing_unit = "m";
    result.order = (double[]){2, NAN};
    result.extrapolated = (double[]){1.004, NAN};
    const char *page = report_sweep();
    CHECK_CONTAINS(page, "b = 4 mm</td><td>2.00</td><td>1.004 Pa</td><td>1.004025 Pa</td><td>25 µPa</td>");
    CHECK_CONTAINS(page, "b = 2 mm</td><td>–</td><td>–</td>");
    CHECK(count_parts(page, "<svg") == 2 && strstr(page, ">b = 4 mm: order 2.00</text>"));
}

static void probes_show_a_spread_of_runs(void) {
    static const wm_probe_column columns[] = {{"run", "1"}, {"time", "s"}, {"pressure", "Pa"}};
    wm_probe_table *probe;
    begin_sweep(5, 4, 1);
    REQUIRE_OK(wm_probe_tables_add(&table.probes, "P", columns, 3, &probe));
    for (int run = 0; run < 20; run++)
        for (int time = 0; time < 3; time++)
            REQUIRE_OK(wm_probe_table_append(probe, (double[]){run, time, run * time}));
    const char *page = report_sweep();
    CHECK_CONTAINS(page, "pressure in 12 of 20 runs");
    CHECK(strstr(page, ">a, b<") && strstr(page, ">4 mm, 4 mm<") && strstr(page, ">0.25 mm, 0.5 mm<"));
    CHECK_CONTAINS(page, ">time (s)<");
}

static void words_and_reasons_stay_text(void) {
    begin_sweep(3, 3, 1);
    for (size_t axis = 0; axis < 2; axis++) {
        parameters[axis].name = axis ? "<i>'" : "<b>\"";
        for (size_t run = 0; run < table.run_count; run++)
            parameters[axis].settings[run] = text_of("%g" MARKUP_TEXT, 1e3 * parameters[axis].values[run]);
        parameters[axis].values = NULL;
    }
    result.name = "<u>&";
    result.expression = table.status[0] = table.reason[0] = table.warnings[0] = MARKUP_TEXT;
    const char *page = report_sweep();
    CHECK(count_parts(page, "<svg") == 2);
    CHECK_CONTAINS(page, "<td>4" MARKUP_TEXT_ESCAPED);
    CHECK_CONTAINS(page, "text-anchor='middle'>4&#60;/title");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(a_small_grid_gives_curves_and_a_table),
                                      TEST(larger_grids_give_heat_maps_and_then_points),
                                      TEST(samples_give_points_over_each_parameter),
                                      TEST(convergence_has_its_estimates),
                                      TEST(probes_show_a_spread_of_runs),
                                      TEST(words_and_reasons_stay_text)};
    return RUN_TESTS(argc, argv, tests);
}

// Each kind of probe, from tables whose values are known.
#include "io/report/probes/probes.h"
#include "io/results/results.h"
#include "tests/support/case_reading.h"
#include "tests/support/pages.h"

#include <string.h>

static wm_probe_tables tables;

static wm_probe_table *add_table(const char *name, const wm_probe_column *columns, size_t count) {
    wm_probe_table *table;
    REQUIRE_OK(wm_probe_tables_add(&tables, name, columns, count, &table));
    return table;
}

#define ADD_ROW(table, ...) REQUIRE_OK(wm_probe_table_append((table), (const double[]){__VA_ARGS__}))

// `probes` are lines of the case's section. They need only give the names and the `compare` keys.
static const char *report_tables(const char *probes) {
    const char *case_path = write_case(text_of("%sprobes:\n%s", plane_case, probes)),
               *path = fresh_path("results");
    wm_case *description;
    wm_text page = {0};
    REQUIRE_OK(wm_case_read(&(wm_case_request){.path = case_path}, &description));
    REQUIRE_OK(
        wm_results_write(path, &(wm_stored_case){.files = description->files, .file_count = 1}, &tables));
    wm_probe_tables_free(&tables);
    REQUIRE_OK(wm_report_probes(&page, description, path));
    wm_case_free(description);
    return keep_markup(&page);
}

static void columns_of_one_unit_share_a_plot_in_the_cases_order(void) {
    static const wm_probe_column columns[] = {
        {"time", "s"}, {"force_x", "N"}, {"force_y", "N"}, {"height", "m"}};
    ADD_ROW(add_table("alpha", columns, 2), 0, 1);
    ADD_ROW(add_table("zeta", columns, 4), 0, 3000, 4000, 1);
    add_table("empty", columns, 2);
    const char *page = report_tables("  zeta: {energy: all}\n  alpha: {energy: all}\n");
    CHECK(count_parts(page, "<figure>") == 3 && strstr(page, "<b>zeta") < strstr(page, "<b>alpha"));
    CHECK_CONTAINS(page, ">force (kN)<");
    CHECK_CONTAINS(page, ">force y<");
    CHECK_CONTAINS(page, "<b>empty</b> has no values");
}

static void a_series_is_a_trace_whatever_its_columns_are_called(void) {
    static const char *const names[] = {"Q", "x", "phi", "directivity", "frequency", "delay", "S11"};
    wm_probe_column columns[1 + WM_COUNT(names)] = {{"time", "s"}};
    for (size_t index = 0; index < WM_COUNT(names); index++)
        columns[1 + index] = (wm_probe_column){names[index], text_of("K^%zu", index + 2)};
    wm_probe_table *table = add_table("own", columns, WM_COUNT(columns));
    ADD_ROW(table, 0, 1, 2, 3, 4, 5, 6, 7);
    ADD_ROW(table, 1, 2, 3, 4, 5, 6, 7, 8);
    const char *page = report_tables("  own: {energy: all}\n");
    for (size_t index = 0; index < WM_COUNT(names); index++)
        CHECK_CONTAINS(page, text_of("aria-label='%s against time'", names[index]));
}

static void complex_values_give_magnitude_and_phase(void) {
    static const wm_probe_column columns[] = {
        {"frequency", "Hz"}, {"x", "m"}, {"Ez_real", "V/m"}, {"Ez_imaginary", "V/m"}};
    wm_probe_table *table = add_table("spot", columns, 4);
    table->kind = WM_FIELD_TABLE;
    ADD_ROW(table, 2e9, 0, -1, 0);
    ADD_ROW(table, 1e9, 0, 3, 4);
    write_scratch("spot.csv", "frequency,Ez_magnitude,Ez_phase\n1e9,4.5,\n2e9,,-179 deg\n");
    const char *page = report_tables("  spot: {energy: all, compare: spot.csv}\n");
    CHECK(count_parts(page, "<figure>") == 2);
    CHECK_CONTAINS(page, "RMS error 0.5 V/m (11%)");
    CHECK_CONTAINS(page, "RMS error 1 deg");
}

static void resonances_are_paired_with_the_nearest(void) {
    static const wm_probe_column columns[] = {
        {"frequency", "Hz"}, {"Q", "1"}, {"amplitude", "V/m"}, {"error", "1"}};
    wm_probe_table *table = add_table("modes", columns, 4);
    table->kind = WM_RESONANCES_TABLE;
    ADD_ROW(table, 299.792458e12, 110, 2, 1e-9);
    ADD_ROW(table, 202e12, 45, 1, 1e-9);
    write_scratch("modes.csv", "frequency (THz),Q\n100,1\n200,50\n");
    const char *page = report_tables("  modes: {energy: all, compare: modes.csv}\n");
    CHECK_CONTAINS(page, "<tbody>\n<tr><td>299.7925 THz</td><td>1000 nm</td><td>110</td><td>2 V/m</td>");
    CHECK_CONTAINS(page, "<td>200 THz</td><td>202 THz</td><td>1%</td><td>50</td><td>45</td><td>−10%</td>");
    CHECK_CONTAINS(page, "<td>100 THz</td><td>–</td>");
}

// The field is 1000 (y + 1) V/m.
static const char *report_field(int width, int height, int depth, int frequencies) {
    static const wm_probe_column columns[] = {
        {"wavelength", "m"}, {"x", "m"}, {"y", "m"}, {"z", "m"}, {"Ez_real", "V/m"}, {"Ez_imaginary", "V/m"}};
    wm_probe_table *table = add_table("map", columns, 6);
    table->kind = WM_FIELD_TABLE;
    for (int tone = 1; tone <= frequencies; tone++)
        for (int z = 0; z < depth; z++)
            for (int y = 0; y < height; y++)
                for (int x = 0; x < width; x++)
                    ADD_ROW(table, 5e-7 * tone, x, y, z, 600.0 * (y + 1), 800.0 * (y + 1));
    return report_tables("  map: {energy: all}\n");
}

static void fields_are_drawn_as_lines_planes_and_cuts(void) {
    const char *line = report_field(1, 9, 1, 1), *planes = report_field(4, 1, 6, 5),
               *cut = report_field(7, 5, 6, 1);
    CHECK(count_parts(line, "<figure>") == 1 && !strstr(line, "<image"));
    CHECK(strstr(line, ">y (m)<") && strstr(line, ">Ez (kV/m)<"));
    CHECK(count_parts(planes, "<image") == 6 && strstr(planes, ">x (m)<") && strstr(planes, ">z (m)<"));
    CHECK(strstr(planes, "for 500 nm") && strstr(planes, "for 1500 nm") && strstr(planes, "for 2.5 µm"));
    CHECK_CONTAINS(cut, "|Ez| for 500 nm at y = 2 m.");
    CHECK(strstr(cut, ">|Ez| (kV/m)<") && strstr(cut, ">3.0<"));
}

static void many_probes_are_cut_short_but_for_the_compared(void) {
    static const wm_probe_column columns[] = {{"time", "s"}, {"pressure", "Pa"}};
    const char *probes = "";
    write_scratch("last.csv", "t,p\n0,1\n");
    for (int number = 0; number < 60; number++) {
        ADD_ROW(add_table(text_of("p%d", number), columns, 2), 0, 1);
        probes =
            text_of("%s  p%d: {energy: all%s}\n", probes, number, number == 59 ? ", compare: last.csv" : "");
    }
    const char *page = report_tables(probes);
    CHECK(count_parts(page, "<figure>") == 49 && strstr(page, "<b>p59</b>"));
    CHECK_CONTAINS(page, "11 more probes");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(columns_of_one_unit_share_a_plot_in_the_cases_order),
                                      TEST(a_series_is_a_trace_whatever_its_columns_are_called),
                                      TEST(complex_values_give_magnitude_and_phase),
                                      TEST(resonances_are_paired_with_the_nearest),
                                      TEST(fields_are_drawn_as_lines_planes_and_cuts),
                                      TEST(many_probes_are_cut_short_but_for_the_compared)};
    return RUN_TESTS(argc, argv, tests);
}

#include "io/report/probes/agreement.h"
#include "tests/support/case_reading.h"
#include "tests/support/scratch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const wm_probe_column one_column[] = {{"time", "s"}, {"pressure", "Pa"}};
static const wm_probe_column two_columns[] = {{"time", "s"}, {"force_x", "N"}, {"force_y", "N"}};

typedef struct trial {
    wm_case *description;
    wm_probe_tables tables;
    wm_curves curves;
    wm_measured_list measured;
} trial;

static trial last;

static void end_trial(void) {
    wm_case_free(last.description);
    wm_probe_tables_free(&last.tables);
    free(last.measured.items);
    last = (trial){0};
}

// The probe `P` has the value 10 t in each column, at t = 0, 1, 2, 3 and 4, but none at t = 4.
static wm_status try_compare(const char *key, const char *file, bool has_two_columns) {
    end_trial();
    write_scratch("data.csv", file);
    const char *text = text_of("%sprobes:\n  P: {energy: all, compare: %s}\n", plane_case, key);
    WM_TRY(wm_case_read(&(wm_case_request){.path = write_scratch("case.yaml", text)}, &last.description));
    wm_probe_table *table;
    WM_TRY(wm_probe_tables_add(&last.tables, "P", has_two_columns ? two_columns : one_column,
                               2 + has_two_columns, &table));
    WM_TRY(wm_measured_check(last.description, &last.tables));
    for (int time = 4; time >= 0; time--)
        WM_TRY(wm_probe_table_append(table, (double[]){time, time < 4 ? 10.0 * time : NAN, 10.0 * time}));
    WM_TRY(wm_curves_make(&last.tables.arena, table, &last.curves));
    return wm_measured_load(&last.tables.arena, last.description, &last.curves, &last.measured);
}

static void each_form_finds_the_same_points(void) {
    static const char *const forms[][2] = {
        {"data.csv", "t,p\n1,2000\n2,3000\n"},
        {"data.csv", "2 3000\n1 2000\n"},
        {"data.csv", "t,O,P,Q\n1,0,2000,0\n,0,1,0\n2,0,3000,0\n"},
        {"data.csv", "pressure (kPa);other;time (ms)\n2,0;0;1000\n3,0;0;2000\n"},
        {"{file: data.csv, axis: 3, column: 1}", "2000,0,1\n3000,0,2\n"},
        {"{file: data.csv, column: b, scale: 1 kPa, offset: 1 kPa}", "t,a,b\n1,0,1\n2,0,2\n"},
        {"{file: data.csv, axis_scale: dp / (50 mm/s), axis_offset: -1 s}", "T,p\n4,2000\n6,3000\n"},
        {"[{file: data.csv, rows: {series: B}}]", "series,t,p\nA,1,5\nB,1,2000\nB,2,3000\nA,2,5\n"}};
    for (size_t index = 0; index < WM_COUNT(forms); index++) {
        REQUIRE_OK(try_compare(forms[index][0], forms[index][1], false));
        REQUIRE(last.measured.count == 1 && last.measured.items[0].count == 2);
        for (int point = 0; point < 2; point++) {
            CHECK_NEAR(last.measured.items[0].axis[point], 1 + point, 1e-12);
            CHECK_NEAR(last.measured.items[0].values[point], 2000 + 1000 * point, 1e-9);
        }
    }
}

static void columns_are_matched_by_name(void) {
    REQUIRE_OK(try_compare("data.csv", "time,force_y,force_x\n1,2,3\n", true));
    REQUIRE(last.measured.count == 2);
    CHECK(strcmp(last.measured.items[1].of->name, "force_y") == 0 && last.measured.items[1].values[0] == 2);
    CHECK(strcmp(last.measured.items[1].label, "force_y in data.csv") == 0);
    REQUIRE_OK(try_compare("[{file: data.csv, of: force_y, label: lift}, {file: data.csv, of: force_x}]",
                           "t,F\n1,2\n", true));
    REQUIRE(last.measured.count == 2);
    CHECK(strcmp(last.measured.items[0].of->name, "force_y") == 0 &&
          strcmp(last.measured.items[0].label, "lift") == 0);
    CHECK(last.description->file_count == 2);
}

static void mistakes_are_refused_with_their_place(void) {
    static const char *const good = "t,a,b\n1,2,3\n";
    const char *const mistakes[][3] = {
        {"absent.csv", good, "absent.csv: cannot open the file"},
        {"{column: a}", good, "needs the key 'file'"},
        {"{file: data.csv, colum: a}", good, "did you mean 'column'?"},
        {"{file: data.csv, column: c, of: force_x}", good,
         "data.csv has no column 'c'; its columns are t, a, b"},
        {"{file: data.csv, column: 4, of: force_x}", good, "has no column '4'"},
        {"{file: data.csv, of: force_z}", good, "has no column 'force_z'; its columns are force_x, force_y"},
        {"{file: data.csv, of: force_x}", good, "needs 'column'"},
        {"{file: data.csv, column: a}", good, "needs 'of'"},
        {"data.csv", good, "say which with 'column' and 'of'"},
        {"{file: data.csv, scale: 0}", good, "'scale' cannot be 0"},
        {"{file: data.csv, axis_scale: 1 m}", good, "but the probe's 'time' is a time"},
        {"{file: data.csv, rows: {a: 7}}", good, "no row of data.csv has '7'"},
        {"data.csv", "t,force_x\n1,2\n2,broken\n", "data.csv:3:3: error:"},
        {"data.csv", "t,force_x (m)\n1,2\n", "data.csv:1:3: error:"},
        {"data.csv", "run,time,force_x\n#1,1,2\n2,2,3\n", "data.csv:2:2: error: this line may be a comment"},
        {"data.csv", "run,time,force_x\na,1,2\nMean,1,2\n",
         "data.csv:3:1: error: 'Mean' seems to mark a row"},
        {"data.csv", "# force in kN\ntime,force_x\n1,2\n", "data.csv:1:3: error: 'kN' here may be the unit"},
        {"data.csv", "id,t,force_x\n1,0.5,2\n",
         "seems only to number the rows; name the right one with 'axis'"},
        {"data.csv", "", "the table is empty"}};
    for (size_t index = 0; index < WM_COUNT(mistakes); index++) {
        CHECK_FAILS(try_compare(mistakes[index][0], mistakes[index][1], true), WM_BAD_INPUT,
                    mistakes[index][2]);
        CHECK(strstr(wm_error_message(), "case.yaml:") || strstr(wm_error_message(), "data.csv:"));
    }
}

static void a_stored_case_needs_no_disk(void) {
    REQUIRE_OK(try_compare("data.csv", "t,p\n1,2\n", false));
    remove_tree(scratch_path("data.csv"));
    wm_case_request request = {.files = last.description->files, .file_count = 2};
    wm_case *again;
    REQUIRE_OK(wm_case_read(&request, &again));
    CHECK(strcmp(again->comparisons[0].file.bytes, "t,p\n1,2\n") == 0);
    wm_case_free(again);
    write_scratch("data.csv", "t,p\n1,2\n");
    request.file_count = 1;
    CHECK_FAILS(wm_case_read(&request, &again), WM_BAD_INPUT, "not among the files that were stored");
}

static void errors_are_taken_at_the_measured_points(void) {
    // Only three points count, with the errors 1, -4 and 0.
    REQUIRE_OK(try_compare("data.csv", "t,p\n-1,0\n0.5,4\n1,nan\n2.25,26.5\n3,30\n3.5,0\n9,0\n", false));
    const wm_agreement found = wm_agreement_find(&last.curves, last.measured.items);
    CHECK(found.count == 3);
    CHECK_NEAR(found.mean, -1, 1e-12);
    CHECK_NEAR(found.rms, sqrt(17.0 / 3), 1e-12);
    CHECK_NEAR(found.relative, sqrt(17 / (16 + 26.5 * 26.5 + 900)), 1e-12);
    CHECK(found.largest == -4 && found.largest_at == 2.25);
    REQUIRE_OK(try_compare("data.csv", "t,p\n8,1\n", false));
    const wm_agreement none = wm_agreement_find(&last.curves, last.measured.items);
    CHECK(none.count == 0 && isnan(none.rms));
    end_trial();
}

int main(int argc, char **argv) {
    static const test_case tests[] = {
        TEST(each_form_finds_the_same_points), TEST(columns_are_matched_by_name),
        TEST(mistakes_are_refused_with_their_place), TEST(a_stored_case_needs_no_disk),
        TEST(errors_are_taken_at_the_measured_points)};
    return RUN_TESTS(argc, argv, tests);
}

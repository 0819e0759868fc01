#include "io/case/sweep/plan.h"
#include "tests/support/case_reading.h"
#include "tests/support/scratch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static wm_sweep_plan plan;

// The section is on line 8.
static wm_status read_plan(const char *section, const char *override) {
    const char *path = write_scratch(
        "case.yaml", text_of("wavemote: 1\nparameters: {dp: 25 mm, a: 1, b: 2, run: 1}\n"
                             "domain: {min: [0, 0], max: [1, 1]}\ntime: {end: 1 s}\nsph:\n  spacing: dp\n"
                             "  fluids: {all: {material: water, where: y > 0}}\nsweep: %s\n",
                             section));
    wm_sweep_plan_free(&plan);
    WM_TRY(wm_sweep_plan_read(
        &(wm_case_request){.path = path, .overrides = &override, .override_count = override != NULL}, &plan));
    for (size_t run = 0; run < plan.run_count; run++) {
        wm_case *description = NULL;
        WM_TRY(wm_sweep_plan_blame(&plan, run, wm_sweep_plan_read_run(&plan, run, &description, NULL)));
        wm_case_free(description);
    }
    return WM_OK;
}

// "1 2|1 3|" for two runs of two parameters.
static const char *list_runs(const char *section) {
    REQUIRE_OK(read_plan(section, NULL));
    const char *list = "";
    for (size_t run = 0; run < plan.run_count; run++)
        for (size_t index = 0; index < plan.swept.count; index++)
            list = text_of("%s%s%s", list, wm_sweep_plan_setting(&plan, index, run)->text,
                           index + 1 < plan.swept.count ? " " : "|");
    return list;
}

static void runs_come_in_order(void) {
    static const char *const examples[][2] = {
        {"{grid: {a: [1, 2], b: [3, 4, 5]}}", "1 3|1 4|1 5|2 3|2 4|2 5|"},
        {"{grid: [{b: [3, 4]}, {a: 7}]}", "3 7|4 7|"},
        {"{grid: {dp: [1 cm, 2 cm]}, zip: {a: [1, 2], b: [3, a]}}", "1 3 1 cm|1 3 2 cm|2 a 1 cm|2 a 2 cm|"},
        {"{grid: {a: {from: -0.3, to: 0.3, count: 7}}}", "-0.3|-0.2|-0.1|0|0.1|0.2|0.3|"},
        {"{grid: {dp: {from: 30mm, to: 10 mm, count: 3}}}", "30 mm|20 mm|10 mm|"},
        {"{grid: {dp: {from: dp, to: 7.5 cm, count: 3}}}", "0.025 m|0.05 m|0.075 m|"},
        {"{grid: {a: {from: 1e-3, to: 10, count: 5, scale: log}}}", "0.001|0.01|0.1|1|10|"},
        {"{grid: {sph.gravity: [[0, -1], [0, 'min(a, b)']]}}", "[0, -1]|[0, \"min(a, b)\"]|"},
        {"{grid: {title: ['a: \"b\"', '*c']}}", "\"a: \\\"b\\\"\"|\"*c\"|"},
    };
    for (size_t index = 0; index < WM_COUNT(examples); index++)
        CHECK_CONTAINS(text_of("<%s>", list_runs(examples[index][0])), text_of("<%s>", examples[index][1]));
}

static void rows_come_from_a_file_beside_the_case(void) {
    write_scratch("plan.csv", "My plan\n;dp_mm;A;time.end (ms)\n0;12,5;b / 2;100\n1;50;0,5;2 s\n");
    CHECK_CONTAINS(list_runs("{rows: plan.csv}"), "12.5 mm b / 2 100 ms|50 mm 0.5 2 s|");
    write_scratch("plan.csv", "Remarks,a,b\nfirst try,1,2\n,3,4\n");
    CHECK_CONTAINS(list_runs("{rows: plan.csv}"), "1 2|3 4|");
    write_scratch("plan.csv", "trial,a,b\nfirst try,1,2\n,3,4\n");
    CHECK_CONTAINS(list_runs("{rows: {file: plan.csv, columns: [b]}}"), "2|4|");
    CHECK_FAILS(read_plan("{rows: plan.csv}", NULL), WM_BAD_INPUT, "plan.csv:1:1: error: the case has no");
    write_scratch("plan.csv", "name,note\n1,2\n");
    CHECK_FAILS(read_plan("{rows: plan.csv}", NULL), WM_BAD_INPUT,
                "no column of the table names a parameter");
    write_scratch("plan.csv", "dp\n10 mm\n20\n");
    CHECK_FAILS(read_plan("{rows: plan.csv}", NULL), WM_BAD_INPUT,
                "plan.csv:3:1: error: run 1 (dp=20): 'dp' is written with a unit");
}

static const char *hypercube(int seed, const char *ranges) {
    return list_runs(text_of("{latin_hypercube: {count: 50, seed: %d, ranges: {%s}}}", seed, ranges));
}

static void a_hypercube_has_one_sample_in_each_part(void) {
    const char *ranges = "a: [2, 7], b: {from: 1, to: 1e5, scale: log}", *first = hypercube(1, ranges);
    int hits[2][50] = {{0}};
    double covariance = 0;
    const char *alone = "";
    for (size_t run = 0; run < 50; run++) {
        const double shares[] = {(strtod(wm_sweep_plan_setting(&plan, 0, run)->text, NULL) - 2) / 5,
                                 log10(strtod(wm_sweep_plan_setting(&plan, 1, run)->text, NULL)) / 5};
        REQUIRE(shares[0] >= 0 && shares[0] < 1 && shares[1] >= 0 && shares[1] < 1);
        CHECK(++hits[0][(int)(50 * shares[0])] == 1 && ++hits[1][(int)(50 * shares[1])] == 1);
        covariance += (shares[0] - 0.5) * (shares[1] - 0.5) / 50;
        alone = text_of("%s%s|", alone, wm_sweep_plan_setting(&plan, 0, run)->text);
    }
    // Three standard deviations of the correlation of independent samples.
    CHECK_NEAR(12 * covariance, 0, 3 / sqrt(49));
    CHECK(strcmp(first, hypercube(1, ranges)) == 0 && strcmp(first, hypercube(2, ranges)) != 0);
    CHECK(strcmp(alone, hypercube(1, "a: [2, 7]")) == 0);
}

static void mistakes_are_named(void) {
    static const refusal refusals[] = {
        {"{gird: {a: [1]}}", "case.yaml:8:9: error: unknown key 'gird'; did you mean 'grid'?"},
        {"{collect: {c: 1}}", "'sweep' needs one of"},
        {"{grid: {a: []}}", "'a' needs at least one value"},
        {"{grid: {dpp: [1]}}", "case.yaml:8:22: error: run 0 (dpp=1): the case has no parameter 'dpp'"},
        {"{grid: {dp: [1 cm, 1 s]}}", "case.yaml:8:27: error: run 1 (dp=1 s): 'dp' is a length"},
        {"{grid: {dp: [1 cm, -1 cm]}}", "case.yaml:6:12: error: run 1 (dp=-1 cm): 'spacing' must be"},
        {"{grid: {dp: {from: 10, to: 20 mm, count: 2}}}",
         "starts with a pure number, but ends with a length"},
        {"{grid: {a: {from: 0, to: 1, count: 3, scale: log}}}", "cannot reach or cross 0"},
        {"{grid: {a: {from: 0, to: 1, count: 999}, b: {from: 0, to: 1, count: 999}}}",
         "more than 100000 runs"},
        {"{zip: {a: [1, 2], b: [1]}}", "'b' has 1 values, but 'a' has 2"},
        {"{zip: {a: [1]}, grid: {parameters.a: [2]}}", "is swept already, in 'zip'"},
        {"{grid: {run: [1]}}", "has a column 'run' of its own"},
        {"{grid: {../a: [1]}}", "'../a' cannot be swept"},
        {"{grid: {a: [1]}, collect: {a: 1}}", "'a' is swept already"},
        {"{grid: {a: [1]}, collect: {'=b': 1}}", "'=b' is not a valid name"},
        {"{convergence: {dp: [1 cm, 2 cm]}, collect: {c: 1}}", "needs at least 3 values"},
        {"{latin_hypercube: {count: 3, ranges: {a: [1, 2, 3]}}}", "'a' must be [low, high]"},
        {"{rows: none.csv}", "none.csv: cannot open the file"},
    };
    for (size_t index = 0; index < WM_COUNT(refusals); index++)
        CHECK_FAILS(read_plan(refusals[index].input, NULL), WM_BAD_INPUT, refusals[index].message);
    CHECK_FAILS(read_plan("{grid: {a: [1]}}", "a=2"), WM_BAD_INPUT, "--set a=2 would have no effect");
    CHECK(read_plan("{grid: {a: [1]}}", "sweep.grid.a=[2, 3]") == WM_OK && plan.run_count == 2 &&
          plan.overrides.count == 0);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(runs_come_in_order), TEST(rows_come_from_a_file_beside_the_case),
                                      TEST(a_hypercube_has_one_sample_in_each_part),
                                      TEST(mistakes_are_named)};
    const int status = RUN_TESTS(argc, argv, tests);
    wm_sweep_plan_free(&plan);
    return status;
}

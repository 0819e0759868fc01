// The two-dimensional flows at full size.
#include "tests/support/flows.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check_still_water(double far) {
    const still_water_errors errors = run_still_water(far, "");
    printf("\n    pressure %.4f rho g H, speed %.4f sqrt(g H), buoyancy %+.4f ", errors.pressure,
           errors.speed, errors.lift);
    CHECK_BETWEEN(errors.pressure, 0, 0.02);
    CHECK_BETWEEN(errors.speed, 0, 0.01);
    CHECK_NEAR(errors.lift, 0, 0.03);
}

static void still_water(void) {
    check_still_water(0);
}

static void still_water_far_away(void) {
    check_still_water(1000);
}

static void poiseuille(void) {
    const double coarse = run_poiseuille("--set across=20"), fine = run_poiseuille("");
    printf("\n    worst error %.4f at 20 across, %.4f at 40; order %.2f ", coarse, fine, log2(coarse / fine));
    CHECK_BETWEEN(fine, 0, 0.02);
    CHECK_BETWEEN(log2(coarse / fine), 1.5, 2.5);
}

static void taylor_green(void) {
    const double coarse = run_taylor_green("--set across=32"), fine = run_taylor_green("");
    printf("\n    worst error %.4f at 32 across, %.4f at 64 ", coarse, fine);
    CHECK_BETWEEN(fine, 0, 0.05);
    CHECK(fine < coarse);
}

// The rows of a reference file whose first column names a series.
typedef struct series_row {
    const char *series;
    double values[4];
} series_row;

enum { MOST_ROWS = 64 };

static size_t read_series(const char *path, series_row *rows) {
    size_t count = 0;
    for (char *line = strtok(read_file(path, NULL), "\n"); line && count < MOST_ROWS;
         line = strtok(NULL, "\n")) {
        char *field = strchr(line, ',');
        if (line[0] == '#' || strncmp(line, "series", 6) == 0 || !field)
            continue;
        rows[count].series = line;
        for (size_t column = 0; column < WM_COUNT(rows->values) && *field == ','; column++)
            rows[count].values[column] = strtod(field + 1, &field);
        count++;
    }
    return count;
}

// The points on the walls are left out: they only repeat the boundary condition.
static void check_cavity(int reynolds, int across, int column, double tolerance) {
    const char *reference = reference_file("ghia_cavity.csv");
    if (!reference)
        return;
    series_row rows[MOST_ROWS] = {0};
    const size_t count = read_series(reference, rows);
    const char *probes = "probes:\n";
    for (size_t row = 0; row < count; row++) {
        const bool along_y = rows[row].series[0] == 'u';
        probes = text_of("%s  at%zu: {point: [%g, %g], field: velocity, every: 0.05}\n", probes, row,
                         along_y ? 0.5 : rows[row].values[0], along_y ? rows[row].values[0] : 0.5);
    }
    char *example = read_file(source_path("cases/cavity.yaml"), NULL),
         *own_probes = strstr(example, "probes:");
    REQUIRE(own_probes != NULL);
    *own_probes = '\0';
    const char *folder = run_case(1, write_case(text_of("%s%s", example, probes)),
                                  text_of("--set reynolds=%d --set across=%d", reynolds, across));
    const double end = summary_number(folder, "time");
    double squares[2] = {0}, points[2] = {0};
    for (size_t row = 0; row < count; row++) {
        const int along_y = rows[row].series[0] == 'u';
        if (rows[row].values[0] <= 0 || rows[row].values[0] >= 1)
            continue;
        const trace speed = read_trace(folder, text_of("at%zu", row), along_y ? "velocity_x" : "velocity_y");
        squares[along_y] += pow(trace_mean(speed, end - 2, end) - rows[row].values[column], 2);
        points[along_y]++;
    }
    printf("\n    RMS error u %.4f, v %.4f ", sqrt(squares[1] / points[1]), sqrt(squares[0] / points[0]));
    for (int line = 0; line < 2; line++)
        CHECK_BETWEEN(sqrt(squares[line] / points[line]), 0, tolerance);
}

static void cavity_at_100(void) {
    check_cavity(100, 50, 1, 0.02);
}

static void cavity_at_1000(void) {
    check_cavity(1000, 100, 3, 0.04);
}

// The experiment's gate and rough floor hold its front back, so a free-slip front leads it.
static void surge_front(void) {
    const char *reference = reference_file("martin_moyce_surge_front.csv");
    if (!reference)
        return;
    const double width = 0.05715, time_unit = sqrt(width / (2 * 9.81));
    const char *folder =
        run_case(1, source_path("cases/dam_break_2d.yaml"), "--set 'length=20*width' --set time.end=0.52s");
    const trace front = read_trace(folder, "front", "max_x");
    series_row rows[MOST_ROWS] = {0};
    const size_t count = read_series(reference, rows);
    for (size_t row = 0; row < count; row++) {
        if (strncmp(rows[row].series, "a_2.25in", 8) != 0)
            continue;
        const double time = rows[row].values[0], measured = rows[row].values[1];
        const double computed = trace_at(front, time * time_unit) / width;
        printf("\n    T %.2f: Z %.2f, measured %.2f ", time, computed, measured);
        CHECK_BETWEEN(computed / measured, 0.95, 1.25);
        // Ritter's front for shallow water, at 2 sqrt(g H), is an upper bound.
        CHECK(computed < 1 + 2 * time);
    }
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(still_water),  TEST(still_water_far_away), TEST(poiseuille),
                                      TEST(taylor_green), TEST(cavity_at_100),        TEST(cavity_at_1000),
                                      TEST(surge_front)};
    return RUN_TESTS(argc, argv, tests);
}

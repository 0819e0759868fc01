#include "tests/support/made_snapshots.h"
#include "tests/support/small_runs.h"

#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

static double wave(const double point[3]) {
    return sin(2 * WM_PI * point[0] + 0.3) * cos(2 * point[1] - 0.4) * exp(0.7 * point[2]);
}

static double slope(const double point[3]) {
    return 3 + 2 * point[0] - 5 * point[1] + 7 * point[2];
}

// The largest error at any point; infinite if one is dry.
static double worst_error(const char *csv, const made_snapshot *plan) {
    const probe_column values = read_csv_column(csv, plan->is_image ? "Ez" : "pressure");
    probe_column places[3];
    for (int axis = 0; axis < plan->dimensions; axis++)
        places[axis] = read_csv_column(csv, text_of("%c", "xyz"[axis]));
    double worst = 0;
    REQUIRE(values.count > 0);
    for (size_t row = 0; row < values.count; row++) {
        double point[3] = {0};
        for (int axis = 0; axis < plan->dimensions; axis++)
            point[axis] = places[axis].values[row];
        worst =
            isnan(values.values[row]) ? INFINITY : fmax(worst, fabs(values.values[row] - plan->field(point)));
    }
    return worst;
}

static double error_of(made_snapshot plan, const char *options) {
    return worst_error(output_of(".csv", "sample %s %s", make_snapshot(plan), options), &plan);
}

// The points reach to within a tenth of a spacing of the sides, where the neighbours lie all on one hand.
static double error_on_grid(made_snapshot plan, int degree) {
    const double inset = 0.1 / plan.across;
    const char *low = text_of("%g,", inset), *high = text_of("%g,", 1 - inset);
    const char *box = plan.dimensions == 2 ? text_of("%s%g:%s%g", low, inset, high, 1 - inset)
                                           : text_of("%s%s%g:%s%s%g", low, low, inset, high, high, 1 - inset);
    return error_of(
        plan, text_of("--grid --degree %d --box %s --count %d", degree, box, plan.dimensions == 2 ? 71 : 27));
}

static void check_order(bool is_image, int dimensions, int degree) {
    made_snapshot plan = {is_image, dimensions, dimensions == 2 ? 64 : 32, 0.15, .field = wave};
    const double coarse = error_on_grid(plan, degree);
    plan.across *= 2;
    const double fine = error_on_grid(plan, degree), order = log2(coarse / fine);
    printf("%s in %d-D, degree %d: error %.2e, then %.2e; order %.2f\n", is_image ? "fields" : "particles",
           dimensions, degree, coarse, fine, order);
    CHECK_NEAR(order, degree + 1, 0.25);
}

static void particles_converge_at_their_order(void) {
    for (int dimensions = 2; dimensions <= 3; dimensions++)
        for (int degree = 0; degree <= 1; degree++)
            check_order(false, dimensions, degree);
}

static void fields_converge_at_their_order(void) {
    static const int degrees[] = {0, 1, 3};
    for (int dimensions = 2; dimensions <= 3; dimensions++)
        for (size_t index = 0; index < WM_COUNT(degrees); index++)
            check_order(true, dimensions, degrees[index]);
}

static void a_linear_field_is_exact_at_every_kind_of_place(void) {
    const char *points =
        write_scratch("points.csv", "name;z (mm);y (mm);x (mm)\na;100;200;300\nb;999;0;512,5\n");
    const char *places[] = {"--point 0,0,0 --point 1,1m,500mm",
                            "--line 0,0.1,1:1,0.8,0 --count 33",
                            "--plane x=1/3",
                            "--plane z --count 4,9",
                            "--grid",
                            text_of("--points %s", points)};
    for (int is_image = 0; is_image < 2; is_image++) {
        const made_snapshot plan = {is_image, 3, 9, .field = slope};
        const char *snapshot = make_snapshot(plan);
        const size_t counts[] = {2, 33, 100, 36, 1000, 2};
        for (size_t index = 0; index < WM_COUNT(places); index++) {
            const char *csv = output_of(".csv", "sample %s %s", snapshot, places[index]);
            CHECK_NEAR(worst_error(csv, &plan), 0, 1e-11);
            CHECK(read_csv_column(csv, "x").count == counts[index]);
        }
    }
}

static double ripple(const double point[3]) {
    return sin(2 * WM_PI * point[0]);
}

// Only neighbours from both sides of the seam make a plain mean vanish there.
static void periods_are_followed(void) {
    const made_snapshot plan = {false, 2, 40, .periodic_x = true, .field = ripple};
    CHECK_NEAR(error_of(plan, "--degree 0 --point 0,0.5 --point 1,0.5 --point -3,0.5"), 0, 1e-12);
    CHECK_NEAR(error_of(plan, "--line -2,0.5:2,0.5"), 0, 0.02);
}

static void a_selection_leaves_the_rest_dry(void) {
    const char *snapshot = make_snapshot((made_snapshot){false, 2, 40, .field = slope});
    const char *csv = output_of(".csv",
                                "sample %s --where 'y < 50 cm and pressure > -9 kPa' --field "
                                "'twice=2*pressure' --line 0.5,0.25:0.5,0.75 --count 3",
                                snapshot);
    const double *values = read_csv_column(csv, "twice").values,
                 *coverage = read_csv_column(csv, "coverage").values;
    CHECK_NEAR(values[0], 2 * slope((double[3]){0.5, 0.25}), 1e-11);
    CHECK_NEAR(values[1], 2 * slope((double[3]){0.5, 0.5}), 1e-11);
    CHECK(isnan(values[2]));
    for (int row = 0; row < 3; row++)
        CHECK_NEAR(coverage[row], 1 - 0.5 * row, 0.01);

    // One row of particles spans no height, and must not be extrapolated along it.
    csv = output_of(".csv", "sample %s --where 'y < 0.02' --point 0.3,0.02", snapshot);
    CHECK_NEAR(read_csv_column(csv, "pressure").values[0], slope((double[3]){0.3, 0.0125}), 1e-11);
    csv = output_of(".csv", "sample %s --point 0.5,1.2",
                    make_snapshot((made_snapshot){true, 2, 8, .field = slope}));
    CHECK(isnan(read_csv_column(csv, "Ez").values[0]));
}

static void a_run_starts_hydrostatic(void) {
    const char *csv = output_of(".csv", "sample %s --line 0.1,0:0.1,0.15 --count 4 --time all", tank_run());
    const probe_column pressure = read_csv_column(csv, "pressure");
    REQUIRE(pressure.count == 16);
    for (int row = 0; row < 4; row++)
        CHECK_NEAR(pressure.values[row], 9810 * (0.2 - 0.05 * row), 20);
    CHECK_NEAR(read_csv_column(csv, "time").values[15], 0.03, 1e-3);
}

static void snapshots_may_exceed_the_memory(void) {
    enum { LIMIT_KIB = 96 << 10 };
    const made_snapshot plans[] = {{false, 3, 156, 0.15, .field = slope}, {true, 3, 250, .field = slope}};
    for (size_t index = 0; index < WM_COUNT(plans); index++) {
        const char *snapshot = make_snapshot(plans[index]), *csv = text_of("%s.csv", fresh_path("plane"));
#ifdef __SANITIZE_ADDRESS__
        skip_test("the sanitizer's shadow memory alone exceeds the limit on memory");
        const char *limited = program_line(1);
#else
        const char *limited = text_of("ulimit -d %d && %s", LIMIT_KIB, program_line(1));
#endif
        struct stat facts;
        REQUIRE(stat(snapshot, &facts) == 0 && facts.st_size > 1024L * LIMIT_KIB);
        REQUIRE_EXIT(run_shell("%s sample %s --plane y=0.3 --box 0.01,0,0.01:0.99,1,0.99 --count 50 -o %s",
                               limited, snapshot, csv),
                     0);
        CHECK_NEAR(worst_error(csv, &plans[index]), 0, 1e-10);
        REQUIRE_EXIT(run_shell("%s export %s -o %s.vtk", limited, snapshot, csv), 0);
        REQUIRE_EXIT(run_shell("%s render %s -o %s.png", limited, snapshot, csv), 0);
        CHECK_CONTAINS(REQUIRE_EXIT(run_shell("%s info %s", limited, snapshot), 0).output,
                       index == 0 ? "3796416 particles" : "251 x 251 x 251");
        remove_tree(snapshot);
        remove_tree(text_of("%s.vtk", csv));
    }
}

static void more_points_than_a_tile_holds(void) {
    CHECK_NEAR(error_of((made_snapshot){false, 2, 20, .field = slope}, "--grid --count 500,440"), 0, 1e-11);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(particles_converge_at_their_order),
                                      TEST(fields_converge_at_their_order),
                                      TEST(a_linear_field_is_exact_at_every_kind_of_place),
                                      TEST(periods_are_followed),
                                      TEST(a_selection_leaves_the_rest_dry),
                                      TEST(a_run_starts_hydrostatic),
                                      TEST(snapshots_may_exceed_the_memory),
                                      TEST(more_points_than_a_tile_holds)};
    return RUN_TESTS(argc, argv, tests);
}

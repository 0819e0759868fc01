// Run-up probes, and solitary and focused waves.
#include "tests/support/waves.h"

#include <math.h>
#include <stdio.h>

typedef struct peak {
    double time, value;
} peak;

static peak peak_of(trace series) {
    peak found = {0, -INFINITY};
    for (size_t row = 0; row < series.count; row++)
        found = series.values[row] > found.value ? (peak){series.times[row], series.values[row]} : found;
    return found;
}

// A pond between a gentle beach and a steep one, and another between a quay and a side. The level lies
// between two rows of the lattice.
static void still_water_ends_at_its_level(void) {
    const double spacing = 0.02, level = 100.207;
    const char *folder = run_case(
        1,
        write_case(text_of(
            "wavemote: 1\ndomain: {min: [0, 100], max: [4, 100.4]}\ntime: {end: 1}\n"
            "sph:\n  spacing: 20 mm\n  gravity: [0, -9.81]\n  fluids: {pond: {material: water, where: y < "
            "100.207}}\n"
            "  bodies: {ground: {bed: '%s'}}\n"
            "probes:\n  gentle: {run_up: {from: 2.3, to: 0}}\n  steep: {run_up: {from: 2.3, to: 3}}\n"
            "  quay: {run_up: {from: 3.6, to: 3}}\n  side: {run_up: {from: 3.6, to: 4, level: 100}}\n",
            write_scratch(
                "shore.csv",
                "x,z\n0,100.26\n2.2,100.04\n2.5,100.04\n2.8,100.34\n3.2,100.34\n3.2001,100\n4,100\n"))),
        "--steps 1");
    static const char *const names[] = {"gentle", "steep", "quay", "side"};
    const double edges[] = {0.53, 2.667, 3.2, 4}, runs[] = {10, 1, 0, 0};
    for (size_t index = 0; index < WM_COUNT(names); index++) {
        CHECK_NEAR(read_trace(folder, names[index], "shoreline_y").values[0], level, 0.4 * spacing);
        CHECK_NEAR(read_trace(folder, names[index], "run_up").values[0], index == 3 ? level - 100 : 0,
                   0.4 * spacing);
        CHECK_NEAR(read_trace(folder, names[index], "shoreline_x").values[0], edges[index],
                   (1 + runs[index]) * spacing);
    }
}

static void the_bay_has_the_same_bits(void) {
    const char *path = source_path("cases/bay.yaml"), *options = "--set dp=1m --set time.end=8s";
    CHECK_SAME_AFTER_RESUME(CHECK_SAME_ON_RANKS(path, options, 3), path, options, 2, 1);
}

// The run-up at an upright wall is 2 H (1 + H / 4d + 3 H^2 / 8d^2) (Su and Mirie 1980), with the height H
// that arrives.
static void a_solitary_wave_meets_a_wall(void) {
    const double depth = 0.4, height = 0.12, speed = sqrt(9.81 * (depth + height));
    const char *folder = run_validation(
        write_case("wavemote: 1\nparameters: {dp: 20 mm}\ndomain: {min: [0, 0], max: [8.08, 0.8]}\ntime: "
                   "{end: 5.4}\n"
                   "sph:\n  spacing: dp\n  gravity: [0, -9.81]\n  fluids: {flume: {material: water, box: "
                   "{min: [0, 0], max: [8, 0.4]}}}\n"
                   "  bodies:\n    paddle:\n      box: {min: [8, 0], max: [8.08, 0.8]}\n      wave_maker: "
                   "{spectrum: solitary, height: 0.12, direction: -x}\n"
                   "probes:\n  near: {surface_height: [6], every: 5 ms}\n  far: {surface_height: [3], every: "
                   "5 ms}\n  wall: {run_up: {from: 1, to: 0}, every: 5 ms}\n"),
        "");
    const peak near = peak_of(read_trace(folder, "near", "surface_height")),
               far = peak_of(read_trace(folder, "far", "surface_height"));
    const double ratio = far.value / depth - 1,
                 theory = 2 * ratio * depth * (1 + ratio / 4 + 3 * ratio * ratio / 8),
                 run_up = peak_of(read_trace(folder, "wall", "run_up")).value;
    printf("\n    height %+.1f%%, speed %+.1f%%, run-up %+.1f%% ", 100 * ((far.value - depth) / height - 1),
           100 * (3 / (far.time - near.time) / speed - 1), 100 * (run_up / theory - 1));
    CHECK_NEAR(far.value - depth, height, 0.05 * height);
    CHECK_NEAR(3 / (far.time - near.time), speed, 0.03 * speed);
    CHECK_NEAR(run_up, theory, 0.05 * theory);
}

// The difference from a group that focuses a trough has no harmonics of the second order.
static void a_group_focuses(void) {
    const char *path = source_path("cases/focused_wave.yaml");
    trace crest = read_trace(run_validation(path, "--set time.end=7s"), "at_focus", "surface_height");
    const trace trough = read_trace(
        run_validation(path, "--set time.end=7s --set sph.bodies.paddle.wave_maker.focus.phase=180deg"),
        "at_focus", "surface_height");
    double *linear = scratch_memory(crest.count, sizeof *linear);
    for (size_t row = 0; row < crest.count; row++)
        linear[row] = (crest.values[row] - trace_at(trough, crest.times[row])) / 2;
    const peak whole = peak_of(crest), found = peak_of((trace){crest.times, linear, crest.count});
    printf("\n    crest %+.1f%%; its linear part %+.1f%%, at %+.3f s ", 100 * (whole.value / 0.05 - 1),
           100 * (found.value / 0.05 - 1), found.time - 6.5);
    CHECK_NEAR(found.value, 0.05, 0.1 * 0.05);
    CHECK_NEAR(found.time, 6.5, 0.05 * 1.4);
}

// Synolakis 1987 measured 0.076 to 0.078 depths, and his law gives 0.089.
static void the_run_up_of_synolakis(void) {
    const char *folder = run_validation(source_path("cases/solitary_run_up.yaml"), "");
    const double run_up = peak_of(read_trace(folder, "shore", "run_up")).value / 0.3;
    printf("\n    run-up %.4f depths ", run_up);
    CHECK_BETWEEN(run_up, 0.95 * 0.076, 1.05 * 0.089);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(still_water_ends_at_its_level),
                                      LONG_TEST(the_bay_has_the_same_bits),
                                      LONG_TEST(a_solitary_wave_meets_a_wall), LONG_TEST(a_group_focuses),
                                      LONG_TEST(the_run_up_of_synolakis)};
    return RUN_TESTS(argc, argv, tests);
}

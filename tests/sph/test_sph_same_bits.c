// Every SPH feature gives the same bits on any number of ranks or devices, with any tuning, and across a
// checkpoint.
#include "tests/support/particles.h"

#include <stdlib.h>

// Thrown fast, so that a few steps bring rebuilds, migration and particles lost through a side.
static const char splash[] =
    "wavemote: 1\ndomain: {min: [0, 0, 0], max: [0.5, 0.24, 0.3]}\ntime: {end: 1}\n"
    "sph:\n  spacing: 20 mm\n  gravity: [0, 0, -9.81]\n  sound_speed: 30\n"
    "  boundaries: {x: wall, y: no_slip, z: [wall, open]}\n"
    "  fluids: {slug: {material: water, box: {min: [0.2, 0, 0], max: [0.5, 0.24, 0.28]}, velocity: [-4, 3 * "
    "z, 6 * z]}}\n"
    "  bodies: {post: {cylinder: {from: [0.12, 0.1, 0], to: [0.12, 0.1, 0.2], radius: 0.05}, surface: "
    "no_slip}}\n"
    "probes:\n  height: {surface_height: [0.25, 0.12], every: 2 ms}\n  wall: {point: [0.3, 0, 0.1], field: "
    "pressure}\n"
    "  flow: {point: [0.25, 0.12, 0.14], field: velocity}\n  load: {force_on: post, every: 1 ms}\n"
    "  energy: {energy: all, every: 3 ms}\n  extent: {extent: all, every: 3 ms}\n"
    "snapshots: {every: 10 ms, fields: [velocity, pressure, density]}\n";

static const char drifting_vortices[] =
    "wavemote: 1\nparameters: {k: 2 * pi, rows: 1}\ndomain: {min: [0, 0], max: [1, rows]}\ntime: {end: 10}\n"
    "materials: {liquid: {density: 1, kinematic_viscosity: 0.01}}\n"
    "sph:\n  spacing: 1 / 36\n  artificial_viscosity: 0\n  shifting: true\n  boundaries: periodic\n"
    "  fluids: {all: {material: liquid, where: x > 0, velocity: [1 - cos(k * x) * sin(k * y), sin(k * x) * "
    "cos(k * y) - 1]}}\n"
    "probes: {corner: {point: [0, 0], field: velocity}, energy: {energy: all, every: 10 ms}}\n";

static void three_dimensions_with_walls_and_losses(void) {
    const char *path = write_case(splash), *options = "--steps 160";
    const char *folder = CHECK_SAME_ON_RANKS(path, options, 2, 3, 4);
    CHECK(summary_number(folder, "lost_particles") > 0);
    CHECK(summary_number(folder, "lost_particles") + summary_number(folder, "fluid_particles") ==
          15 * 12 * 14);
    CHECK(summary_number(folder, "rebuilds") > 20);
    CHECK_SAME_AFTER_RESUME(folder, path, "", 2, 3);
    CHECK_SAME_RUNS(folder, run_case(1, path, text_of("%s --device 0 --device 0 --device 0", options)));
}

static void new_cuts_follow_the_fluid(void) {
    const char *path = source_path("cases/dam_break_2d.yaml"),
               *options = "--set across=16 --set time.end=0.15s";
    const char *balanced = run_case(4, path, options);
    CHECK_SAME_RUNS(run_case(1, path, options), balanced);
    CHECK(summary_number(balanced, "decompositions") > 3);
    // The first cuts alone would leave one rank with about half of the fluid.
    CHECK_BETWEEN(summary_number(balanced, "highest_load_percent"), 100, 135);
}

static void periodic_sides(void) {
    const char *path = write_case(drifting_vortices);
    const char *folder = CHECK_SAME_ON_RANKS(path, "--steps 200", 2, 3, 4);
    CHECK_SAME_AFTER_RESUME(folder, path, "", 3, 1);
    CHECK_SAME_RUNS(folder, run_case(2, path, "--steps 200 --device 0 --device 0 --device 0"));
    // A period of only four cells.
    CHECK_SAME_ON_RANKS(path, "--steps 60 --set rows=7/36", 3);
}

static void tuning_changes_no_bit(void) {
    // No lists; lists that mostly overflow; a GPU's interleaved lists with an odd group; lists without a
    // skin.
    static const char *const tunings[] = {",,,0", ",,,3", "1,32,48", "2,2,,,1"};
    const char *path = write_case(drifting_vortices), *folder = run_case(1, path, "--steps 100");
    for (size_t index = 0; index < WM_COUNT(tunings); index++) {
        setenv("WAVEMOTE_SPH_TUNING", tunings[index], 1);
        const char *tuned = run_case(1, path, "--steps 100");
        unsetenv("WAVEMOTE_SPH_TUNING");
        CHECK_SAME_RUNS(folder, tuned);
    }
}

// Four particles in one cell leave three ranks empty, and at last all four.
static void ranks_without_particles(void) {
    const char *path = write_case(
        "wavemote: 1\ndomain: {min: [0, 0], max: [1, 1]}\ntime: {end: 0.3}\nmaterials: {liquid: {density: 1, "
        "kinematic_viscosity: 0.01}}\n"
        "sph:\n  spacing: 50 mm\n  artificial_viscosity: 0\n  shifting: true\n  boundaries: open\n"
        "  fluids: {drop: {material: liquid, box: {min: [0.1, 0.1], max: [0.2, 0.2]}, velocity: [4, 3]}}\n"
        "probes: {extent: {extent: all, every: 10 ms}}\nsnapshots: {every: 0.1}\n");
    const char *folder = CHECK_SAME_ON_RANKS(path, "", 4);
    CHECK(summary_number(folder, "fluid_particles") == 0 && summary_number(folder, "lost_particles") == 4);
    CHECK_NEAR(trace_at(read_trace(folder, "extent", "max_x"), 0.1), 0.2 + 4 * 0.1, 1e-5);
    CHECK_SAME_AFTER_RESUME(folder, path, "", 3, 2);
}

static void other_methods_in_double_precision(void) {
    const char *path = write_case(
        "wavemote: 1\nprecision: double\ndomain: {min: [0, 0], max: [1, 0.5]}\ntime: {end: 10}\n"
        "materials: {oil: {density: 900, kinematic_viscosity: 0.01}}\n"
        "sph:\n  spacing: 25 mm\n  kernel: quintic_spline\n  smoothing_ratio: 1.1\n  density: summation\n  "
        "integrator: rk4\n"
        "  background_pressure: 500\n  gravity: [sin(9 * t), -y]\n"
        "  boundaries: {x: periodic, y: [wall, {no_slip: {velocity: [cos(2 * pi * x) + t / 10, 0]}}]}\n"
        "  fluids: {all: {material: oil, where: y > 0, velocity: [2, 0]}}\n"
        "  bodies: {drum: {circle: {center: [0.5, 0.2], radius: 0.1}, surface_velocity: [0.2 - y, x - "
        "0.5]}}\n"
        "probes: {load: {force_on: drum}, density: {point: [0.2, 0.2], field: density}}\n");
    const char *folder = CHECK_SAME_ON_RANKS(path, "--steps 60", 3);
    CHECK_SAME_AFTER_RESUME(folder, path, "", 2, 1);
}

static void structures_openings_and_pastes_together(void) {
    const char *path = source_path("tests/sph/cases/reed_and_flap.yaml");
    const char *folder = CHECK_SAME_ON_RANKS(path, "--steps 400", 3);
    CHECK_SAME_AFTER_RESUME(folder, path, "", 2, 1);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(three_dimensions_with_walls_and_losses),
                                      LONG_TEST(new_cuts_follow_the_fluid),
                                      LONG_TEST(periodic_sides),
                                      LONG_TEST(tuning_changes_no_bit),
                                      TEST(ranks_without_particles),
                                      LONG_TEST(other_methods_in_double_precision),
                                      LONG_TEST(structures_openings_and_pastes_together)};
    return RUN_TESTS(argc, argv, tests);
}

// Power-law, Bingham and Herschel-Bulkley liquids against exact solutions.
#include "tests/support/particles.h"

#include <math.h>

typedef struct paste {
    double yield, consistency, index;
} paste;

// The steady speed this far from the middle of a channel 20 mm wide, where the stress grows by 2 kPa/m.
static double exact_speed(paste liquid, double distance) {
    const double gradient = 2000, plug = liquid.yield / gradient, power = 1 + 1 / liquid.index;
    return pow(gradient / liquid.consistency, 1 / liquid.index) *
           (pow(0.01 - plug, power) - pow(fmax(fabs(distance) - plug, 0), power)) / power;
}

// The worst particle's, over the plug's speed.
static double profile_error(const char *folder, paste liquid, double (*distance)(const double *position)) {
    const particle_snapshot last = read_last_particles(folder);
    double worst = 0;
    for (size_t index = 0; index < last.count; index++) {
        const double *velocity = last.velocity + 3 * index;
        worst = fmax(worst, fabs(hypot(velocity[0], velocity[1]) -
                                 exact_speed(liquid, distance(last.position + 3 * index))));
    }
    return worst / exact_speed(liquid, 0);
}

static double from_the_axis(const double *position) {
    return hypot(position[1], position[2]);
}

static double channel_error(paste liquid, const char *options) {
    const char *folder = run_case(1, source_path("cases/paste_channel.yaml"),
                                  text_of("--set yield=%gPa --set consistency=%g --set index=%g %s",
                                          liquid.yield, liquid.consistency, liquid.index, options));
    return reported(text_of("%g Pa + %g rate^%g %s", liquid.yield, liquid.consistency, liquid.index, options),
                    profile_error(folder, liquid, from_the_axis));
}

static void a_plug_forms_in_a_channel(void) {
    CHECK_BETWEEN(channel_error((paste){6, 4, 0.6}, "--set across=16 --set time.end=0.5s"), 0, 0.03);
}

static void each_law_has_its_profile(void) {
    static const paste liquids[] = {{6, 1.5, 0.6}, {0, 5, 0.3}, {0, 0.1, 1.6}, {10, 0.3, 1}, {8, 200, 1}};
    for (size_t index = 0; index < WM_COUNT(liquids); index++) {
        const double coarse = channel_error(liquids[index], "--set time.end=2s --set across=20");
        CHECK_BETWEEN(coarse, 0, 0.03);
        CHECK_BETWEEN(channel_error(liquids[index], "--set time.end=2s"), 0, coarse);
    }
}

// The channel has a slope of 1 in 2, and repeats at this height.
static const double period = 0.04472136;

static double from_the_slanted_middle(const double *position) {
    return remainder(position[1] - position[0] / 2, period) * 2 / sqrt(5);
}

static void a_slanted_channel_bears_the_drive(void) {
    const char *path = write_case(text_of(
        "wavemote: 1\nparameters: {L: %.9g m}\ndomain: {min: [0, 0], max: [2 * L, L]}\ntime: {end: 1.2}\n"
        "materials: {paste: {density: 1000, consistency: 1.5, flow_index: 0.6, yield_stress: 6}}\n"
        "sph:\n  spacing: L / 44\n  gravity: [4 / sqrt(5), 2 / sqrt(5)]\n  boundaries: periodic\n"
        "  fluids: {all: {material: paste, where: y < 1}}\n"
        "  bodies: {plates: {where: cos(2 * pi * (y - x / 2) / L) < 0, surface: no_slip}}\n"
        "probes: {drag: {force_on: plates, every: 0.1}}\nsnapshots: {every: 1.2}\n",
        period));
    const char *folder = run_case(1, path, "");
    CHECK_BETWEEN(reported("profile", profile_error(folder, (paste){6, 1.5, 0.6}, from_the_slanted_middle)),
                  0, 0.03);
    CHECK_NEAR(reported("drag", last_value(folder, "drag", "force_x") / (period * period * 4000 / sqrt(5))),
               1, 0.01);
}

static void a_pipe_has_its_profile(void) {
    const char *path = write_case(
        "wavemote: 1\ndomain: {min: [0, -0.012, -0.012], max: [0.007, 0.012, 0.012]}\ntime: {end: 0.4}\n"
        "materials: {paste: {density: 1000, consistency: 4, flow_index: 0.6, yield_stress: 6}}\n"
        "sph:\n  spacing: 1 mm\n  gravity: [4, 0, 0]\n  boundaries: {x: periodic}\n"
        "  fluids: {all: {material: paste, where: y < 1}}\n"
        "  bodies: {pipe: {where: y^2 + z^2 > (10 mm)^2, surface: no_slip}}\n"
        "probes: {stress: {point: [0, 0.006, 0], field: shear_stress, every: 0.1}}\nsnapshots: {every: "
        "0.4}\n");
    const char *folder = run_case(1, path, "");
    CHECK_BETWEEN(reported("profile", profile_error(folder, (paste){6, 4, 0.6}, from_the_axis)), 0, 0.03);
    CHECK_NEAR(reported("stress", last_value(folder, "stress", "shear_stress") / 12), 1, 0.03);
}

// In metres, between two snapshots.
static double largest_move(const char *folder, size_t from, size_t to) {
    const particle_snapshot first = read_particles(folder, from), second = read_particles(folder, to);
    double largest = 0;
    for (size_t index = 0; index < 3 * first.count; index++)
        largest = fmax(largest, fabs(second.position[index] - first.position[index]));
    return largest;
}

// A vertical cut stands if its height is under 3.8 yield stresses over the specific weight.
static void a_heap_stays_put(void) {
    const char *path = source_path("cases/slump.yaml");
    const char *firm = run_case(1, path, "--set yield=400Pa --set time.end=3s"),
               *soft = run_case(1, path, "--set time.end=3s");
    CHECK_BETWEEN(reported("sag in spacings", largest_move(firm, 0, 30) / 0.005), 0, 0.2);
    CHECK_BETWEEN(reported("creep", largest_move(firm, 20, 30) / 0.005), 0, 0.01);
    CHECK(largest_move(soft, 0, 30) > 0.02);
    CHECK_BETWEEN(reported("creep after a slump", largest_move(soft, 20, 30) / 0.005), 0, 0.01);
}

static const char buried_cylinder[] =
    "wavemote: 1\nparameters: {yield: 40}\ndomain: {min: [0, 0], max: [0.2, 0.25]}\ntime: {end: 0.8}\n"
    "materials: {mud: {density: 1000, consistency: 1, yield_stress: yield}}\n"
    "sph:\n  spacing: 5 mm\n  gravity: [0, -9.81]\n  boundaries: {x: no_slip, y: [no_slip, open]}\n"
    "  fluids: {pit: {material: mud, where: y < 0.2}}\n"
    "  bodies: {rod: {circle: {center: [0.1, 0.14], radius: 0.02}, surface: no_slip, free: {density: "
    "3000}}}\n"
    "probes: {rod: {position_of: rod, every: 0.1}}\n";

// It takes 11.94 yield stresses times its diameter to move it (Randolph and Houlsby 1984).
static void a_cylinder_sinks_only_in_weak_mud(void) {
    const double critical = 2000 * 9.81 * WM_PI * 0.02 * 0.02 / (11.94 * 0.04);
    const char *path = write_case(buried_cylinder);
    CHECK_NEAR(last_value(run_case(1, path, text_of("--set yield=%g", 1.2 * critical)), "rod", "position_y"),
               0.14, 0.001);
    CHECK(last_value(run_case(1, path, text_of("--set yield=%g", 0.8 * critical)), "rod", "position_y") <
          0.1);
}

// Bingham's plastic with a plug of half the slot's width, which takes 400 kPa/m and creeps at 0.5 mm/s
// (Buckingham's equation). An opening pushes it, and then a piston.
static void a_pushed_paste_takes_its_pressure(void) {
    static const char *const pushers[] = {
        "openings: {pump: {where: x < 1, point: [0, 0], direction: [1, 0], speed: 0.5 mm/s}}",
        "bodies: {piston: {box: {min: [-0.8 mm, -1], max: [0, 1]}, motion: {displacement: [0.5 mm/s * t, "
        "0]}}}"};
    const double gradient = 4e5, consistency = gradient * 1e-6 / 3 * (1 - 0.75 + 0.0625) / 0.0005;
    for (size_t index = 0; index < WM_COUNT(pushers); index++) {
        const char *folder = run_case(
            1,
            write_case(text_of(
                "wavemote: 1\ndomain: {min: [-0.8 mm, -1 mm], max: [12 mm, 1 mm]}\ntime: {end: 0.25}\n"
                "materials: {paste: {density: 1300, yield_stress: 200, consistency: %g}}\n"
                "sph:\n  spacing: 0.2 mm\n  boundaries: {x: [wall, open], y: no_slip}\n"
                "  fluids: {slot: {material: paste, where: x < 10 mm}}\n  %s\n"
                "probes:\n  near: {point: [3 mm, 0], field: pressure, every: 0.05}\n  far: {point: [7 mm, "
                "0], field: pressure, every: 0.05}\n",
                consistency, pushers[index])),
            "");
        const double drop = last_value(folder, "near", "pressure") - last_value(folder, "far", "pressure");
        CHECK_NEAR(reported("gradient", drop / 0.004 / gradient), 1, 0.05);
    }
}

static void pastes_keep_their_bits(void) {
    const char *path = write_case(buried_cylinder);
    const char *options =
        "--set sph.turbulence=true --set 'sph.fluids.pond={material: water, where: y > 0.15 + x / 2}'";
    CHECK_SAME_AFTER_RESUME(CHECK_SAME_ON_RANKS(path, text_of("%s --steps 400", options), 3), path, options,
                            2, 3);
}

static void impossible_pastes_are_refused(void) {
    static const char *const faults[][2] = {
        {"materials.mud.yield_stress=-1", "'yield_stress' must be at least 0"},
        {"materials.mud.flow_index=0", "'flow_index' must be at least 0.05"},
        {"materials.mud.kinematic_viscosity=1", "'kinematic_viscosity' or 'consistency', not both"},
        {"materials.mud={density: 1000, flow_index: 0.5}", "'flow_index' needs the key 'consistency'"},
        {"materials.mud.plastic_viscosity=1", "give 'consistency' in Pa*s"},
        {"sph.scheme=edac", "needs the scheme 'weakly_compressible'"}};
    for (size_t index = 0; index < WM_COUNT(faults); index++)
        CHECK_ERROR(
            run_program(1, "check '%s' --set '%s'", source_path("cases/slump.yaml"), faults[index][0]), 2,
            faults[index][1]);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(a_plug_forms_in_a_channel),
                                      TEST(impossible_pastes_are_refused),
                                      LONG_TEST(each_law_has_its_profile),
                                      LONG_TEST(a_slanted_channel_bears_the_drive),
                                      LONG_TEST(a_pipe_has_its_profile),
                                      LONG_TEST(a_heap_stays_put),
                                      LONG_TEST(a_cylinder_sinks_only_in_weak_mud),
                                      LONG_TEST(a_pushed_paste_takes_its_pressure),
                                      LONG_TEST(pastes_keep_their_bits)};
    return RUN_TESTS(argc, argv, tests);
}

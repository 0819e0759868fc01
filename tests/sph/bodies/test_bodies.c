// Rigid bodies against exact results, and their bits on any number of ranks. All 2-D cases have the same
// structure, and so have the 3-D ones, so that few kernels are compiled.
#include "tests/support/waves.h"

#include <math.h>
#include <stdlib.h>

static const double g = 9.81;

// A drop of water in a corner, and three bodies in the air. Each has its options, and those not given stay
// fixed.
static const char *run_dry(double end, const char *first, const char *second, const char *third,
                           const char *probes) {
    return run_case(
        1,
        write_case(text_of("wavemote: 1\ndomain: {min: [0, 0], max: [2, 1]}\ntime: {end: %g}\nreport: none\n"
                           "sph:\n  spacing: 25 mm\n  gravity: [0, -9.81]\n  sound_speed: 30\n"
                           "  boundaries: {x: wall, y: [wall, open]}\n"
                           "  fluids: {drop: {material: water, box: {min: [0, 0], max: [0.025, 0.025]}}}\n"
                           "  bodies:\n    a: {%s}\n    b: {%s}\n    c: {%s}\n"
                           "probes:\n  a: {position_of: a, every: 2 ms}\n  b: {position_of: b, every: 2 ms}\n"
                           "  c: {position_of: c, every: 2 ms}\n  %s\n",
                           end, first, second, third, probes)),
        "");
}

static double worst_error(trace series, double from, double to, double (*exact)(double)) {
    double worst = 0;
    size_t compared = 0;
    for (size_t row = 0; row < series.count; row++)
        if (series.times[row] >= from && series.times[row] <= to) {
            REQUIRE(isfinite(series.values[row]));
            worst = fmax(worst, fabs(series.values[row] - exact(series.times[row])));
            compared++;
        }
    REQUIRE(compared > 5);
    return worst;
}

static double extreme(trace series, double from, double to, double sign) {
    double found = -INFINITY;
    for (size_t row = 0; row < series.count; row++)
        if (series.times[row] >= from && series.times[row] <= to)
            found = fmax(found, sign * series.values[row]);
    return sign * found;
}

// 10 kg/m on 1000 N/m^2 with 20 N s/m^2: it sinks by 0.0981 m, at 10 rad/s with a damping ratio of 0.1.
static double hung_height(double time) {
    const double frequency = sqrt(99);
    return 0.5 - g / 100 * (1 - exp(-time) * (cos(frequency * time) + sin(frequency * time) / frequency));
}

static void pendulum_spring_and_slack_line(void) {
    const char *folder =
        run_dry(0.6, "box: {min: [0.5, 0.75], max: [0.8, 0.8]}, free: {density: 800, pivot: [0.5, 0.775]}",
                "box: {center: [1.2, 0.5], size: [0.1, 0.1]}, free: {density: 1000, springs: {hanger: "
                "{point: [1.2, 0.55], anchor: [1.2, 0.9], stiffness: 1000, damping: 20}}}",
                "box: {center: [1.7, 0.6], size: [0.1, 0.1]}, free: {mass: 10 kg/m, lines: {rope: "
                "{point: [1.7, 0.65], anchor: [1.7, 0.95], length: 0.4, stiffness: 4000}}}",
                "swing: {attitude_of: a, every: 1 ms}\n  rope: {tension_of: rope, every: 1 ms}");
    // Let go level, the bar is upright after K(1/2) sqrt(I / (m g d)).
    const double quarter = 1.8540746773 * sqrt((0.09 / 3 + 0.0025 / 12) / (g * 0.15));
    CHECK_NEAR(trace_at(read_trace(folder, "swing", "angle"), quarter), -WM_PI / 2, 1e-4);
    CHECK_NEAR(trace_at(read_trace(folder, "swing", "angle"), 2 * quarter), -WM_PI, 1e-4);
    CHECK_NEAR(trace_at(read_trace(folder, "a", "position_y"), quarter), 0.775 - 0.15, 1e-4);
    CHECK_BETWEEN(worst_error(read_trace(folder, "b", "position_y"), 0, 0.6, hung_height), 0, 1e-5);

    // It falls 0.1 m on a slack rope, is caught, and flies back to where it started.
    const trace tension = read_trace(folder, "rope", "tension"),
                height = read_trace(folder, "c", "position_y");
    const double weight = 10 * g;
    CHECK(extreme(tension, 0, sqrt(0.2 / g) - 1e-3, 1) == 0 && extreme(tension, 0, 0.6, -1) == 0);
    CHECK_NEAR(trace_at(height, 0.1), 0.6 - g * 0.01 / 2, 1e-5);
    CHECK_NEAR(extreme(tension, 0, 0.6, 1), weight * (1 + sqrt(1 + 2 * 4000 * 0.1 / weight)), 0.1);
    CHECK_NEAR(extreme(height, 0.3, 0.6, 1), 0.6, 1e-4);
}

static void bounces_keep_the_square_of_the_restitution(void) {
    const char *folder =
        run_dry(0.55, "box: {min: [0.5, 0.3], max: [0.7, 0.4]}, free: {density: 500, restitution: 0.8}",
                "box: {min: [1.3, 0.5], max: [1.4, 0.6]}, free: {density: 3000, restitution: 0.5}",
                "box: {min: [1.1, 0], max: [1.6, 0.2]}", "");
    CHECK_NEAR(extreme(read_trace(folder, "a", "position_y"), 0.27, 0.55, 1) - 0.05, 0.64 * 0.3, 0.006);
    CHECK_NEAR(extreme(read_trace(folder, "b", "position_y"), 0.27, 0.45, 1) - 0.25, 0.25 * 0.3, 0.006);
    CHECK_BETWEEN(extreme(read_trace(folder, "b", "position_y"), 0, 0.55, -1), 0.25 - 0.0125, 0.25);
}

static void collisions_keep_momentum_and_friction_stops_a_slide(void) {
    const char *folder =
        run_dry(0.4,
                "box: {min: [0.5, 0.6], max: [0.6, 0.7]}, free: {mass: 10, velocity: [1, 0], locked: y, "
                "restitution: 0.6}",
                "box: {min: [0.7, 0.6], max: [0.8, 0.7]}, free: {mass: 30, locked: [y], restitution: 0.6}",
                "box: {min: [1, 0], max: [1.2, 0.05]}, free: {density: 500, velocity: [1, 0], friction: 0.4}",
                "first: {velocity_of: a, every: 10 ms}\n  second: {velocity_of: b, every: 10 ms}");
    const double first = trace_at(read_trace(folder, "first", "velocity_x"), 0.4),
                 second = trace_at(read_trace(folder, "second", "velocity_x"), 0.4);
    CHECK_NEAR(10 * first + 30 * second, 10, 1e-4);
    CHECK_NEAR(second - first, 0.6, 0.02);
    CHECK_NEAR(trace_at(read_trace(folder, "c", "position_x"), 0.4) - 1.1, 1 / (2 * 0.4 * g), 0.002);
}

// A block of 10 kg/m, whose foot a soft spring pulls with this share of the most that friction can hold.
static const char *pulled_block(const char *spring, double x, double y, double share) {
    return text_of("box: {center: [%g, %g], size: [0.2, 0.05]}, free: {mass: 10, friction: 0.4, springs: "
                   "{%s: {point: [%g, %g], anchor: [%g, %g], length: 9, stiffness: %g}}}",
                   x, y + 0.025, spring, x, y, x + 10, y, share * 0.4 * 10 * g);
}

static void friction_holds_up_to_its_limit(void) {
    const char *folder = run_dry(0.2, pulled_block("weak", 0.5, 0, 0.9), pulled_block("strong", 1, 0.1, 1.5),
                                 "box: {min: [0.8, 0], max: [1.5, 0.1]}", "");
    const trace held = read_trace(folder, "a", "position_x");
    CHECK_NEAR(trace_at(held, 0.2), trace_at(held, 0.1), 1e-7);
    CHECK_NEAR(trace_at(held, 0.2), 0.5, 1e-4);
    // The spring slackens as the block slides, towards a third of a metre on.
    const double slide = (1 - cos(0.2 * sqrt(1.5 * 0.4 * g))) / 3;
    const double friction_distance = 0.4 * g * 0.2 * 0.2 / 2;
    CHECK_NEAR(trace_at(read_trace(folder, "b", "position_x"), 0.2) - 1, slide, 0.03 * friction_distance);
}

// Twelve bars tumble in a box without gravity, and often meet corner to corner.
static void tumbling_bars_gain_no_energy(void) {
    // A thickness, a restitution, and a phase of the starting velocities.
    static const double kinds[][3] = {
        {0.01, 0.8, 0}, {0.025, 0.8, 0}, {0.075, 0.8, 0}, {0.005, 0.95, 1}, {0.025, 0.95, 1}};
    for (size_t index = 0; index < WM_COUNT(kinds); index++) {
        const char *probes = "";
        for (int bar = 0; bar < 12; bar++)
            probes =
                text_of("%s  v%d: {velocity_of: bar_%d_%d, every: 2 ms}\n", probes, bar, bar / 3, bar % 3);
        const char *folder = run_case(
            1,
            write_case(text_of(
                "wavemote: 1\ndomain: {min: [0, 0], max: [0.7, 0.55]}\ntime: {end: 0.6}\nreport: none\n"
                "sph:\n  spacing: 25 mm\n  sound_speed: 40\n"
                "  fluids: {drop: {material: water, box: {min: [0, 0], max: [0.025, 0.025]}}}\n"
                "  bodies:\n    bar:\n      repeat: {i: 4, j: 3}\n"
                "      box: {center: [0.125 + 0.15 * i, 0.125 + 0.15 * j], size: [0.125, %g]}\n"
                "      free: {mass: 10, inertia: 0.014, restitution: %g, friction: 0, angular_velocity: "
                "20 rad/s * sin(5 * i + 3 * j + %g),\n             velocity: [1.5 * sin(7 * i + j + %g), 1.5 "
                "* cos(2 * "
                "i + 9 * j)]}\n"
                "probes:\n%s",
                kinds[index][0], kinds[index][1], kinds[index][2], kinds[index][2], probes)),
            "");
        double energies[256] = {0}, highest = 0;
        static const char *const columns[] = {"velocity_x", "velocity_y", "angular_velocity_z"};
        for (int part = 0; part < 36; part++) {
            const trace speed = read_trace(folder, text_of("v%d", part / 3), columns[part % 3]);
            REQUIRE(speed.count > WM_COUNT(energies));
            for (size_t row = 0; row < WM_COUNT(energies); row++)
                energies[row] += (part % 3 < 2 ? 10 : 0.014) * pow(speed.values[row], 2) / 2;
        }
        for (size_t row = 0; row < WM_COUNT(energies); row++)
            highest = fmax(highest, energies[row]);
        CHECK_BETWEEN(reported("highest energy over the first", highest / energies[0]), 0, 1.001);
        CHECK_BETWEEN(energies[WM_COUNT(energies) - 1] / energies[0], 0, 0.7);
    }
}

static double gate_height(double time) {
    return 0.5 + 8 * time * time;
}

// The gate leaves the domain, the table is a parabola, and the block is let go late.
static void prescribed_motion_and_release(void) {
    write_scratch("turn.csv",
                  "time (ms);angle (deg)\n0;0\n100;25\n150;56,25\n200;100\n300;225\n400;400\n500;625\n");
    const char *folder = run_dry(
        0.4, "box: {min: [0.3, 0.3], max: [0.4, 0.7]}, motion: {displacement: [0, 8 m/s^2 * t^2]}",
        "box: {min: [1, 0.5], max: [1.1, 0.55]}, motion: {rotation: {file: turn.csv}, pivot: [1, 0.525]}",
        "box: {center: [1.7, 0.6], size: [0.1, 0.1]}, free: {density: 500, release: 0.2 s}",
        "turn: {attitude_of: b, every: 1 ms}\n  spin: {velocity_of: b, every: 1 ms}");
    CHECK_BETWEEN(worst_error(read_trace(folder, "a", "position_y"), 0, 0.4, gate_height), 0, 1e-6);
    const double rate = 2500 * WM_PI / 180;
    CHECK_NEAR(trace_at(read_trace(folder, "turn", "angle"), 0.39), rate * 0.39 * 0.39, 1e-4);
    CHECK_NEAR(trace_at(read_trace(folder, "spin", "angular_velocity_z"), 0.25), 2 * rate * 0.25, 1e-3);
    CHECK_NEAR(trace_at(read_trace(folder, "b", "position_y"), 0.25), 0.525 + 0.05 * sin(rate / 16), 1e-4);
    CHECK_NEAR(trace_at(read_trace(folder, "c", "position_y"), 0.19), 0.6, 1e-7);
    CHECK_NEAR(trace_at(read_trace(folder, "c", "position_y"), 0.4), 0.6 - g * 0.04 / 2, 5e-4);
    CHECK(summary_number(folder, "held_particles") == 0);
}

static const char basin[] =
    "wavemote: 1\nparameters: {density: 500, height: 0.05, push: 0}\n"
    "domain: {min: [0, 0], max: [0.8, 0.4]}\ntime: {end: 0.5}\nreport: none\n"
    "sph:\n  spacing: 20 mm\n  gravity: [0, -9.81]\n  boundaries: {x: wall, y: [wall, open]}\n"
    "  fluids: {pool: {material: water, box: {min: [0.1, 0], max: [0.8, 0.2]}}}\n  bodies:\n"
    "    paddle: {box: {min: [0.04, 0], max: [0.1, 0.36]}, wave_maker: {height: height, period: 0.6, "
    "absorption: true}}\n"
    "    raft: {box: {min: [0.3, 0.18], max: [0.5, 0.28]}, free: {density: density, velocity: [push, 0], "
    "lines: "
    "{mooring: {point: [0.3, 0.2], anchor: [0.2, 0], stiffness: 100}}}}\n"
    "    buoy: {box: {min: [0.52, 0.16], max: [0.6, 0.24]}, free: {density: 500}}\n"
    "probes:\n  raft: {position_of: raft, every: 5 ms}\n  torque: {torque_on: raft}\n  pull: {tension_of: "
    "mooring}\n"
    "  keel: {point: [0.4, 0.18], field: pressure, riding_on: raft}\n  level: {surface_height: [0.7], every: "
    "5 ms}\n"
    "snapshots: {every: 20 ms}\n";

static void a_light_body_floats_at_its_draught(void) {
    const char *folder =
        run_case(1, write_case(basin), "--set density=100 --set height=0 --set time.end=1.2");
    const double draught = trace_mean(read_trace(folder, "level", "surface_height"), 0.5, 1.2) -
                           (trace_mean(read_trace(folder, "raft", "position_y"), 0.5, 1.2) - 0.05);
    CHECK_NEAR(draught, 0.01, 0.01);
    CHECK_NEAR(trace_mean(read_trace(folder, "keel", "pressure"), 0.5, 1.2), 100 * g * 0.1, 50);
}

// The raft rams a pillar that stands on the bed, so that a checkpoint falls within a contact that sticks.
static void waves_and_contact_keep_their_bits(void) {
    const char *path = write_case(basin), *options = "--set push=2 --set 'sph.bodies.buoy={box: {min: [0.52, "
                                                     "0], max: [0.68, 0.28]}, free: {density: 8000}}' "
                                                     "--set 'probes.pillar={position_of: buoy}'";
    const char *folder = run_case(1, path, text_of("%s --steps 140", options));
    CHECK(summary_number(folder, "rebuilds") > 10);
    CHECK_BETWEEN(extreme(read_trace(folder, "raft", "position_x"), 0, 1, 1), 0.416, 0.435);
    CHECK_NEAR(extreme(read_trace(folder, "pillar", "position_y"), 0, 1, -1), 0.14, 1e-3);
    CHECK_SAME_AFTER_RESUME(folder, path, options, 3, 2);
    CHECK_SAME_RUNS(folder, run_case(1, path, text_of("%s --steps 140 --device 0 --device 0", options)));
}

static const char space[] =
    "wavemote: 1\nparameters: {fall: 0}\ndomain: {min: [0, 0, 0], max: [0.8, 0.4, 0.8]}\ntime: {end: 0.5}\n"
    "report: none\nsph:\n  spacing: 50 mm\n  gravity: [0, 0, -fall]\n  sound_speed: 30\n"
    "  boundaries: {x: wall, y: periodic, z: [wall, open]}\n"
    "  fluids: {pool: {material: water, box: {min: [0, 0, 0], max: [0.1, 0.1, 0.1]}}}\n  bodies:\n"
    "    top: {box: {center: [0.5, 0.2, 0.5], size: [0.1, 0.1, 0.2]}, surface: no_slip, free: {density: 700, "
    "velocity: [0, 1, 0], angular_velocity: [3, 0, 10]}}\n"
    "    vane: {box: {min: [0.1, 0.1, 0.5], max: [0.2, 0.2, 0.6]}, motion: {rotation: [t * 1 rad/s, t * 2 "
    "rad/s, "
    "t * 3 rad/s]}}\n"
    "  damping_zones: {end: {box: {min: [0, 0, 0], max: [0.2, 0.4, 0.8]}, strength: 5 Hz}}\n"
    "probes:\n  spin: {velocity_of: top, every: 5 ms}\n  place: {position_of: top, every: 5 ms}\n"
    "  vane: {attitude_of: vane, every: 5 ms}\n  torque: {torque_on: top, every: 5 ms}\n";

// Its angular velocity turns about the angular momentum at |L| / I_1.
static void a_free_top_precesses(void) {
    const char *folder = run_case(1, write_case(space), "--set 'sph.gravity=[0, 0, -1e-9]'");
    const double ratio = 0.02 / 0.05, momentum[] = {3, 0, 10 * ratio}, rate = hypot(momentum[0], momentum[2]);
    const double along = (3 * momentum[0] + 10 * momentum[2]) / rate, time = 0.45;
    const double across[] = {3 - along * momentum[0] / rate, 0, 10 - along * momentum[2] / rate};
    const double sideways = (momentum[2] * across[0] - momentum[0] * across[2]) / rate;
    CHECK_NEAR(trace_at(read_trace(folder, "spin", "angular_velocity_x"), time),
               along * momentum[0] / rate + across[0] * cos(rate * time), 1e-3);
    CHECK_NEAR(trace_at(read_trace(folder, "spin", "angular_velocity_y"), time), sideways * sin(rate * time),
               1e-3);
    CHECK_NEAR(trace_at(read_trace(folder, "spin", "angular_velocity_z"), time),
               along * momentum[2] / rate + across[2] * cos(rate * time), 1e-3);
    CHECK_NEAR(trace_at(read_trace(folder, "place", "position_y"), time), 0.2 + time, 1e-6);
    const char *const angles[] = {"roll", "pitch", "yaw"};
    for (int axis = 0; axis < 3; axis++)
        CHECK_NEAR(trace_at(read_trace(folder, "vane", angles[axis]), time), (axis + 1) * time, 1e-5);
}

static void a_splash_in_three_dimensions_keeps_its_bits(void) {
    const char *path = write_case(space),
               *options = "--set fall=9.81 --set 'sph.fluids.pool.box.max=[0.8, 0.4, 0.15]' "
                          "--set 'sph.bodies.top.box.center=[0.5, 0.35, 0.25]' "
                          "--set 'sph.bodies.top.free.velocity=[0, 1, -2]'";
    const char *folder = run_case(1, path, text_of("%s --steps 50", options));
    CHECK(trace_at(read_trace(folder, "spin", "velocity_z"), 1) > -1.9);
    CHECK_SAME_AFTER_RESUME(folder, path, options, 3, 1);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(pendulum_spring_and_slack_line),
                                      TEST(bounces_keep_the_square_of_the_restitution),
                                      TEST(collisions_keep_momentum_and_friction_stops_a_slide),
                                      TEST(friction_holds_up_to_its_limit),
                                      LONG_TEST(tumbling_bars_gain_no_energy),
                                      TEST(prescribed_motion_and_release),
                                      LONG_TEST(a_light_body_floats_at_its_draught),
                                      TEST(waves_and_contact_keep_their_bits),
                                      LONG_TEST(a_free_top_precesses),
                                      LONG_TEST(a_splash_in_three_dimensions_keeps_its_bits)};
    return RUN_TESTS(argc, argv, tests);
}

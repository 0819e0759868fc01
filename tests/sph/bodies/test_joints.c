// Joints against exact results, most of them in the air. The 2-D cases have a drop of water and the structure
// of those in test_bodies.c, so that few kernels are compiled.
#include "tests/support/particles.h"

#include <math.h>

static const double g = 9.81;

static const char *plane_case(double end, const char *bodies, const char *joints, const char *probes) {
    return write_case(
        text_of("wavemote: 1\ndomain: {min: [0, 0], max: [2, 1]}\ntime: {end: %g}\nreport: none\n"
                "sph:\n  spacing: 25 mm\n  gravity: [0, -9.81]\n  boundaries: {x: wall, y: [wall, open]}\n"
                "  fluids: {drop: {material: water, box: {min: [0, 0], max: [0.025, 0.025]}}}\n"
                "  bodies: {%s}\n  joints: {%s}\nprobes: {%s}\n",
                end, bodies, joints, probes));
}

static const char *space_case(double end, const char *bodies, const char *joints, const char *probes) {
    return write_case(
        text_of("wavemote: 1\ndomain: {min: [0, 0, 0], max: [1.2, 1.2, 1]}\ntime: {end: %g}\nreport: none\n"
                "sph:\n  spacing: 50 mm\n  gravity: [0, 0, -9.81]\n  boundaries: open\n"
                "  bodies: {%s}\n  joints: {%s}\nprobes: {%s}\n",
                end, bodies, joints, probes));
}

// The travel, the reaction and the power of each joint whose name is one of these letters.
static const char *joint_probes(const char *names) {
    const char *text = "";
    for (const char *name = names; *name; name++)
        text = text_of("%s%c: {travel_of: %c}, %c_force: {reaction_of: %c}, %c_power: {power_of: %c}, ", text,
                       *name, *name, *name, *name, *name, *name);
    return text;
}

static double value_at(const char *folder, const char *probe, const char *column, double time) {
    return trace_at(read_trace(folder, probe, column), time);
}

static double extreme(trace series, double sign) {
    double found = -INFINITY;
    for (size_t row = 0; row < series.count; row++)
        found = fmax(found, sign * series.values[row]);
    return sign * found;
}

// Between the first and the last time that it falls through the level.
static double period_of(trace series, double level) {
    double first = 0, last = 0;
    int count = 0;
    for (size_t row = 1; row < series.count; row++) {
        const double before = series.values[row - 1] - level, after = series.values[row] - level;
        if (before > 0 && after <= 0) {
            last = series.times[row] - (series.times[row] - series.times[row - 1]) * after / (after - before);
            first = count++ == 0 ? last : first;
        }
    }
    REQUIRE(count > 1);
    return (last - first) / (count - 1);
}

// `length` is that of the simple pendulum with the same small swings.
static double pendulum_period(double length, double amplitude) {
    double mean = 1, root = cos(amplitude / 2);
    for (int round = 0; round < 8; round++) {
        const double product = mean * root;
        mean = (mean + root) / 2;
        root = sqrt(product);
    }
    return 2 * WM_PI * sqrt(length / g) / mean;
}

// A bar is let go level. A block of 10 kg/m on a slope of 3 in 5 has a spring and a damper: 10 rad/s and a
// ratio of 0.1. Another is thrown up that slope against friction, and stays where it stops.
static void hinge_spring_and_dampers(void) {
    const char *folder = run_case(
        1,
        plane_case(1.4,
                   "a: {box: {min: [0.5, 0.75], max: [0.8, 0.8]}, free: {mass: 12}},"
                   "b: {box: {center: [1.2, 0.5], size: [0.1, 0.1]}, free: {mass: 10}},"
                   "c: {box: {center: [1.6, 0.5], size: [0.1, 0.1]}, free: {mass: 10, velocity: [1.6, 1.2]}}",
                   "a: {hinge: {point: [0.5, 0.775]}, between: [a, ground]},"
                   "b: {slider: {point: [1.1, 0.6], axis: [4, 3]}, between: [b, ground], stiffness: 1000, "
                   "damping: 20},"
                   "c: {slider: {point: [1.6, 0.5], axis: [4, 3]}, between: [ground, c], friction: 80}",
                   joint_probes("abc")),
        "");
    const double length = (0.09 / 3 + 0.0025 / 12) / 0.15, period = pendulum_period(length, WM_PI / 2);
    CHECK_NEAR(
        reported("error of the period", period_of(read_trace(folder, "a", "angle"), -WM_PI / 2) / period - 1),
        0, 1e-4);
    CHECK_NEAR(extreme(read_trace(folder, "a", "angle"), -1), -WM_PI, 1e-4);
    CHECK_NEAR(value_at(folder, "a", "angular_velocity", period / 4), -sqrt(2 * g / length), 1e-3);
    CHECK_NEAR(value_at(folder, "a_force", "force_y", period / 4), 12 * g * (1 + 2 * 0.15 / length), 0.05);

    const double pull = 0.6 * 10 * g, frequency = sqrt(99), time = 0.5;
    const double travel = -pull / 1000 *
                          (1 - exp(-time) * (cos(frequency * time) + sin(frequency * time) / frequency)),
                 speed = -pull / 10 / frequency * exp(-time) * sin(frequency * time);
    CHECK_NEAR(value_at(folder, "b", "displacement", time), travel, 1e-5);
    CHECK_NEAR(value_at(folder, "b", "velocity", time), speed, 1e-4);
    // Forces and powers are those of the step that has just ended.
    CHECK_NEAR(value_at(folder, "b_power", "power", time), 20 * speed * speed, 0.02);
    CHECK_NEAR(value_at(folder, "b_power", "energy", time),
               -pull * travel - 500 * travel * travel - 5 * speed * speed, 0.002);

    const double climb = 10 * 2.0 * 2.0 / 2 / (80 + pull);
    CHECK_NEAR(last_value(folder, "c", "displacement"), -climb, 1e-4);
    CHECK_NEAR(last_value(folder, "c", "displacement"), value_at(folder, "c", "displacement", 0.3), 1e-7);
    CHECK_NEAR(last_value(folder, "c_power", "energy"), 80 * climb, 0.02);
    CHECK_NEAR(last_value(folder, "c_force", "force_y"), -10 * g, 0.01);
}

// A small bob on a long arm, and a block on a slider that is drawn far from it, both at 50 rad/s.
static void check_far_springs(const char *options) {
    const char *folder = run_case(
        1,
        plane_case(0.6,
                   "a: {circle: {center: [0.5, 0.2], radius: 0.04}, free: {mass: 40, inertia: 0.032, "
                   "velocity: [0.07, 0], angular_velocity: 0.1}},"
                   "b: {box: {center: [1.2, 0.2], size: [0.05, 0.05]}, free: {mass: 20, velocity: [0.1, 0]}},"
                   "c: {box: {center: [1.6, 0.5], size: [0.1, 0.1]}, free: {mass: 10}}",
                   "a: {hinge: {point: [0.5, 0.9]}, between: [a, ground], stiffness: 2500 * 19.632 - 40 * "
                   "9.81 * 0.7, stops: [-1 rad, 1 rad]},"
                   "b: {slider: {point: [1.2, 0.9], axis: x}, between: [b, ground], stiffness: 2500 * 20},"
                   "c: {hinge: {point: [1.55, 0.5]}, between: [c, ground], stiffness: 1e14}",
                   joint_probes("abc")),
        options);
    CHECK_NEAR(value_at(folder, "a", "angular_velocity", 0), 0.1, 1e-6);
    const double crest = 8.5 * WM_PI / 50;
    CHECK_NEAR(reported("error of the swing", value_at(folder, "a", "angle", crest) / 0.002 - 1), 0, 0.005);
    CHECK_NEAR(value_at(folder, "b", "displacement", crest), 0.002, 1e-5);
    CHECK_NEAR(last_value(folder, "c", "angle"), 0, 1e-6);
    CHECK(summary_number(folder, "steps") < 5000);
}

static void springs_far_from_their_bodies_keep_their_energy(void) {
    check_far_springs("");
}

// Nothing else would keep its step short.
static void a_dry_case_resolves_its_springs(void) {
    check_far_springs("--set 'sph.fluids={}' --set 'sph.gravity=[0, 0]' --set sph.joints.a.stiffness=49080");
}

// A flap whose foot would jam on the floor falls onto its stop. A gate on a slider and a lid on a hinge both
// rest on the floor, which is in their way.
static void stops_and_the_floor(void) {
    const char *folder =
        run_case(1,
                 plane_case(0.7,
                            "a: {box: {min: [0.4, 0], max: [0.5, 0.4]}, free: {mass: 10}},"
                            "b: {box: {min: [1, 0], max: [1.1, 0.3]}, free: {mass: 10}},"
                            "c: {box: {min: [1.3, 0], max: [1.8, 0.05]}, free: {mass: 10}}",
                            "a: {hinge: {point: [0.43, 0]}, between: [a, ground], stops: [-40 deg, 0]},"
                            "b: {slider: {point: [1, 0], axis: y}, between: [b, ground]},"
                            "c: {hinge: {point: [1.325, 0.025]}, between: [c, ground]}",
                            joint_probes("abc")),
                 "");
    const double stop = 40 * WM_PI / 180, inertia = 0.17 / 12 + 0.02 * 0.02 + 0.2 * 0.2;
    const double lever = 0.02 * cos(stop) + 0.2 * sin(stop), fall = 0.2 - 0.2 * cos(stop) + 0.02 * sin(stop);
    CHECK_NEAR(extreme(read_trace(folder, "a", "angle"), -1), -stop, 1e-6);
    CHECK_NEAR(extreme(read_trace(folder, "a", "angular_velocity"), -1), -sqrt(2 * g * fall / inertia), 0.03);
    CHECK_NEAR(last_value(folder, "a_force", "torque_z"), 10 * g * lever, 0.01);
    CHECK_NEAR(last_value(folder, "b", "displacement"), 0, 0.001);
    CHECK_NEAR(last_value(folder, "c", "angle"), 0, 0.002);
}

// A crank of 0.1 m drives a rod of 0.4 m and a piston, which closes a loop.
static void a_driven_crank_moves_a_piston(void) {
    const char *folder = run_case(
        1,
        plane_case(
            0.6,
            "a: {box: {min: [0.5, 0.475], max: [0.6, 0.525]}, motion: {rotation: 20 rad/s^2 * t^2, pivot: "
            "[0.5, 0.5]}},"
            "b: {box: {min: [0.6, 0.475], max: [1, 0.525]}, free: {mass: 1}},"
            "c: {box: {center: [1, 0.5], size: [0.1, 0.1]}, free: {mass: 10}}",
            "a: {hinge: {point: [0.6, 0.5]}, between: [b, a]}, b: {ball: {point: [1, 0.5]}, between: [b, c]},"
            "c: {slider: {point: [1, 0.5], axis: [1, 0]}, between: [c, ground]}",
            joint_probes("abc")),
        "");
    for (int moment = 1; moment < 6; moment++) {
        const double angle = 20 * pow(0.1 * moment, 2);
        CHECK_NEAR(value_at(folder, "c", "displacement", 0.1 * moment),
                   0.1 * cos(angle) + sqrt(0.16 - pow(0.1 * sin(angle), 2)) - 0.5, 1e-5);
    }
}

// A bar of 3 by 15 spacings, with its mass from its density, lies askew on the lattice.
static void a_turned_pendulum_keeps_its_period(void) {
    const char *folder =
        run_case(1,
                 plane_case(3.2,
                            "a: {box: {min: [1.013, 0.7545], max: [1.388, 0.8295]}, rotate: {angle: -33 deg, "
                            "about: [1.013, 0.792]}, free: {density: 2700}}",
                            "a: {hinge: {point: [1.013, 0.792]}, between: [a, ground]}", joint_probes("a")),
                 "");
    const double amplitude = 57 * WM_PI / 180, length = (0.375 * 0.375 / 3 + 0.075 * 0.075 / 12) / 0.1875;
    CHECK_NEAR(reported("error of the period", period_of(read_trace(folder, "a", "angle"), -amplitude) /
                                                       pendulum_period(length, amplitude) -
                                                   1),
               0, 0.005);
}

// Five links of 0.125 m fall from level and whip about. Their joints' gaps follow from the bodies' own
// probes.
static void check_chain(const char *options) {
    enum { LINKS = 5 };
    const double half = 0.0625, inertia = (0.125 * 0.125 + 0.025 * 0.025) / 12;
    const char *joints = "", *probes = "";
    for (int link = 0; link < LINKS; link++) {
        joints = text_of("%sj%d: {hinge: {point: [%g, 0.8]}, between: [link_%d, %s]}, ", joints, link,
                         1 + 2 * half * link, link, link == 0 ? "ground" : text_of("link_%d", link - 1));
        probes =
            text_of("%sp%d: {position_of: link_%d, every: 10 ms}, a%d: {attitude_of: link_%d, every: 10 ms}, "
                    "v%d: {velocity_of: link_%d, every: 10 ms}, ",
                    probes, link, link, link, link, link, link);
    }
    const char *folder = run_case(1,
                                  plane_case(3,
                                             "link: {repeat: {i: 5}, box: {min: [1 + 0.125 * i, 0.7875], "
                                             "max: [1.125 + 0.125 * i, 0.8125]}, free: {density: 7800}}",
                                             joints, probes),
                                  options);
    static const char *const columns[][2] = {{"p", "position_x"}, {"p", "position_y"},
                                             {"a", "angle"},      {"v", "velocity_x"},
                                             {"v", "velocity_y"}, {"v", "angular_velocity_z"}};
    trace traces[LINKS][WM_COUNT(columns)];
    for (int link = 0; link < LINKS; link++)
        for (size_t column = 0; column < WM_COUNT(columns); column++)
            traces[link][column] =
                read_trace(folder, text_of("%s%d", columns[column][0], link), columns[column][1]);
    double drift = 0, change = 0;
    for (size_t row = 0; row < traces[0][0].count; row++) {
        double end[2] = {1, 0.8}, energy = 0;
        for (int link = 0; link < LINKS; link++) {
            double now[WM_COUNT(columns)];
            for (size_t column = 0; column < WM_COUNT(columns); column++)
                now[column] = traces[link][column].values[row];
            const double arm[2] = {half * cos(now[2]), half * sin(now[2])};
            drift = fmax(drift, hypot(now[0] - arm[0] - end[0], now[1] - arm[1] - end[1]));
            end[0] = now[0] + arm[0];
            end[1] = now[1] + arm[1];
            energy +=
                g * (now[1] - 0.8) + (now[3] * now[3] + now[4] * now[4] + inertia * now[5] * now[5]) / 2;
        }
        // Until 0.5 s no link has hit another.
        if (traces[0][0].times[row] < 0.5)
            change = fmax(change, fabs(energy) / (LINKS * g * LINKS * half));
    }
    CHECK_BETWEEN(reported("drift in spacings", drift / 0.025), 0, 0.01);
    CHECK_BETWEEN(reported("change of energy", change), 0, 0.001);
    CHECK_BETWEEN(extreme(traces[LINKS - 1][0], -1), 0.4, 0.7);
}

static void a_chain_of_five_links_holds(void) {
    check_chain("");
}

static void a_chain_holds_with_other_integrators(void) {
    check_chain("--set sph.integrator=symplectic --set time.end=0.8");
    check_chain("--set sph.integrator=rk4 --set precision=double --set time.end=0.8");
}

static const char bob[] =
    "sphere: {radius: 0.1, center: [%.9g, %.9g, %.9g]}, free: {mass: 2, inertia: [0.008, 0.008, 0.008]%s}";

// A ball swings about an axis that is skew to the grid, and another on a ball joint goes round a cone.
static void pendulums_in_space(void) {
    const double length = (0.004 + 0.09) / 0.3, radius = 0.15, drop = 0.2, rate = sqrt(g / drop);
    // The axis is (2, 2, 1) / 3, and the arm (-1, 1, 0) is level.
    const char *folder = run_case(
        1,
        space_case(1.8,
                   text_of("a: {%s}, b: {%s}",
                           text_of(bob, 0.45 - 0.3 * sqrt(0.5), 0.45 + 0.3 * sqrt(0.5), 0.85, ""),
                           text_of(bob, 0.9 + radius, 0.9, 0.15,
                                   text_of(", velocity: [0, %.9g, 0], angular_velocity: [0, 0, %.9g]",
                                           rate * radius, rate))),
                   "a: {hinge: {point: [0.45, 0.45, 0.85], axis: [2, 2, 1]}, between: [ground, a]},"
                   "b: {ball: {point: [0.9, 0.9, 0.35]}, between: [b, ground]}",
                   text_of("%s place: {position_of: b}", joint_probes("ab"))),
        "");
    const double period = pendulum_period(length * 3 / sqrt(8), WM_PI / 2);
    const trace angle = read_trace(folder, "a", "angle");
    CHECK_NEAR(extreme(angle, 1), WM_PI, 1e-3);
    const double late = (WM_PI / 2 - trace_at(angle, 1.25 * period)) / sqrt(2 * g * sqrt(8) / 3 / length);
    CHECK_NEAR(reported("error of the period", late / (1.25 * period)), 0, 1e-4);
    CHECK_NEAR(value_at(folder, "place", "position_x", 1.5), 0.9 + radius * cos(1.5 * rate), 1e-4);
    CHECK_NEAR(extreme(read_trace(folder, "place", "position_z"), 1), 0.15, 1e-4);
    CHECK_NEAR(value_at(folder, "b_force", "force_z", 1.5), 2 * g, 0.01);
}

// Two balls are welded together. They hang on two hinges with one axis, as a door does.
static void welds_and_spare_hinges_in_space(void) {
    const char *folder = run_case(
        1,
        space_case(
            2, text_of("a: {%s}, b: {%s}", text_of(bob, 0.8, 0.5, 0.7, ""), text_of(bob, 1.0, 0.7, 0.7, "")),
            "a: {hinge: {point: [0.6, 0.3, 0.7], axis: [0, 1, 0]}, between: [ground, a]},"
            "b: {hinge: {point: [0.6, 0.9, 0.7], axis: [0, -1, 0]}, between: [a, ground]},"
            "weld: {fixed: {point: [0.9, 0.6, 0.7]}, between: [b, a]}",
            joint_probes("ab")),
        "");
    const double period = pendulum_period((0.008 + 0.04 + 0.16) / 0.6, WM_PI / 2);
    CHECK_NEAR(period_of(read_trace(folder, "a", "angle"), -WM_PI / 2), period, 1e-4 * period);
    CHECK_NEAR(last_value(folder, "a", "angle"), last_value(folder, "b", "angle"), 1e-5);
}

// A ball joint falls to the rim of its cone. A sprung slider is let go 0.1 m from its rest, without gravity
// along it.
static void cones_and_sliders_in_space(void) {
    const char *folder = run_case(
        1,
        space_case(
            1, text_of("a: {%s}, b: {%s}", text_of(bob, 0.5, 0.5, 0.7, ""), text_of(bob, 0.8, 0.8, 0.3, "")),
            "a: {ball: {point: [0.32, 0.26, 0.7]}, between: [a, ground], stops: 30 deg, friction: 1},"
            "b: {slider: {point: [0.8, 0.9, 0.4], axis: [-3, 4, 0]}, between: [b, ground], stiffness: 200, "
            "rest: 0.1}",
            text_of("%s place: {position_of: a}", joint_probes("ab"))),
        "");
    CHECK_NEAR(last_value(folder, "a", "angle"), WM_PI / 6, 1e-5);
    CHECK_NEAR(last_value(folder, "place", "position_z"), 0.7 - 0.15, 1e-5);
    CHECK_NEAR(last_value(folder, "a_power", "energy"), WM_PI / 6, 0.005);
    CHECK_NEAR(value_at(folder, "b", "displacement", 0.8), 0.1 * (1 - cos(8)), 1e-4);
    // The last row has the force at the start of the last step.
    const trace torque = read_trace(folder, "b_force", "torque_x");
    CHECK_NEAR(torque.values[torque.count - 1],
               2 * g * -0.1 - 0.1 * -0.8 * 200 * 0.1 * cos(10 * torque.times[torque.count - 2]), 0.002);
}

// A flap with all that a hinge can have carries a float on a chain, in water that sloshes.
static void rigging_in_water_keeps_its_bits(void) {
    const char *path =
        plane_case(1,
                   "a: {box: {min: [0.5, 0], max: [0.575, 0.3]}, free: {density: 400}},"
                   "b: {box: {min: [0.575, 0.25], max: [0.8, 0.35]}, free: {density: 500, lines: {chain: "
                   "{point: [0.8, 0.25], "
                   "anchor: [1.6, 0], length: 0.9, stiffness: 1e4, mass_per_length: 1, diameter: 13 mm}}}},"
                   "c: {box: {min: [1.1, 0], max: [1.2, 0.04]}}",
                   "a: {hinge: {point: [0.54, 0]}, between: [a, ground], stiffness: 5, damping: 1, friction: "
                   "0.2, stops: [-2 deg, 2 deg]},"
                   "b: {hinge: {point: [0.575, 0.3]}, between: [b, a]}",
                   text_of("%s chain: {tension_of: chain}", joint_probes("ab")));
    const char *options =
        "--set 'sph.fluids={pool: {material: water, box: {min: [0, 0], max: [2, 0.3]}, velocity: "
        "[0.6 * sin(pi * x / 2), 0]}}' --set snapshots.every=20ms";
    const char *folder = run_case(1, path, text_of("%s --steps 120", options));
    CHECK_NEAR(extreme(read_trace(folder, "a", "angle"), -1), -2 * WM_PI / 180, 1e-6);
    CHECK(last_value(folder, "a_power", "energy") > 0 && last_value(folder, "chain", "grounded_length") > 0);
    CHECK_SAME_AFTER_RESUME(folder, path, options, 3, 2);
}

static void rigging_in_space_keeps_its_bits(void) {
    const char *path = source_path("cases/point_absorber.yaml"),
               *options = "--set dp=50mm --set sph.integrator=symplectic --set report=none";
    const char *folder = run_case(1, path, text_of("%s --steps 60", options));
    CHECK(last_value(folder, "power", "energy") > 0);
    CHECK_SAME_AFTER_RESUME(folder, path, options, 2, 3);
}

static void impossible_joints_are_refused(void) {
    static const char *const refusals[][3] = {
        {"hinge: {point: [1, 0.5]}, between: [a, a]", "", "cannot join a body to itself"},
        {"hinge: {point: [1, 0.5]}, between: [a, d]", "", "unknown body 'd'"},
        {"hinge: {point: [1, 0.5]}, between: [c, ground]", "", "make one of its bodies 'free'"},
        {"hinge: {point: [1, 0.5]}, between: a", "", "'between' takes two names"},
        {"hinge: {point: [1, 0.5], axis: [0, 1]}, between: [a, c]", "", "takes no 'axis' in 2-D"},
        {"slider: {point: [1, 0.5]}, between: [a, c]", "", "needs the key 'axis'"},
        {"slider: {point: [1, 0.5], axis: [0, 0]}, between: [a, c]", "", "has no direction"},
        {"fixed: {point: [1, 0.5]}, between: [a, c], damping: 1", "", "takes no 'damping'"},
        {"hinge: {point: [1, 0.5]}, between: [a, c], stops: [5 deg, 9 deg]", "", "starts beyond its 'stops'"},
        {"hinge: {point: [1, 0.5]}, between: [a, c], rest: 1 deg", "", "needs the spring's 'stiffness'"},
        {"hinge: {point: [1, 0.5]}, between: [a, c], damping: -1", "", "'damping' must be"},
        {"hinge: {point: [1, 0.5]}, between: [a, ground], contact: true", "", "between two bodies"},
        {"hinge: {point: [1, 0.5]}, between: [a, c]", ", locked: rotation", "can never move"},
        {"hinge: {point: [1, 0.5]}, between: [a, c]}, k: {hinge: {point: [1, 0.6]}, between: [a, ground]", "",
         "since 'k' holds the same bodies"},
        {"hinge: {point: [1, 0.5]}, between: [a, c]", ", velocity: [1, 0]", "tear 'j' apart at 1 m/s"}};
    for (size_t index = 0; index < WM_COUNT(refusals); index++) {
        const char *path = plane_case(1,
                                      text_of("a: {box: {min: [1, 0.45], max: [1.3, 0.55]}, free: {mass: "
                                              "1%s}}, c: {box: {min: [0.8, 0], max: [1, 0.6]}}",
                                              refusals[index][1]),
                                      text_of("j: {%s}", refusals[index][0]), "");
        CHECK_ERROR(run_program(1, "check '%s'", path), 2, refusals[index][2]);
    }
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(hinge_spring_and_dampers),
                                      TEST(springs_far_from_their_bodies_keep_their_energy),
                                      LONG_TEST(a_dry_case_resolves_its_springs),
                                      TEST(stops_and_the_floor),
                                      LONG_TEST(a_driven_crank_moves_a_piston),
                                      LONG_TEST(a_turned_pendulum_keeps_its_period),
                                      LONG_TEST(a_chain_of_five_links_holds),
                                      LONG_TEST(a_chain_holds_with_other_integrators),
                                      LONG_TEST(pendulums_in_space),
                                      LONG_TEST(welds_and_spare_hinges_in_space),
                                      LONG_TEST(cones_and_sliders_in_space),
                                      LONG_TEST(rigging_in_water_keeps_its_bits),
                                      LONG_TEST(rigging_in_space_keeps_its_bits),
                                      TEST(impossible_joints_are_refused)};
    return RUN_TESTS(argc, argv, tests);
}

// Mooring lines with mass against exact results. `check` lays them out, so their statics need no run.
#include "tests/support/particles.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double g = 9.81;

// A chain of 1 kg/m, whose top is 0.4 m above the bed.
static const char chain[] = "stiffness: 1e6, mass_per_length: 1, diameter: 13 mm";
static const double wet_weight = 9.81 * (1 - 1000 * WM_PI / 4 * 0.013 * 0.013), height = 0.4;

typedef struct catenary {
    double span, length, tension;
} catenary;

// It leaves the bed level, after lying on it for `grounded`. Its pull is that of `scale` of its own length.
static catenary catenary_of(double scale, double grounded) {
    return (catenary){grounded + scale * acosh(1 + height / scale),
                      grounded + sqrt(height * height + 2 * scale * height), wet_weight * (scale + height)};
}

// The line's body is in the air, and held.
static const char *tank_case(const char *line, const char *bodies, const char *more) {
    return write_case(
        text_of("wavemote: 1\ndomain: {min: [0, 0], max: [2, 0.8]}\ntime: {end: 1}\nreport: none\n"
                "sph:\n  spacing: 40 mm\n  gravity: [0, -9.81]\n  boundaries: {x: wall, y: [wall, open]}\n"
                "  fluids: {pool: {material: water, box: {min: [0, 0], max: [2, 0.6]}}}\n  bodies:\n"
                "    holder: {box: {min: [0.2, 0.68], max: [0.4, 0.8]}, free: {mass: 1000, release: 100, "
                "lines: {l: {%s}}}}\n"
                "    %s\n%s\nprobes: {l: {tension_of: l, every: 2 ms}}\n",
                line, bodies, more));
}

static const char *line_of(catenary shape, double bed) {
    return text_of("point: [0.1, %.9g], anchor: [%.9g, %.9g], length: %.9g, %s", bed + height,
                   0.1 + shape.span, bed, shape.length, chain);
}

static double number_after(const char *text, const char *words) {
    const char *found = strstr(text, words);
    REQUIRE(found != NULL);
    return strtod(found + strlen(words), NULL);
}

static double tension_at_rest(const char *path, const char *options) {
    return number_after(REQUIRE_EXIT(run_program(1, "check '%s' %s", path, options), 0).output,
                        "tension at rest ");
}

static void a_line_starts_as_a_catenary(void) {
    static const double shapes[][2] = {{0.05, 1.2}, {0.3, 0.7}, {1, 0.5}, {3, 0}};
    for (size_t index = 0; index < WM_COUNT(shapes); index++) {
        const catenary exact = catenary_of(shapes[index][0], shapes[index][1]);
        CHECK_NEAR(reported("error of the tension",
                            tension_at_rest(tank_case(line_of(exact, 0), "", ""), "") / exact.tension - 1),
                   0, 0.02);
    }
}

// The line's axis lies half its diameter above a body.
static void a_line_rests_on_fixed_bodies(void) {
    const catenary exact = catenary_of(0.3, 0.7);
    static const char *const beds[] = {"bed: {box: {min: [0, 0], max: [2, 0.11]}}", "bed: {where: y < 0.11}",
                                       "bed: {box: {min: [0, 0.11], max: [1.9, 0.11]}}"};
    for (size_t index = 0; index < WM_COUNT(beds); index++)
        CHECK_NEAR(tension_at_rest(tank_case(line_of(exact, 0.1165), beds[index], ""), ""), exact.tension,
                   0.02 * exact.tension);
}

// Six times as long as the water is deep, it hangs straight down and the rest lies slack.
static void a_slack_line_carries_what_hangs(void) {
    const char *line = text_of("point: [0.1, 0.3], anchor: [1.2, 0], length: 1.8, %s", chain);
    CHECK_NEAR(reported("error of the tension",
                        tension_at_rest(tank_case(line, "", ""), "") / (0.3 * wet_weight) - 1),
               0, 0.02);
}

// Without friction the tension grows by the weight of the height, whatever the line lies on.
static void a_line_lies_over_a_sill(void) {
    const char *line = text_of("point: [0.1, 0.4], anchor: [1.8, 0], length: 1.9, %s", chain);
    const char *path = tank_case(line, "sill: {circle: {center: [1.2, 0], radius: 0.3}}", "");
    const char *output = REQUIRE_EXIT(run_program(1, "check '%s'", path), 0).output;
    const double top = number_after(output, "tension at rest ");
    CHECK_NEAR(top - number_after(output, "N/m, and "), height * wet_weight, 0.02 * top);
    // Under the sill, all that is not needed for the height would lie on the floor.
    CHECK_BETWEEN(number_after(output, "at the anchor; "), 0.1, (1.9 - height) / 2);
}

// 850 m of chain in 186 m of water, askew to the axes. Its stretch counts: EA is 384 MN.
static void a_long_chain_in_space_stretches(void) {
    const double weight = g * (77.7 - 1000 * WM_PI / 4 * 0.09 * 0.09), pull = 7e5, lift = 5e5, axial = 384e6,
                 length = 850;
    const double hanging = lift / weight, scale = pull / weight;
    const double span = length - hanging + scale * asinh(lift / pull) + pull * length / axial,
                 top = scale * (hypot(1, lift / pull) - 1) + lift * hanging / (2 * axial);
    const char *path = write_case(text_of(
        "wavemote: 1\ndomain: {min: [-100, -100, 0], max: [600, 800, 360]}\ntime: {end: 1}\n"
        "sph:\n  spacing: 20\n  gravity: [0, 0, -9.81]\n  boundaries: {x: wall, y: wall, z: [wall, open]}\n"
        "  fluids: {sea: {material: water, where: z < 300}}\n"
        "  bodies: {spar: {box: {center: [0, 0, 280], size: [40, 40, 120]}, free: {density: 600, lines: {l: "
        "{\n"
        "    point: [0, 0, %.9g], anchor: [%.9g, %.9g, 0], length: %g, stiffness: %.9g, mass_per_length: "
        "77.7, diameter: 0.09}}}}}\n",
        top, 0.6 * span, 0.8 * span, length, axial / length));
    CHECK_NEAR(reported("error of the tension", tension_at_rest(path, "") / hypot(pull, lift) - 1), 0, 0.02);
}

static void a_catenary_stays_in_still_water(void) {
    const catenary exact = catenary_of(0.3, 0.7);
    const char *folder = run_case(1, tank_case(line_of(exact, 0), "", ""), "");
    CHECK_NEAR(reported("error of the tension",
                        trace_mean(read_trace(folder, "l", "tension"), 0.5, 1) / exact.tension - 1),
               0, 0.02);
    CHECK_NEAR(last_value(folder, "l", "anchor_tension"), 0.3 * wet_weight, 0.02 * exact.tension);
    CHECK_NEAR(last_value(folder, "l", "grounded_length"), 0.7, exact.length / 32);
}

// Without weight, drag across a line bends it into a catenary too, and its tension is the same throughout.
static void a_current_bends_a_line(void) {
    const double scale = 0.3, drag = 1000 * 1.2 * 0.02 * 0.5 * 0.5 / 2;
    const char *line =
        text_of("point: [1, 0.45], anchor: [1, 0.05], length: %.9g, stiffness: 1e6, diameter: 0.02, "
                "mass_per_length: 1000 * pi * 0.01^2, axial_drag: 0",
                2 * scale * sinh(0.2 / scale));
    const char *folder = run_case(
        1, tank_case(line, "", ""),
        "--set sph.boundaries.x=periodic --set 'sph.fluids.pool.velocity=[0.5, 0]' --set time.end=2");
    CHECK_NEAR(reported("error of the tension",
                        trace_mean(read_trace(folder, "l", "tension"), 1.5, 2) / (drag * scale) - 1),
               0, 0.02);
}

// A tug in the air drags both ends of a line along the bed.
static void the_bed_brakes_a_line(void) {
    const char *folder = run_case(
        1,
        tank_case(
            text_of("point: [1.5, 0], anchor: [0.5, 0], anchor_on: tug, axial_drag: 0, %s", chain),
            "tug: {box: {min: [0.6, 0.68], max: [0.8, 0.8]}, motion: {displacement: [0.1 m/s^2 * t^2, 0]}}",
            "  joints: {bar: {fixed: {point: [0.5, 0.7]}, between: [holder, tug]}}"),
        "--set sph.bodies.holder.free.release=0");
    const double excess = trace_mean(read_trace(folder, "l", "tension"), 0.5, 1) -
                          trace_mean(read_trace(folder, "l", "anchor_tension"), 0.5, 1);
    CHECK_NEAR(reported("error of the tension", excess / (0.5 * wet_weight + 0.2) - 1), 0, 0.02);
}

// A tug lifts and lowers the top, so that nodes land on the bed in turn. A true chain lands without a jolt.
static void a_line_lands_softly(void) {
    const catenary shape = catenary_of(0.3, 0.7);
    const char *line = text_of("point: [0.1, 0], anchor: [%.9g, 0.4], anchor_on: tug, length: %.9g, %s",
                               0.1 + shape.span, shape.length, chain);
    const char *tug = "tug: {box: {min: [1, 0.68], max: [1.2, 0.8]}, motion: {displacement: [0, -0.02 * (1 - "
                      "cos(3 * t / 1 s))^2 / 2]}}";
    const trace tension =
        read_trace(run_case(1, tank_case(line, tug, ""), "--set time.end=2"), "l", "anchor_tension");
    double jolt = 0;
    for (size_t row = 1; row < tension.count; row++)
        jolt = fmax(jolt, fabs(tension.values[row] - tension.values[row - 1]));
    CHECK_BETWEEN(reported("largest change in 2 ms", jolt / shape.tension), 0, 0.01);
    CHECK_BETWEEN(trace_at(tension, 1.05) / shape.tension, 0.6, 0.9);
}

// A mass M hangs on a line of mass m and stiffness k, and bobs at b sqrt(k / m), where b tan b = m / M.
static void a_heavy_line_slows_a_bob(void) {
    const double root = 0.6532711871, frequency = root * sqrt(4000 / 5.0);
    const char *path =
        write_case("wavemote: 1\ndomain: {min: [0, 0], max: [1, 1]}\ntime: {end: 1.2}\nreport: none\n"
                   "sph:\n  spacing: 40 mm\n  gravity: [0, -9.81]\n"
                   "  bodies: {bob: {box: {center: [0.6, 0.32], size: [0.08, 0.08]}, free: {mass: 10, lines: "
                   "{l: {point: [0.6, 0.36],\n"
                   "    anchor: [0.6, 0.88], length: 0.495, stiffness: 4000, mass_per_length: 5 / 0.495, "
                   "diameter: 0.01}}}}}\n"
                   "probes: {bob: {velocity_of: bob}}\n");
    const trace speed = read_trace(run_case(1, path, ""), "bob", "velocity_y");
    double last = 0;
    for (size_t row = 1; row < speed.count; row++)
        last = speed.values[row - 1] > 0 && speed.values[row] <= 0 ? speed.times[row] : last;
    CHECK_NEAR(reported("error of the period", last / 3 * frequency / (2 * WM_PI) - 1), 0, 0.01);
}

static void impossible_lines_are_refused(void) {
    static const char *const refusals[][2] = {
        {"anchor: [1, 0], stiffness: 1, drag: 1", "'drag' needs the line's 'mass_per_length'"},
        {"anchor: [1, 0], stiffness: 1, mass_per_length: 1", "needs a 'diameter'"},
        {"anchor: [1, 0], stiffness: 0, mass_per_length: 1, diameter: 0.01",
         "its 'stiffness' must be above 0"},
        {"anchor: [1, 0], stiffness: 1, mass_per_length: 1, diameter: 0.01, nodes: 1", "'nodes' must be"},
        {"anchor: [1, 0], stiffness: 1e12, mass_per_length: 1, diameter: 0.01", "far stiffer than steel"},
        {"anchor: [1, -1], stiffness: 1, mass_per_length: 1, diameter: 0.01", "outside the domain"},
        {"anchor: [1.6, 0.1], stiffness: 1, mass_per_length: 1, diameter: 0.01", "lies inside 'pier'"},
        {"anchor: [1.9, 0], stiffness: 1e4, mass_per_length: 1, diameter: 0.01",
         "cannot pass through 'pier'"}};
    for (size_t index = 0; index < WM_COUNT(refusals); index++)
        CHECK_ERROR(run_program(1, "check '%s'",
                                tank_case(text_of("point: [0.1, 0.4], %s", refusals[index][0]),
                                          "pier: {box: {min: [1.5, 0], max: [1.7, 0.8]}}", "")),
                    2, refusals[index][1]);
    CHECK_CONTAINS(
        run_program(
            1, "check '%s'",
            tank_case("point: [0.1, 0.4], anchor: [1, 0], stiffness: 1e4, mass_per_length: 1, diameter: 7",
                      "", ""))
            .errors,
        "a density of 0.026 kg/m^3");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {
        TEST(a_line_starts_as_a_catenary),     TEST(a_line_rests_on_fixed_bodies),
        TEST(a_slack_line_carries_what_hangs), TEST(a_line_lies_over_a_sill),
        TEST(a_long_chain_in_space_stretches), LONG_TEST(a_catenary_stays_in_still_water),
        LONG_TEST(a_current_bends_a_line),     LONG_TEST(the_bed_brakes_a_line),
        LONG_TEST(a_line_lands_softly),        LONG_TEST(a_heavy_line_slows_a_bob),
        TEST(impossible_lines_are_refused)};
    return RUN_TESTS(argc, argv, tests);
}

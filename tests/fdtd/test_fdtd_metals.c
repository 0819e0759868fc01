// Cavities, shields, scatterers and lines of metal, turned and shifted against the grid, against exact
// solutions.
#include "engine/case/optics.h"
#include "tests/support/networks.h"

#include <math.h>

// Against the grid: in place, shifted, and shifted and turned.
static const struct placing {
    const char *shift, *turn, *plane_shift;
} placings[] = {
    {"[0, 0, 0]", "[0 deg, 0 deg, 0 deg]", "[0, 0]"},
    {"[0.37 * dx, 0.5 * dx, -0.11 * dx]", "[0 deg, 0 deg, 0 deg]", "[0.5 * dx, 0.002 * dx]"},
    {"[-0.23 * dx, 0.08 * dx, 0.41 * dx]", "[20 deg, 35 deg, 10 deg]", "[-0.23 * dx, 0.41 * dx]"}};

static const char *placed(const char *body, size_t placing) {
    return text_of("--set 'fdtd.bodies.%s.translate=%s' --set 'fdtd.bodies.%s.rotate=%s'", body,
                   placings[placing].shift, body, placings[placing].turn);
}

// A poor metal, so that a short run shows its loss.
static const double conductivity = 1e5;

static double skin_depth(double frequency) {
    return 1 / sqrt(WM_PI * frequency * WM_VACUUM_PERMEABILITY * conductivity);
}

// The wall's reactance equals its resistance, so it lowers a resonance by 1 / (2 Q).
static double check_resonance(const char *folder, double frequency, double quality, double tolerance) {
    const double error =
        read_probe(folder, "mode", "frequency").values[0] / (frequency * (1 - 0.5 / quality)) - 1;
    CHECK_NEAR(reported("frequency", error), 0, tolerance);
    CHECK_NEAR(reported("Q", read_probe(folder, "mode", "Q").values[0] / quality - 1), 0, 0.05);
    return error;
}

static const char round_case[] =
    "wavemote: 1\n"
    "parameters: {dx: 1 m / 15, f: 100 MHz}\n"
    "domain: {min: [-1.2, -1.2], max: [1.2, 1.2]}\n"
    "time: {end: 40 / f}\n"
    "materials: {metal: {conductivity: 1e5}}\n"
    "fdtd:\n"
    "  spacing: dx\n"
    "  boundaries: pec\n"
    "  background: metal\n"
    "  bodies: {room: {material: vacuum, circle: {center: [0, 0], radius: 1}}}\n"
    "  sources: {feed: {dipole: [0.31, 0.12], field: Ez, pulse: {frequency: [0.6 * f, 1.4 * f]}}}\n"
    "probes: {mode: {resonances: [-0.23, 0.17], field: Ez, frequency: [0.88 * f, 1.12 * f]}}\n";

// TM01 and TE11 have the first zeros of J0 and of the slope of J1.
static double round_error(bool transverse, size_t placing, const char *options, double tolerance) {
    const double zero = transverse ? 1.84118378 : 2.40482556, frequency = zero * WM_LIGHT_SPEED / (2 * WM_PI);
    const char *field = transverse ? "Ey" : "Ez",
               *folder = run_case(
                   1, write_case(round_case),
                   text_of("--set f=%gHz --set fdtd.sources.feed.field=%s --set probes.mode.field=%s %s "
                           "--set 'fdtd.bodies.room.translate=%s'",
                           frequency, field, field, options, placings[placing].plane_shift));
    return check_resonance(folder, frequency, (1 - transverse / (zero * zero)) / skin_depth(frequency),
                           tolerance);
}

static void a_round_cavity_converges_at_second_order(void) {
    for (int transverse = 0; transverse < 2; transverse++) {
        const double coarse = round_error(transverse, 1, "", 6e-4),
                     fine = round_error(transverse, 2, "--set dx=1m/30", 2e-4);
        CHECK_BETWEEN(reported("order", log2(coarse / fine)), 1.7, 2.3);
    }
}

static void a_thin_wall_holds_a_round_cavity(void) {
    for (int transverse = 0; transverse < 2; transverse++)
        round_error(transverse, 2,
                    "--set fdtd.background=vacuum --set fdtd.bodies.room.material=metal --set "
                    "'fdtd.bodies.room.hollow={thickness: 2 mm, side: outside}'",
                    2e-3);
}

static const char box_case[] =
    "wavemote: 1\n"
    "parameters: {dx: 0.1 m}\n"
    "domain: {min: [-1.3, -1.1, -1.3], max: [1.3, 1.1, 1.3]}\n"
    "time: {end: 300 ns}\n"
    "materials: {metal: {conductivity: 1e5}}\n"
    "fdtd:\n"
    "  spacing: dx\n"
    "  boundaries: pec\n"
    "  background: metal\n"
    "  bodies: {room: {material: vacuum, box: {center: [0, 0, 0], size: [1.6, 0.8, 1.8]}}}\n"
    "  sources: {feed: {dipole: [0.31, 0.12, 0.07], field: Ey, pulse: {frequency: [75 MHz, 175 MHz]}}}\n"
    "probes: {mode: {resonances: [-0.23, 0.1, -0.1], field: Ey, frequency: [110 MHz, 140 MHz]}}\n";

// TE101 (Pozar, Microwave Engineering, section 6.3), with 8 cells from the middle to a wall.
static void check_box_cavity(const char *options) {
    const double a = 1.6, b = 0.8, d = 1.8, frequency = WM_LIGHT_SPEED / 2 * hypot(1 / a, 1 / d),
                 quality = a * b * d * (a * a + d * d) / skin_depth(frequency) /
                           (2 * b * (pow(a, 3) + pow(d, 3)) + a * d * (a * a + d * d));
    for (size_t placing = 0; placing < WM_COUNT(placings); placing++)
        check_resonance(run_case(1, write_case(box_case), text_of("%s %s", options, placed("room", placing))),
                        frequency, quality, 2.5e-3);
}

static void a_box_cavity_may_be_turned_and_shifted(void) {
    check_box_cavity("");
}

static void a_thin_wall_keeps_its_corners(void) {
    check_box_cavity("--set fdtd.background=vacuum --set fdtd.bodies.room.material=metal --set "
                     "'fdtd.bodies.room.hollow={thickness: 2 mm, side: outside}'");
}

// The lowest mode has the first zero of the slope of x j1(x).
static void a_spherical_cavity_converges(void) {
    const double zero = 2.74370727, frequency = zero * WM_LIGHT_SPEED / (2 * WM_PI);
    double errors[2];
    for (int fine = 0; fine < 2; fine++)
        errors[fine] = check_resonance(
            run_case(
                1, write_case(box_case),
                text_of("--set dx=1m/%d --set 'domain={min: [-1.2, -1.2, -1.2], max: [1.2, 1.2, 1.2]}' --set "
                        "'fdtd.bodies.room={material: vacuum, sphere: {center: [0, 0, 0], radius: 1}}' %s",
                        fine ? 30 : 15, placed("room", 2))),
            frequency, (1 - 2 / (zero * zero)) / skin_depth(frequency), 5e-4);
    CHECK_BETWEEN(reported("order", log2(errors[0] / errors[1])), 1.7, 3);
}

static double time_step_of(const char *path, const char *options) {
    const char *folder = run_case(
        1, path, text_of("--set 'probes={p: {point: [0, 0], field: Ez}}' --set time.end=1ns %s", options));
    return read_probe(folder, "p", "time").values[1];
}

static void only_cut_cells_shorten_the_time_step(void) {
    const char *path = write_case(round_case);
    const double whole = 0.99 / (15 * sqrt(2) * WM_LIGHT_SPEED);
    CHECK_BETWEEN(time_step_of(path, "") / whole, 0.7, 0.71);
    CHECK_NEAR(
        time_step_of(path,
                     "--set 'fdtd.bodies.room={material: vacuum, box: {center: [0, 0], size: [2, 0.8]}}'") /
            whole,
        1, 1e-6);
    CHECK_ERROR(run_program(1, "check '%s' --set time.step=%gs", path, whole), 0, "metals are staircases");
}

// With a permittivity of 2.02 the whole step is just allowed, so the frequency shows any growth.
static void a_filled_cavity_keeps_the_whole_time_step(void) {
    static const char filled[] =
        "--set 'materials.resin={permittivity: 2.02}' --set fdtd.bodies.room.material=resin "
        "--set fdtd.background=pec --set 'f=70 MHz'";
    const char *path = write_case(round_case);
    CHECK_NEAR(time_step_of(path, filled), 0.99 / (15 * sqrt(2) * WM_LIGHT_SPEED), 1e-16);
    const char *folder = run_case(
        1, path,
        text_of("%s --set fdtd.sources.feed.field=Hz --set probes.mode.field=Hz --set 'time.end=500 / f' "
                "--set 'probes.mode.frequency=[55 MHz, 70 MHz]' --set 'fdtd.bodies.room.translate=%s'",
                filled, placings[2].plane_shift));
    // The first zero of the slope of J1.
    const double frequency = 1.84118378 * WM_LIGHT_SPEED / (2 * WM_PI * sqrt(2.02));
    CHECK_NEAR(read_probe(folder, "mode", "frequency").values[0], frequency, 2e-3 * frequency);
    CHECK(fabs(read_probe(folder, "mode", "Q").values[0]) > 1e5);
}

static const char shield_case[] =
    "wavemote: 1\n"
    "parameters: {dx: 5 mm}\n"
    "domain: {min: [-40 mm, -40 mm, -40 mm], max: [40 mm, 40 mm, 40 mm]}\n"
    "time: {end: 2.5 ns}\n"
    "fdtd:\n"
    "  spacing: dx\n"
    "  boundaries: pec\n"
    "  bodies: {shield: {material: copper, box: {center: [0, 0, 0], size: [30 mm, 35 mm, 25 mm]}, hollow: 20 "
    "um}}\n"
    "  sources: {feed: {dipole: [32 mm, 28 mm, 27 mm], field: Ez, pulse: {frequency: [1 GHz, 5 GHz]}}}\n"
    "probes:\n"
    "  inside: {point: [0, 0, 0], field: Ez}\n"
    "  outside: {point: [-30 mm, -30 mm, 0], field: Ez}\n";

static void check_shield(const char *options) {
    const char *folder = run_case(1, write_case(shield_case), options);
    CHECK_BETWEEN(largest_magnitude(read_probe(folder, "inside", "Ez")) /
                      largest_magnitude(read_probe(folder, "outside", "Ez")),
                  0, 1e-4);
}

static void a_shield_may_be_turned_and_shifted(void) {
    for (size_t placing = 0; placing < WM_COUNT(placings); placing++)
        check_shield(placed("shield", placing));
    check_shield("--set 'fdtd.bodies.shield={material: pec, box: {center: [0, 0, 0], size: [30 mm, 30 mm, 30 "
                 "mm]}, hollow: 10 nm}'");
}

static void shields_of_any_shape_and_thickness_hold(void) {
    static const char *const walls[] = {"50 nm", "0.4 mm", "3 mm", "5.5 mm", "7 mm"};
    for (size_t wall = 0; wall < WM_COUNT(walls); wall++) {
        const char *own = walls[wall],
                   *shapes[] = {
                       text_of("cylinder: {from: [0, 1 mm, -17 mm], to: [0, 1 mm, 17 mm], radius: 18 mm}, "
                               "rotate: [1 deg, 40 deg, 0 deg], hollow: %s",
                               own),
                       text_of("where: \"0 < 22 mm - sqrt(x^2 + 1.3 * y^2 + (z + 0.3 * x)^2) < %s\"", own),
                       text_of("sphere: {center: [1 mm, 0, 2 mm], radius: 23 mm}}, core: {material: vacuum, "
                               "sphere: {center: [1 mm, 0, 2 mm], radius: 23 mm - %s}",
                               own)};
        for (size_t shape = 0; shape < WM_COUNT(shapes); shape++)
            check_shield(text_of("--set 'fdtd.bodies={shield: {material: pec, %s}}'", shapes[shape]));
    }
}

static const char echo_case[] =
    "wavemote: 1\n"
    "parameters: {dx: 3 mm}\n"
    "domain: {min: [-33 mm, -33 mm, -33 mm], max: [33 mm, 33 mm, 33 mm]}\n"
    "time: {end: 2.4 ns}\n"
    "fdtd:\n"
    "  spacing: dx\n"
    "  pml_cells: 6\n"
    "  bodies: {ball: {material: pec, sphere: {center: [0, 0, 0], radius: 19 mm}}}\n"
    "  sources:\n"
    "    wave: {plane_wave: {box: {center: [0, 0, 0], size: [54 mm, 54 mm, 54 mm]}, direction: +x}, field: "
    "Ez, pulse: {frequency: [1 GHz, 6 GHz]}}\n"
    "probes:\n"
    "  echo: {radar_cross_section: {center: [0, 0, 0], size: [60 mm, 60 mm, 60 mm]}, frequency: [2 GHz, 3 "
    "GHz, 4 GHz, 5 GHz]}\n";

// Mie's series for a perfect conductor, from the Riccati-Hankel functions.
static double sphere_echo(double radius, double frequency) {
    const double wavenumber = 2 * WM_PI * frequency / WM_LIGHT_SPEED, x = wavenumber * radius;
    double complex before = cexp(I * x), now = -I * before, sum = 0;
    for (int order = 1; order < x + 12; order++) {
        const double complex next = (2 * order - 1) / x * now - before, slope = now - order / x * next;
        sum += (2 * order + 1) * (order % 2 ? -1 : 1) * (creal(slope) / slope - creal(next) / next);
        before = now;
        now = next;
    }
    return WM_PI * pow(cabs(sum) / wavenumber, 2);
}

static void check_echo(const char *options) {
    const probe_column echo =
        read_probe(run_case(1, write_case(echo_case), options), "echo", "radar_cross_section");
    for (size_t row = 0; row < echo.count; row++)
        CHECK_NEAR(reported("echo in dB",
                            10 * log10(echo.values[row] / sphere_echo(0.019, 1e9 * (double)(row + 2)))),
                   0, 0.5);
}

static void a_sphere_may_be_shifted(void) {
    check_echo(placed("ball", 2));
}

static void a_sphere_may_be_hollow(void) {
    check_echo("");
    check_echo(text_of("%s --set fdtd.bodies.ball.hollow=10um", placed("ball", 1)));
}

// A cube that is turned about the way of the wave has one echo, by its symmetry. Sharp edges are of lower
// order, and leave half a decibel.
static void a_cube_may_be_turned_and_shifted(void) {
    static const char *const turns[] = {"0 deg", "20 deg", "45 deg"};
    probe_column first = {0};
    for (size_t placing = 0; placing < WM_COUNT(placings); placing++) {
        const probe_column echo =
            read_probe(run_case(1, write_case(echo_case),
                                text_of("--set dx=1.5mm --set 'fdtd.bodies.ball={material: pec, box: "
                                        "{center: [0, 0, 0], size: [30 mm, 30 mm, 30 mm]}, "
                                        "rotate: [%s, 0 deg, 0 deg], translate: %s}'",
                                        turns[placing], placings[placing].shift)),
                       "echo", "radar_cross_section");
        first = placing == 0 ? echo : first;
        CHECK_BETWEEN(reported("cube", largest_difference(echo, first) / largest_magnitude(first)), 0, 0.12);
    }
}

static const char coaxial_case[] =
    "wavemote: 1\n"
    "parameters: {inner: 1.1 mm, outer: 3.4 mm}\n"
    "domain: {min: [-4 mm, -4 mm, 0], max: [4 mm, 4 mm, 4 mm]}\n"
    "time: {end: 0.9 ns}\n"
    "fdtd:\n"
    "  spacing: 0.25 mm\n"
    "  boundaries: {x: pec, y: pec, z: [pmc, pml]}\n"
    "  background: pec\n"
    "  bodies:\n"
    "    bore: {material: vacuum, cylinder: {from: [0, 0, -1 mm], to: [0, 0, 5 mm], radius: outer}}\n"
    "    core: {material: pec, cylinder: {from: [0, 0, -1 mm], to: [0, 0, 5 mm], radius: inner}}\n"
    "  ports: {feed: {lumped: {x: [inner, outer], y: 0, z: 0.25 mm}}}\n"
    "  sources: {drive: {port: feed, pulse: {frequency: [0, 12 GHz]}}}\n"
    "probes: {Z: {impedance: feed, frequency: [1 GHz]}}\n";

// The port ends on the nearest nodes, which lie in the metal or short of it.
static void a_round_line_has_its_impedance(void) {
    static const double radii[][2] = {{1.1e-3, 3.4e-3}, {0.9e-3, 3.35e-3}};
    for (size_t line = 0; line < WM_COUNT(radii); line++) {
        const double exact = WM_VACUUM_IMPEDANCE / (2 * WM_PI) * log(radii[line][1] / radii[line][0]),
                     found = creal(read_entry(
                         run_case(1, write_case(coaxial_case),
                                  text_of("--set inner=%gm --set outer=%gm", radii[line][0], radii[line][1])),
                         "Z", "Z11", 0));
        CHECK(reported("reflection in dB", 20 * log10(fabs(found - exact) / (found + exact))) < -45);
    }
}

// Half a wave of a line between lossless ends has Q = omega L / R.
static const char resonator_case[] =
    "wavemote: 1\n"
    "domain: {min: [-10 mm, -4 mm, 0], max: [10 mm, 4 mm, 30 mm]}\n"
    "time: {end: 6 ns}\n"
    "materials: {metal: {conductivity: 1e5}}\n"
    "fdtd:\n"
    "  spacing: 1 mm\n"
    "  boundaries: pec\n"
    "  sources: {feed: {dipole: [0, 2.5 mm, 15 mm], field: Ey, pulse: {frequency: [3 GHz, 7 GHz]}}}\n"
    "probes: {mode: {resonances: [0, -2.5 mm, 15 mm], field: Ey, frequency: [4.5 GHz, 5.5 GHz]}}\n";

// By Wheeler's rule Q = 2 L / (skin depth dL / dn), where the conductor recedes by n.
static void check_line_loss(const char *options, double recession) {
    const double quality = 2 * recession / skin_depth(WM_LIGHT_SPEED / 0.06);
    CHECK_NEAR(
        reported("loss",
                 quality /
                         read_probe(run_case(1, write_case(resonator_case), options), "mode", "Q").values[0] -
                     1),
        0, 0.05);
}

// Between plates b apart, a thin wire has L as log(4 b / (pi d)). Its curvature adds a skin depth over d to
// the loss.
static void a_wire_has_its_loss(void) {
    const double recession = 0.2e-3 * log(4 * 8 / (WM_PI * 0.4)) / (1 + skin_depth(5e9) / 0.4e-3);
    check_line_loss(
        "--set 'fdtd.wires={w: {from: [0, 0, 0], to: [0, 0, 30 mm], radius: 0.2 mm, material: metal}}'",
        recession);
    check_line_loss("--set 'fdtd.bodies={w: {material: metal, cylinder: {from: [0.3 mm, 0, 0], to: [0.3 mm, "
                    "0, 30 mm], radius: 0.2 mm}}}'",
                    recession);
}

// Cohn's thick strip between plates b apart (IRE Trans. Microwave Theory Tech. 3, 1955, 119), but for a
// factor.
static double strip_inductance(double width, double thickness) {
    const double b = 8e-3, y = 1 / (1 - thickness / b);
    return 1 / (width / b * y + (2 * y * log(y + 1) - (y - 1) * log(y * y - 1)) / WM_PI);
}

static double strip_recession(double width, double thickness) {
    const double step = 1e-4 * thickness, inductance = strip_inductance(width, thickness);
    return step * inductance / (strip_inductance(width - 2 * step, thickness - 2 * step) - inductance);
}

// A line in one medium has the speed of light, whatever its section. This one is a cell wide, flat, and off
// the nodes.
static void a_flat_strip_is_not_lost(void) {
    const char *folder = run_case(1, write_case(resonator_case),
                                  "--set 'fdtd.bodies={s: {material: pec, polygon: {vertices: [[0, 0], [1 "
                                  "mm, 0], [1 mm, 30 mm], [0, 30 mm]], y: 0.3 mm}}}'");
    CHECK_NEAR(read_probe(folder, "mode", "frequency").values[0] * 0.06 / WM_LIGHT_SPEED, 1, 1e-3);
}

static void strips_and_bars_have_their_loss(void) {
    check_line_loss("--set 'fdtd.sheets={s: {x: [-3 mm, 3 mm], y: 0, material: metal, thickness: 0.15 mm}}'",
                    strip_recession(6e-3, 0.15e-3));
    check_line_loss("--set 'fdtd.bodies={s: {material: metal, box: {center: [0, 0, 15 mm], size: [6.6 mm, "
                    "0.15 mm, 30 mm]}}}'",
                    strip_recession(6.6e-3, 0.15e-3));
    check_line_loss(
        "--set 'fdtd.bodies={s: {material: metal, box: {center: [0, 0, 15 mm], size: [6 mm, 2 mm, 30 mm]}}}'",
        strip_recession(6e-3, 2e-3));
    // It holds no plane of nodes. So small a shift changes the loss by under 1%.
    check_line_loss("--set 'fdtd.bodies={s: {material: metal, box: {center: [0, 0.2 mm, 15 mm], size: [6 mm, "
                    "0.15 mm, 30 mm]}}}'",
                    strip_recession(6e-3, 0.15e-3));
    // Corners just short of the next node, and midway.
    static const double sizes[][2] = {{7.96e-3, 1e-3}, {5.94e-3, 1.94e-3}, {7e-3, 3e-3}};
    for (size_t bar = 0; bar < WM_COUNT(sizes); bar++)
        check_line_loss(text_of("--set 'fdtd.bodies={s: {material: metal, box: {center: [0, 0, 15 mm], size: "
                                "[%g, %g, 30 mm]}}}'",
                                sizes[bar][0], sizes[bar][1]),
                        strip_recession(sizes[bar][0], sizes[bar][1]));
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(a_round_cavity_converges_at_second_order),
                               LONG_TEST(a_thin_wall_holds_a_round_cavity),
                               TEST(a_box_cavity_may_be_turned_and_shifted),
                               LONG_TEST(a_thin_wall_keeps_its_corners),
                               LONG_TEST(a_spherical_cavity_converges),
                               TEST(only_cut_cells_shorten_the_time_step),
                               TEST(a_filled_cavity_keeps_the_whole_time_step),
                               TEST(a_shield_may_be_turned_and_shifted),
                               LONG_TEST(shields_of_any_shape_and_thickness_hold),
                               TEST(a_sphere_may_be_shifted),
                               LONG_TEST(a_sphere_may_be_hollow),
                               LONG_TEST(a_cube_may_be_turned_and_shifted),
                               LONG_TEST(a_round_line_has_its_impedance),
                               LONG_TEST(a_wire_has_its_loss),
                               LONG_TEST(a_flat_strip_is_not_lost),
                               LONG_TEST(strips_and_bars_have_their_loss)};
    return RUN_TESTS(argc, argv, tests);
}

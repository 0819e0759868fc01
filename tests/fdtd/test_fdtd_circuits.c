// Elements, sheets and materials in a line between two plates, against the product of its ABCD matrices.
#include "engine/case/loss_tangent.h"
#include "tests/support/networks.h"
#include "tests/support/pages.h"

#include <math.h>
#include <string.h>

// The plates are 1 m wide, and so far apart that the line has 50 ohm in vacuum.
static const char line_case[] =
    "wavemote: 1\n"
    "parameters: {dx: 20 mm, gap: 50 ohm * 1 m / (mu0 * c0)}\n"
    "domain: {min: [0, 0], max: [2 m, gap]}\n"
    "time: {end: 3 us, decay: 1e-13}\n"
    "materials:\n"
    "  carbon: {conductivity: 5.8e3}\n"
    "  board: {permittivity: 4, loss_tangent: 0.03}\n"
    "  tuned: {permittivity: 4, loss_tangent: 0.03, loss_frequency: 100 MHz}\n"
    "  crystal: {permittivity: [9, 2.25, 5], conductivity: [1, 1e-3, 2], permeability: [3, 4, 1.44]}\n"
    "fdtd:\n"
    "  spacing: dx\n"
    "  boundaries: {x: pmc, y: pec}\n"
    "  ports:\n"
    "    in: {lumped: {x: 0, y: [0, gap]}}\n"
    "    out: {lumped: {x: 2 m, y: [0, gap]}}\n"
    "  sources:\n"
    "    drive: {port: all, pulse: {frequency: [20 MHz, 200 MHz]}}\n"
    "probes:\n"
    "  S: {s_parameters: all, frequency: {from: 20 MHz, to: 200 MHz, count: 10}}\n"
    "  Z: {impedance: all, frequency: {from: 20 MHz, to: 200 MHz, count: 10}}\n"
    "  feed: {port: in}\n";

enum { FREQUENCIES = 10 };
static const double gap = 50 / WM_VACUUM_IMPEDANCE;

typedef struct chain {
    double complex a, b, c, d;
} chain;

static chain join(chain first, chain second) {
    return (chain){first.a * second.a + first.b * second.c, first.a * second.b + first.b * second.d,
                   first.c * second.a + first.d * second.c, first.c * second.b + first.d * second.d};
}

// `s` is j times the angular frequency.
static chain filled_line(double complex s, double length, double complex permittivity, double permeability) {
    const double complex turn = s * length * csqrt(permittivity * permeability) / WM_LIGHT_SPEED,
                         impedance = 50 * csqrt(permeability / permittivity);
    return (chain){ccosh(turn), impedance * csinh(turn), csinh(turn) / impedance, ccosh(turn)};
}

// Admittances across the empty line, evenly spaced between its ends.
static chain loaded_line(double complex s, const double complex *admittances, size_t count) {
    const chain section = filled_line(s, 2.0 / (double)(count + 1), 1, 1);
    chain whole = section;
    for (size_t index = 0; index < count; index++)
        whole = join(join(whole, (chain){1, 0, admittances[index], 1}), section);
    return whole;
}

static double complex s_of(size_t row) {
    return CMPLX(0, 2 * WM_PI * 20e6 * (double)(row + 1));
}

// The largest error of the four entries, with 50 ohm at the first port and `second` at the other.
static double scattering_error(const char *folder, chain (*exact)(double complex s), double second) {
    double largest = 0;
    for (size_t row = 0; row < FREQUENCIES; row++) {
        const chain m = exact(s_of(row));
        const double complex sum = m.a * second + m.b + m.c * 50 * second + m.d * 50;
        const double complex errors[] = {
            read_entry(folder, "S", "S11", row) - (2 * (m.a * second + m.b) / sum - 1),
            read_entry(folder, "S", "S22", row) - (2 * (m.d * 50 + m.b) / sum - 1),
            read_entry(folder, "S", "S21", row) - 2 * sqrt(50 * second) / sum,
            read_entry(folder, "S", "S12", row) - 2 * sqrt(50 * second) / sum};
        for (size_t entry = 0; entry < WM_COUNT(errors); entry++)
            largest = isnan(cabs(errors[entry])) ? INFINITY : fmax(largest, cabs(errors[entry]));
    }
    return largest;
}

static const char *run_line(const char *options) {
    return run_case(1, write_case(line_case), options);
}

// The last four are faster than a step, in each of the ways that a series branch can be.
#define ELEMENTS                                                                                             \
    "--set 'fdtd.elements={"                                                                                 \
    "r: {lumped: {x: 0.2 m}, resistance: 400 ohm}, "                                                         \
    "l: {lumped: {x: 0.4 m}, inductance: 600 nH}, "                                                          \
    "c: {lumped: {x: 0.6 m}, capacitance: 4 pF}, "                                                           \
    "tank: {lumped: {x: 0.8 m}, resistance: 1 kohm, inductance: 200 nH, capacitance: 12 pF, connection: "    \
    "parallel}, "                                                                                            \
    "trap: {lumped: {x: 1 m}, resistance: 60 ohm, inductance: 400 nH, capacitance: 5 pF, connection: "       \
    "series}, "                                                                                              \
    "rl: {lumped: {x: 1.2 m}, resistance: 500 ohm, inductance: 4 nH, connection: series}, "                  \
    "rc: {lumped: {x: 1.4 m}, resistance: 300 ohm, capacitance: 5 pF, connection: series}, "                 \
    "slow: {lumped: {x: 1.6 m}, resistance: 600 ohm, inductance: 3 nH, capacitance: 2 pF, connection: "      \
    "series}, "                                                                                              \
    "lc: {lumped: {x: 1.8 m}, inductance: 1 pH, capacitance: 3 pF, connection: series}}' "

static chain with_elements(double complex s) {
    const double complex admittances[] = {1 / 400.0,
                                          1 / (s * 600e-9),
                                          s * 4e-12,
                                          1e-3 + 1 / (s * 200e-9) + s * 12e-12,
                                          1 / (60 + s * 400e-9 + 1 / (s * 5e-12)),
                                          1 / (500 + s * 4e-9),
                                          1 / (300 + 1 / (s * 5e-12)),
                                          1 / (600 + s * 3e-9 + 1 / (s * 2e-12)),
                                          1 / (s * 1e-12 + 1 / (s * 3e-12))};
    return loaded_line(s, admittances, WM_COUNT(admittances));
}

static void elements_converge_to_circuit_theory(void) {
    const char *coarse = run_line(ELEMENTS "--set dx=40mm"), *fine = run_line(ELEMENTS);
    const double error = reported("elements at 20 mm", scattering_error(fine, with_elements, 50));
    CHECK(error < 3e-3);
    CHECK_BETWEEN(reported("order", log2(scattering_error(coarse, with_elements, 50) / error)), 1.8, 2.2);
    CHECK(reported("reciprocity", reciprocity_error(coarse)) < 1e-5);
    CHECK(largest_gain(coarse) < 1);
    for (size_t row = 0; row < FREQUENCIES; row++) {
        const chain m = with_elements(s_of(row));
        CHECK_NEAR(cabs(read_entry(fine, "Z", "Z11", row) * m.c / m.a - 1), 0, 0.03);
        CHECK_NEAR(cabs(read_entry(fine, "Z", "Z21", row) * m.c - 1), 0, 0.03);
    }
    const char *page = read_report(fine);
    CHECK_CONTAINS(page, "Smith chart");
    CHECK_CONTAINS(page, "with port 2 driven");
    CHECK_CONTAINS(page, "reactance");
}

static void elements_on_a_graded_grid_with_unlike_ports(void) {
    const char *folder = run_line(
        ELEMENTS "--set fdtd.ports.out.impedance=75ohm --set 'fdtd.lines={x: [0.19 m, 0.2 m, "
                 "0.4 m, 0.405 m, 0.6 m, 0.8 m, 1 m, 1.013 m, 1.2 m, 1.4 m, 1.6 m, 1.8 m], y: [8 mm]}'");
    CHECK(reported("graded", scattering_error(folder, with_elements, 75)) < 3e-3);
    CHECK(reciprocity_error(folder) < 1e-5);
    const char *file = read_file(text_of("%s/probes/S.s2p", folder), NULL);
    CHECK_CONTAINS(file, "[Version] 2.0\n# Hz S RI R 50\n");
    CHECK_CONTAINS(file, "[Reference] 50 75\n");
}

static chain empty(double complex s) {
    return filled_line(s, 2, 1, 1);
}

// The generator's resistor and the matched line halve its voltage.
static void an_empty_line_loses_nothing(void) {
    const char *folder = run_line("");
    CHECK(scattering_error(folder, empty, 50) < 2e-3);
    CHECK_NEAR(reported("gain less 1", largest_gain(folder) - 1), 0, 1e-5);
    const probe_column voltage = read_probe(folder, "feed", "voltage"),
                       current = read_probe(folder, "feed", "current");
    CHECK_BETWEEN(largest_magnitude(voltage), 0.35, 0.5);
    for (size_t row = 0; row < voltage.count; row++)
        CHECK_NEAR(voltage.values[row], 50 * current.values[row], 2e-3);
}

static chain with_films(double complex s) {
    return loaded_line(s, (const double complex[]){1 / (gap * 377), 1 / (gap * 1000), 1 / (gap * 1500)}, 3);
}

static void resistive_sheets_are_shunts(void) {
    const char *folder =
        run_line("--set 'fdtd.sheets={a: {x: 0.5 m, resistance: 377}, hidden: {x: 1 m, resistance: 1}, "
                 "b: {x: 1 m, resistance: 1 kohm}, c: {x: 1.5 m, circle: {center: [1 m, 0], radius: 1 m}, "
                 "resistance: 1500 ohm}}'");
    CHECK(reported("films", scattering_error(folder, with_films, 50)) < 2e-3);
}

static void a_perfect_sheet_is_a_short(void) {
    const char *folder = run_line("--set 'fdtd.sheets={wall: {x: 0.5 m}}'");
    for (size_t row = 0; row < FREQUENCIES; row++) {
        CHECK_NEAR(cabs(read_entry(folder, "S", "S11", row) + cexp(-s_of(row) / WM_LIGHT_SPEED)), 0, 3e-3);
        CHECK(read_entry(folder, "S", "S21", row) == 0);
    }
    CHECK_CONTAINS(read_report(folder), "Smith chart");
}

// A slab that takes no room. The foil is from 0.4 to 1.3 skin depths thick, and then from 7 to 21, where
// nothing passes. What it absorbs comes from one side.
static void a_metal_sheet_has_a_skin_effect(void) {
    static const double thicknesses[] = {6e-4, 1e-2};
    for (size_t index = 0; index < WM_COUNT(thicknesses); index++) {
        const double thickness = thicknesses[index];
        const char *folder = run_line(
            text_of("--set 'fdtd.sheets={foil: {x: 1 m, material: carbon, thickness: %g}}'", thickness));
        double passed = 0, absorbed = 0;
        for (size_t row = 0; row < FREQUENCIES; row++) {
            const chain side = filled_line(s_of(row), 1, 1, 1),
                        m = join(join(side, filled_line(s_of(row), thickness,
                                                        5.8e3 / (s_of(row) * WM_VACUUM_PERMITTIVITY), 1)),
                                 side);
            const double complex sum = m.a + m.b / 50 + m.c * 50 + m.d, back = 2 * (m.a + m.b / 50) / sum - 1;
            passed =
                fmax(passed, cabs(read_entry(folder, "S", "S21", row) - 2 / sum) / fmax(cabs(2 / sum), 1e-3));
            absorbed =
                fmax(absorbed, fabs((1 - cabs(read_entry(folder, "S", "S11", row))) / (1 - cabs(back)) - 1));
        }
        CHECK_BETWEEN(reported("transmission", passed), 1e-9, index == 0 ? 0.1 : 0.01);
        CHECK_BETWEEN(reported("absorption", absorbed), 1e-9, 0.02);
    }
}

static chain in_crystal(double complex s) {
    return filled_line(s, 2, 2.25 + 1e-3 / (s * WM_VACUUM_PERMITTIVITY), 1.44);
}

static void each_component_sees_its_own_axis(void) {
    CHECK(reported("anisotropic background",
                   scattering_error(run_line("--set dx=10mm --set fdtd.background=crystal"), in_crystal,
                                    50)) < 3e-3);
}

static chain in_tuned_board(double complex s) {
    return filled_line(s, 2, 4 + 4 * 0.03 * 2 * WM_PI * 100e6 / s, 1);
}

// A constant loss tangent makes the permittivity a power of the frequency (Kramers and Kronig).
static chain in_board(double complex s) {
    const double angle = atan(0.03), middle = 2 * WM_PI * sqrt(20e6 * 200e6);
    return filled_line(s, 2, 4 / cos(angle) * cpow(s / middle, -2 * angle / WM_PI), 1);
}

static void a_loss_tangent_holds_where_it_is_asked_for(void) {
    CHECK(reported("at one frequency", scattering_error(run_line("--set dx=10mm --set fdtd.background=tuned"),
                                                        in_tuned_board, 50)) < 4e-3);
    CHECK(reported("across the band", scattering_error(run_line("--set dx=10mm --set fdtd.background=board"),
                                                       in_board, 50)) < 4e-3);
    for (int power = 0; power < 9; power++) {
        const double ratio = 1.2 * pow(3, power);
        const wm_loss_fit fit = wm_loss_fit_find(4.4, 0.02, (const double[]){1e9, 1e9 * ratio});
        const wm_optics optics = {
            .permittivity = fit.permittivity, .poles = fit.poles, .pole_count = fit.pole_count};
        CHECK_NEAR(creal(wm_optics_permittivity(&optics, 1e9 * sqrt(ratio))), 4.4, 1e-9);
        for (int sample = 0; sample <= 50; sample++) {
            const double complex value = wm_optics_permittivity(&optics, 1e9 * pow(ratio, sample / 50.0));
            CHECK_NEAR(cimag(value) / creal(value), 0.02, 0.02 * 0.021);
        }
    }
}

int main(int argc, char **argv) {
    const test_case tests[] = {
        TEST(elements_converge_to_circuit_theory), TEST(elements_on_a_graded_grid_with_unlike_ports),
        TEST(an_empty_line_loses_nothing),         TEST(resistive_sheets_are_shunts),
        TEST(a_perfect_sheet_is_a_short),          TEST(a_metal_sheet_has_a_skin_effect),
        TEST(each_component_sees_its_own_axis),    TEST(a_loss_tangent_holds_where_it_is_asked_for)};
    return RUN_TESTS(argc, argv, tests);
}

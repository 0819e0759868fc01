// The energy in poles and lumped elements, which `time.decay` must wait for.
#include "engine/case/optics.h"
#include "tests/support/fdtd_cases.h"

#include <math.h>

// Lossless and closed, with a surface that cuts the cells.
static const char box_case[] =
    "wavemote: 1\n"
    "report: none\n"
    "precision: double\n"
    "domain: {min: [0, 0, 0], max: [22 mm, 16 mm, 12 mm]}\n"
    "time: {end: 3 ns}\n"
    "materials:\n"
    "  crystal: {permittivity: 2, lorentz: {strength: 3, frequency: 9 GHz}, drude: {plasma_frequency: 5 "
    "GHz}}\n"
    "fdtd:\n"
    "  spacing: 2 mm\n"
    "  lines: {y: [3 mm, 4 mm]}\n"
    "  boundaries: {x: pec, y: pmc, z: periodic}\n"
    "  bodies: {ball: {material: crystal, sphere: {center: [9 mm, 5 mm, 6 mm], radius: 5.5 mm}}}\n"
    "  elements:\n"
    "    tank: {lumped: {x: 18 mm, y: 12 mm, z: [2 mm, 4 mm]}, inductance: 2 nH, capacitance: 0.2 pF, "
    "connection: series}\n"
    "  sources: {kick: {dipole: [15 mm, 9 mm, 5 mm], field: Ez, pulse: {frequency: [2 GHz, 12 GHz]}}}\n"
    "probes: {held: {energy: all, every: 0.1 ns}}\n";

static const char trap_case[] = "wavemote: 1\n"
                                "report: none\n"
                                "domain: {min: [0, 0], max: [60 mm, 2 mm]}\n"
                                "time: {end: 1.5 us, decay: 1e-5}\n"
                                "fdtd:\n"
                                "  spacing: 2 mm\n"
                                "  boundaries: {x: pmc, y: pec}\n"
                                "  ports:\n"
                                "    input: {lumped: {x: 2 mm, y: [0, 2 mm]}, impedance: 0.7535 ohm}\n"
                                "    output: {lumped: {x: 58 mm, y: [0, 2 mm]}, impedance: 0.7535 ohm}\n"
                                "  elements:\n"
                                "    trap: {lumped: {x: 30 mm, y: [0, 2 mm]}, inductance: 11 nH, "
                                "capacitance: 13.6 pF, connection: series}\n"
                                "  sources: {drive: {port: input, pulse: {frequency: [0, 1.5 GHz]}}}\n"
                                "probes: {S: {s_parameters: all, frequency: [411.5 MHz]}}\n";

static const char line_case[] =
    "wavemote: 1\n"
    "report: none\n"
    "domain: {min: [-40 um, 0], max: [60 um, 2 um]}\n"
    "time: {end: 1 ns, decay: 1e-5}\n"
    "materials: {crystal: {lorentz: {strength: 0.001, frequency: 1.4 THz, damping: 8 GHz}}}\n"
    "fdtd:\n"
    "  spacing: 2 um\n"
    "  boundaries: {x: pml, y: periodic}\n"
    "  bodies: {film: {material: crystal, box: {min: [0, 0], max: [20 um, 2 um]}}}\n"
    "  sources: {wave: {plane_wave: {x: -30 um, direction: +x}, field: Ez, pulse: {frequency: [0.6 THz, 2.2 "
    "THz]}}}\n"
    "probes: {T: {transmittance: {x: 40 um}, frequency: [1.4 THz]}}\n";

static void a_box_with_poles_and_elements_keeps_its_energy(void) {
    const probe_column held = read_probe(CHECK_SAME_ON_RANKS(write_case(box_case), "", 3), "held", "energy");
    const double last = held.values[held.count - 1];
    REQUIRE(held.count > 25 && last > 0);
    for (size_t row = 10; row < held.count; row++)
        CHECK_NEAR(held.values[row] / last, 1, 1e-10);
}

// A series L-C shorts the line at 1 / (2 pi sqrt(L C)).
static void decay_waits_for_a_trap(void) {
    const char *folder = run_case(1, write_case(trap_case), "");
    CHECK_BETWEEN(reported("notch", last_value(folder, "S", "S21_dB")), -INFINITY, -35);
    CHECK_BETWEEN(summary_number(folder, "time"), 0, 1e-6);
}

static void decay_waits_for_a_narrow_line(void) {
    const double complex index = csqrt(CMPLX(1, 0.001 * 1400 / 8)), face = (1 - index) / (1 + index),
                         crossing = cexp(2 * WM_PI * I * index * 1.4e12 * 20e-6 / WM_LIGHT_SPEED);
    const double exact = pow(cabs((1 - face * face) * crossing / (1 - cpow(face * crossing, 2))), 2);
    const char *folder = run_case(1, write_case(line_case), "");
    CHECK_NEAR(reported("absorbed", (1 - last_value(folder, "T", "transmittance")) / (1 - exact)), 1, 0.01);
    CHECK_BETWEEN(summary_number(folder, "time"), 0, 0.9e-9);
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(a_box_with_poles_and_elements_keeps_its_energy),
                               TEST(decay_waits_for_a_trap), TEST(decay_waits_for_a_narrow_line)};
    return RUN_TESTS(argc, argv, tests);
}

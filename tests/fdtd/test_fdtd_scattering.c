// Plane waves at any angle, cross-sections and absorbed power, against exact solutions.
#include "engine/case/optics.h"
#include "tests/support/mie.h"
#include "tests/support/pages.h"
#include "tests/support/probe_values.h"

#include <math.h>

// The shortest wavelength spans 10 cells.
static const char empty_box[] = "wavemote: 1\n"
                                "domain: {min: [0, 0, 0], max: [26 mm, 24 mm, 22 mm]}\n"
                                "time: {end: 2 ns, decay: 1e-10}\n"
                                "materials: {glass: {index: 1.5}}\n"
                                "fdtd:\n"
                                "  spacing: 1 mm\n"
                                "  pml_cells: 6\n"
                                "  background: glass\n"
                                "  sources:\n"
                                "    wave:\n"
                                "      plane_wave: {box: {min: [3 mm, 3 mm, 3 mm], max: [23 mm, 21 mm, 19 "
                                "mm]}, direction: [2, -1, 0.6]}\n"
                                "      field: [0, 1, 1]\n"
                                "      pulse: {frequency: [5 GHz, 19.9 GHz]}\n"
                                "probes:\n"
                                "  all: {fields: {z: 11 mm}, field: E, frequency: [10 GHz, 19.9 GHz]}\n"
                                "  above: {fields: {z: 21 mm}, field: E, frequency: [10 GHz, 19.9 GHz]}\n"
                                "  corner: {fields: [5 mm, 19 mm, 5 mm], field: E, frequency: 5 GHz}\n";

// The largest E outside the box in decibels, at one of the two frequencies.
static double leak(const char *folder, size_t frequency) {
    static const char *const columns[] = {"Ex_real",      "Ex_imaginary", "Ey_real",
                                          "Ey_imaginary", "Ez_real",      "Ez_imaginary"};
    double largest = 0;
    for (int above = 0; above < 2; above++) {
        const char *probe = above ? "above" : "all";
        const probe_column x = read_probe(folder, probe, "x"), y = read_probe(folder, probe, "y");
        double *squares = scratch_memory(x.count, sizeof *squares);
        for (size_t column = 0; column < WM_COUNT(columns); column++) {
            const probe_column part = read_probe(folder, probe, columns[column]);
            for (size_t row = 0; row < x.count; row++)
                squares[row] += part.values[row] * part.values[row];
        }
        for (size_t row = frequency * x.count / 2; row < (frequency + 1) * x.count / 2; row++)
            if (above || fabs(x.values[row] - 13e-3) > 10.6e-3 || fabs(y.values[row] - 12e-3) > 9.6e-3)
                largest = squares[row] <= largest ? largest : squares[row];
    }
    return reported(text_of("leak at %d cells a wavelength, dB", frequency ? 10 : 20), 10 * log10(largest));
}

static void an_oblique_wave_stays_in_its_box(void) {
    const char *folder = run_case(1, write_case(empty_box), "");
    CHECK(leak(folder, 0) < -85);
    CHECK(leak(folder, 1) < -60);
    // The signal is the field at the first corner, from which the probe lies 2 mm along each axis.
    const double length = sqrt(5.36), way[3] = {2 / length, -1 / length, 0.6 / length},
                 along = way[1] + way[2];
    const double complex phase = cexp(I * 2 * WM_PI * 5e9 * 1.5 / WM_LIGHT_SPEED * 2e-3 * 3.6 / length);
    for (int axis = 0; axis < 3; axis++) {
        const double exact = ((axis > 0) - along * way[axis]) / sqrt(2 - along * along);
        CHECK_NEAR(cabs(probe_phasor(folder, "corner", text_of("E%c", "xyz"[axis]), 0) - exact * phase), 0,
                   0.003);
    }
}

static void an_axial_wave_stays_in_a_graded_box(void) {
    const char *folder = run_case(1, write_case(empty_box),
                                  "--set fdtd.sources.wave.plane_wave.direction=-y --set 'fdtd.lines={x: [11 "
                                  "mm, 11.5 mm], y: [3 mm, 3.6 mm, 21 mm]}'");
    CHECK(leak(folder, 1) < -100);
}

static void a_sphere_follows_mie(void) {
    double scattering = 0, echo = 0;
    sphere_errors("--set dx=20nm --set time.decay=1e-5 --set 'fdtd.mirrors={y: pmc, z: pec}'", &scattering,
                  &echo);
    CHECK(scattering < 0.03);
    CHECK(echo < 0.15);
}

static void a_gold_cylinder_follows_mie(void) {
    const char *folder =
        run_case(1, source_path("cases/gold_cylinder.yaml"), "--set dx=2nm --set angle=200deg");
    CHECK(cylinder_error(folder, false) < 0.03);
    CHECK(cylinder_error(folder, true) < 0.03);
    CHECK(cylinder_pattern_error(folder, 200 * WM_PI / 180) < 0.03);
    const probe_column heat = read_probe(folder, "heat", "absorbed_power");
    double sum = 0;
    for (size_t row = 0; row < heat.count; row++)
        sum += heat.values[row] * 2e-9 * 2e-9;
    // The wave's H is 1 A/m, and row 10 is at 500 nm.
    CHECK_NEAR(reported("heat over absorption",
                        sum / (WM_VACUUM_IMPEDANCE / 2) / probe_value(folder, "absorbed", "absorption", 10)),
               1, 0.002);
    const char *page = read_report(folder);
    CHECK_CONTAINS(page, "radar cross section (dB m) against φ");
    CHECK_CONTAINS(page, "absorbed power over x and y");
}

static const char tissue[] =
    "wavemote: 1\n"
    "domain: {min: [0, 0, 0], max: [60 mm, 12 mm, 12 mm]}\n"
    "time: {end: 20 ns, decay: 1e-9}\n"
    "materials: {muscle: {permittivity: 50, conductivity: 2, density: 1000}}\n"
    "fdtd:\n"
    "  spacing: 2 mm\n"
    "  lines: {x: {from: 10 mm, to: 60 mm, count: 101}}\n"
    "  boundaries: {x: pml, y: pmc, z: pec}\n"
    "  bodies:\n"
    "    arm: {material: muscle, box: {min: [10 mm, 0, 0], max: [60 mm, 12 mm, 12 mm]}}\n"
    "  sources:\n"
    "    wave: {plane_wave: {x: 3 mm, direction: +x}, field: Ez, pulse: {frequency: [1 GHz, 4 GHz]}}\n"
    "probes:\n"
    "  skin: {specific_absorption_rate: [10 mm, 0, 0], frequency: 2.45 GHz}\n"
    "  deep: {absorbed_power: [30.2 mm, 5 mm, 12 mm], frequency: 2.45 GHz}\n"
    "  gram: {specific_absorption_rate: {x: [10 mm, 40 mm]}, mass: 1 g, frequency: 2.45 GHz}\n"
    "  R: {reflectance: {x: 7 mm}, frequency: 2.45 GHz}\n";

static void tissue_absorbs_as_a_half_space_does(void) {
    const char *folder = run_case(1, write_case(tissue), "");
    const double angular = 2 * WM_PI * 2.45e9;
    const double complex index = csqrt(50 + I * 2 / (angular * WM_VACUUM_PERMITTIVITY));
    const double surface = pow(cabs(2 / (1 + index)), 2), decay = 2 * cimag(index) * angular / WM_LIGHT_SPEED;
    CHECK_NEAR(probe_value(folder, "R", "reflectance", 0), pow(cabs((1 - index) / (1 + index)), 2), 0.005);
    CHECK_NEAR(reported("SAR at the surface",
                        probe_value(folder, "skin", "specific_absorption_rate", 0) / (surface / 1000)),
               1, 0.02);
    CHECK_NEAR(reported("power at depth",
                        probe_value(folder, "deep", "absorbed_power", 0) / (surface * exp(-decay * 20.2e-3))),
               1, 0.02);
    // A gram is a cube of 10 mm. This point lies 15 mm deep, in the middle of the 7 x 7 nodes across.
    const size_t row = 30 + 61 * 24;
    CHECK_NEAR(probe_value(folder, "gram", "x", row), 25e-3, 1e-9);
    const double mean = surface / 1000 * exp(-decay * 15e-3) * sinh(decay * 5e-3) / (decay * 5e-3);
    CHECK_NEAR(reported("SAR over 1 g", probe_value(folder, "gram", "specific_absorption_rate", row) / mean),
               1, 0.02);
}

static const char interface[] =
    "wavemote: 1\n"
    "domain: {min: [0, 0], max: [2 um, 80 nm]}\n"
    "time: {end: 400 fs, decay: 1e-9}\n"
    "materials: {glass: {index: 2}}\n"
    "fdtd:\n"
    "  spacing: 10 nm\n"
    "  pml_cells: 24\n"
    "  boundaries: {x: pml, y: periodic}\n"
    "  bloch: {wavevector: [0, 2 * pi / 1.5 um]}\n"
    "  bodies:\n"
    "    block: {material: glass, box: {min: [1 um, 0], max: [2 um, 80 nm]}}\n"
    "  sources:\n"
    "    wave: {plane_wave: {x: 0.4 um, direction: +x}, field: Ez, pulse: {wavelength: [800 nm, 1000 nm]}}\n"
    "probes:\n"
    "  R: {reflectance: {x: 0.2 um}, wavelength: [800 nm, 1000 nm]}\n"
    "  T: {transmittance: {x: 1.5 um}, wavelength: [800 nm, 1000 nm]}\n";

static void a_wave_between_bloch_sides_follows_fresnel(void) {
    for (int magnetic = 0; magnetic < 2; magnetic++) {
        const char *folder =
            run_case(1, write_case(interface), magnetic ? "--set fdtd.sources.wave.field=Hz" : "");
        for (size_t row = 0; row < 2; row++) {
            const double sine = (row ? 1000 : 800) / 1500.0, near = sqrt(1 - sine * sine),
                         far = sqrt(4 - sine * sine) / (magnetic ? 4 : 1);
            const double exact = pow((near - far) / (near + far), 2);
            CHECK_NEAR(reported("R less Fresnel's", probe_value(folder, "R", "reflectance", row) - exact), 0,
                       0.002);
            CHECK_NEAR(probe_value(folder, "T", "transmittance", row), 1 - exact, 0.002);
        }
    }
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(an_oblique_wave_stays_in_its_box),
                               TEST(an_axial_wave_stays_in_a_graded_box),
                               TEST(a_sphere_follows_mie),
                               TEST(a_gold_cylinder_follows_mie),
                               TEST(tissue_absorbs_as_a_half_space_does),
                               TEST(a_wave_between_bloch_sides_follows_fresnel)};
    return RUN_TESTS(argc, argv, tests);
}

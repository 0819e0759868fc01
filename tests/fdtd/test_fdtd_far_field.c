// Far fields of currents, against those of the Hertzian dipole and the line current.
#include "engine/case/optics.h"
#include "tests/support/pages.h"
#include "tests/support/probe_values.h"

#include <math.h>

static const char *run_dipole(const char *options) {
    return run_case(1, source_path("cases/short_dipole.yaml"), options);
}

static void check_power_balance(const char *folder) {
    double worst = 0;
    for (size_t row = 0; row < 5; row++) {
        const double ratio =
            probe_value(folder, "totals", "radiated_power", row) / probe_value(folder, "near", "flux", row);
        CHECK_NEAR(ratio, 1, 0.002);
        worst = fmax(worst, fabs(ratio - 1));
    }
    reported("far power over near flux, less 1", worst);
    CHECK(reported("efficiency less 1", largest_departure(read_probe(folder, "totals", "efficiency"), 1)) <
          0.005);
}

static void a_short_dipole_has_directivity_one_and_a_half(void) {
    const char *folder = run_dipole("");
    CHECK(reported("directivity over 1.5, less 1",
                   largest_departure(read_probe(folder, "totals", "directivity"), 1.5) / 1.5) < 0.01);
    CHECK(largest_departure(read_probe(folder, "totals", "gain"), 1.5) < 0.015);
    CHECK(largest_departure(read_probe(folder, "totals", "peak_theta"), WM_PI / 2) < 0.01);
    check_power_balance(folder);
    const char *eighth = run_dipole("--set 'fdtd.mirrors={x: pmc, y: pmc, z: pec}' --set report=none");
    CHECK(largest_difference(read_probe(eighth, "pattern", "gain"), read_probe(folder, "pattern", "gain")) <
          1e-5);
    const char *page = read_report(folder);
    CHECK_CONTAINS(page, "gain (dBi) against θ");
    CHECK_CONTAINS(page, "gain below the peak over φ and θ");
}

// The phase counts from the origin.
static void a_dipole_on_a_graded_grid_has_the_exact_field(void) {
    const char *folder = run_dipole(
        "--set 'fdtd.sources.antenna.dipole=[3 mm, -4.4 mm, 1 mm]' --set fdtd.sources.antenna.field=Hx "
        "--set fdtd.sources.antenna.amplitude=1 --set 'fdtd.lines={y: [-12 mm, -10.8 mm, 12 mm], z: [-12 mm, "
        "11 mm, 12 mm]}' "
        "--set 'probes.pattern.theta=[30 deg, 110 deg]' --set 'probes.pattern.phi=[20 deg, 250 deg]'");
    check_power_balance(folder);
    const double k = 2 * WM_PI * 4e9 / WM_LIGHT_SPEED;
    for (size_t row = 0; row < 4; row++) {
        const double theta = probe_value(folder, "pattern", "theta", row),
                     phi = probe_value(folder, "pattern", "phi", row);
        const double ahead = sin(theta) * (3e-3 * cos(phi) - 4.4e-3 * sin(phi)) + 1e-3 * cos(theta);
        const double complex unit = -I * k / (4 * WM_PI) * cexp(-I * k * ahead);
        CHECK_NEAR(cabs(probe_phasor(folder, "pattern", "Etheta", row) / unit - sin(phi)), 0, 0.01);
        CHECK_NEAR(cabs(probe_phasor(folder, "pattern", "Ephi", row) / unit - cos(theta) * cos(phi)), 0,
                   0.01);
    }
}

// Balanis, Antenna Theory, section 4.7: a vertical dipole at a height h over a perfect conductor.
static void a_wall_adds_an_image(void) {
    const char *box = "{min: [-12 mm, -12 mm, -16 mm], max: [12 mm, 12 mm, 12 mm]}";
    const char *folder =
        run_dipole(text_of("--set 'fdtd.boundaries={z: [pec, pml]}' --set 'probes.totals.radiation=%s' "
                           "--set 'probes.near.flux=%s' --set 'probes.pattern.theta=100 deg'",
                           box, box));
    check_power_balance(folder);
    for (size_t row = 0; row < 5; row++) {
        const double x = 4 * WM_PI * probe_value(folder, "totals", "frequency", row) / WM_LIGHT_SPEED * 16e-3;
        const double exact = 2 / (1.0 / 3 - cos(x) / (x * x) + sin(x) / (x * x * x));
        CHECK_NEAR(reported("directivity over the exact one",
                            probe_value(folder, "totals", "directivity", row) / exact),
                   1, 0.01);
    }
    CHECK(largest_magnitude(read_probe(folder, "pattern", "gain")) == 0);
}

static const char pair_of_lines[] =
    "wavemote: 1\n"
    "domain: {min: [-60 mm, -30 mm], max: [60 mm, 30 mm]}\n"
    "time: {end: 10 ns, decay: 1e-10}\n"
    "materials: {glass: {index: 1.5}}\n"
    "fdtd:\n"
    "  spacing: 1 mm\n"
    "  background: glass\n"
    "  sources:\n"
    "    left: {dipole: [-40 mm, 0], field: Ez, pulse: {frequency: [2 GHz, 6 GHz]}}\n"
    "    right: {dipole: [30 mm, 10 mm], field: Ez, amplitude: -0.5, pulse: {frequency: [2 GHz, 6 GHz]}}\n"
    "probes:\n"
    "  pattern: {far_field: {center: [0, 0], size: [100 mm, 50 mm]}, frequency: 4 GHz, phi: [10 deg, 100 "
    "deg, 235 deg]}\n"
    "  totals: {radiation: {center: [0, 0], size: [100 mm, 50 mm]}, frequency: 4 GHz}\n";

static void line_currents_interfere(void) {
    const char *folder = run_case(1, write_case(pair_of_lines), "");
    const double k = 2 * WM_PI * 4e9 * 1.5 / WM_LIGHT_SPEED, impedance = WM_VACUUM_IMPEDANCE / 1.5;
    const double complex unit = -impedance * sqrt(k / (8 * WM_PI)) * cexp(-I * WM_PI / 4);
    for (size_t row = 0; row < 3; row++) {
        const double phi = probe_value(folder, "pattern", "phi", row);
        const double complex sum =
            cexp(I * k * 40e-3 * cos(phi)) - 0.5 * cexp(-I * k * (30e-3 * cos(phi) + 10e-3 * sin(phi)));
        CHECK_NEAR(cabs(probe_phasor(folder, "pattern", "Ez", row) / unit - sum), 0, 0.01);
    }
    const double mean = 1.25 - j0(k * hypot(70e-3, 10e-3));
    CHECK_NEAR(probe_value(folder, "totals", "radiated_power", 0) / (k * impedance / 8 * mean), 1, 0.005);
    CHECK_NEAR(probe_value(folder, "totals", "directivity", 0), 2.25 / mean, 0.01);
    CHECK_NEAR(probe_value(folder, "totals", "efficiency", 0), 1, 0.002);
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(a_short_dipole_has_directivity_one_and_a_half),
                               TEST(a_dipole_on_a_graded_grid_has_the_exact_field),
                               TEST(a_wall_adds_an_image), TEST(line_currents_interfere)};
    return RUN_TESTS(argc, argv, tests);
}

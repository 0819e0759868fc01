// Absorbing layers with dispersive bodies in them, and round a domain far smaller than the wavelength.
#include "engine/case/optics.h"
#include "tests/support/probe_values.h"

#include <math.h>

static const char film_case[] =
    "wavemote: 1\n"
    "report: none\n"
    "checkpoint: none\n"
    "parameters: {half: 10 nm}\n"
    "domain: {min: [-0.2 um, -0.16 um], max: [0.2 um, 0.16 um]}\n"
    "time: {end: 1 ns}\n"
    "materials:\n"
    "  oxide: {permittivity: 4, drude: {plasma_frequency: 480 THz, damping: 2 THz}}\n"
    "  ideal: {drude: {plasma_frequency: 300 THz}}\n"
    "  hard: {drude: {plasma_frequency: 1000 THz}}\n"
    "  polar: {lorentz: {strength: 10, frequency: 100 THz}}\n"
    "  glass: {index: 2.5}\n"
    "fdtd:\n"
    "  spacing: 20 nm\n"
    "  bodies: {film: {material: ideal, box: {min: [-1 um, -half], max: [1 um, half]}}}\n"
    "  sources: {kick: {dipole: [0.1 um, 60 nm], field: Ey, pulse: {frequency: [130 THz, 240 THz]}}}\n"
    "probes: {held: {energy: all, every: 50 fs}}\n";

static const char guide_case[] =
    "wavemote: 1\n"
    "report: none\n"
    "domain: {min: [0, -1 um], max: [0.3 um, 1 um]}\n"
    "time: {end: 250 fs}\n"
    "materials: {metal: {drude: {plasma_frequency: 2100 THz}}, glass: {index: 1.5}}\n"
    "fdtd:\n"
    "  spacing: 20 nm\n"
    "  background: silica\n"
    "  bodies: {guide: {material: silicon, box: {min: [0, -110 nm], max: [0.3 um, 110 nm]}}}\n"
    "  sources: {feed: {mode: {x: 50 nm}, field: Ez, pulse: {wavelength: [1250 nm, 1700 nm]}}}\n"
    "probes: {out: {mode: {x: 200 nm}, wavelength: [1300 nm, 1650 nm]}}\n";

static const char dipole_case[] = "wavemote: 1\n"
                                  "report: none\n"
                                  "domain: {min: [-0.1 m, -0.1 m, -0.1 m], max: [0.1 m, 0.1 m, 0.1 m]}\n"
                                  "time: {end: 250 ns}\n"
                                  "fdtd:\n"
                                  "  spacing: 20 mm\n"
                                  "  sources: {current: {dipole: [20 mm, -13 mm, 10 mm], field: Ez, pulse: "
                                  "{frequency: [10 MHz, 70 MHz]}}}\n"
                                  "probes: {power: {flux: {center: [0, 0, 0], size: [0.16 m, 0.16 m, 0.16 "
                                  "m]}, frequency: [10 MHz, 15 MHz, 50 MHz]}}\n";

static const char *const scenes[] = {
    "",
    "--set fdtd.bodies.film.material=oxide --set half=40nm",
    "--set fdtd.bodies.film.material=polar --set half=40nm",
    "--set fdtd.bodies.film.material=glass --set fdtd.background=ideal --set half=40nm",
    "--set fdtd.bodies.film.material=hard",
    "--set fdtd.bodies.film.material=silver --set fdtd.background=silica",
    "--set fdtd.bodies.film.material=silicon --set fdtd.background=silica --set half=40nm",
    "--set fdtd.bodies.film.material=glass --set fdtd.background=silicon --set half=20nm"};

// A passive scene never regains energy. The floor is that of the static fields which rounding leaves.
static void check_decays(const char *path, const char *options, int steps) {
    const probe_column held =
        read_probe(run_case(1, path, text_of("%s --steps %d", options, steps)), "held", "energy");
    const double floor = 1e-7 * largest_magnitude(held);
    REQUIRE(held.count > 8);
    for (size_t row = 4; row < held.count; row++)
        CHECK(held.values[row] <= 1.05 * held.values[row / 2 + 1] + floor);
}

// Each of these blows up within 5,000 steps in layers that do not damp.
static void backward_waves_do_not_grow(void) {
    for (size_t scene = 0; scene < 4; scene++)
        check_decays(write_case(film_case), scenes[scene], 10000);
}

static void nothing_grows_in_a_million_steps(void) {
    for (size_t scene = 0; scene < WM_COUNT(scenes); scene++)
        check_decays(write_case(film_case), scenes[scene], 1000000);
}

static void a_wire_does_not_grow(void) {
    for (int dense = 0; dense < 2; dense++)
        check_decays(write_case(film_case),
                     text_of("--set 'domain={min: [0, 0, 0], max: [0.08 um, 0.1 um, 0.1 um]}' --set "
                             "materials.ideal.drude.plasma_frequency=%dTHz "
                             "--set 'fdtd.bodies.film={material: ideal, cylinder: {from: [-1 um, 43 nm, 52 "
                             "nm], to: [1 um, 43 nm, 52 nm], radius: 30 nm}}' "
                             "--set 'fdtd.sources.kick.dipole=[30 nm, 85 nm, 70 nm]'",
                             dense ? 2100 : 300),
                     200000);
}

static double reflection(const char *options) {
    return 10 * log10(largest_magnitude(
                    read_probe(run_case(1, write_case(guide_case), options), "out", "backward_power")));
}

static void damped_guides_reflect_little(void) {
    CHECK_BETWEEN(reported("silicon, dB", reflection("")), -INFINITY, -60);
    CHECK_BETWEEN(reported("metal gap, dB",
                           reflection("--set fdtd.background=metal --set fdtd.bodies.guide.material=glass "
                                      "--set fdtd.sources.feed.field=Hz --set fdtd.spacing=10nm "
                                      "--set 'domain={min: [0, -0.3 um], max: [0.3 um, 0.3 um]}'")),
                  -INFINITY, -36);
}

static void damping_has_the_same_bits_on_ranks(void) {
    const char *path = write_case(film_case),
               *options = "--set 'checkpoint={steps: 1000}' --set fdtd.bodies.film.material=silver";
    CHECK_SAME_AFTER_RESUME(run_case(1, path, text_of("%s --steps 600", options)), path, options, 2, 1);
}

// The power is `scale` times the wavenumber to `order`.
static void check_power(const char *options, double scale, int order) {
    const char *folder = run_case(1, write_case(dipole_case), options);
    for (size_t row = 0; row < 3; row++) {
        const double wavenumber = 2 * WM_PI * probe_value(folder, "power", "frequency", row) / WM_LIGHT_SPEED;
        CHECK_NEAR(
            reported("power", probe_value(folder, "power", "flux", row) / (scale * pow(wavenumber, order))),
            1, 0.01);
    }
}

static void a_line_dipole_radiates_in_a_tiny_domain(void) {
    check_power("--set 'domain={min: [-0.04 m, -0.04 m], max: [0.04 m, 0.04 m]}' --set fdtd.spacing=10mm "
                "--set 'fdtd.sources.current.dipole=[3 mm, 10 mm]' --set fdtd.sources.current.field=Ex "
                "--set 'probes.power.flux={center: [0, 0], size: [0.06 m, 0.06 m]}'",
                WM_VACUUM_IMPEDANCE / 16, 1);
}

static void a_dipole_radiates_in_a_tiny_domain(void) {
    check_power("", WM_VACUUM_IMPEDANCE / (12 * WM_PI), 2);
    check_power("--set 'materials={oil: {index: 1.5}}' --set fdtd.background=oil --set "
                "fdtd.sources.current.field=Hx --set 'fdtd.lines={x: [0, 15 mm]}'",
                pow(1.5, 3) / (12 * WM_PI * WM_VACUUM_IMPEDANCE), 2);
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(backward_waves_do_not_grow),
                               TEST(damped_guides_reflect_little),
                               TEST(damping_has_the_same_bits_on_ranks),
                               TEST(a_line_dipole_radiates_in_a_tiny_domain),
                               LONG_TEST(nothing_grows_in_a_million_steps),
                               LONG_TEST(a_wire_does_not_grow),
                               LONG_TEST(a_dipole_radiates_in_a_tiny_domain)};
    return RUN_TESTS(argc, argv, tests);
}

// Modes of guides and Gaussian beams, against exact solutions.
#include "engine/case/optics.h"
#include "tests/support/probe_values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char slab[] =
    "wavemote: 1\n"
    "parameters: {dx: 20 nm, half: 110 nm}\n"
    "domain: {min: [0, -2 um], max: [2 um, 2 um]}\n"
    "time: {end: 1 ps, decay: 1e-10}\n"
    "materials: {silicon: {index: 3.476}, silica: {index: 1.444}}\n"
    "fdtd:\n"
    "  spacing: dx\n"
    "  background: silica\n"
    "  bodies:\n"
    "    core: {material: silicon, box: {min: [0, -half], max: [2 um, half]}}\n"
    "  sources:\n"
    "    feed: {mode: {x: 0.41 um}, field: Ez, pulse: {wavelength: [1.3 um, 1.8 um]}}\n"
    "probes:\n"
    "  behind: {mode: {x: 0.2 um}, wavelength: [1.3 um, 1.55 um, 1.8 um]}\n"
    "  ahead: {mode: {x: 1.715 um}, wavelength: [1.3 um, 1.55 um, 1.8 um]}\n"
    "  T: {transmittance: {x: 1.5 um}, wavelength: [1.3 um, 1.55 um, 1.8 um]}\n"
    "  shape: {mode_profile: {x: 0.41 um}, wavelength: 1.55 um}\n";

// By bisection of the slab's equation; `number` counts from 1.
static double slab_index(double half, double wavelength, int number, bool magnetic) {
    const double core = 3.476, cladding = 1.444;
    double low = cladding, high = core;
    for (int step = 0; step < 60; step++) {
        const double index = (low + high) / 2, inside = sqrt(core * core - index * index);
        const double outside =
            sqrt(index * index - cladding * cladding) * (magnetic ? pow(core / cladding, 2) : 1);
        *(2 * WM_PI / wavelength * half * inside > atan(outside / inside) + (number - 1) * WM_PI / 2
              ? &low
              : &high) = index;
    }
    return low;
}

// What `wavemote check` says of a source or a probe.
static double checked_index(const char *text, const char *name, const char *options) {
    const char *output = REQUIRE_EXIT(run_program(1, "check '%s' %s", write_case(text), options), 0).output;
    const char *lead = text_of("mode of '%s': effective index ", name), *found = strstr(output, lead);
    REQUIRE(found != NULL);
    return strtod(found + strlen(lead), NULL);
}

static void a_slab_has_its_exact_index(void) {
    for (int magnetic = 0; magnetic < 2; magnetic++) {
        double errors[2];
        for (int fine = 0; fine < 2; fine++) {
            const char *options = text_of("--set dx=%gnm --set fdtd.sources.feed.field=%s", fine ? 5 : 10.0,
                                          magnetic ? "Hz" : "Ez");
            errors[fine] = reported(
                options,
                checked_index(slab, "shape", options) / slab_index(110e-9, 1.55e-6, 1, magnetic) - 1);
        }
        CHECK_NEAR(errors[1], 0, 0.001);
        CHECK_NEAR(reported("order", log2(errors[0] / errors[1])), 2, 0.15);
    }
    CHECK_NEAR(checked_index(slab, "shape",
                             "--set dx=5nm --set half=401nm --set probes.shape.mode_profile.number=3") /
                   slab_index(401e-9, 1.55e-6, 3, false),
               1, 0.001);
}

static const char section[] = "wavemote: 1\n"
                              "domain: {min: [-12 mm, -12 mm, 0], max: [12 mm, 12 mm, 4 mm]}\n"
                              "time: {end: 1 ns}\n"
                              "materials: {glass: {index: 1.5}}\n"
                              "fdtd:\n"
                              "  spacing: 0.4 mm\n"
                              "  boundaries: {x: pec, y: pec, z: pml}\n"
                              "  sources:\n"
                              "    feed: {dipole: [8 mm, 0, 0], field: Ex, continuous: {frequency: 30 GHz}}\n"
                              "probes:\n"
                              "  shape: {mode_profile: {z: 2 mm}, frequency: 30 GHz}\n";

// K0 by its integral, and minus its slope.
static double modified_bessel(int order, double x) {
    double sum = 0;
    for (int step = 0; step < 400; step++)
        sum += 0.02 * exp(-x * cosh(0.02 * (step + 0.5))) * cosh(order * 0.02 * (step + 0.5));
    return sum;
}

// The mode HE11 of a rod of index 1.5 in vacuum (Snyder and Love, Optical Waveguide Theory, chapter 12).
static double rod_index(double size) {
    double low = 1.1, high = 1.49;
    for (int step = 0; step < 50; step++) {
        const double index = (low + high) / 2, u = size * sqrt(2.25 - index * index),
                     w = size * sqrt(index * index - 1);
        const double inner = j0(u) / (u * j1(u)) - 1 / (u * u),
                     outer = -modified_bessel(0, w) / (w * modified_bessel(1, w)) - 1 / (w * w);
        *((inner + outer) * (2.25 * inner + outer) > pow(index * (1 / (u * u) + 1 / (w * w)), 2) ? &low
                                                                                                 : &high) =
            index;
    }
    return low;
}

static void guides_in_three_dimensions_have_their_exact_index(void) {
    const double k = 2 * WM_PI * 30e9 / WM_LIGHT_SPEED, cut_off = WM_PI / 24e-3 / k;
    // TE10, TE01, TE11 and TM11, of which each pair has one index.
    CHECK_NEAR(checked_index(section, "shape", "--set probes.shape.mode_profile.number=2"),
               sqrt(1 - cut_off * cut_off), 1e-4);
    CHECK_NEAR(checked_index(section, "shape", "--set probes.shape.mode_profile.number=4"),
               sqrt(1 - 2 * cut_off * cut_off), 1e-4);
    CHECK_NEAR(checked_index(
                   section, "shape",
                   "--set fdtd.spacing=0.8mm --set fdtd.boundaries.x=periodic --set probes.shape.field=Ex"),
               sqrt(1 - cut_off * cut_off), 3e-4);
    CHECK_NEAR(checked_index(section, "shape",
                             "--set fdtd.boundaries.y=pmc --set probes.shape.field=Ex --set "
                             "probes.shape.mode_profile.number=2"),
               sqrt(1 - cut_off * cut_off), 1e-4);
    const char *rod = "cylinder: {from: [0, 0, 0], to: [0, 0, 4 mm], radius: 3.5 mm}";
    CHECK_NEAR(
        checked_index(
            section, "shape",
            text_of("--set fdtd.background=glass --set 'fdtd.bodies={rod: {material: pec, %s}}'", rod)),
        1.5, 1e-5);
    CHECK_NEAR(reported("rod, over the exact index",
                        checked_index(section, "shape",
                                      text_of("--set 'fdtd.bodies={rod: {material: glass, %s}}'", rod)) /
                            rod_index(k * 3.5e-3)),
               1, 0.002);
}

static void check_straight(const char *folder, double most_reflected) {
    CHECK(reported("transmission less 1",
                   largest_departure(read_probe(folder, "ahead", "forward_power"), 1)) < 0.002);
    CHECK(largest_departure(read_probe(folder, "T", "transmittance"), 1) < 0.002);
    const double reflected = fmax(largest_magnitude(read_probe(folder, "behind", "backward_power")),
                                  largest_magnitude(read_probe(folder, "ahead", "backward_power")));
    CHECK(reported("reflection, dB", 10 * log10(reflected)) < most_reflected);
}

static void a_straight_slab_passes_its_mode(void) {
    const char *folder = run_case(1, write_case(slab), "");
    check_straight(folder, -70);
    const double index = slab_index(110e-9, 1.55e-6, 1, false), k = 2 * WM_PI / 1.55e-6;
    // The phase counts between the true positions, with the wavenumber that cells of 20 nm give the mode.
    const double on_grid = asin(k * probe_value(folder, "ahead", "effective_index", 1) * 10e-9) / 10e-9;
    CHECK_NEAR(carg(probe_phasor(folder, "ahead", "forward_amplitude", 1) / cexp(I * on_grid * 1.305e-6)), 0,
               0.005);
    const double slope =
        (slab_index(110e-9, 1.551e-6, 1, false) - slab_index(110e-9, 1.549e-6, 1, false)) / 2e-9;
    CHECK_NEAR(probe_value(folder, "ahead", "group_index", 1), index - 1.55e-6 * slope, 0.01);
    // A slab's TE mode has the power index peak^2 (half + 1 / decay) / (2 Z0). Row 100 is at y = 0.
    const double peak =
        sqrt(2 * WM_VACUUM_IMPEDANCE / (index * (110e-9 + 1 / (k * sqrt(index * index - 1.444 * 1.444)))));
    CHECK_NEAR(cabs(probe_phasor(folder, "shape", "Ez", 100) / peak - 1), 0, 0.01);
    CHECK_NEAR(cabs(probe_phasor(folder, "shape", "Hy", 100) * WM_VACUUM_IMPEDANCE / (-index * peak) - 1), 0,
               0.01);
}

static void a_second_mode_runs_backwards_on_a_graded_grid(void) {
    const char *folder = run_case(1, write_case(slab),
                                  "--set half=300nm --set 'fdtd.lines={x: [1.6 um, 1.612 um], y: [-0.3 um, "
                                  "-0.29 um, 0.3 um]}' --set fdtd.sources.feed.field=Hz "
                                  "--set 'fdtd.sources.feed.mode={x: 1.6 um, direction: -x, number: 2}' "
                                  "--set 'probes.ahead.mode={x: 0.3 um, direction: -x, number: 2}' "
                                  "--set 'probes.behind.mode={x: 1.64 um, direction: -x, number: 2}' --set "
                                  "'probes.shape={mode: {x: 1 um, number: 1}, wavelength: 1.55 um}'");
    check_straight(folder, -50);
    CHECK(probe_value(folder, "shape", "backward_power", 0) < 1e-6);
}

static const char strip[] =
    "wavemote: 1\n"
    "domain: {min: [-0.8 um, 0, -0.64 um], max: [0.8 um, 0.64 um, 0.64 um]}\n"
    "time: {end: 1 ps, decay: 1e-8}\n"
    "fdtd:\n"
    "  spacing: 40 nm\n"
    "  pml_cells: 8\n"
    "  mirrors: {x: pec, z: pmc}\n"
    "  background: silica\n"
    "  bodies:\n"
    "    core: {material: silicon, box: {min: [-250 nm, 0, -110 nm], max: [250 nm, 0.64 um, 110 nm]}}\n"
    "  sources:\n"
    "    feed: {mode: {y: 0.16 um}, pulse: {wavelength: [1.4 um, 1.7 um]}}\n"
    "probes:\n"
    "  behind: {mode: {y: 0.04 um}, wavelength: [1.4 um, 1.55 um, 1.7 um]}\n"
    "  ahead: {mode: {y: 0.6 um}, wavelength: [1.4 um, 1.55 um, 1.7 um]}\n"
    "  T: {transmittance: {y: 0.5 um}, wavelength: [1.4 um, 1.55 um, 1.7 um]}\n";

static void a_straight_strip_passes_its_mode(void) {
    check_straight(run_case(1, write_case(strip), ""), -50);
}

static void the_bend_agrees_with_meep(void) {
    CHECK(bend_mode_error("") < 0.005);
    // Some of a sheet's radiation reaches the bend, so a mode source has a reference of its own.
    const char *folder =
        run_case(1, source_path("cases/bend_modes.yaml"), "--set probes.output.frequency.count=5");
    CHECK(reference_error(read_probe(folder, "output", "forward_power"), "bend_mode_source", "S21sq") <
          0.002);
    CHECK(reference_error(read_probe(folder, "input", "backward_power"), "bend_spectrum", "S11sq") < 0.008);
}

static const char flat_beam[] =
    "wavemote: 1\n"
    "domain: {min: [-3 um, -7 um], max: [3 um, 6 um]}\n"
    "time: {end: 300 fs, decay: 1e-8}\n"
    "materials: {glass: {index: 1.25}}\n"
    "fdtd:\n"
    "  spacing: 50 nm\n"
    "  background: glass\n"
    "  sources:\n"
    "    laser:\n"
    "      gaussian_beam: {x: -2.5 um, direction: [4, 3], focus: [0, 0], waist: 1.5 um}\n"
    "      field: Hz\n"
    "      pulse: {wavelength: [1 um, 1.5 um]}\n"
    "probes:\n"
    "  R: {reflectance: {x: -2.8 um}, wavelength: [1 um, 1.25 um, 1.5 um]}\n"
    "  T: {transmittance: {x: 0}, wavelength: [1 um, 1.25 um, 1.5 um]}\n"
    "  focus: {fields: [0, 0], field: Hz, wavelength: [1 um, 1.25 um, 1.5 um]}\n"
    "  side: {fields: [-0.9 um, 1.2 um], field: Hz, wavelength: [1 um, 1.25 um, 1.5 um]}\n";

static const char solid_beam[] =
    "wavemote: 1\n"
    "domain: {min: [-2.4 um, -2.4 um, -0.4 um], max: [2.4 um, 2.4 um, 0.8 um]}\n"
    "time: {end: 300 fs, decay: 1e-8}\n"
    "materials: {glass: {index: 1.25}}\n"
    "fdtd:\n"
    "  spacing: 80 nm\n"
    "  pml_cells: 8\n"
    "  mirrors: {x: pmc, y: pec}\n"
    "  background: glass\n"
    "  sources:\n"
    "    laser:\n"
    "      gaussian_beam: {z: 0.56 um, direction: -z, focus: [0, 0, 0], waist: 0.96 um}\n"
    "      field: Ey\n"
    "      pulse: {wavelength: [1 um, 1.5 um]}\n"
    "probes:\n"
    "  R: {reflectance: {z: 0.72 um}, wavelength: [1 um, 1.25 um, 1.5 um]}\n"
    "  T: {transmittance: {z: 0}, wavelength: [1 um, 1.25 um, 1.5 um]}\n"
    "  focus: {fields: [0, 0, 0], field: Ey, wavelength: [1 um, 1.25 um, 1.5 um]}\n"
    "  side: {fields: [0.96 um, 0, 0], field: Ey, wavelength: [1 um, 1.25 um, 1.5 um]}\n";

// `side` lies one waist from the focus, where the paraxial formula errs by about (wavelength / waist)^2 / 50.
static void check_beam(const char *text, const char *field) {
    const char *folder = run_case(1, write_case(text), "");
    CHECK(reported("beam, power that goes back", largest_magnitude(read_probe(folder, "R", "reflectance"))) <
          1e-4);
    CHECK(reported("its power less 1", largest_departure(read_probe(folder, "T", "transmittance"), 1)) <
          0.005);
    for (size_t row = 0; row < 3; row++) {
        const double complex focus = probe_phasor(folder, "focus", field, row);
        CHECK_NEAR(reported("field at the focus less 1", cabs(focus - 1)), 0, 0.025);
        CHECK_NEAR(cabs(probe_phasor(folder, "side", field, row) / focus), exp(-1),
                   0.018 + 0.008 * (double)row);
    }
}

static void beams_focus_where_they_should(void) {
    check_beam(flat_beam, "Hz");
    check_beam(solid_beam, "Ey");
}

int main(int argc, char **argv) {
    const test_case tests[] = {
        TEST(a_slab_has_its_exact_index),       TEST(guides_in_three_dimensions_have_their_exact_index),
        TEST(a_straight_slab_passes_its_mode),  TEST(a_second_mode_runs_backwards_on_a_graded_grid),
        TEST(a_straight_strip_passes_its_mode), TEST(the_bend_agrees_with_meep),
        TEST(beams_focus_where_they_should)};
    return RUN_TESTS(argc, argv, tests);
}

// A pulse in a Kerr medium against the exact simple wave, in which each value of E travels at the speed
// c / sqrt(permittivity + 3 kerr E^2).
#include "engine/case/optics.h"
#include "tests/support/fdtd_cases.h"

#include <math.h>

// A shorter and stronger form of the example.
#define SHORT "--set report=none --set length=5um --set peak=2e9 "
static const double peak = 2e9, kerr = 3e-21, cycle = 1e-6 / WM_LIGHT_SPEED, length = 5e-6;

// At the entry E + Z H is twice the incident field, where Z H is the integral of the index over E.
static double field_at_entry(double time) {
    const double turns = time / cycle - 0.5,
                 incident = peak * sin(2 * WM_PI * turns) * exp(-pow(turns - 7, 2) / 4);
    return incident * (1 - kerr * incident * incident / 4);
}

static double field_at_exit(double time) {
    double early = time - 2 * length / WM_LIGHT_SPEED, late = time;
    for (int round = 0; round < 60; round++) {
        const double start = (early + late) / 2, field = field_at_entry(start);
        *(start + length * sqrt(1 + 3 * kerr * field * field) / WM_LIGHT_SPEED < time ? &early : &late) =
            start;
    }
    const double field = field_at_entry(early);
    return field * (1 + kerr * field * field / 4);
}

// `share` of the field lies along this component.
static double error_of(const char *options, const char *component, double share) {
    const char *folder = run_case(1, source_path("cases/kerr_pulse.yaml"), text_of(SHORT "%s", options));
    const probe_column time = read_probe(folder, "exit", "time"),
                       field = read_probe(folder, "exit", component);
    double error = 0, effect = 0;
    for (size_t row = 0; row < time.count; row++) {
        const double exact = field_at_exit(time.values[row]);
        error = fmax(error, fabs(field.values[row] / share - exact) / peak);
        effect =
            fmax(effect, fabs(exact - field_at_entry(time.values[row] - length / WM_LIGHT_SPEED)) / peak);
    }
    CHECK(effect > 0.2);
    return error;
}

static void a_pulse_steepens_as_the_simple_wave(void) {
    const double coarse = error_of("--set cells=50", "Ez", 1), fine = error_of("--set cells=100", "Ez", 1);
    CHECK_BETWEEN(reported("error at 100 cells a wavelength", fine), 0, 5e-3);
    CHECK(reported("order", log2(coarse / fine)) > 1.9);
}

static void the_effect_is_the_same_for_any_polarisation(void) {
    const char *options =
        "--set 'fdtd.sources.second={plane_wave: {x: -wavelength / 2, direction: +x}, field: Ey, "
        "amplitude: 0.6, signal: peak * sin(2 * pi * t / cycle) * exp(-(t / cycle - 7)^2 / 4)}' "
        "--set fdtd.sources.laser.amplitude=0.8 --set probes.exit.field=E";
    CHECK_BETWEEN(reported("error in Ey", error_of(options, "Ey", 0.6)), 0, 5e-3);
}

// Far below its resonance a pole adds its strength to the permittivity, here to make that 1 again.
static void poles_answer_to_the_corrected_field(void) {
    const char *path = source_path("cases/kerr_pulse.yaml"),
               *common = SHORT "--set length=2um --set time.step=cycle/300";
    const char *pole = "--set 'materials.gas={permittivity: 0.5, kerr: 3e-21, lorentz: [{strength: 0.5, "
                       "frequency: 60 / cycle, damping: 0}]}'";
    const probe_column with = read_probe(run_case(1, path, text_of("%s %s", common, pole)), "exit", "Ez"),
                       without = read_probe(run_case(1, path, common), "exit", "Ez");
    CHECK_BETWEEN(reported("difference", largest_difference(with, without) / peak), 0, 3e-3);
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(a_pulse_steepens_as_the_simple_wave),
                               TEST(the_effect_is_the_same_for_any_polarisation),
                               TEST(poles_answer_to_the_corrected_field)};
    return RUN_TESTS(argc, argv, tests);
}

// Walls, absorbing layers, sources and probes in vacuum, against closed forms.
#include "engine/case/optics.h"
#include "tests/support/fdtd_cases.h"

#include <math.h>

static const char cavity_case[] =
    "wavemote: 1\n"
    "domain: {min: [0, 0, 0], max: [0.5, 0.4, 0.3]}\n"
    "time: {end: 80 ns}\n"
    "fdtd:\n"
    "  spacing: 50 mm\n"
    "  boundaries: pec\n"
    "  sources:\n"
    "    feed: {dipole: [0.13, 0.11, 0.07], field: Ez, pulse: {frequency: [300 MHz, 750 MHz]}}\n"
    "probes:\n"
    "  modes: {resonances: [0.33, 0.29, 0.21], field: Ez, frequency: [300 MHz, 750 MHz]}\n";

// Of the mode with these numbers of half waves.
static double cavity_error(const char *folder, double along_x, double along_y, double along_z) {
    const double exact =
        WM_LIGHT_SPEED / 2 * sqrt(pow(along_x / 0.5, 2) + pow(along_y / 0.4, 2) + pow(along_z / 0.3, 2));
    const probe_column found = read_probe(folder, "modes", "frequency");
    double error = INFINITY;
    for (size_t row = 0; row < found.count; row++)
        error = fmin(error, fabs(found.values[row] / exact - 1));
    return error;
}

static void check_cavity(const char *sides, double along_x, double along_y, double along_z) {
    const char *path = write_case(cavity_case);
    double errors[3];
    for (int level = 0; level < 3; level++) {
        const char *options =
            text_of("--set 'fdtd.boundaries=%s' --set fdtd.spacing=%g", sides, 0.05 / (1 << level));
        errors[level] = cavity_error(run_case(1, path, options), along_x, along_y, along_z);
    }
    CHECK_BETWEEN(reported(text_of("error with %s at 12.5 mm", sides), errors[2]), 0, 1e-3);
    CHECK_NEAR(reported("order", log2(errors[0] / errors[1])), 2, 0.05);
    CHECK_NEAR(reported("order", log2(errors[1] / errors[2])), 2, 0.05);
}

static void box_modes_converge_at_second_order(void) {
    check_cavity("pec", 1, 1, 0);
    check_cavity("{x: periodic, y: [pec, pmc], z: [pmc, pec]}", 2, 0.5, 0.5);
}

static const char channel_case[] = "wavemote: 1\n"
                                   "parameters: {wavelength: 20 mm}\n"
                                   "domain: {min: [0, 0], max: [100 mm, 2 mm]}\n"
                                   "time: {end: 30 * wavelength / c0 + 1 ns}\n"
                                   "fdtd:\n"
                                   "  spacing: 1 mm\n"
                                   "  boundaries: {x: pml, y: periodic}\n"
                                   "  sources:\n"
                                   "    wave: {plane_wave: {x: 30.4 mm, direction: +x}, field: Ez, pulse: "
                                   "{wavelength: [wavelength, 4 * wavelength]}}\n"
                                   "probes:\n"
                                   "  behind: {point: [10 mm, 0], field: Ez}\n"
                                   "  ahead: {point: [60 mm, 0], field: Ez}\n";

// Behind a one-way wave there is only what the far layer reflects, and what the source leaks.
static void layers_reflect_less_than_70_decibels(void) {
    const char *path = write_case(channel_case);
    for (int cells = 10; cells <= 12; cells += 2)
        for (int wavelength = 15; wavelength <= 240; wavelength *= 4) {
            const char *folder = run_case(
                1, path, text_of("--set fdtd.pml_cells=%d --set wavelength=%dmm", cells, wavelength));
            const double ratio = largest_magnitude(read_probe(folder, "behind", "Ez")) /
                                 largest_magnitude(read_probe(folder, "ahead", "Ez"));
            CHECK_BETWEEN(reported(text_of("dB from %d cells, from %d cells a wavelength", cells, wavelength),
                                   20 * log10(ratio)),
                          -200, -70);
        }
}

// A sheet of current K sends E = -Z K / 2 both ways. Each source below gives the same wave ahead of it.
static void waves_arrive_at_their_true_time(void) {
    static const char *const sources[] = {
        "{plane_wave: {x: 30.4 mm, direction: +x}, field: Ez",
        "{plane_wave: {x: 89.6 mm, direction: -x}, field: Hy, amplitude: 1 / (mu0 * c0)",
        "{sheet: {x: 30.4 mm}, field: Ez, amplitude: -2 / (mu0 * c0)",
        "{sheet: {x: 30.4 mm}, field: Hy, amplitude: 2"};
    const char *path = write_case(channel_case);
    const double frequency = 2e9, ramp = 1e-9;
    for (size_t index = 0; index < WM_COUNT(sources); index++) {
        const char *folder =
            run_case(1, path,
                     text_of("--set 'fdtd.sources.wave=%s, continuous: {frequency: 2 GHz, ramp: 1 ns}}' "
                             "--set probes.behind.field=Hy --set 'probes.behind.point=[60 mm, 0]'",
                             sources[index]));
        for (int magnetic = 0; magnetic < 2; magnetic++) {
            const probe_column times = read_probe(folder, magnetic ? "behind" : "ahead", "time");
            double *exact = scratch_memory(times.count, sizeof *exact);
            const double unit = !magnetic ? 1 : (index == 1 ? 1 : -1) / WM_VACUUM_IMPEDANCE;
            for (size_t row = 0; row < times.count; row++) {
                const double time = fmax(times.values[row] - 29.6e-3 / WM_LIGHT_SPEED, 0);
                exact[row] =
                    unit * pow(sin(WM_PI / 2 * fmin(time / ramp, 1)), 2) * sin(2 * WM_PI * frequency * time);
            }
            const probe_column field =
                read_probe(folder, magnetic ? "behind" : "ahead", magnetic ? "Hy" : "Ez");
            CHECK_BETWEEN(largest_difference(field, (probe_column){exact, times.count}) / fabs(unit), 0,
                          1e-3);
        }
    }
}

// The charge moment of the case's dipole is -tau exp(-u^2) / 2000, with u = t / tau - 4. On the diagonal the
// static and induction terms of Ez vanish, so a second point tests those.
static double dipole_field(double z, double distance, double time) {
    const double tau = 0.15e-9, u = (time - distance / WM_LIGHT_SPEED) / tau - 4, bell = 1e-3 * exp(-u * u);
    const double moment = -tau * bell / 2, current = u * bell, slope = (1 - 2 * u * u) * bell / tau;
    const double along = z * z / (distance * distance), delay = distance / WM_LIGHT_SPEED;
    return ((3 * along - 1) * (moment + current * delay) + (along - 1) * slope * delay * delay) /
           (4 * WM_PI * WM_VACUUM_PERMITTIVITY * pow(distance, 3));
}

static double dipole_error(const char *folder, const char *probe, double z, double distance) {
    const probe_column times = read_probe(folder, probe, "time");
    double *values = scratch_memory(times.count, sizeof *values);
    for (size_t row = 0; row < times.count; row++)
        values[row] = dipole_field(z, distance, times.values[row]);
    const probe_column exact = {values, times.count};
    return largest_difference(read_probe(folder, probe, "Ez"), exact) / largest_magnitude(exact);
}

static void dipole_matches_the_closed_form(void) {
    const char *folder =
        run_case(1, source_path("cases/dipole_3d.yaml"),
                 "--set checkpoint=none --set 'probes.aside={point: [30.3 mm, 0, 5.2 mm], field: Ez}' "
                 "--set 'probes.power={flux: {center: [0, 0, 0], size: [20.6 mm, 18 mm, 17 mm]}, frequency: "
                 "[2 GHz, 3 GHz], every: 20 ps}'");
    CHECK_BETWEEN(reported("error at the receiver, over the peak",
                           dipole_error(folder, "receiver", 0.02, 0.02 * sqrt(3))),
                  0, 0.01);
    CHECK_BETWEEN(reported("error aside", dipole_error(folder, "aside", 0.0052, hypot(0.0303, 0.0052))), 0,
                  0.01);
    CHECK_NEAR(summary_number(folder, "cells"), 1e6, 0);
    const probe_column frequencies = read_probe(folder, "power", "frequency"),
                       flux = read_probe(folder, "power", "flux");
    for (size_t row = 0; row < flux.count; row++) {
        const double larmor =
            WM_VACUUM_IMPEDANCE * pow(2 * WM_PI * frequencies.values[row] / WM_LIGHT_SPEED, 2) / (12 * WM_PI);
        CHECK_NEAR(reported("flux over the radiated power", flux.values[row] / larmor), 1, 0.005);
    }
}

// A plane pulse E = exp(-(t / tau)^2) holds eps0 c tau sqrt(pi / 2) for each square metre.
static void energy_of_a_pulse_is_in_joules(void) {
    const char *folder = run_case(1, write_case(channel_case),
                                  "--set 'fdtd.sources.wave={plane_wave: {x: 5 mm, direction: +x}, field: "
                                  "Ez, signal: exp(-(t / 40 ps - 4)^2)}' "
                                  "--set 'probes.held={energy: all}'");
    const double exact = 2e-3 * WM_VACUUM_PERMITTIVITY * WM_LIGHT_SPEED * 40e-12 * sqrt(WM_PI / 2);
    CHECK_NEAR(largest_magnitude(read_probe(folder, "held", "energy")) / exact, 1, 0.005);
}

static const char closed_case[] =
    "wavemote: 1\n"
    "domain: {min: [0, 0, 0], max: [16 mm, 9 mm, 8 mm]}\n"
    "time: {end: 1 us}\n"
    "materials: {dense: {permittivity: 80}, ferrite: {permittivity: 2, permeability: 3}}\n"
    "fdtd:\n"
    "  spacing: 1 mm\n"
    "  boundaries: {x: pec, y: [pmc, pec], z: periodic}\n"
    "  bodies:\n"
    "    ball: {material: dense, sphere: {center: [9.2 mm, 4.1 mm, 3.7 mm], radius: 3.1 mm}}\n"
    "    block: {material: ferrite, box: {min: [2.3 mm, 0, 0], max: [4.6 mm, 5.5 mm, 3.2 mm]}}\n"
    "  sources:\n"
    "    feed: {dipole: [7 mm, 3 mm, 2.2 mm], field: Hx, pulse: {frequency: [1 GHz, 3.3 GHz]}}\n"
    "probes:\n"
    "  held: {energy: all, every: 5 ns}\n";

static double energy_drift(const char *precision) {
    const char *folder =
        run_case(1, write_case(closed_case), text_of("--steps 100000 --set precision=%s", precision));
    const probe_column energy = read_probe(folder, "held", "energy");
    REQUIRE(energy.count > 30 && energy.values[0] > 0);
    double drift = 0;
    for (size_t row = 1; row < energy.count; row++)
        drift = fmax(drift, fabs(energy.values[row] / energy.values[0] - 1));
    return reported(text_of("drift in %s precision", precision), drift);
}

static void closed_box_keeps_its_energy(void) {
    CHECK_BETWEEN(energy_drift("single"), 0, 1e-5);
    CHECK_BETWEEN(energy_drift("double"), 0, 1e-13);
}

int main(int argc, char **argv) {
    const test_case tests[] = {
        TEST(box_modes_converge_at_second_order), TEST(layers_reflect_less_than_70_decibels),
        TEST(waves_arrive_at_their_true_time),    TEST(dipole_matches_the_closed_form),
        TEST(energy_of_a_pulse_is_in_joules),     TEST(closed_box_keeps_its_energy)};
    return RUN_TESTS(argc, argv, tests);
}

// Particles and fields in one run against exact solutions, and beside the other features of both models.
#include "engine/case/optics.h"
#include "tests/support/coupled_cases.h"
#include "tests/support/mie.h"
#include "tests/support/pages.h"
#include "tests/support/probe_values.h"

#include <math.h>

#define PULSE                                                                                                \
    "--set 'fdtd.sources.wave={plane_wave: {y: 55 mm, direction: -y}, field: Ez, pulse: {frequency: [1 "     \
    "GHz, 3 GHz]}}' "                                                                                        \
    "--set fdtd.time.end=100ns --set coupling.frequency=2.45GHz "

static layer_errors run_layer(const char *what, double low, const char *options) {
    const char *folder = run_case(1, write_case(layer_case), text_of("--set low=%gm %s", low, options));
    const layer_errors errors = compare_layer(folder, low, water_permittivity(2.45e9));
    reported(text_of("%s: profile", what), low < 0 ? errors.pointwise : errors.over_peak);
    CHECK(reported(text_of("%s: heat", what), errors.heat) < 0.01);
    CHECK(reported(text_of("%s: balance", what), errors.balance) < 1e-5);
    return errors;
}

static void a_still_layer(void) {
    CHECK(run_layer("no bottom", -0.004, "").pointwise < 0.03);
    const double coarse = run_layer("30 mm", 0.01, "").over_peak;
    const double fine = run_layer("30 mm, cells of 0.25 mm", 0.01, "--set dx=0.25mm").over_peak;
    CHECK(coarse < 0.03 && fine < coarse / 2);
}

static void a_layer_on_other_grids(void) {
    static const char *const variants[][2] = {
        {"the other polarisation", "--set fdtd.sources.wave.field=Ex"},
        {"surfaces between the nodes", "--set dx=0.31mm --set dp=0.5mm"},
        {"fine particles", "--set dx=0.4mm --set dp=0.2mm"},
        {"a pulse", PULSE},
        {"double precision, fused", "--set precision=double --set fdtd.update=fused"},
        {"a graded grid",
         "--set dx=1mm --set dp=0.5mm --set 'fdtd.grading={refine: [{y: [8 mm, 42 mm], spacing: 0.4 mm}]}'"}};
    for (size_t index = 0; index < WM_COUNT(variants); index++)
        CHECK(run_layer(variants[index][0], 0.01, variants[index][1]).over_peak < 0.03);
}

// A pulse meets the water's own pole, so the whole spectrum is right.
static void the_spectrum_of_a_layer(void) {
    const char *folder = run_case(
        1, write_case(layer_case),
        PULSE "--set report=html --set coupling.interval=5ms "
              "--set 'probes.R={reflectance: {y: 50 mm}, frequency: {from: 1 GHz, to: 3 GHz, count: 41}}'");
    const probe_column frequencies = read_probe(folder, "R", "frequency");
    CHECK(frequencies.count == (size_t)3 * 41);
    double *exact = scratch_memory(frequencies.count, sizeof *exact);
    for (size_t row = 0; row < frequencies.count; row++)
        exact[row] =
            layer_reflectance(0.03, frequencies.values[row], water_permittivity(frequencies.values[row]));
    CHECK(reported("reflectance", largest_difference(read_probe(folder, "R", "reflectance"),
                                                     (probe_column){exact, frequencies.count})) < 0.01);
    CHECK_CONTAINS(read_report(folder), "in each solve.");
}

static double column_error(double cell, bool crosses_surface) {
    const char *path = write_case(
        "wavemote: 1\nparameters: {dx: 0.5 mm}\ndomain: {center: [0, 0], size: [40 mm, 40 mm]}\n"
        "time: {end: 1 ms}\nreport: none\n"
        "sph:\n  domain: {center: [0, 0], size: [28 mm, 28 mm]}\n  spacing: dx\n  sound_speed: 0.1\n"
        "  fluids: {column: {material: water, circle: {center: [0, 0], radius: 10 mm}}}\n"
        "  heat: {temperature: 293 K}\n"
        "fdtd:\n  spacing: dx\n  sources:\n    wave:\n"
        "      plane_wave: {box: {center: [0, 0], size: [32 mm, 32 mm]}, direction: +x}\n"
        "      field: Ez\n      continuous: {frequency: 2.45 GHz}\n"
        "coupling: {interval: 1 s, heating: true}\nprobes: {power: {heating: all}}\n");
    const char *folder = run_case(
        1, path,
        text_of("--set dx=%gm --set fdtd.sources.wave.field=%s", cell, crosses_surface ? "Ey" : "Ez"));
    const double complex index = csqrt(water_permittivity(2.45e9));
    const double intensity = WM_VACUUM_PERMITTIVITY * WM_LIGHT_SPEED / 2,
                 width = cylinder_absorption(0.01, WM_LIGHT_SPEED / 2.45e9, index,
                                             crosses_surface ? 1 / index : index);
    return reported(text_of("column, E %s, cells of %g m", crosses_surface ? "across" : "along", cell),
                    fabs(last_value(folder, "power", "absorbed_power") / (intensity * width) - 1));
}

static void a_round_column(void) {
    CHECK(column_error(5e-4, false) < 0.01);
    const double coarse = column_error(5e-4, true), fine = column_error(2.5e-4, true);
    CHECK(coarse < 0.03 && fine < coarse / 2);
}

// On four devices with the kernels' shapes of a GPU, and from three ranks to two.
static void check_same_bits(const char *path, const char *options) {
    const char *folder = run_case(1, path, options);
    CHECK_SAME_AFTER_RESUME(folder, path, options, 3, 2);
    CHECK_SAME_RUNS(folder, run_tuned(1, path, "lanes=4 whole_rows=0",
                                      text_of("%s --device 0 --device 0 --device 0 --device 0", options)));
}

// All that a port sends into a closed cavity and does not get back, the liquids absorb.
static void two_liquids_in_a_cavity(void) {
    const char *path = write_case(
        "wavemote: 1\ndomain: {min: [0, 0, 0], max: [60 mm, 48 mm, 30 mm]}\ntime: {end: 8 ms}\n"
        "materials:\n"
        "  brine: {density: 1100, thermal_conductivity: 0.5, specific_heat: 3000, permittivity: 15, "
        "conductivity: 1.5}\n"
        "  oil: {density: 900, thermal_conductivity: 0.2, specific_heat: 2000, permittivity: 2.5,\n"
        "        debye: [{strength: 4, relaxation_time: 50 ps}]}\n"
        "sph:\n  domain: {min: [24 mm, 0, 0], max: [60 mm, 48 mm, 30 mm]}\n  spacing: 3 mm\n"
        "  gravity: [3, 1, -9.81]\n  sound_speed: 4\n"
        "  fluids: {upper: {material: oil, where: z < 21 mm}, lower: {material: brine, where: z < 12 mm}}\n"
        "  heat: {temperature: 293 K}\n"
        "fdtd:\n  time: {end: 100 ns}\n  spacing: 2 mm\n  boundaries: pec\n"
        "  wires: {post: {from: [14 mm, 24 mm, 0], to: [14 mm, 24 mm, 24 mm]}}\n"
        "  ports: {feed: {lumped: {x: 14 mm, y: 24 mm, z: [0, 2 mm]}}}\n"
        "  sources: {drive: {port: feed, pulse: {frequency: [1.5 GHz, 3.4 GHz]}}}\n"
        "coupling: {interval: 3 ms, frequency: 2.45 GHz, heating: {source_power: 500 W}}\n"
        "probes:\n  S: {s_parameters: all, frequency: [2.45 GHz]}\n  power: {heating: all}\n  heat: {heat: "
        "all}\n"
        "snapshots: {every: 4 ms}\n");
    const char *folder = run_case(1, path, "");
    const trace power = read_trace(folder, "power", "absorbed_power");
    REQUIRE(power.count == 3);
    for (size_t row = 0; row < power.count; row++)
        CHECK(reported(
                  "absorbed against accepted power",
                  fabs(power.values[row] / (500 * (1 - pow(cabs(probe_phasor(folder, "S", "S11", row)), 2))) -
                       1)) < 0.01);
    const double energy = last_value(folder, "power", "absorbed_energy");
    CHECK_NEAR(trace_at(read_trace(folder, "heat", "heat_content"), power.times[2]), energy, 1e-4 * energy);
    read_report(folder);
    check_same_bits(path, "--set fdtd.time.end=2ns");
}

// Water flows through the fields, and carries off what it absorbs.
static void a_flow_reactor(void) {
    const char *path = write_case(
        "wavemote: 1\ndomain: {min: [0, -20 mm], max: [80 mm, 30 mm]}\ntime: {end: 1.2 s}\nreport: none\n"
        "sph:\n  domain: {min: [0, 0], max: [80 mm, 10 mm]}\n  spacing: 1 mm\n"
        "  boundaries: {x: [{inlet: {material: water, velocity: [0.1, 0]}}, outlet], y: wall}\n"
        "  fluids: {old: {material: water, where: x > 0, velocity: [0.1, 0]}}\n"
        "  heat: {temperature: 300 K}\n"
        "fdtd:\n  domain: {min: [20 mm, -20 mm], max: [50 mm, 30 mm]}\n  spacing: 1 mm\n"
        "  sources: {feed: {dipole: [35 mm, 20 mm], field: Ez, continuous: {frequency: 2.45 GHz}}}\n"
        "coupling: {interval: 10 ms, tolerance: 0.05, heating: {absorbed_power: 8 kW/m}}\n"
        "probes:\n  low: {point: [70 mm, 2.5 mm], field: temperature_rise}\n  heat: {heat: all}\n"
        "snapshots: {every: 1.2 s, fields: [temperature_rise]}\n");
    const char *folder = run_case(1, path, ""), *table = text_of("%s.csv", fresh_path("outflow"));
    REQUIRE_EXIT(run_program(1, "export %s --where 'x > 55 mm and x < 75 mm' -o %s", folder, table), 0);
    const probe_column rises = read_csv_column(table, "temperature_rise");
    double mean = 0;
    for (size_t row = 0; row < rises.count; row++)
        mean += rises.values[row] / (double)rises.count;
    CHECK(reported("rise at the outlet", fabs(mean / (8000 / (1000 * 4184 * 0.1 * 0.01)) - 1)) < 0.01);
    check_same_bits(path, "--set time.end=50ms --set coupling.interval=20ms --set fdtd.time.end=1ns");
}

static double radar_error(const char *folder) {
    const trace radar = read_trace(folder, "radar", "level"),
                surface = read_trace(folder, "surface", "surface_height");
    double worst = 0;
    for (size_t row = 0; row < radar.count; row++) {
        REQUIRE(isfinite(radar.values[row]));
        worst = fmax(worst, fabs(radar.values[row] - trace_at(surface, radar.times[row])));
    }
    return worst;
}

static void a_radar_over_a_sloshing_tank(void) {
    const char *folder = run_case(1, source_path("cases/radar_gauge.yaml"), "");
    CHECK(reported("height of the wave, m",
                   largest_departure(read_probe(folder, "surface", "surface_height"), 0.1)) > 0.008);
    CHECK(reported("error of the level, m", radar_error(folder)) < 0.0025);
}

static void half_the_interval(void) {
    const char *path = source_path("cases/microwave_heating.yaml");
    const double rise = reported("mean rise, K", last_value(run_case(1, path, ""), "heat", "mean_rise"));
    const double finer = last_value(run_case(1, path, "--set interval=0.25s"), "heat", "mean_rise");
    CHECK(reported("change with half the interval", fabs(finer / rise - 1)) < 0.02);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(a_still_layer),
                                      TEST(a_layer_on_other_grids),
                                      TEST(the_spectrum_of_a_layer),
                                      TEST(a_round_column),
                                      TEST(two_liquids_in_a_cavity),
                                      TEST(a_flow_reactor),
                                      TEST(a_radar_over_a_sloshing_tank),
                                      TEST(half_the_interval)};
    return RUN_TESTS(argc, argv, tests);
}

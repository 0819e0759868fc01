#include "tests/support/coupled_cases.h"

#include "engine/case/optics.h"

#include <math.h>

const char layer_case[] =
    "wavemote: 1\n"
    "parameters: {dx: 0.5 mm, dp: dx, low: 10 mm, start: 293.15 K, stir: 0 m/s}\n"
    "domain: {min: [0, 0], max: [8 mm, 60 mm]}\n"
    "time: {end: 10 ms}\n"
    "report: none\n"
    "sph:\n"
    "  domain: {min: [0, low - 4 mm], max: [8 mm, 44 mm]}\n"
    "  spacing: dp\n"
    "  sound_speed: 0.1 m/s + 10 * stir\n"
    "  boundaries: {x: periodic, y: wall}\n"
    "  fluids:\n"
    "    layer:\n"
    "      material: water\n"
    "      box: {min: [0, low], max: [8 mm, 40 mm]}\n"
    "      velocity: [stir * sin(y / 5 mm), stir * sin(2 * pi * x / 8 mm)]\n"
    "  heat: {temperature: start}\n"
    "fdtd:\n"
    "  spacing: dx\n"
    "  boundaries: {x: periodic, y: pml}\n"
    "  sources:\n"
    "    wave: {plane_wave: {y: 55 mm, direction: -y}, field: Ez, continuous: {frequency: 2.45 GHz}}\n"
    "coupling:\n"
    "  interval: 1 s\n"
    "  heating: {source_power: 10 kW/m^2 * 8 mm}\n"
    "probes: {power: {heating: all}, heat: {heat: all}}\n"
    "snapshots: {every: 10 ms, fields: [temperature_rise, fill]}\n";

const char warming_water[] =
    "--set 'coupling.materials={water: {permittivity: 78 - (temperature - 293.15 K) / 3 K, "
    "loss_factor: 10 * exp((293.15 K - temperature) / 50 K)}}'";

double complex warm_permittivity(double temperature) {
    return CMPLX(78 - (temperature - 293.15) / 3, 10 * exp((293.15 - temperature) / 50));
}

double complex water_permittivity(double frequency) {
    return 4.9 + 75.2 / (1 - 2 * WM_PI * I * frequency * 9.231e-12);
}

// For an incident wave of 1. An infinite thickness has no echo from below.
static double complex field_at(double depth, double thickness, double frequency,
                               double complex permittivity) {
    const double complex index = csqrt(permittivity), face = (1 - index) / (1 + index),
                         rate = 2 * WM_PI * I * frequency * index / WM_LIGHT_SPEED;
    const double complex echo = isinf(thickness) ? 0 : -face * cexp(2 * rate * thickness);
    return (1 + face) * (cexp(rate * depth) + echo * cexp(-rate * depth)) / (1 + face * echo);
}

double layer_reflectance(double thickness, double frequency, double complex permittivity) {
    return pow(cabs(field_at(0, thickness, frequency, permittivity) - 1), 2);
}

static double exact_heating(double height, double low, double complex permittivity) {
    const double frequency = 2.45e9, top = 0.04, intensity = 1e4;
    return intensity * 2 * WM_PI * frequency / WM_LIGHT_SPEED * cimag(permittivity) *
           pow(cabs(field_at(top - height, low < 0 ? INFINITY : top - low, frequency, permittivity)), 2);
}

layer_errors compare_layer(const char *folder, double low, double complex permittivity) {
    enum { SLICES = 4000 };
    const double capacity = 1000 * 4184, width = 0.008, bottom = fmax(low, 0),
                 slice = (0.04 - bottom) / SLICES;
    const double time = summary_number(folder, "time"), gain = last_value(folder, "heat", "heat_content");
    double energy = 0, peak = 0;
    for (int number = 0; number < SLICES; number++) {
        const double heating = exact_heating(bottom + (number + 0.5) * slice, low, permittivity);
        energy += heating * slice * width * time;
        peak = fmax(peak, heating);
    }
    layer_errors errors = {.heat = fabs(gain / energy - 1),
                           .balance =
                               fabs(gain / (last_value(folder, "power", "absorbed_power") * time) - 1)};
    const char *table = text_of("%s.csv", fresh_path("particles"));
    REQUIRE_EXIT(run_program(1, "export %s --where 'y > 0' -o %s", folder, table), 0);
    const probe_column heights = read_csv_column(table, "y"),
                       rises = read_csv_column(table, "temperature_rise");
    REQUIRE(heights.count > 0);
    for (size_t row = 0; row < heights.count; row++) {
        const double exact = exact_heating(heights.values[row], low, permittivity);
        const double error = fabs(rises.values[row] * capacity / time - exact);
        REQUIRE(isfinite(error));
        errors.over_peak = fmax(errors.over_peak, error / peak);
        errors.pointwise = fmax(errors.pointwise, error / exact);
    }
    return errors;
}

// Built-in heat against exact solutions and de Vahl Davis (1983), and a case's own physics beside the other
// features.
#include "tests/support/own_physics.h"

#include <math.h>
#include <stdlib.h>

// A slab of unit width and diffusivity, unless `right` is another material.
static const char slab[] =
    "wavemote: 1\nparameters: {across: 20, k: 1, c: 1}\ndomain: {min: [0, 0], max: [1, 8 / across]}\n"
    "time: {end: 0.1}\nreport: none\nmaterials:\n"
    "  one: {density: 1, thermal_conductivity: 1, specific_heat: 1}\n"
    "  other: {density: 1, thermal_conductivity: k, specific_heat: c}\n"
    "sph:\n  spacing: 1 / across\n  boundaries: {x: wall, y: periodic}\n"
    "  fluids: {left: {material: one, where: x < 0.5}, right: {material: other, where: x > 0.5}}\n"
    "  heat: {temperature: 300, walls: {min_x: 301, max_x: {heat_flux: 0}}}\n"
    "probes: {heat: {heat: all}, held: {heat_flow: min_x}, fed: {heat_flow: max_x},\n"
    "         far: {point: [0.75, 0], field: temperature_rise}}\n";

static const char *run_slab(int across, const char *options) {
    return run_case(1, write_case(slab), text_of("--set across=%d %s", across, options));
}

// Carslaw and Jaeger's series for a slab with one face held and one insulated.
static double held_wall_error(int across) {
    const char *folder = run_slab(across, "");
    double mean = 1;
    for (int odd = 1; odd < 40; odd += 2)
        mean -= 8 / pow(odd * WM_PI, 2) * exp(-pow(odd * WM_PI / 2, 2) * summary_number(folder, "time"));
    return fabs(last_value(folder, "heat", "mean_rise") / mean - 1);
}

static void a_held_wall(void) {
    const double coarse = reported("held wall, 20 across", held_wall_error(20));
    const double fine = reported("held wall, 40 across", held_wall_error(40));
    CHECK(fine < 0.005 && fine < 0.55 * coarse);
}

static void a_heat_flux_through_two_materials(void) {
    const char *folder = run_slab(20, "--set k=4 --set time.end=4 --set sph.heat.walls.max_x.heat_flux=2");
    CHECK_NEAR(last_value(folder, "fed", "heat_flow"), 2 * 0.4, 1e-4);
    CHECK_NEAR(last_value(folder, "held", "heat_flow"), -2 * 0.4, 2e-3);
    const double rise = 1 + 2 * (0.5 / 1 + 0.25 / 4);
    CHECK(reported("two materials in series",
                   fabs(last_value(folder, "far", "temperature_rise") / rise - 1)) < 0.01);
}

static void natural_convection(void) {
    static const double rayleigh[] = {1e3, 1e4, 1e5}, expected[] = {1.118, 2.243, 4.519},
                        ends[] = {0.5, 0.3, 0.2};
    for (size_t index = 0; index < WM_COUNT(rayleigh); index++) {
        double nusselt[2];
        run_convection(text_of("--set 'time.end=%g * side^2 / alpha'", ends[index]), rayleigh[index],
                       nusselt);
        for (int side = 0; side < 2; side++)
            CHECK_NEAR(reported(text_of("Nusselt number at Ra = %g", rayleigh[index]), nusselt[side]),
                       expected[index], 0.05 * expected[index]);
    }
}

// What the inlet brings fills the channel, while it ages.
static void through_an_inlet(void) {
    const char *path =
        write_case("wavemote: 1\ndomain: {min: [0, 0], max: [0.4, 0.1]}\ntime: {end: 0.8}\nreport: none\n"
                   "sph:\n  spacing: 10 mm\n  boundaries: {x: [{inlet: {material: water, velocity: [1, 0]}}, "
                   "outlet], y: wall}\n"
                   "  fluids: {old: {material: water, where: x > 0, velocity: [1, 0]}}\n"
                   "  heat: {temperature: {old: 300, inlet: 310}}\n"
                   "  properties: {age: {unit: s}, counted: {unit: s}}\n"
                   "  calcs: {ageing: {rates: {age: 1}}, counting: {after_step: {counted: counted + dt}}}\n"
                   "probes: {heat: {heat: all}, age: {mean: age}, counted: {mean: counted}}\n");
    const char *folder = CHECK_SAME_ON_RANKS(path, "", 3);
    CHECK_SAME_AFTER_RESUME(folder, path, "", 2, 1);
    CHECK_NEAR(last_value(folder, "heat", "mean_temperature"), 310, 1e-3);
    CHECK_NEAR(last_value(folder, "age", "age"), 0.2, 0.01);
    CHECK_NEAR(last_value(folder, "counted", "counted"), 0.2, 0.01);
}

// A uniform gas cools as exp(-t), and the kernel's volumes add up to 1.
static void in_a_gas(void) {
    const char *path =
        write_case("wavemote: 1\nprecision: double\ndomain: {min: [0, 0, 0], max: [1, 1, 1]}\ntime: {end: "
                   "0.1}\nreport: none\n"
                   "sph:\n  spacing: 1 / 10\n  scheme: gas\n  integrator: rk4\n  boundaries: {x: wall, y: "
                   "periodic, z: periodic}\n"
                   "  fluids: {all: {where: x > 0, density: 2, pressure: 1}}\n"
                   "  properties: {fullness: {walls: 1}}\n"
                   "  calcs:\n    cooling: {rates: {thermal_energy: -thermal_energy / 1 s}}\n"
                   "    filling: {set: {fullness: sum(b.volume * W) + wall_sum(b.volume * W)}}\n"
                   "probes: {energy: {mean: thermal_energy}, fullness: {mean: fullness}}\n");
    const char *folder = CHECK_SAME_ON_RANKS(path, "", 2);
    CHECK_SAME_AFTER_RESUME(folder, path, "", 2, 1);
    CHECK_NEAR(last_value(folder, "energy", "thermal_energy"), 1.25 * exp(-summary_number(folder, "time")),
               1e-4);
    CHECK_NEAR(last_value(folder, "fullness", "fullness"), 1, 1e-3);
}

// The hot body stirs the water, and all that it gives off stays there.
static void on_a_moving_body(void) {
    const char *path =
        write_case("wavemote: 1\ndomain: {min: [0, 0], max: [0.3, 0.3]}\ntime: {end: 0.2}\nreport: none\n"
                   "materials: {liquid: {density: 1000, thermal_conductivity: 1e3, specific_heat: 1000}}\n"
                   "sph:\n  spacing: 10 mm\n  gravity: [0, -9.81]\n  density: summation\n"
                   "  fluids: {pool: {material: liquid, where: y < 0.15}}\n"
                   "  bodies: {float: {box: {min: [0.1, 0.14], max: [0.2, 0.2]}, free: {density: 700}}}\n"
                   "  heat: {temperature: 300, walls: {float: 350}}\n"
                   "  properties: {steps: {}}\n  calcs: {counting: {after_step: {steps: steps + 1}}}\n"
                   "probes: {heat: {heat: all}, given: {heat_flow: float}, steps: {mean: steps}}\n");
    const char *folder = CHECK_SAME_ON_RANKS(path, "", 3);
    CHECK_SAME_AFTER_RESUME(folder, path, "", 2, 1);
    const double end = summary_number(folder, "time"), gain = last_value(folder, "heat", "heat_content");
    CHECK_NEAR(end * trace_mean(read_trace(folder, "given", "heat_flow"), 0, end), gain, 0.005 * gain);
    CHECK(gain > 0 && last_value(folder, "steps", "steps") == summary_number(folder, "steps"));
}

// A plasma, written as calcs, raises the square of a cavity's frequency by that of its own.
static double plasma_error(int across) {
    const char *path = write_case(
        "wavemote: 1\nparameters: {across: 8, plasma: 2 * pi * 150 MHz}\ndomain: {min: [0, 0, 0], max: [1, "
        "1, 1]}\n"
        "time: {end: 150 ns}\nreport: none\nfdtd:\n  spacing: 1 / across\n  boundaries: pec\n"
        "  sources: {feed: {dipole: [0.4, 0.45, 0.5], field: Ex, pulse: {frequency: [200 MHz, 290 MHz]}}}\n"
        "  properties: {J: {unit: V/m/s, vector: true}}\n"
        "  calcs: {field: {rates: {E: -J}}, current: {rates: {J: plasma^2 * E}}}\n"
        "probes: {mode: {resonances: [0.5, 0.5, 0.5], field: Ex, frequency: [200 MHz, 290 MHz]}}\n");
    const char *folder = run_case(1, path, text_of("--set across=%d", across));
    return fabs(read_probe(folder, "mode", "frequency").values[0] / hypot(299792458 / sqrt(2), 150e6) - 1);
}

static void a_plasma_on_the_grid(void) {
    const double coarse = reported("plasma, 8 across", plasma_error(8));
    const double fine = reported("plasma, 16 across", plasma_error(16));
    CHECK(fine < 0.005);
    CHECK_NEAR(log2(coarse / fine), 2, 0.3);
}

static void conduction_as_a_calc_converges(void) {
    const double coarse = reported("conduction, 32 across", conduction_error(32));
    const double fine = reported("conduction, 64 across", conduction_error(64));
    CHECK(fine < 0.02);
    CHECK_NEAR(log2(coarse / fine), 2, 0.2);
}

// A step adds a thousandth of what a float can add to the rise.
static void a_small_rise_is_kept(void) {
    const char *folder =
        run_case(1, source_path("tests/kernels/cases/own_calcs.yaml"),
                 "--steps 40 --set time.end=1 --set stirring=0K/s --set power=20W/m^3 --set lifetime=1e6s "
                 "--set drift=0m/s "
                 "--set sph.heat.reference_temperature=270K --set materials.oil.thermal_conductivity=0 "
                 "--set 'materials.water={density: 1000, kinematic_viscosity: 1e-6, thermal_conductivity: 0, "
                 "specific_heat: 4184}' "
                 "--set sph.heat.walls.block.heat_flux=0");
    const trace content = read_trace(folder, "heat", "heat_content");
    const double supplied =
        summary_number(folder, "fluid_particles") * pow(0.1 / 8, 2) * 20 * content.times[content.count - 1];
    CHECK_NEAR(content.values[content.count - 1] - content.values[0], supplied, 1e-3 * supplied);
}

static double fluence(const char *folder) {
    const probe_column field = read_probe(folder, "behind", "Ez");
    double sum = 0;
    for (size_t row = 0; row < field.count; row++)
        sum += field.values[row] * field.values[row];
    return sum * summary_number(folder, "time") / summary_number(folder, "steps");
}

static const char *run_absorber(const char *options) {
    return run_case(
        1, source_path("cases/saturable_absorber.yaml"),
        text_of("--set height=1m --set snapshots=none --set report=none --set time.end=20ns %s", options));
}

// A weak loss takes exp(-sigma Z0 d) of the energy, and absorbs sigma times the integral of E^2.
static void a_loss_that_saturates(void) {
    const double sigma = 5e-4, exponent = sigma * 376.730313668 * 0.2;
    const double incident = fluence(run_absorber("--set sigma=0S/m"));
    const char *weak = run_absorber("--set sigma=5e-4S/m --set saturation=1e6V/m");
    CHECK_NEAR(-log(fluence(weak) / incident), exponent, 0.01 * exponent);
    const double dose = sigma * incident * exp(-exponent / 2);
    CHECK_NEAR(last_value(weak, "dose", "absorbed"), dose, 0.01 * dose);
    CHECK_NEAR(fluence(run_absorber("--set sigma=5e-4S/m --set saturation=1e-2V/m")) / incident, 1, 3e-4);
}

static void the_same_bits_with_other_tunings(void) {
    const char *particles = source_path("tests/kernels/cases/own_calcs.yaml"),
               *options = "--set across=24 --set time.end=1 --steps 120";
    const char *folder = CHECK_SAME_ON_RANKS(particles, options, 2);
    setenv("WAVEMOTE_SPH_TUNING", "1,4", 1);
    const char *tuned = run_case(1, particles, options);
    unsetenv("WAVEMOTE_SPH_TUNING");
    CHECK_SAME_RUNS(folder, tuned);

    const char *grid = source_path("tests/kernels/cases/own_grid_calcs.yaml");
    options = "--set cell=5mm --set time.end=0.6ns --set snapshots.every=0.2ns";
    folder = CHECK_SAME_ON_RANKS(grid, options, 4);
    CHECK_SAME_RUNS(folder, run_tuned(1, grid, "cuts=1x2x1", text_of("%s --device 0 --device 0", options)));
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(a_held_wall),
                                      TEST(a_heat_flux_through_two_materials),
                                      TEST(natural_convection),
                                      TEST(through_an_inlet),
                                      TEST(in_a_gas),
                                      TEST(on_a_moving_body),
                                      TEST(a_plasma_on_the_grid),
                                      TEST(conduction_as_a_calc_converges),
                                      TEST(a_small_rise_is_kept),
                                      TEST(a_loss_that_saturates),
                                      TEST(the_same_bits_with_other_tunings)};
    return RUN_TESTS(argc, argv, tests);
}

// Waves and the probes of modes, far fields, orders and heat must not depend on ranks or a checkpoint.
#include "tests/support/probe_values.h"

#define BALL                                                                                                 \
    "wavemote: 1\n"                                                                                          \
    "domain: {min: [0, 0, 0], max: [30 mm, 15 mm, 14 mm]}\n"                                                 \
    "time: {end: 1 ns}\n"                                                                                    \
    "materials: {flesh: {permittivity: 3, conductivity: 1, density: 1000}, glass: {index: 2}}\n"             \
    "fdtd:\n"                                                                                                \
    "  spacing: 1 mm\n"                                                                                      \
    "  lines: {y: [7 mm, 7.7 mm]}\n"                                                                         \
    "  pml_cells: 4\n"                                                                                       \
    "  bodies:\n"                                                                                            \
    "    ball: {material: flesh, sphere: {center: [14 mm, 7 mm, 7 mm], radius: 3.3 mm}}\n"

static const char lit_ball[] =
    BALL "  sources:\n"
         "    wave:\n"
         "      plane_wave: {box: {min: [3 mm, 2 mm, 2 mm], max: [27 mm, 13 mm, 12 mm]}, direction: {theta: "
         "60 deg, phi: 20 deg}}\n"
         "      field: Hy\n"
         "      pulse: {frequency: [1 GHz, 14 GHz]}\n"
         "probes:\n"
         "  out: {scattering: {box: {min: [1 mm, 1 mm, 1 mm], max: [29 mm, 14 mm, 13 mm]}}, frequency: [6 "
         "GHz, 9 GHz]}\n"
         "  lost: {absorption: {min: [9 mm, 3 mm, 3 mm], max: [19 mm, 12 mm, 11 mm]}, frequency: 9 GHz}\n"
         "  echo: {radar_cross_section: all, frequency: [6 GHz, 9 GHz]}\n"
         "  pattern: {far_field: all, frequency: 9 GHz, theta: [10 deg, 80 deg]}\n"
         "  beyond: {projection: all, at: {x: [-5 mm, 40 mm], y: [0, 7 mm], z: 1 mm}, field: [E, H], "
         "frequency: [6 GHz, 9 GHz]}\n"
         "  heat: {absorbed_power: {z: 7.2 mm}, frequency: 9 GHz}\n"
         "  dose: {specific_absorption_rate: {x: [9 mm, 19 mm]}, mass: 0.05 g, frequency: 9 GHz}\n";

static const char fed_guide[] =
    BALL "    rod: {material: glass, box: {min: [0, 4 mm, 4 mm], max: [11 mm, 11 mm, 9 mm]}}\n"
         "  sources:\n"
         "    feed: {mode: {x: 3.3 mm}, field: Ey, pulse: {frequency: [10 GHz, 30 GHz]}}\n"
         "    laser:\n"
         "      gaussian_beam: {x: 27 mm, direction: [-4, 1, 0], waist: 12 mm}\n"
         "      field: Ez\n"
         "      pulse: {frequency: [12 GHz, 30 GHz]}\n"
         "    spark: {dipole: [21.3 mm, 7.1 mm, 6.6 mm], field: Ez, amplitude: 1e-3, pulse: {frequency: [10 "
         "GHz, 30 GHz]}}\n"
         "probes:\n"
         "  rate: {ldos: spark, frequency: [18 GHz, 20 GHz]}\n"
         "  port: {mode: {x: 8 mm}, frequency: [18 GHz, 20 GHz]}\n"
         "  shape: {mode_profile: {x: 8 mm, number: 2}, frequency: 20 GHz}\n"
         "  totals: {radiation: all, frequency: 20 GHz}\n";

static const char *check_same_everywhere(const char *text) {
    const char *path = write_case(text), *one = CHECK_SAME_ON_RANKS(path, "--steps 300", 3);
    CHECK_SAME_AFTER_RESUME(one, path, "", 2, 1);
    return one;
}

static void a_scatterer_in_an_oblique_wave(void) {
    const char *folder = check_same_everywhere(lit_ball);
    CHECK(probe_value(folder, "out", "scattering", 1) > 0);
    CHECK(probe_value(folder, "echo", "radar_cross_section", 1) > 0);
    CHECK(largest_magnitude(read_probe(folder, "beyond", "Ez_real")) > 0);
    CHECK(largest_magnitude(read_probe(folder, "dose", "specific_absorption_rate")) > 0);
}

static void a_mode_and_a_beam(void) {
    const char *folder = check_same_everywhere(fed_guide);
    CHECK(probe_value(folder, "port", "forward_power", 0) > 0);
    CHECK(probe_value(folder, "totals", "radiated_power", 0) > 0);
    CHECK(largest_magnitude(read_probe(folder, "rate", "ldos")) > 0);
}

static void the_orders_of_a_grating(void) {
    const char *path = source_path("cases/deflector.yaml"), *options = "--set dx=25nm --set report=none",
               *one = CHECK_SAME_ON_RANKS(path, text_of("%s --steps 900", options), 3);
    CHECK_SAME_AFTER_RESUME(one, path, options, 2, 1);
    CHECK(probe_value(one, "first", "power", 0) > 0);
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(a_scatterer_in_an_oblique_wave), TEST(a_mode_and_a_beam),
                               TEST(the_orders_of_a_grating)};
    return RUN_TESTS(argc, argv, tests);
}

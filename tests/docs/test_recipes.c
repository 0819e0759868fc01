// The recipes of docs/extending.md work as written. tests/docs/recipes.cmake builds them into a program of
// their own. It takes each `c` block that begins with a path in a comment as a new file, and each `diff`
// block as a line for a list in a .c file: "--- PATH", then the line before it after a space, then the line
// after a plus. No block may hold a backtick.
#include "engine/util/numbers.h"
#include "io/files/files.h"
#include "tests/support/pages.h"
#include "tests/support/pictures.h"
#include "tests/support/run_folder.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Also runs it on two ranks and across a checkpoint, for the same bits.
static const char *run_recipe(const char *case_text) {
    const char *path = write_case(case_text), *folder = CHECK_SAME_ON_RANKS(path, "", 2);
    CHECK_SAME_AFTER_RESUME(folder, path, "", 1, 1);
    return folder;
}

static void check_two_files_and_a_line(const char *heading) {
    const char *start =
        strstr(read_file(source_path("docs/extending.md"), NULL), text_of("\n## %s\n", heading));
    REQUIRE(start != NULL);
    const char *end = strstr(start + 1, "\n## "),
               *section = end ? text_of("%.*s", (int)(end - start), start) : start;
    CHECK(count_parts(section, "\n```c\n// ") == 2 && count_parts(section, "\n```diff\n") == 1);
}

// A shear wave decays at the friction times 1 less the kernel's Fourier transform, which is a series in the
// moments of Wendland's function: 5/36 and 7/198 of the support's second and fourth power.
static void a_pair_force(void) {
    check_two_files_and_a_line("A pair force");
    const char *folder = run_recipe(
        "wavemote: 1\ndomain: {min: [0, 0], max: [0.5, 1]}\ntime: {end: 0.25 s, step: 5 ms}\nreport: none\n"
        "materials: {ideal: {density: 1000}}\n"
        "sph:\n  spacing: 0.05\n  smoothing_ratio: 2\n  sound_speed: 2\n  artificial_viscosity: 0\n  "
        "friction: 20 Hz\n  boundaries: periodic\n"
        "  fluids: {all: {material: ideal, where: x > 0, velocity: [0.01 * sin(2 * pi * y / 1 m), 0]}}\n"
        "probes: {energy: {energy: all}}\n");
    const probe_column energy = read_probe(folder, "energy", "kinetic_energy");
    const double phase = 2 * WM_PI * 0.2,
                 rate = 20 * (pow(phase, 2) / 4 * 5 / 36 - pow(phase, 4) / 64 * 7 / 198);
    CHECK_NEAR(log(energy.values[0] / energy.values[energy.count - 1]) / (2 * 0.25), rate, 0.01 * rate);
}

// ---

// Its axis is turned from z towards x.
#define TORUS                                                                                                \
    "torus: {center: [0, 0, 0], radius: 0.3, tube: 0.15}, rotate: {angle: 30 deg, axis: y}, translate: "     \
    "[0.05, 0, 0]"
#define AROUND_TORUS "wavemote: 1\ndomain: {min: [-0.7, -0.7, -0.6], max: [0.7, 0.7, 0.6]}\n"
static const double torus_volume = 2 * WM_PI * WM_PI * 0.3 * 0.15 * 0.15;

static void check_torus_of_water(void) {
    const char *path = write_case(
        AROUND_TORUS
        "time: {end: 1 ms}\n"
        "sph: {spacing: 0.025, boundaries: periodic, sound_speed: 10, fluids: {ring: {material: water, " TORUS
        "}}}\n"
        "probes: {reach: {extent: all}}\n");
    const char *folder = run_case(1, path, "--steps 1");
    CHECK_NEAR(summary_number(folder, "fluid_particles") * pow(0.025, 3) / torus_volume, 1, 0.01);
    CHECK_NEAR(read_probe(folder, "reach", "max_x").values[0], 0.05 + 0.3 * cos(WM_PI / 6) + 0.15, 0.025);
    CHECK_NEAR(read_probe(folder, "reach", "max_z").values[0], 0.3 * sin(WM_PI / 6) + 0.15, 0.025);
}

// A faint absorber has the cross-section of its volume, times its conductivity and the impedance of vacuum.
static void check_torus_in_a_wave(void) {
    const char *folder = run_recipe(
        AROUND_TORUS "time: {end: 60 ns}\n"
                     "materials: {haze: {conductivity: 5e-5}}\n"
                     "fdtd:\n  spacing: 0.05\n  pml_cells: 6\n"
                     "  bodies: {ring: {material: haze, " TORUS "}}\n"
                     "  sources:\n    light:\n"
                     "      plane_wave: {box: {center: [0, 0, 0], size: [1.2, 1.2, 1]}, direction: +x}\n"
                     "      field: Ez\n      pulse: {wavelength: [1, 3]}\n"
                     "probes: {taken: {absorption: {box: {center: [0, 0, 0], size: [1.1, 1.1, 0.8]}}, "
                     "wavelength: 1.5}}\n");
    const double area = read_probe(folder, "taken", "absorption").values[0];
    CHECK_NEAR(area / (5e-5 * 376.730313 * torus_volume), 1, 0.02);
}

static double count_solid_pixels(const char *shape) {
    const char *path =
        write_case(text_of(AROUND_TORUS "time: {end: 1}\nsph:\n  spacing: 0.1\n  sound_speed: 10\n"
                                        "  fluids: {drop: {material: water, where: y > 0.6}}\n"
                                        "  bodies: {it: {%s}}\n",
                           shape));
    const char *picture = text_of("%s.png", fresh_path("preview"));
    REQUIRE_EXIT(run_program(1, "check %s --preview %s --slice y=0", path, picture), 0);
    const wm_canvas canvas = read_png(picture);
    return count_colour(&canvas, (wm_colour){176, 182, 192});
}

static void a_shape(void) {
    check_two_files_and_a_line("A shape");
    check_torus_of_water();
    check_torus_in_a_wave();
    // The plane y = 0 cuts two discs from the tube.
    CHECK_NEAR(count_solid_pixels(TORUS) / count_solid_pixels("sphere: {center: [0, 0, 0], radius: 0.15}"), 2,
               0.02);
}

// ---

// A slow current charges a box with magnetic walls evenly, so D is the charge that has passed, over the area.
static void a_material_term(void) {
    check_two_files_and_a_line("An FDTD material term");
    const char *folder =
        run_recipe("wavemote: 1\ndomain: {min: [0, 0], max: [8 mm, 8 mm]}\ntime: {end: 1.6 ns}\n"
                   "materials: {crystal: {permittivity: 2, cubic_kerr: 1e-11}}\n"
                   "fdtd:\n  spacing: 1 mm\n  boundaries: pmc\n  background: crystal\n"
                   "  sources: {line: {dipole: [3 mm, 2 mm], field: Ez, signal: exp(-(t / 0.2 ns - 4)^2)}}\n"
                   "probes: {far: {point: [7 mm, 6 mm], field: Ez}}\n");
    const probe_column fields = read_probe(folder, "far", "Ez");
    const double field = fields.values[fields.count - 1], charge = 0.2e-9 * sqrt(WM_PI);
    CHECK_NEAR(8.8541878128e-12 * (2 * field + 1e-11 * pow(field, 3)) * 64e-6 / -charge, 1, 1e-4);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(a_pair_force), TEST(a_shape), TEST(a_material_term)};
    if (setenv("WAVEMOTE_PROGRAM", text_of("%s/wavemote_with_recipes", wm_path_parent(argv[0]).text), 1) != 0)
        return EXIT_FAILURE;
    return RUN_TESTS(argc, argv, tests);
}

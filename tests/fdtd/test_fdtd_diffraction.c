// The orders of gratings, against coupled-wave analysis and a published design.
#include "tests/support/geometry_files.h"
#include "tests/support/pages.h"
#include "tests/support/particles.h"
#include "tests/support/probe_values.h"
#include "tests/support/rcwa.h"

#include <math.h>

// How the bars of cases/deflector.yaml are placed and lit.
typedef struct lighting {
    double shift, bloch;
    bool along_bars;
} lighting;

typedef struct errors {
    double power, amplitude, sum;
} errors;

static lamellar_grating deflector(double shift) {
    return (lamellar_grating){
        1400e-9, 600e-9, {{300e-9 + shift, 380e-9 + shift}, {680e-9 + shift, 860e-9 + shift}}, 2.4, 1.45};
}

// From the source to the grating, and from there to a probe's plane.
static double complex delay(double wavelength, lighting light, int order, double index, double distance) {
    const double k = 2 * WM_PI / wavelength, across = light.bloch + order * 2 * WM_PI / 1400e-9;
    return cexp(I * (sqrt(pow(1.45 * k, 2) - light.bloch * light.bloch) * (800e-9 + light.shift) +
                     sqrt(pow(index * k, 2) - across * across) * distance));
}

// The largest departure from 1 of the sum over the orders of `T` and `R`.
static double sum_error(const char *folder) {
    const probe_column wavelengths = read_probe(folder, "T", "wavelength");
    double worst = 0;
    for (size_t row = 0; row < wavelengths.count; row++) {
        double sum = 0;
        for (int side = 0; side < 2; side++) {
            const probe_column own = read_probe(folder, side ? "R" : "T", "wavelength"),
                               power = read_probe(folder, side ? "R" : "T", "power");
            for (size_t other = 0; other < own.count; other++)
                sum += own.values[other] == wavelengths.values[row] ? power.values[other] : 0;
        }
        worst = fabs(sum - 1) <= worst ? worst : fabs(sum - 1);
    }
    return worst;
}

static void compare_side(const char *folder, bool reflected, lighting light, double wavelength,
                         const double complex *exact, errors *found) {
    const char *probe = reflected ? "R" : "T";
    const probe_column wavelengths = read_probe(folder, probe, "wavelength");
    int missing = 0;
    for (int order = 0; order < RCWA_ORDERS; order++)
        missing += cabs(exact[order]) > 0;
    for (size_t row = 0; row < wavelengths.count; row++) {
        if (fabs(wavelengths.values[row] / wavelength - 1) > 1e-9)
            continue;
        const int order = (int)probe_value(folder, probe, "order_x", row);
        const double complex expected =
            exact[RCWA_HIGHEST + order] * delay(wavelength, light, order, reflected ? 1.45 : 1,
                                                reflected ? 400e-9 + light.shift : 400e-9 - light.shift);
        found->power =
            fmax(found->power, fabs(probe_value(folder, probe, "power", row) - pow(cabs(expected), 2)));
        found->amplitude =
            fmax(found->amplitude,
                 cabs(probe_phasor(folder, probe, light.along_bars ? "s_amplitude" : "p_amplitude", row) -
                      expected));
        CHECK(probe_phasor(folder, probe, light.along_bars ? "p_amplitude" : "s_amplitude", row) == 0);
        missing--;
    }
    CHECK(missing == 0);
}

static errors compare_deflector(const char *folder, lighting light) {
    const lamellar_grating grating = deflector(light.shift);
    errors found = {.sum = sum_error(folder)};
    for (int step = 0; step < 4; step++) {
        const double wavelength = 800e-9 + 40e-9 * step;
        const grating_orders exact = solve_grating(&grating, wavelength, light.bloch, light.along_bars);
        compare_side(folder, false, light, wavelength, exact.transmitted, &found);
        compare_side(folder, true, light, wavelength, exact.reflected, &found);
    }
    return found;
}

static const char *check_deflector(lighting light, const char *options, double power, double amplitude) {
    const char *folder = run_case(
        1, source_path("cases/deflector.yaml"),
        text_of("--set shift=%gnm --set fdtd.sources.light.field=%s --set 'fdtd.bloch.wavevector=[%g, 0]' %s",
                light.shift * 1e9, light.along_bars ? "Ez" : "Ex", light.bloch, options));
    const errors found = compare_deflector(folder, light);
    CHECK(reported("error of a power", found.power) < power);
    CHECK(reported("error of an amplitude", found.amplitude) < amplitude);
    CHECK(reported("sum less 1", found.sum) < 0.002);
    return folder;
}

static void a_deflector_has_the_orders_of_coupled_waves(void) {
    const char *folder = check_deflector(
        (lighting){0, 0, true},
        "--set 'probes.second={diffraction: {y: -900 nm}, order: -2, wavelength: [880 nm, 1020 nm]}'", 0.005,
        0.015);
    CHECK(read_probe(folder, "first", "power").count == 13);
    CHECK_NEAR(probe_value(folder, "first", "power", 0), probe_value(folder, "T", "power", 2), 1e-12);
    // Behind the source, and where the order no longer travels.
    const lamellar_grating grating = deflector(0);
    CHECK_NEAR(probe_value(folder, "second", "power", 0),
               pow(cabs(solve_grating(&grating, 880e-9, 0, true).reflected[RCWA_HIGHEST - 2]), 2), 0.002);
    CHECK(probe_value(folder, "second", "power", 1) == 0);
    CHECK_CONTAINS(read_report(folder), "power of each order at y = 1");
}

static void both_polarisations_converge_between_the_nodes(void) {
    for (int along_bars = 0; along_bars < 2; along_bars++) {
        check_deflector((lighting){3.7e-9, 0, along_bars}, "", 0.005, 0.015);
        check_deflector((lighting){3.7e-9, 0, along_bars}, "--set dx=5nm", 0.001, 0.003);
    }
}

static void at_oblique_incidence(void) {
    for (int along_bars = 0; along_bars < 2; along_bars++)
        check_deflector((lighting){3.7e-9, 4e5, along_bars}, "", 0.005, 0.015);
}

static void on_a_graded_grid(void) {
    for (int way = 0; way < 4; way++)
        check_deflector((lighting){3.7e-9, way < 2 ? 0 : 4e5, way % 2},
                        "--set dx=40nm --set fdtd.grading=automatic", 0.02, 0.05);
}

static void with_a_reference_scene(void) {
    const char *folder = run_case(
        1, source_path("cases/deflector.yaml"),
        "--set 'fdtd.sources.light={sheet: {y: -800 nm}, field: Ez, pulse: {wavelength: [790 nm, 930 nm]}}' "
        "--set 'fdtd.reference={incident: {y: 0}, bodies: {all: {material: glass, box: {min: [0, -1 um], "
        "max: "
        "[period, 2 um]}}}}'");
    const errors found = compare_deflector(folder, (lighting){0, 0, true});
    CHECK(reported("error of a power", found.power) < 0.01);
    CHECK(reported("sum less 1", found.sum) < 0.002);
}

// The same bars, along a diagonal of a square cell. The light has both polarisations.
static const char *write_diagonal(int normal) {
    const char first = normal == 0 ? 'y' : 'x', second = normal == 2 ? 'y' : 'z', up = "xyz"[normal];
    const char *low[3] = {"0", "0", "0"}, *high[3] = {"side", "side", "side"};
    low[normal] = "-1 um";
    high[normal] = "1600 nm";
    return write_case(text_of("wavemote: 1\n"
                              "parameters: {side: 1400 nm * sqrt(2)}\n"
                              "domain: {min: [%s, %s, %s], max: [%s, %s, %s]}\n"
                              "time: {end: 1 ps, decay: 1e-6}\n"
                              "materials: {bar: {index: 1.45}}\n"
                              "fdtd:\n"
                              "  spacing: 40 nm\n"
                              "  boundaries: {%c: periodic, %c: periodic}\n"
                              "  bodies:\n"
                              "    wafer: {material: bar, where: %c < 0}\n"
                              "    narrow: {material: bar, where: 'abs(mod((%c + %c) / sqrt(2), 1400 nm) - "
                              "340 nm) < 40 nm and abs(%c - 300 nm) < 300 nm'}\n"
                              "    wide: {material: bar, where: 'abs(mod((%c + %c) / sqrt(2), 1400 nm) - 770 "
                              "nm) < 90 nm and abs(%c - 300 nm) < 300 nm'}\n"
                              "  sources:\n"
                              "    light: {plane_wave: {%c: -800 nm, direction: +%c}, field: E%c, pulse: "
                              "{wavelength: [1100 nm, 1250 nm]}}\n"
                              "probes:\n"
                              "  T: {diffraction: {%c: 1 um}, wavelength: 1150 nm}\n"
                              "  R: {diffraction: {%c: -400 nm}, wavelength: 1150 nm}\n",
                              low[0], low[1], low[2], high[0], high[1], high[2], first, second, up, first,
                              second, up, first, second, up, up, up, first, up, up));
}

static void a_diagonal_grating_splits_the_polarisations(void) {
    lamellar_grating grating = deflector(0);
    grating.index = 1.45;
    const grating_orders along = solve_grating(&grating, 1150e-9, 0, true),
                         across = solve_grating(&grating, 1150e-9, 0, false);
    for (int normal = 0; normal < 3; normal++) {
        const char *folder = run_case(1, write_diagonal(normal), "");
        const probe_column firsts = read_probe(folder, "T", normal == 0 ? "order_y" : "order_x"),
                           seconds = read_probe(folder, "T", normal == 2 ? "order_y" : "order_z");
        REQUIRE(firsts.count == 9);
        double worst = 0;
        for (size_t row = 0; row < firsts.count; row++) {
            const int order = (int)firsts.values[row];
            const double complex share = (order == seconds.values[row]) *
                                         delay(1150e-9, (lighting){0}, order, 1, 400e-9),
                                 s = share * along.transmitted[RCWA_HIGHEST + order],
                                 p = share * across.transmitted[RCWA_HIGHEST + order];
            // Order 0 has its p along the first axis.
            const double complex exact_s = order == 0 ? (p - s) / 2 : -order * s / sqrt(2),
                                 exact_p = order == 0 ? (p + s) / 2 : order * p / sqrt(2);
            worst = fmax(worst, fmax(cabs(probe_phasor(folder, "T", "s_amplitude", row) - exact_s),
                                     cabs(probe_phasor(folder, "T", "p_amplitude", row) - exact_p)));
        }
        CHECK(reported("error of an amplitude", worst) < 0.02);
        CHECK(reported("sum less 1", sum_error(folder)) < 0.002);
    }
}

static const char posts[] =
    "wavemote: 1\n"
    "domain: {min: [-700 nm, -600 nm, -800 nm], max: [700 nm, 600 nm, 1 um]}\n"
    "time: {end: 1 ps, decay: 1e-7}\n"
    "materials: {glass: {index: 1.45}}\n"
    "fdtd:\n"
    "  spacing: 50 nm\n"
    "  boundaries: {x: periodic, y: periodic}\n"
    "  bodies:\n"
    "    wafer: {material: glass, where: z < 0}\n"
    "    post: {material: glass, box: {center: [0, 0, 200 nm], size: [730 nm, 510 nm, 470 nm]}}\n"
    "  sources:\n"
    "    light: {plane_wave: {z: 800 nm, direction: -z}, field: Ex, pulse: {wavelength: [1010 nm, 1120 "
    "nm]}}\n"
    "probes:\n"
    "  T: {diffraction: {z: -510 nm}, wavelength: 1060 nm}\n"
    "  R: {diffraction: {z: 620 nm}, wavelength: 1060 nm}\n";

static void mirrors_change_nothing(void) {
    const char *path = write_case(posts);
    const char *grids[] = {"", "--set fdtd.spacing=56nm",
                           "--set 'fdtd.lines={x: [-20 nm, 0, 20 nm], y: [-15 nm, 15 nm]}'"};
    for (size_t grid = 0; grid < WM_COUNT(grids); grid++) {
        const char *whole = run_case(1, path, grids[grid]),
                   *quarter =
                       run_case(1, path, text_of("%s --set 'fdtd.mirrors={x: pec, y: pmc}'", grids[grid]));
        CHECK(reported("sum less 1", sum_error(quarter)) < 0.002);
        for (int column = 0; column < 2; column++) {
            const char *name = column ? "s_amplitude_real" : "p_amplitude_imaginary";
            CHECK(reported("change by mirrors", largest_difference(read_probe(whole, "T", name),
                                                                   read_probe(quarter, "T", name))) < 1e-4);
        }
    }
}

// The score lies on the flank of a resonance of Q 550, which needs two cells across each pixel.
static const char metagrating[] =
    "wavemote: 1\n"
    "parameters: {px: 1050 nm / sin(50 deg), py: 525 nm, height: 325 nm}\n"
    "domain: {min: [0, -py / 2, -1 um], max: [px, py / 2, height + 500 nm]}\n"
    "time: {end: 6 ps, decay: 1e-6}\n"
    "materials: {si: {index: 3.45}, oxide: {index: 1.45}}\n"
    "fdtd:\n"
    "  spacing: 45 nm\n"
    "  lines: {x: {from: 0, to: px, count: 237}, y: {from: -py / 2, to: py / 2, count: 91}, z: {from: 0, to: "
    "height, count: 21}}\n"
    "  boundaries: {x: periodic, y: periodic}\n"
    "  mirrors: {y: pmc}\n"
    "  bodies:\n"
    "    wafer: {material: oxide, box: {min: [0, -py / 2, -1 um], max: [px, py / 2, 0]}}\n"
    "    pattern: {material: si, voxels: {origin: [0, -py / 2, 0], spacing: [px / 118, py / 45, height]}}\n"
    "  sources:\n"
    "    light: {plane_wave: {z: -400 nm, direction: +z}, field: Ex, pulse: {wavelength: [950 nm, 1170 "
    "nm]}}\n"
    "probes:\n"
    "  first: {diffraction: {z: height + 200 nm}, order: [1, 0], wavelength: 1050 nm}\n"
    "  T: {diffraction: {z: height + 200 nm}, wavelength: 1050 nm}\n"
    "  R: {diffraction: {z: -600 nm}, wavelength: 1050 nm}\n";

static void the_published_metagrating_has_its_score(void) {
    const char *path = reference_file("designs/metagrating_device1.csv");
    if (!path)
        return;
    double pixels[118 * 45];
    size_t count = 0;
    bool is_comment = false;
    for (const char *letter = read_file(path, NULL); *letter; letter++) {
        is_comment = *letter == '#' || (is_comment && *letter != '\n');
        if (!is_comment && (*letter == '0' || *letter == '1') && count < WM_COUNT(pixels))
            pixels[count++] = *letter - '0';
    }
    REQUIRE(count == WM_COUNT(pixels));
    const char *file = save_file(voxel_file("pattern.h5", (const size_t[]){118, 45, 1}, pixels, 0));
    const char *folder =
        run_case(1, write_case(metagrating), text_of("--set 'fdtd.bodies.pattern.voxels.file=%s'", file));
    CHECK_NEAR(reported("power in order (1, 0)", probe_value(folder, "first", "power", 0)), 0.956, 0.015);
    CHECK(reported("sum less 1", sum_error(folder)) < 0.002);
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(a_deflector_has_the_orders_of_coupled_waves),
                               LONG_TEST(both_polarisations_converge_between_the_nodes),
                               LONG_TEST(at_oblique_incidence),
                               LONG_TEST(on_a_graded_grid),
                               LONG_TEST(with_a_reference_scene),
                               LONG_TEST(a_diagonal_grating_splits_the_polarisations),
                               LONG_TEST(mirrors_change_nothing),
                               LONG_TEST(the_published_metagrating_has_its_score)};
    return RUN_TESTS(argc, argv, tests);
}

// Layers that are thinner than a cell, and curved plasmonic metal, against exact solutions.
#include "engine/case/fdtd.h"
#include "tests/support/case_reading.h"
#include "tests/support/mie.h"

#include <math.h>
#include <string.h>

static const char flat_case[] = "wavemote: 1\n"
                                "domain: {min: [-30 mm, 0], max: [30 mm, 2 mm]}\n"
                                "time: {end: 5 ns}\n"
                                "materials: {film: {permittivity: 80}}\n"
                                "fdtd:\n"
                                "  spacing: 1 mm\n"
                                "  boundaries: {x: pml, y: periodic}\n"
                                "  bodies: {layer: {material: film, where: 0.15 mm < x < 0.35 mm}}\n"
                                "  sources: {wave: {plane_wave: {x: -25 mm, direction: +x}, field: Ez, "
                                "pulse: {frequency: [0.5 GHz, 3.3 GHz]}}}\n"
                                "probes: {T: {transmittance: {x: 15 mm}, frequency: [3 GHz]}}\n";

typedef struct film {
    double permittivity, conductivity, thickness;
} film;

static const char *options_of(film layer) {
    return text_of("--set 'materials.film={permittivity: %g, conductivity: %g}'", layer.permittivity,
                   layer.conductivity);
}

static double complex permittivity_of(film layer, double frequency) {
    return CMPLX(layer.permittivity, layer.conductivity / (2 * WM_PI * frequency * WM_VACUUM_PERMITTIVITY));
}

// The last is of a good conductor, but far thinner than its skin depth.
static void a_layer_by_condition_follows_airy(void) {
    static const film films[] = {{80, 0, 2e-4}, {1, 500, 1e-5}, {1, 5.8e7, 5e-9}};
    for (const film *layer = films; layer < films + WM_COUNT(films); layer++) {
        const double complex index = csqrt(permittivity_of(*layer, 3e9)),
                             phase = 2 * WM_PI * 3e9 / WM_LIGHT_SPEED * layer->thickness * index;
        const char *folder = run_case(1, write_case(flat_case),
                                      text_of("%s --set 'fdtd.bodies.layer.where=0 < x - 0.15 mm < %g m'",
                                              options_of(*layer), layer->thickness));
        CHECK_NEAR(
            reported("flat", last_value(folder, "T", "transmittance") *
                                     pow(cabs(ccos(phase) - I * (index + 1 / index) / 2 * csin(phase)), 2) -
                                 1),
            0, 0.02);
    }
}

static const char tube_case[] =
    "wavemote: 1\n"
    "domain: {min: [-22 mm, -22 mm], max: [22 mm, 22 mm]}\n"
    "time: {end: 3 ns}\n"
    "materials: {film: {permittivity: 1}}\n"
    "fdtd:\n"
    "  spacing: 1 mm\n"
    "  bodies: {tube: {material: film, circle: {center: [0.3 mm, 0.1 mm], radius: 15 mm}}}\n"
    "  sources:\n"
    "    wave: {plane_wave: {box: {center: [0, 0], size: [38 mm, 38 mm]}, direction: +x}, field: Ez, pulse: "
    "{frequency: [3 GHz, 13 GHz]}}\n"
    "probes: {middle: {fields: [0.3 mm, 0.1 mm], field: Ez, frequency: [6 GHz, 10 GHz]}}\n";

// Only the cylindrical wave of order 0 has Ez on the axis, and only that of order 1 has Ey. The wall is a
// sheet current, which meets the grid at every angle.
static void a_thin_tube_passes_its_share(void) {
    static const film films[] = {{1, 2650, 1e-6}, {1, 1e4, 1e-6}, {20, 0, 1e-4}};
    for (size_t run = 0; run < 2 * WM_COUNT(films); run++) {
        const film layer = films[run / 2];
        const char *field = run % 2 ? "Ey" : "Ez",
                   *folder = run_case(1, write_case(tube_case),
                                      text_of("%s --set fdtd.bodies.tube.hollow=%gm --set "
                                              "fdtd.sources.wave.field=%s --set probes.middle.field=%s",
                                              options_of(layer), layer.thickness, field, field));
        for (size_t row = 0; row < 2; row++) {
            const double frequency = row ? 10e9 : 6e9, k = 2 * WM_PI * frequency / WM_LIGHT_SPEED,
                         x = k * (15e-3 - layer.thickness / 2);
            const double complex admittance =
                                     -I * k * layer.thickness * (permittivity_of(layer, frequency) - 1),
                                 wave = run % 2 ? CMPLX(j0(x) - j1(x) / x, y0(x) - y1(x) / x)
                                                : CMPLX(j0(x), y0(x));
            const double found =
                hypot(read_probe(folder, "middle", text_of("%s_real", field)).values[row],
                      read_probe(folder, "middle", text_of("%s_imaginary", field)).values[row]);
            CHECK_NEAR(
                reported("tube", found * cabs(1 + WM_PI * x / 2 * admittance * creal(wave) * wave) - 1), 0,
                0.02);
        }
    }
}

// A wavelength in the ceramic is under 2 cells, but it fills a hundredth of one.
static void a_thin_layer_needs_no_cells_of_its_own(void) {
    const char *path = write_case(tube_case), *ceramic = options_of((film){300, 0, 0});
    const program_result thin =
        run_program(1, "check '%s' %s --set fdtd.bodies.tube.hollow=10um", path, ceramic);
    CHECK(thin.status == 0 && !strstr(thin.errors, "warning"));
    CHECK_ERROR(run_program(1, "check '%s' %s --set fdtd.bodies.tube.hollow=1mm", path, ceramic), 2,
                "spans only");
}

// The core is lossy, so that it does not ring.
static const char shell_case[] =
    "wavemote: 1\n"
    "parameters: {dx: 3 mm, r: 31.3 mm, w: 1 um, a: r + 4.6 * dx, b: 2 * r + 6 * dx}\n"
    "domain: {min: [-a, -a], max: [a, a]}\n"
    "time: {end: 6 ns}\n"
    "materials: {film: {permittivity: 1}, foam: {conductivity: 0.1}}\n"
    "fdtd:\n"
    "  spacing: dx\n"
    "  bodies:\n"
    "    core: {material: foam, circle: {center: [0.4 mm, 0.9 mm], radius: r}}\n"
    "    shell: {material: film, circle: {center: [0.4 mm, 0.9 mm], radius: r + w / 2}, hollow: w}\n"
    "  sources:\n"
    "    wave: {plane_wave: {box: {center: [0, 0], size: [b, b]}, direction: +x}, field: Ez, pulse: "
    "{frequency: [0.3 GHz, 5 GHz]}}\n"
    "probes: {middle: {fields: [0.4 mm, 0.9 mm], field: Ez, frequency: [1 GHz, 2 GHz, 3 GHz]}}\n";

static const char in_space[] =
    "--set 'domain={min: [-a, -a, -a], max: [a, a, a]}' --set 'fdtd.mirrors={y: pmc, z: pec}' --set "
    "'fdtd.bodies={core: {material: foam, sphere: {center: [0.4 mm, 0, 0], radius: r}}, shell: {material: "
    "film, sphere: {center: [0.4 mm, 0, 0], radius: r + w / 2}, hollow: w}}' --set "
    "'fdtd.sources.wave.plane_wave.box={center: [0, 0, 0], size: [b, b, b]}' --set "
    "'probes.middle.fields=[0.4 mm, 0, 0]'";

// By its power series.
static double complex bessel(int order, double complex x) {
    double complex term = order ? x / 2 : 1, sum = term;
    for (int power = 1; power < 40; power++)
        sum += term *= -x * x / (4 * power * (power + order));
    return sum;
}

// The field in the middle is that of one cylindrical or spherical wave, which crosses the wall as it does a
// slab. `kind` is 0 for Ez in a tube, 1 for Ey, and 2 for a sphere.
static double field_in_shell(film wall, int kind, double frequency) {
    const double k = 2 * WM_PI * frequency / WM_LIGHT_SPEED, x = k * (31.3e-3 + wall.thickness / 2);
    const double complex core = csqrt(permittivity_of((film){1, 0.1, 0}, frequency)),
                         y = core * (x - k * wall.thickness), index = csqrt(permittivity_of(wall, frequency)),
                         phase = k * wall.thickness * index;
    const double complex
        inner[3][2] = {{bessel(0, y), -bessel(1, y)},
                       {bessel(1, y), bessel(0, y) - bessel(1, y) / y},
                       {(csin(y) / y - ccos(y)) / core, (ccos(y) / y - csin(y) / (y * y) + csin(y)) / core}},
        outer[3][2] = {{CMPLX(j0(x), y0(x)), -CMPLX(j1(x), y1(x))},
                       {CMPLX(j1(x), y1(x)), CMPLX(j0(x) - j1(x) / x, y0(x) - y1(x) / x)},
                       {-cexp(I * x) * (1 + I / x), cexp(I * x) * (1 / x + I / (x * x) - I)}};
    const double complex electric = kind ? I * inner[kind][1] : inner[0][0],
                         magnetic = kind ? core * inner[kind][0] : I * core * inner[0][1],
                         outside[2] = {ccos(phase) * electric - I * csin(phase) / index * magnetic,
                                       ccos(phase) * magnetic - I * csin(phase) * index * electric};
    return (kind == 2 ? 1 : 2 / (WM_PI * sqrt(x * (x - k * wall.thickness)))) /
           cabs(outside[kind > 0] * outer[kind][1] + I * outside[kind == 0] * outer[kind][0]);
}

static void check_shell(film wall, int kind, const char *options) {
    const char *field = kind == 1 ? "Ey" : "Ez",
               *folder = run_case(
                   1, write_case(shell_case),
                   text_of(
                       "%s %s %s --set w=%gm --set fdtd.sources.wave.field=%s --set probes.middle.field=%s",
                       options_of(wall), kind == 2 ? in_space : "", options, wall.thickness, field, field));
    for (size_t row = 0; row < 3; row++)
        CHECK_NEAR(reported("shell",
                            hypot(read_probe(folder, "middle", text_of("%s_real", field)).values[row],
                                  read_probe(folder, "middle", text_of("%s_imaginary", field)).values[row]) /
                                    field_in_shell(wall, kind, 1e9 * (double)(row + 1)) -
                                1),
                   0, 0.02);
}

// Of 20 ohm, of copper that passes a 10,000th, and of a composite that is a skin depth thick.
static const film walls[] = {{1, 5e4, 1e-6}, {1, 5.8e7, 5e-7}, {1, 1e4, 1e-4}};

static void a_tube_that_shields_well_passes_its_share(void) {
    for (size_t run = 0; run < 2 * WM_COUNT(walls); run++)
        check_shell(walls[run / 2], (int)(run % 2), "");
    check_shell(walls[0], 1,
                "--set 'fdtd.bodies.shell={material: film, where: \"abs(hypot(x - 0.4 mm, y - 0.9 mm) - r) < "
                "w / 2\"}'");
}

static void a_spherical_shell_passes_its_share(void) {
    for (size_t wall = 0; wall < WM_COUNT(walls); wall++)
        check_shell(walls[wall], 2, "--set dx=2mm");
    check_shell((film){1, 2650, 1e-6}, 2, "--set dx=2mm");
}

static const char line_case[] =
    "wavemote: 1\n"
    "domain: {min: [0, 0], max: [60 mm, 20 mm]}\n"
    "time: {end: 20 ns}\n"
    "materials: {film: {conductivity: 2000}}\n"
    "fdtd:\n"
    "  spacing: 1 mm\n"
    "  boundaries: {x: pml, y: pec}\n"
    "  bodies:\n"
    "    load: {material: film, box: {center: [30.3 mm, 10 mm], size: [10 um, 60 mm]}, rotate: 40 deg}\n"
    "    floor: {material: pec, where: y < 2.3 mm}\n"
    "  sources: {feed: {sheet: {x: 5 mm, y: [3 mm, 20 mm]}, field: Ey, pulse: {frequency: [0.05 GHz, 0.5 "
    "GHz]}}}\n"
    "probes: {behind: {fields: [55 mm, 10 mm], field: Ey, frequency: [0.1 GHz]}}\n";

// A slanting film of 50 ohm is a resistor between two plates, into one of which it runs between the nodes.
static void a_film_joins_the_conductors_that_it_meets(void) {
    const char *folder = run_case(1, write_case(line_case), "");
    const double incident = WM_VACUUM_IMPEDANCE / 2 * 17 / 17.7,
                 passed = 1 / (1 + WM_VACUUM_IMPEDANCE / 2 / 50 * cos(40 * WM_PI / 180));
    CHECK_NEAR(reported("film", hypot(last_value(folder, "behind", "Ey_real"),
                                      last_value(folder, "behind", "Ey_imaginary")) /
                                    (incident * passed)),
               1, 0.02);
}

static const char cylinder_case[] =
    "wavemote: 1\n"
    "parameters: {dx: 1.7 nm, r: 34 nm}\n"
    "domain: {min: [-r - 7 * dx, -r - 7 * dx], max: [r + 7 * dx, r + 7 * dx]}\n"
    "time: {end: 40 fs}\n"
    "fdtd:\n"
    "  spacing: dx\n"
    "  bodies: {grain: {material: silver, circle: {center: [0.37 * dx, 0.2 * dx], radius: r}}}\n"
    "  sources:\n"
    "    light: {plane_wave: {box: {center: [0, 0], size: [2 * r + 8 * dx, 2 * r + 8 * dx]}, direction: +x}, "
    "field: Ey, pulse: {wavelength: [320 nm, 650 nm]}}\n"
    "probes:\n"
    "  absorption: {absorption: {center: [0, 0], size: [2 * r + 4 * dx, 2 * r + 4 * dx]}, wavelength: {from: "
    "340 nm, to: 600 nm, count: 27}}\n"
    "  scattering: {scattering: {center: [0, 0], size: [2 * r + 12 * dx, 2 * r + 12 * dx]}, wavelength: "
    "{from: 340 nm, to: 600 nm, count: 27}}\n";

static const char sphere_case[] =
    "wavemote: 1\n"
    "parameters: {dx: 1.7 nm, r: 34 nm, a: r + 7 * dx, b: 2 * r + 8 * dx, c: 2 * r + 4 * dx, d: 2 * r + 12 * "
    "dx}\n"
    "domain: {min: [-a, -a, -a], max: [a, a, a]}\n"
    "time: {end: 40 fs}\n"
    "fdtd:\n"
    "  spacing: dx\n"
    "  mirrors: {y: pmc, z: pec}\n"
    "  bodies: {grain: {material: silver, sphere: {center: [0.37 * dx, 0, 0], radius: r}}}\n"
    "  sources:\n"
    "    light: {plane_wave: {box: {center: [0, 0, 0], size: [b, b, b]}, direction: +x}, field: Ez, pulse: "
    "{wavelength: [320 nm, 650 nm]}}\n"
    "probes:\n"
    "  absorption: {absorption: {center: [0, 0, 0], size: [c, c, c]}, wavelength: {from: 340 nm, to: 600 nm, "
    "count: 27}}\n"
    "  scattering: {scattering: {center: [0, 0, 0], size: [d, d, d]}, wavelength: {from: 340 nm, to: 600 nm, "
    "count: 27}}\n";

// The largest relative error of both cross-sections, at the plasmon and on either side of it.
static double silver_error(const char *text, int cells) {
    const wm_case *description = require_case(text, NULL);
    const char *folder = run_case(1, write_case(text), text_of("--set dx=34nm/%d", cells));
    double largest = 0;
    for (int absorption = 0; absorption < 2; absorption++) {
        const char *name = absorption ? "absorption" : "scattering";
        const probe_column wavelengths = read_probe(folder, name, "wavelength"),
                           found = read_probe(folder, name, name);
        for (size_t row = 0; row < found.count; row++) {
            const double wavelength = wavelengths.values[row];
            const double complex index = csqrt(
                wm_optics_permittivity(description->fdtd->scene.bodies->optics, WM_LIGHT_SPEED / wavelength));
            largest =
                fmax(largest, fabs(found.values[row] / round_cross_section(description->dimensions, 34e-9,
                                                                           wavelength, index, absorption) -
                                   1));
        }
    }
    return reported(text_of("silver at %d cells", cells), largest);
}

static void a_silver_cylinder_follows_mie(void) {
    CHECK(silver_error(cylinder_case, 20) < 0.07);
}

static void silver_converges(void) {
    CHECK(silver_error(cylinder_case, 60) < 0.5 * silver_error(cylinder_case, 20));
    const double error = silver_error(sphere_case, 20);
    CHECK(error < 0.1 && error < 0.8 * silver_error(sphere_case, 10));
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(a_layer_by_condition_follows_airy),
                               TEST(a_thin_tube_passes_its_share),
                               TEST(a_thin_layer_needs_no_cells_of_its_own),
                               TEST(a_tube_that_shields_well_passes_its_share),
                               TEST(a_film_joins_the_conductors_that_it_meets),
                               LONG_TEST(a_spherical_shell_passes_its_share),
                               TEST(a_silver_cylinder_follows_mie),
                               LONG_TEST(silver_converges)};
    return RUN_TESTS(argc, argv, tests);
}

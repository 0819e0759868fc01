// Slabs against Fresnel's formulas, and a disc against its series of Bessel functions.
#include "engine/case/optics.h"
#include "tests/support/fdtd_cases.h"

#include <math.h>

static const char slab_case[] =
    "wavemote: 1\n"
    "parameters: {unit: 1 nm, dx: 2.5, front: 0, back: 40}\n"
    "domain: {min: [-100 * unit, 0], max: [200 * unit, dx * unit]}\n"
    "time: {end: 1e6 * unit / c0, decay: 1e-10}\n"
    "materials:\n"
    "  glass: {index: 3}\n"
    "  ferrite: {permittivity: 2, permeability: 5}\n"
    "  resistor: {permittivity: 2, conductivity: 1e5 S/m}\n"
    "  plasma: {permittivity: 2, drude: [{plasma_frequency: 1500 THz, damping: 50 THz}]}\n"
    "  dye: {permittivity: 1.5, lorentz: [{strength: 2, frequency: 500 THz, damping: 80 THz}]}\n"
    "  syrup: {permittivity: 2, debye: [{strength: 12, relaxation_time: 0.4 fs}]}\n"
    "  blend:\n"
    "    conductivity: 2e4 S/m\n"
    "    drude: [{plasma_frequency: 700 THz, damping: 50 THz}]\n"
    "    lorentz: [{strength: 2, frequency: 500 THz, damping: 80 THz}]\n"
    "    debye: [{strength: 12, relaxation_time: 0.4 fs}]\n"
    "fdtd:\n"
    "  spacing: dx * unit\n"
    "  boundaries: {x: pml, y: periodic}\n"
    "  bodies:\n"
    "    slab: {material: glass, box: {min: [front * unit, -1], max: [back * unit, 1]}}\n"
    "  sources:\n"
    "    light: {plane_wave: {x: -80 * unit, direction: +x}, field: Ey, pulse: {wavelength: [450 * unit, "
    "1000 * unit]}}\n"
    "probes:\n"
    "  R: {reflectance: {x: -41 * unit}, wavelength: {from: 450 * unit, to: 1000 * unit, count: 12}}\n"
    "  back: {reflectance: {x: -90 * unit}, wavelength: {from: 450 * unit, to: 1000 * unit, count: 12}}\n"
    "  T: {transmittance: {x: 151 * unit}, wavelength: {from: 450 * unit, to: 1000 * unit, count: 12}}\n";

typedef double complex permittivity_of(double frequency);

static double complex glass(double f) {
    return 9 + 0 * f;
}

static double complex ferrite(double f) {
    return 2 + 0 * f;
}

static double complex resistor(double f) {
    return CMPLX(2, 1e5 / (2 * WM_PI * f * WM_VACUUM_PERMITTIVITY));
}

static double complex plasma(double f) {
    return 2 - 1500e12 * 1500e12 / CMPLX(f * f, 50e12 * f);
}

static double complex dye(double f) {
    return 1.5 + 2 * 500e12 * 500e12 / CMPLX(500e12 * 500e12 - f * f, -80e12 * f);
}

static double complex syrup(double f) {
    return 2.0 + 12.0 / CMPLX(1, -2 * WM_PI * f * 0.4e-15);
}

static double complex blend(double f) {
    return 1.0 + (resistor(f) - 2.0) / 5.0 + (plasma(f) - 2.0) * (49.0 / 225) + (dye(f) - 1.5) +
           (syrup(f) - 2);
}

static double complex water(double f) {
    return 4.9 + 75.2 / CMPLX(1, -2 * WM_PI * f * 9.231e-12);
}

// Rakic et al. 1998, in rad/s: the strength, damping and frequency of each oscillator.
static double complex gold(double f) {
    static const double oscillators[6][3] = {{0.76, 8.052118e13, 0},
                                             {0.024, 3.661435e14, 6.304960e14},
                                             {0.01, 5.241473e14, 1.260992e15},
                                             {0.071, 1.321763e15, 4.510705e15},
                                             {0.601, 3.789053e15, 6.538927e15},
                                             {4.384, 3.363658e15, 2.023664e16}};
    const double plasma_frequency = 1.371899e16, angular = 2 * WM_PI * f;
    double complex sum = 1;
    for (int index = 0; index < 6; index++) {
        const double *row = oscillators[index];
        sum += row[0] * plasma_frequency * plasma_frequency /
               CMPLX(row[2] * row[2] - angular * angular, -row[1] * angular);
    }
    return sum;
}

typedef struct slab {
    const char *material;
    permittivity_of *permittivity;
    double permeability, unit;
} slab;

static const slab slabs[] = {
    {"glass", glass, 1, 1e-9},   {"ferrite", ferrite, 5, 1e-9}, {"resistor", resistor, 1, 1e-9},
    {"plasma", plasma, 1, 1e-9}, {"dye", dye, 1, 1e-9},         {"syrup", syrup, 1, 1e-9},
    {"blend", blend, 1, 1e-9},   {"gold", gold, 1, 1e-9},       {"water", water, 1, 1e-4}};

// Lengths are in the slab's unit. One that reaches the absorbing layer is a half-space.
static double slab_error(const slab *sample, double spacing, double front, double back) {
    const char *folder = run_case(1, write_case(slab_case),
                                  text_of("--set fdtd.bodies.slab.material=%s --set unit=%gm --set dx=%g "
                                          "--set front=%.9g --set back=%.9g --set checkpoint=none",
                                          sample->material, sample->unit, spacing, front, back));
    const probe_column wavelengths = read_probe(folder, "R", "wavelength");
    double *reflected = scratch_memory(2 * wavelengths.count, sizeof(double)),
           *transmitted = reflected + wavelengths.count;
    for (size_t row = 0; row < wavelengths.count; row++) {
        const double complex index =
            csqrt(sample->permittivity(WM_LIGHT_SPEED / wavelengths.values[row]) * sample->permeability);
        const double complex face = (sample->permeability - index) / (sample->permeability + index);
        const double complex pass =
            back >= 200
                ? 0
                : cexp(2 * WM_PI * I * index * (back - front) * sample->unit / wavelengths.values[row]);
        reflected[row] = pow(cabs(face * (1 - pass * pass) / (1 - face * face * pass * pass)), 2);
        transmitted[row] = pow(cabs((1 - face * face) * pass / (1 - face * face * pass * pass)), 2);
    }
    const probe_column exact = {reflected, wavelengths.count};
    const double error = fmax(largest_difference(read_probe(folder, "R", "reflectance"), exact),
                              largest_difference(read_probe(folder, "back", "reflectance"), exact));
    return back >= 200 ? error
                       : fmax(error, largest_difference(read_probe(folder, "T", "transmittance"),
                                                        (probe_column){transmitted, wavelengths.count}));
}

static void slabs_match_fresnel(void) {
    for (const slab *sample = slabs; sample < slabs + WM_COUNT(slabs); sample++) {
        CHECK_BETWEEN(
            reported(text_of("%s, faces on nodes", sample->material), slab_error(sample, 2.5, 0, 40)), 0,
            0.005);
        CHECK_BETWEEN(reported("between nodes", slab_error(sample, 2.5, 0.8, 42.1)), 0, 0.005);
    }
}

static void poles_continue_through_the_layers(void) {
    CHECK_BETWEEN(reported("half-space of blend", slab_error(&slabs[6], 2.5, 0.8, 200)), 0, 0.005);
    CHECK_BETWEEN(reported("half-space of water", slab_error(&slabs[8], 2.5, 0.8, 200)), 0, 0.005);
}

static void faces_along_the_grid_converge_at_second_order(void) {
    // The faces keep their place within a cell.
    const double coarse = slab_error(&slabs[0], 10, 3, 47), fine = slab_error(&slabs[0], 2.5, 0.75, 41.75);
    CHECK_NEAR(reported("order", log(coarse / fine) / log(4)), 2, 0.2);
}

static const char disc_case[] =
    "wavemote: 1\n"
    "parameters: {cells: 10, shift: 0, dx: 1 / cells, cx: shift * dx, cy: 0.6 * shift * dx}\n"
    "domain: {min: [-2, -2], max: [2, 2]}\n"
    "time: {end: 2 us, decay: 1e-11}\n"
    "materials: {glass: {permittivity: 6}}\n"
    "fdtd:\n"
    "  spacing: dx\n"
    "  pml_cells: 16\n"
    "  bodies:\n"
    "    disc: {material: glass, circle: {center: [cx, cy], radius: 1}}\n"
    "  sources:\n"
    "    feed: {dipole: [cx + 0.5, cy], field: Ez, pulse: {wavelength: [7, 20]}}\n"
    "probes:\n"
    "  line: {fields: {x: 1.5, y: [-1.5, 1.5]}, field: [Ez, Hz], wavelength: 9}\n";

static double complex hankel(int order, double argument) {
    return CMPLX(jn(order, argument), yn(order, argument));
}

// Outside a disc of radius 1, from a line current of 1 A or 1 V at (0.5, 0) within it.
static double complex disc_field(bool magnetic, double x, double y) {
    const double permittivity = 6, outer = 2 * WM_PI / 9, inner = outer * sqrt(permittivity),
                 contrast = magnetic ? 1 / permittivity : 1;
    double complex sum = 0;
    for (int order = 0; order < 25; order++) {
        const double complex slopes =
            outer * jn(order, inner) * (hankel(order - 1, outer) - hankel(order + 1, outer)) / 2 -
            contrast * inner * hankel(order, outer) * (jn(order - 1, inner) - jn(order + 1, inner)) / 2;
        sum += (order == 0 ? 1 : 2) * jn(order, inner / 2) * contrast * 2 * I / (WM_PI * slopes) *
               hankel(order, outer * hypot(x, y)) * cos(order * atan2(y, x));
    }
    return -outer / 4 * (magnetic ? permittivity / WM_VACUUM_IMPEDANCE : WM_VACUUM_IMPEDANCE) * sum;
}

// The relative root-mean-square error along a line, over several places of the disc within a cell.
static double disc_error(const char *field, int cells, const char *options) {
    double error = 0, norm = 0;
    for (int place = 0; place < 3; place++) {
        const double shift = 0.37 * place;
        const char *folder = run_case(
            1, write_case(disc_case),
            text_of("--set cells=%d --set shift=%g --set fdtd.sources.feed.field=%s --set checkpoint=none %s",
                    cells, shift, field, options));
        const probe_column x = read_probe(folder, "line", "x"), y = read_probe(folder, "line", "y");
        const probe_column real = read_probe(folder, "line", text_of("%s_real", field)),
                           imaginary = read_probe(folder, "line", text_of("%s_imaginary", field));
        for (size_t row = 0; row < x.count; row++) {
            const double complex exact = disc_field(field[0] == 'H', x.values[row] - shift / cells,
                                                    y.values[row] - 0.6 * shift / cells);
            error += pow(cabs(CMPLX(real.values[row], imaginary.values[row]) - exact), 2);
            norm += pow(cabs(exact), 2);
        }
    }
    return reported(text_of("%s, %d cells a radius %s", field, cells, options), sqrt(error / norm));
}

static void smoothing_is_second_order_for_ez(void) {
    const double coarse = disc_error("Ez", 8, ""), fine = disc_error("Ez", 32, "");
    CHECK_BETWEEN(reported("order", log(coarse / fine) / log(4)), 1.85, 2.2);
    CHECK_BETWEEN(fine, 0, disc_error("Ez", 32, "--set fdtd.smoothing=false") / 2);
}

static void smoothing_beats_staircasing_for_hz(void) {
    double errors[3];
    for (int level = 0; level < 3; level++) {
        errors[level] = disc_error("Hz", 8 << level, "");
        CHECK_BETWEEN(errors[level], 0, disc_error("Hz", 8 << level, "--set fdtd.smoothing=false"));
    }
    CHECK_BETWEEN(reported("order", log(errors[0] / errors[2]) / log(4)), 0.9, 2.2);
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(slabs_match_fresnel), TEST(poles_continue_through_the_layers),
                               TEST(faces_along_the_grid_converge_at_second_order),
                               TEST(smoothing_is_second_order_for_ez),
                               TEST(smoothing_beats_staircasing_for_hz)};
    return RUN_TESTS(argc, argv, tests);
}

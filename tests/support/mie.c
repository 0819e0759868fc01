#include "tests/support/mie.h"

#include "engine/case/fdtd.h"
#include "tests/support/case_reading.h"

#include <math.h>

enum { ORDERS = 10, TERMS = 40 };
static const double sphere_radius = 200e-9, sphere_index = 2, cylinder_radius = 50e-9;

// Its power series holds for any order but a negative integer.
static double complex bessel(double order, double complex x) {
    double complex term = cpow(x / 2, order) / tgamma(order + 1), sum = 0;
    for (int power = 1; power <= TERMS; power++) {
        sum += term;
        term *= -x * x / (4 * power * (power + order));
    }
    return sum;
}

static double complex hankel(double order, double x) {
    const int whole = (int)order;
    return CMPLX(creal(bessel(order, x)),
                 order == whole ? yn(whole, x) : (whole % 2 ? 1 : -1) * creal(bessel(-order, x)));
}

// A sphere's Riccati-Bessel functions have `shift` 1/2, and a cylinder's functions 0. The field's slope just
// outside is `jump` times that just inside.
static double complex coefficient(int number, double shift, double x, double complex index,
                                  double complex jump) {
    const double order = number + shift, lead = order + shift;
    const double complex slope =
        jump * (lead / (index * x) - bessel(order + 1, index * x) / bessel(order, index * x)) - lead / x;
    return (slope * bessel(order, x) + bessel(order + 1, x)) /
           (slope * hankel(order, x) + hankel(order + 1, x));
}

static double error_over_peak(const char *what, probe_column found, const double *exact) {
    const probe_column column = {exact, found.count};
    return reported(what, largest_difference(found, column) / largest_magnitude(column));
}

static double sphere_error(const char *folder, const char *probe, const char *column, bool echo) {
    const probe_column wavelengths = read_probe(folder, probe, "wavelength");
    double *exact = scratch_memory(wavelengths.count, sizeof *exact);
    for (size_t row = 0; row < wavelengths.count; row++) {
        const double k = 2 * WM_PI / wavelengths.values[row];
        double complex back = 0;
        for (int n = 1; n <= ORDERS; n++) {
            const double complex a = coefficient(n, 0.5, k * sphere_radius, sphere_index, 1 / sphere_index),
                                 b = coefficient(n, 0.5, k * sphere_radius, sphere_index, sphere_index);
            exact[row] += 2 * WM_PI / (k * k) * (2 * n + 1) * creal(a * conj(a) + b * conj(b));
            back += (n % 2 ? -1 : 1) * (2 * n + 1) * (a - b);
        }
        exact[row] = echo ? WM_PI * creal(back * conj(back)) / (k * k) : exact[row];
    }
    return error_over_peak(text_of("sphere, %s", column), read_probe(folder, probe, column), exact);
}

void sphere_errors(const char *options, double *scattering, double *echo) {
    const char *folder = run_case(1, source_path("cases/mie_sphere.yaml"), options);
    *scattering = sphere_error(folder, "scattered", "scattering", false);
    *echo = sphere_error(folder, "echo", "radar_cross_section", true);
}

static double complex gold_index(double wavelength) {
    static const wm_optics *gold;
    if (!gold)
        gold = require_case(read_file(source_path("cases/gold_cylinder.yaml"), NULL), NULL)
                   ->fdtd->scene.bodies->optics;
    return csqrt(wm_optics_permittivity(gold, WM_LIGHT_SPEED / wavelength));
}

static double complex gold_coefficient(int number, double wavelength) {
    const double complex index = gold_index(wavelength);
    return coefficient(number, 0, 2 * WM_PI * cylinder_radius / wavelength, index, 1 / index);
}

double cylinder_error(const char *folder, bool absorption) {
    const char *probe = absorption ? "absorbed" : "scattered",
               *column = absorption ? "absorption" : "scattering";
    const probe_column wavelengths = read_probe(folder, probe, "wavelength");
    double *exact = scratch_memory(wavelengths.count, sizeof *exact);
    for (size_t row = 0; row < wavelengths.count; row++)
        exact[row] = round_cross_section(2, cylinder_radius, wavelengths.values[row],
                                         gold_index(wavelengths.values[row]), absorption);
    return error_over_peak(text_of("cylinder, %s", column), read_probe(folder, probe, column), exact);
}

double cylinder_pattern_error(const char *folder, double angle) {
    const probe_column phi = read_probe(folder, "pattern", "phi");
    const double wavelength = read_probe(folder, "pattern", "wavelength").values[0];
    double *exact = scratch_memory(phi.count, sizeof *exact);
    for (size_t row = 0; row < phi.count; row++) {
        double complex sum = 0;
        for (int n = 0; n <= ORDERS; n++)
            sum += (n > 0 ? 2 : 1) * gold_coefficient(n, wavelength) * cos(n * (phi.values[row] - angle));
        exact[row] = 2 * wavelength / WM_PI * creal(sum * conj(sum));
    }
    return error_over_peak("cylinder, pattern", read_probe(folder, "pattern", "radar_cross_section"), exact);
}

double intensity_in_cylinder(double size, double complex index, double x, double y) {
    const double complex z = index * fmax(hypot(x, y), 1e-9);
    double complex radial = 0, around = 0;
    for (int n = 0; n <= ORDERS; n++) {
        const double complex outside =
            bessel(n, size) - coefficient(n, 0, size, index, 1 / index) * hankel(n, size);
        const double complex amplitude =
            (n > 0 ? 2 : 1) * cpow(I, n) * outside / bessel(n, index * size) / index;
        radial += amplitude * n * bessel(n, z) / z * sin(n * atan2(y, x));
        around += amplitude * (n * bessel(n, z) / z - bessel(n + 1, z)) * cos(n * atan2(y, x));
    }
    return creal(radial * conj(radial) + around * conj(around));
}

double cylinder_absorption(double radius, double wavelength, double complex index, double complex jump) {
    double sum = 0;
    for (int n = 0; n <= ORDERS; n++) {
        const double complex a = coefficient(n, 0, 2 * WM_PI * radius / wavelength, index, jump);
        sum += (n > 0 ? 2 : 1) * creal(a - a * conj(a));
    }
    return 2 * wavelength / WM_PI * sum;
}

double round_cross_section(int dimensions, double radius, double wavelength, double complex index,
                           bool absorption) {
    const double k = 2 * WM_PI / wavelength;
    double sum = 0;
    for (int n = dimensions - 2; n <= ORDERS; n++)
        for (int magnetic = 0; magnetic < dimensions - 1; magnetic++) {
            const double complex a =
                coefficient(n, (dimensions - 2) / 2.0, k * radius, index, magnetic ? index : 1 / index);
            const double scattered = creal(a * conj(a));
            sum += (dimensions == 3 ? 2 * WM_PI / k * (2 * n + 1)
                    : n > 0         ? 8
                                    : 4) /
                   k * (absorption ? creal(a) - scattered : scattered);
        }
    return sum;
}

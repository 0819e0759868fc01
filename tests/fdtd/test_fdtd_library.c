// The built-in materials, and waves in those that are clear but dispersive.
#include "engine/case/fdtd.h"
#include "tests/support/case_reading.h"
#include "tests/support/probe_values.h"

#include <math.h>

static const char wafer_case[] =
    "wavemote: 1\n"
    "report: none\n"
    "domain: {min: [0, 0], max: [600 nm, 10 nm]}\n"
    "time: {end: 200 fs}\n"
    "fdtd:\n"
    "  spacing: 10 nm\n"
    "  boundaries: {x: pml, y: periodic}\n"
    "  background: silicon\n"
    "  bodies: {oxide: {material: silica, box: {min: [300 nm, 0], max: [600 nm, 10 nm]}}}\n"
    "  sources: {light: {plane_wave: {x: 100 nm, direction: +x}, field: Ez, pulse: {wavelength: [1250 nm, "
    "1700 nm]}}}\n"
    "probes:\n"
    "  R: {reflectance: {x: 50 nm}, wavelength: [1250 nm, 1700 nm]}\n"
    "  T: {transmittance: {x: 500 nm}, wavelength: [1250 nm, 1700 nm]}\n";

static const char guide_case[] =
    "wavemote: 1\n"
    "report: none\n"
    "domain: {min: [0, -1.2 um], max: [0.3 um, 1.2 um]}\n"
    "time: {end: 250 fs}\n"
    "fdtd:\n"
    "  spacing: 10 nm\n"
    "  background: silica\n"
    "  bodies: {guide: {material: silicon, box: {min: [0, -143 nm], max: [0.3 um, 157 nm]}}}\n"
    "  sources: {feed: {mode: {x: 50 nm}, field: Hz, pulse: {wavelength: [1250 nm, 1700 nm]}}}\n"
    "probes: {out: {mode: {x: 250 nm}, wavelength: [1310 nm, 1550 nm]}}\n";

static double silicon(double wavelength) {
    return sqrt(11.6517 + 1.030e-12 / (wavelength * wavelength));
}

static double silica(double wavelength) {
    static const double terms[3][2] = {
        {0.6961663, 68.4043e-9}, {0.4079426, 116.2414e-9}, {0.8974794, 9896.161e-9}};
    double square = 1;
    for (int term = 0; term < 3; term++)
        square += terms[term][0] / (1 - pow(terms[term][1] / wavelength, 2));
    return sqrt(square);
}

static double complex index_of(const char *material, int axis, double wavelength, const char *definitions) {
    wm_case *description = require_case(
        wafer_case, OVERRIDES("fdtd.background=vacuum", "probes={}", text_of("materials={%s}", definitions),
                              text_of("fdtd.bodies.oxide.material=%s", material),
                              text_of("fdtd.sources.light.pulse={wavelength: [%g, %g]}", 0.9 * wavelength,
                                      1.1 * wavelength)));
    const wm_optics *optics = wm_optics_part(description->fdtd->scene.bodies->optics, axis);
    const double frequency = WM_LIGHT_SPEED / wavelength;
    CHECK(frequency > optics->band[0] && (frequency < optics->band[1] || optics->band[1] == 0));
    const double complex index = csqrt(wm_optics_permittivity(optics, frequency));
    wm_case_free(description);
    return index;
}

// The catalogue indices at the helium d line and at laser lines, and rows of Rakic's own tables.
static void built_ins_have_their_published_index(void) {
    static const struct {
        const char *name;
        int axis;
        double micrometres, n, k;
    } known[] = {{"silica", 0, 0.5876, 1.4585, 0},
                 {"bk7", 0, 0.5876, 1.5168, 0},
                 {"calcium_fluoride", 0, 0.5876, 1.4338, 0},
                 {"magnesium_fluoride", 0, 0.5876, 1.3777, 0},
                 {"sapphire", 0, 0.5876, 1.7682, 0},
                 {"diamond", 0, 0.5876, 2.4175, 0},
                 {"water", 0, 0.5876, 1.3334, 0},
                 {"pmma", 0, 0.5876, 1.4906, 0},
                 {"polycarbonate", 0, 0.5876, 1.5848, 0},
                 {"polystyrene", 0, 0.5876, 1.5916, 0},
                 {"rutile", 0, 0.6328, 2.5837, 0},
                 {"rutile", 2, 0.6328, 2.8719, 0},
                 {"lithium_niobate", 1, 1.55, 2.2111, 0},
                 {"lithium_niobate", 2, 1.55, 2.1376, 0},
                 {"silicon", 0, 1.55, 3.4757, 0},
                 {"silicon", 0, 10, 3.4150, 0},
                 {"silicon_nitride", 0, 1.55, 1.9963, 0},
                 {"gallium_arsenide", 0, 1.55, 3.3702, 0},
                 {"indium_phosphide", 0, 1.55, 3.1649, 0},
                 {"germanium", 0, 10.6, 4.0033, 0},
                 {"zinc_selenide", 0, 10.6, 2.4028, 0},
                 {"aluminium", 0, 0.60296, 1.2028, 7.0058},
                 {"copper", 0, 0.60236, 0.39326, 3.2590},
                 {"chromium", 0, 0.60041, 3.2417, 4.3143},
                 {"nickel", 0, 0.60147, 1.9359, 3.5303},
                 {"platinum", 0, 0.60082, 2.2261, 3.9881},
                 {"titanium", 0, 0.60050, 1.9529, 3.0981},
                 {"tungsten", 0, 0.60082, 3.5880, 2.8652},
                 {"gold", 0, 0.60362, 0.35530, 2.8828},
                 {"silver", 0, 0.60060, 0.13943, 3.5650},
                 {"ptfe", 0, 3e4, 1.4422, 0.00029},
                 {"silicon", 0, 3e4, 3.4496, 0.0069}};
    for (size_t row = 0; row < WM_COUNT(known); row++) {
        const double complex index =
            index_of(known[row].name, known[row].axis, 1e-6 * known[row].micrometres, "");
        record_check(cabs(index - CMPLX(known[row].n, known[row].k)) < 6e-4, __FILE__, __LINE__,
                     "%s has %.5f + %.5fi", known[row].name, creal(index), cimag(index));
    }
    // At 10 GHz a conductor has n = sqrt(conductivity / (4 pi f eps0)).
    CHECK_NEAR(creal(index_of("gold", 0, 0.03, "")) / 6071, 1, 1e-3);
}

static void sellmeier_coefficients_are_read(void) {
    const char *glass =
        "glass: {sellmeier: {B: [1.03961212, 0.231792344, 1.01046945], C: [0.00600069867 um^2, "
        "0.0200179144 um^2, 103.560653 um^2]}}";
    CHECK_NEAR(creal(index_of("glass", 0, 587.6e-9, glass)), 1.5168, 1e-4);
    static const refusal faults[] = {
        {"materials.silica={sellmeier: {B: [1, 2], C: [0.01 um^2]}}", "the same number of values"},
        {"materials.silica={sellmeier: {B: 1, C: 0.01}}", "as in '0.01 um^2'"},
        {"materials.silica={sellmeier: {B: 1, C: 2 um^2}}", "gives no real index"},
        {"materials.silica={sellmeier: {B: 1, C: 0}, index: 2}", "give 'index' or 'sellmeier', not both"},
        {"materials.silica={lorentz: {strength: -1, frequency: 1 eV, damping: 0.1 eV}}", "would have gain"}};
    check_overrides_refused(wafer_case, faults, WM_COUNT(faults));
}

// Between Bloch sides too, where the wave's line has a field along it.
static void a_plane_wave_starts_in_a_dispersive_medium(void) {
    for (int oblique = 0; oblique < 2; oblique++) {
        const char *folder = run_case(
            1, write_case(wafer_case),
            oblique ? "--set 'fdtd.bloch={wavevector: [0, 1.5e6]}' --set fdtd.sources.light.field=Hz" : "");
        for (size_t row = 0; row < 2; row++) {
            const double wavelength = probe_value(folder, "R", "wavelength", row),
                         across = oblique * 1.5e6 * wavelength / (2 * WM_PI),
                         first = pow(silicon(wavelength), 2), second = pow(silica(wavelength), 2),
                         ratio = sqrt(first - across * across) / first /
                                 (sqrt(second - across * across) / second),
                         exact = pow((ratio - 1) / (ratio + 1), 2);
            CHECK_NEAR(probe_value(folder, "R", "reflectance", row), exact, 1.2e-3);
            CHECK_NEAR(probe_value(folder, "R", "reflectance", row) +
                           probe_value(folder, "T", "transmittance", row),
                       1, 3e-4);
        }
    }
}

// The slab's TM mode, by bisection.
static double slab_index(double wavelength) {
    const double core = silicon(wavelength), cladding = silica(wavelength);
    double low = cladding, high = core;
    for (int round = 0; round < 60; round++) {
        const double index = (low + high) / 2, inside = sqrt(core * core - index * index),
                     outside = sqrt(index * index - cladding * cladding) * pow(core / cladding, 2);
        *(2 * WM_PI * 150e-9 / wavelength * inside > atan(outside / inside) ? &low : &high) = index;
    }
    return low;
}

// Its faces lie between the nodes, with E across them.
static void a_silicon_guide_has_its_group_index(void) {
    const char *folder = run_case(1, write_case(guide_case), "");
    for (size_t row = 0; row < 2; row++) {
        const double wavelength = probe_value(folder, "out", "wavelength", row),
                     group = slab_index(wavelength) -
                             (slab_index(1.001 * wavelength) - slab_index(0.999 * wavelength)) / 0.002;
        CHECK_NEAR(
            reported("index", probe_value(folder, "out", "effective_index", row) - slab_index(wavelength)), 0,
            0.003);
        CHECK_NEAR(reported("group index", probe_value(folder, "out", "group_index", row) - group), 0, 0.015);
        CHECK_NEAR(probe_value(folder, "out", "forward_power", row), 1, 0.002);
        CHECK_BETWEEN(reported("reflected", probe_value(folder, "out", "backward_power", row)), 0, 1e-5);
    }
}

int main(int argc, char **argv) {
    const test_case tests[] = {
        TEST(built_ins_have_their_published_index), TEST(sellmeier_coefficients_are_read),
        TEST(a_plane_wave_starts_in_a_dispersive_medium), TEST(a_silicon_guide_has_its_group_index)};
    return RUN_TESTS(argc, argv, tests);
}

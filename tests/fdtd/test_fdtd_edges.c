// Printed lines and patches on the automatic grid.
#include "engine/case/optics.h"
#include "tests/support/probe_values.h"

#include <math.h>

static const char strip_case[] =
    "wavemote: 1\n"
    "report: none\n"
    "parameters: {h: 0.762 mm, w: 1.7 mm, er: 3.5, side: 2.5 * w + 5 * h}\n"
    "domain: {min: [-2 mm, -side, 0], max: [20 mm, side, side]}\n"
    "time: {end: 1.5 ns, decay: 1e-6}\n"
    "materials: {laminate: {permittivity: er}}\n"
    "fdtd:\n"
    "  grading: automatic\n"
    "  mirrors: {y: pmc}\n"
    "  boundaries: {x: pml, y: pml, z: [pec, pml]}\n"
    "  bodies: {board: {material: laminate, box: {min: [-1, -1, 0], max: [1, 1, h]}}}\n"
    "  sheets: {trace: {x: [0, 20 mm], y: [-w / 2, w / 2], z: h}}\n"
    "  ports: {feed: {microstrip: {x: 0, y: [-w / 2, w / 2], z: [0, h]}, reference: {x: 16 mm}}}\n"
    "  sources: {drive: {port: feed, pulse: {frequency: [0, 6 GHz]}}}\n"
    "probes: {trace: {line: feed, frequency: [1 GHz]}}\n";

// In vacuum, with a current across each slot. The line runs on into the layer.
static const char coplanar_case[] =
    "wavemote: 1\n"
    "report: none\n"
    "parameters: {w: 1.2 mm, gap: 0.3 mm}\n"
    "domain: {min: [0, -16 mm, -16 mm], max: [5 mm, 16 mm, 16 mm]}\n"
    "time: {end: 1.5 ns, decay: 1e-6}\n"
    "fdtd:\n"
    "  grading: automatic\n"
    "  mirrors: {y: pmc, z: pmc}\n"
    "  boundaries: {x: [pmc, pml], y: pec, z: pec}\n"
    "  sheets:\n"
    "    trace: {y: [-w / 2, w / 2], z: 0}\n"
    "    left: {y: [-16 mm, -w / 2 - gap], z: 0}\n"
    "    right: {y: [w / 2 + gap, 16 mm], z: 0}\n"
    "  sources:\n"
    "    left: {sheet: {x: 0, y: [-w / 2 - gap, -w / 2], z: 0}, field: Ey, pulse: {frequency: [0, 6 GHz]}}\n"
    "    right: {sheet: {x: 0, y: [w / 2, w / 2 + gap], z: 0}, field: Ey, amplitude: -1, pulse: {frequency: "
    "[0, 6 GHz]}}\n"
    "probes: {power: {flux: {x: 3 mm}, frequency: [1 GHz]}}\n";

static const char patch_case[] =
    "wavemote: 1\n"
    "report: none\n"
    "parameters: {h: 0.787 mm, a: 4.75 mm, b: 5.9 mm, fineness: 1}\n"
    "domain: {min: [-11 mm, -12 mm, 0], max: [11 mm, 12 mm, 6 mm]}\n"
    "time: {end: 1.7 ns}\n"
    "materials: {laminate: {permittivity: 2.2}}\n"
    "fdtd:\n"
    "  grading: {cells_per_wavelength: 20 * fineness, cells_across: 4 * fineness}\n"
    "  mirrors: {x: pec, y: pmc}\n"
    "  pml_cells: 8\n"
    "  boundaries: {x: pml, y: pml, z: [pec, pml]}\n"
    "  bodies: {board: {material: laminate, box: {min: [-1, -1, 0], max: [1, 1, h]}}}\n"
    "  sheets: {patch: {x: [-a, a], y: [-b, b], z: h}}\n"
    "  sources:\n"
    "    right: {dipole: [a / 2, 0, h / 2], field: Ez, pulse: {frequency: [5 GHz, 15 GHz]}}\n"
    "    left: {dipole: [-a / 2, 0, h / 2], field: Ez, amplitude: -1, pulse: {frequency: [5 GHz, 15 GHz]}}\n"
    "probes: {ring: {resonances: [0.7 * a, 0, h / 2], field: Ez, frequency: [8 GHz, 12 GHz]}}\n";

// Hammerstad and Jensen (1980), for a strip without thickness; `u` is its width over its height.
static double microstrip_impedance(double u, double permittivity) {
    const double a = 1 + log((pow(u, 4) + pow(u / 52, 2)) / (pow(u, 4) + 0.432)) / 49 +
                     log(1 + pow(u / 18.1, 3)) / 18.7,
                 b = 0.564 * pow((permittivity - 0.9) / (permittivity + 3), 0.053),
                 effective = (permittivity + 1) / 2 + (permittivity - 1) / 2 * pow(1 + 10 / u, -a * b),
                 shape = 6 + (2 * WM_PI - 6) * exp(-pow(30.666 / u, 0.7528));
    return WM_VACUUM_IMPEDANCE / (2 * WM_PI) * log(shape / u + sqrt(1 + 4 / (u * u))) / sqrt(effective);
}

static void check_strip(double width, double height, double permittivity, const char *options) {
    const char *folder =
        run_case(1, write_case(strip_case),
                 text_of("--set w=%gmm --set h=%gmm --set er=%g %s", width, height, permittivity, options));
    CHECK_NEAR(reported("impedance", probe_value(folder, "trace", "impedance_real", 0) /
                                             microstrip_impedance(width / height, permittivity) -
                                         1),
               0, 0.02);
}

static void a_microstrip_has_its_impedance(void) {
    check_strip(1.7, 0.762, 3.5, "--set fdtd.pml_cells=6");
}

static void microstrips_of_any_size_and_form_have_their_impedance(void) {
    check_strip(0.4, 1.6, 4.4, "");
    check_strip(0.6, 0.635, 9.8, "");
    check_strip(5, 0.8, 2.2, "");
    check_strip(0.25, 0.127, 3, "");
    check_strip(
        1.7, 0.762, 3.5,
        "--set 'fdtd.sheets={near: {x: [0, 9 mm], y: [-w / 2, w / 2], z: h}, far: {z: h, polygon: {vertices: "
        "[[9 mm, -w / 2], [20 mm, -w / 2], [20 mm, w / 2], [9 mm, w / 2]], z: [0, 1]}}}'");
    check_strip(1.7, 0.762, 3.5,
                "--set 'fdtd.sheets={}' --set 'fdtd.bodies.trace={material: pec, box: {min: [0, -w / 2, h], "
                "max: [20 mm, w / 2, h + 5 um]}}'");
}

static double elliptic_mean(double modulus) {
    double first = 1, second = modulus;
    for (int round = 0; round < 8; round++) {
        const double mean = (first + second) / 2;
        second = sqrt(first * second);
        first = mean;
    }
    return first;
}

// The two slots together feed 2 A, so the power is twice the impedance. A port across one sees the same.
static void a_coplanar_line_has_its_impedance(void) {
    const double modulus = 1.2 / 1.8, exact = WM_VACUUM_IMPEDANCE / 4 *
                                              elliptic_mean(sqrt(1 - modulus * modulus)) /
                                              elliptic_mean(modulus);
    const char *path = write_case(coplanar_case);
    CHECK_NEAR(reported("by currents", last_value(run_case(1, path, ""), "power", "flux") / 2 / exact - 1), 0,
               0.03);
    const char *folder = run_case(1, path,
                                  "--set 'fdtd.mirrors={z: pmc}' --set 'fdtd.ports={left: {lumped: {x: 0, y: "
                                  "[-w / 2 - gap, -w / 2], z: 0}, impedance: 200}, "
                                  "right: {lumped: {x: 0, y: [w / 2, w / 2 + gap], z: 0}, impedance: 200}}' "
                                  "--set 'fdtd.sources={left: {port: left, pulse: {frequency: [0, 6 GHz]}}, "
                                  "right: {port: right, amplitude: -1, pulse: {frequency: [0, 6 GHz]}}}' "
                                  "--set 'probes={Z: {impedance: left, frequency: [3 GHz]}}'");
    CHECK_NEAR(reported("by ports", last_value(folder, "Z", "Z11_real") / 2 / exact - 1), 0, 0.03);
}

static double patch_frequency(const char *options) {
    return probe_value(run_case(1, write_case(patch_case), options), "ring", "frequency", 0);
}

static void a_patch_is_near_its_converged_frequency(void) {
    const double coarse = patch_frequency(""), fine = patch_frequency("--set fineness=2"),
                 limit = 2 * fine - coarse; // as if of first order, which overstates the error
    CHECK_NEAR(reported("frequency", coarse / limit - 1), 0, 0.005);
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(a_microstrip_has_its_impedance),
                               LONG_TEST(microstrips_of_any_size_and_form_have_their_impedance),
                               LONG_TEST(a_coplanar_line_has_its_impedance),
                               LONG_TEST(a_patch_is_near_its_converged_frequency)};
    return RUN_TESTS(argc, argv, tests);
}

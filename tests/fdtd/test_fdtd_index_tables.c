// Materials from tables of n and k.
#include "engine/case/fdtd.h"
#include "tests/support/fdtd_cases.h"
#include "tests/support/geometry_files.h"

#include <string.h>

static const char film_case[] =
    "wavemote: 1\n"
    "domain: {min: [-100 nm, 0], max: [200 nm, 2.5 nm]}\n"
    "time: {end: 500 fs, decay: 1e-9}\n"
    "report: none\n"
    "materials: {it: {index_table: a.csv}}\n"
    "fdtd:\n"
    "  spacing: 2.5 nm\n"
    "  boundaries: {x: pml, y: periodic}\n"
    "  bodies: {film: {material: it, box: {min: [0, -1], max: [40 nm, 1]}}}\n"
    "  sources: {light: {plane_wave: {x: -80 nm, direction: +x}, field: Ey, pulse: {wavelength: [450 nm, 950 "
    "nm]}}}\n"
    "probes: {R: {reflectance: {x: -40 nm}, wavelength: {from: 450 nm, to: 950 nm, count: 21}}}\n";

typedef double complex permittivity_of(double frequency);

// A metal with an absorption edge, whose two terms have a phase. No sum of our poles has this form.
static double complex metal(double f) {
    static const double edges[2][3] = {{1.27, 638e12, 272e12}, {1.1, 922e12, 319e12}};
    const double complex turn = cexp(-I * WM_PI / 4);
    double complex sum = 1.54 - 2096e12 * 2096e12 / CMPLX(f * f, 20.7e12 * f);
    for (int edge = 0; edge < 2; edge++)
        sum += edges[edge][0] * edges[edge][1] *
               (turn / CMPLX(edges[edge][1] - f, -edges[edge][2] / 2) +
                conj(turn) / CMPLX(edges[edge][1] + f, edges[edge][2] / 2));
    return sum;
}

static double complex glass(double f) {
    const double micrometres = 1e6 * WM_LIGHT_SPEED / f;
    return pow(1.6 + 0.012 / (micrometres * micrometres), 2);
}

static double complex crystal(double f) {
    return 6.5 + 3.3 * 23.8e12 * 23.8e12 / CMPLX(23.8e12 * 23.8e12 - f * f, -0.15e12 * f);
}

// A spread of relaxation times, after Cole and Cole, with conduction.
static double complex tissue(double f) {
    return 4.0 + 50.0 / (1 + cpow(-I * f / 20e9, 0.9)) + I * 0.7 / (2 * WM_PI * f * WM_VACUUM_PERMITTIVITY);
}

// Like silicon, its k falls by four decades from 400 to 1100 nm, and is 0 beyond 1150 nm.
static double complex wafer(double f) {
    const double excess = fmax(f / 260e12 - 1, 0);
    return cpow(CMPLX(sqrt(1 + 10.6 / (1 - pow(f / 950e12, 2))), 0.014 * excess * excess), 2);
}

static const char *pulse_over(double lowest, double highest) {
    return text_of("fdtd.sources.light.pulse={frequency: [%.12g, %.12g]}", lowest, highest);
}

// Without its probe, so that the pulse alone sets the band.
static const char *bare_case(void) {
    return text_of("%.*s", (int)(strstr(film_case, "probes:") - film_case), film_case);
}

static const wm_optics *optics_of(const wm_case *description) {
    return description->fdtd->scene.bodies[0].optics;
}

static wm_input_file table_of(permittivity_of *permittivity, double lowest, double highest, int rows) {
    wm_text text = {0};
    wm_text_print(&text, "frequency (Hz),n,k\n");
    for (int row = 0; row < rows; row++) {
        const double frequency = lowest * pow(highest / lowest, row / (rows - 1.0));
        const double complex index = csqrt(permittivity(frequency));
        wm_text_print(&text, "%.12g,%.6g,%.6g\n", frequency, creal(index), cimag(index));
    }
    const wm_input_file file = text_file("a.csv", text_of("%s", wm_text_string(&text)));
    wm_text_free(&text);
    return file;
}

static void check_passive(const wm_optics *optics, double highest) {
    CHECK(optics->permittivity >= 1 && optics->conductivity >= 0);
    double least = 0;
    for (int step = -20000; step <= 20000; step++)
        least = fmin(least, cimag(wm_optics_permittivity(optics, highest * pow(1.0005, step + 0.5))));
    CHECK(least == 0);
}

// Also between the rows. Gives the largest relative error of the index.
static double fit_error(permittivity_of *permittivity, double lowest, double highest, int rows,
                        size_t most_poles) {
    wm_case *description = require_case_with(bare_case(), pulse_over(lowest, highest),
                                             table_of(permittivity, lowest, highest, rows));
    const wm_optics *optics = optics_of(description);
    CHECK(optics->pole_count <= most_poles);
    check_passive(optics, highest);
    double largest = 0;
    for (int step = 0; step <= 2000; step++) {
        const double frequency = lowest * pow(highest / lowest, step / 2000.0);
        largest = fmax(largest,
                       cabs(csqrt(wm_optics_permittivity(optics, frequency) / permittivity(frequency)) - 1));
    }
    CHECK_CONTAINS(description->notes, "error of n + ik: ");
    wm_case_free(description);
    return largest;
}

static void fits_are_passive_and_follow_their_tables(void) {
    CHECK_BETWEEN(reported("metal", fit_error(metal, 300e12, 750e12, 30, 8)), 0, 0.01);
    CHECK_BETWEEN(reported("glass", fit_error(glass, 300e12, 750e12, 8, 2)), 0, 0.001);
    CHECK_BETWEEN(reported("crystal", fit_error(crystal, 20e12, 35e12, 1000, 1)), 0, 0.001);
    CHECK_BETWEEN(reported("tissue", fit_error(tissue, 0.1e9, 50e9, 40, 5)), 0, 0.01);
}

// Gives the largest error of k as a share of k plus 1e-4.
static double loss_error(double lowest, double highest) {
    wm_case *description =
        require_case_with(bare_case(), pulse_over(lowest, highest), table_of(wafer, 150e12, 900e12, 90));
    check_passive(optics_of(description), highest);
    double largest = 0;
    for (int step = 0; step <= 500; step++) {
        const double frequency = lowest + (highest - lowest) * step / 500, k = cimag(csqrt(wafer(frequency)));
        const double complex index = csqrt(wm_optics_permittivity(optics_of(description), frequency));
        CHECK_NEAR(creal(index) / creal(csqrt(wafer(frequency))), 1, 0.01);
        largest = fmax(largest, fabs(cimag(index) - k) / (k + 1e-4));
    }
    wm_case_free(description);
    return largest;
}

static void a_weak_loss_is_right_in_the_band_of_the_run(void) {
    CHECK(loss_error(180e12, 250e12) == 0);
    CHECK_BETWEEN(reported("k, 400 to 800 nm", loss_error(375e12, 750e12)), 0, 0.06);
    CHECK_BETWEEN(reported("k, 500 to 1000 nm", loss_error(300e12, 600e12)), 0, 0.06);
}

// A fit with a negative pole, in the steps and against Airy's formula.
static void a_weakly_absorbing_slab_absorbs_its_share(void) {
    save_file(table_of(wafer, 150e12, 900e12, 90));
    const char *
        path = write_case(film_case),
       *options =
           "--set checkpoint=none --set report=html --set 'fdtd.bodies.film.box.max=[140 nm, 1]' "
           "--set 'probes.T={transmittance: {x: 180 nm}, wavelength: {from: 450 nm, to: 950 nm, count: 21}}'";
    CHECK_CONTAINS(run_program(1, "check %s", path).output, "lorentz {strength: -");
    const char *folder = run_case(1, path, options);
    const probe_column wavelengths = read_probe(folder, "R", "wavelength"),
                       reflected = read_probe(folder, "R", "reflectance"),
                       passed = read_probe(folder, "T", "transmittance");
    for (size_t row = 0; row < wavelengths.count; row++) {
        const double complex index = csqrt(wafer(WM_LIGHT_SPEED / wavelengths.values[row])),
                             face = (1 - index) / (1 + index),
                             way = cexp(2 * WM_PI * I * index * 140e-9 / wavelengths.values[row]);
        const double kept = (pow(cabs(face * (1 - way * way)), 2) + pow(cabs((1 - face * face) * way), 2)) /
                            pow(cabs(1 - cpow(face * way, 2)), 2);
        CHECK_NEAR((1 - reflected.values[row] - passed.values[row]) / (1 - kept), 1, 0.08);
    }
    const char *page = read_file(text_of("%s/report.html", folder), NULL);
    CHECK_CONTAINS(page, "Fitted materials");
    CHECK_CONTAINS(page, "the error of its fit");
}

static void a_fitted_film_reflects_as_its_table_says(void) {
    save_file(table_of(metal, 300e12, 750e12, 30));
    const char *folder =
        run_case(1, write_case(film_case),
                 "--set checkpoint=none --set 'materials.it.index_table={file: a.csv, poles: 12}'");
    const probe_column wavelengths = read_probe(folder, "R", "wavelength");
    double *exact = scratch_memory(wavelengths.count, sizeof *exact);
    for (size_t row = 0; row < wavelengths.count; row++) {
        const double complex index = csqrt(metal(WM_LIGHT_SPEED / wavelengths.values[row])),
                             face = (1 - index) / (1 + index);
        const double complex round_trip = cexp(4 * WM_PI * I * index * 40e-9 / wavelengths.values[row]);
        exact[row] = pow(cabs(face * (1 - round_trip) / (1 - face * face * round_trip)), 2);
    }
    CHECK_BETWEEN(reported("reflectance", largest_difference(read_probe(folder, "R", "reflectance"),
                                                             (probe_column){exact, wavelengths.count})),
                  0, 0.005);
}

static double complex index_at_600_nm(const char *name, const char *keys, const char *table) {
    wm_case *description = require_case_with(
        film_case, text_of("materials.it={index_table: {file: %s, tolerance: 1e-4%s}}", name, keys),
        text_file(name, table));
    const double complex index =
        csqrt(wm_optics_permittivity(description->fdtd->scene.bodies[0].optics, WM_LIGHT_SPEED / 600e-9));
    wm_case_free(description);
    return index;
}

static void tables_come_in_many_forms(void) {
    static const char *const tables[][2] = {
        {"", "wavelength (nm),n,k\n500,2.1,0.2\n600,2.05,0.1\n700,2,0.05\n"},
        {"", "K;Wavelength_um;N\r\n0,05;0,7;2\r\n0,1;0,6;2,05\r\n0,2;0,5;2,1\r\n"},
        {"", "Energy [eV]\tn\tk\n2.47968\t2.1\t0.2\n2.0664\t2.05\t0.1\n1.7712\t2\t0.05\n"},
        {"", "wl,n\n0.5,2.1\n0.6,2.05\n0.7,2\n\nwl,k\n0.5,0.2\n0.55,0.12\n0.65,0.08\n0.7,0.05\n"},
        {", unit: um", "0.5 2.1 0.2\n0.6 2.05 0.1\n0.7 2 0.05\n"}};
    for (size_t form = 0; form < WM_COUNT(tables); form++)
        CHECK_NEAR(cabs(index_at_600_nm("a.csv", tables[form][0], tables[form][1]) - CMPLX(2.05, 0.1)), 0,
                   0.005);
}

// The values are worked out by hand from the database's description of its formulas.
static void yaml_files_give_their_index(void) {
    static const struct {
        const char *type, *coefficients;
        double n;
    } formulas[] = {{"1", "0.5 1 0.2", 1.620185},
                    {"2", "0.5 1 0.04", 1.620185},
                    {"3", "2 0.09 -2 -0.1 2", 1.487952},
                    {"4", "2 0.1 0 0.2 2 0 0 0 1 -0.1 2", 1.508808},
                    {"5", "1.4 0.036 -2", 1.5},
                    {"6", "0.1 10 102.7777778", 1.2},
                    {"7", "1.5 0.0332 0.00110224 -0.01", 1.6064},
                    {"8", "0.1 0.16 0.04 0", 1.471960},
                    {"9", "2 0.032 0.04 0.05 0.1 0.25", 1.466288}};
    for (size_t row = 0; row < WM_COUNT(formulas); row++)
        CHECK_NEAR(
            creal(index_at_600_nm(
                "a.yml", "",
                text_of(
                    "DATA:\n  - type: formula %s\n    wavelength_range: 0.55 0.65\n    coefficients: %s\n",
                    formulas[row].type, formulas[row].coefficients))),
            formulas[row].n, 3e-4);
    static const char *const tables[] = {
        "DATA:\n- type: tabulated nk\n  data: |\n    0.5 2.1 0.2\n    0.6 2.05 0.1\n    0.7 2 0.05\n",
        "data:\r\n- Type: Tabulated K\r\n  data: |\r\n    0.7\t5e-2\r\n\r\n    0.6 0.1\r\n    0.5 0.2\r\n"
        "- type: tabulated n\r\n  data: |\r\n    0.4 2.15\r\n    0.5 2.1\r\n    0.6 2.05\r\n    0.7 2\r\n"};
    for (size_t form = 0; form < WM_COUNT(tables); form++)
        CHECK_NEAR(cabs(index_at_600_nm("a.YAML", "", tables[form]) - CMPLX(2.05, 0.1)), 0, 0.005);
}

static void faulty_yaml_files_are_refused(void) {
    static const refusal files[] = {
        {"n: 1.5\n", "a.yml:1:1: error: a material's YAML file needs a list 'DATA'"},
        {"DATA:\n- type: formula 10\n", "a.yml:2:9: error: the type 'formula 10'"},
        {"DATA:\n- type: formula 1\n  coefficients: 0 1 0.1\n", "needs the key 'wavelength_range'"},
        {"DATA:\n- type: formula 1\n  range: 0.4 1\n  coefficients: 0 1,2 0,1\n", "'1,2' is not a number"},
        {"DATA:\n- type: formula 1\n  range: 0.4 1\n  coefficients: 0 1 0.6\n", "gives no real index"},
        {"DATA:\n- type: tabulated nk\n  data: |\n    0.4 2 0\n    0.9 2\n", "a.yml:5:1: error: a row of"},
        {"DATA:\n- type: tabulated k\n  data: |\n    0.4 0\n    0.9 0\n", "gives no n"}};
    for (size_t index = 0; index < WM_COUNT(files); index++)
        check_refused_with(film_case, "materials.it.index_table=a.yml",
                           text_file("a.yml", files[index].input), files[index].message);
}

static void faulty_tables_are_refused(void) {
    static const refusal tables[] = {
        {"wavelength,n,k\n0.5,2,0\n0.6,2,0\n", "a.csv:1:1: error: column 1 has no unit"},
        {"wavelength (nm),n,k\n500,2,0\n600,2,-0.1\n", "a.csv:3:1: error: k is negative"},
        {"wavelength (nm),n,k\n500,2,0\n600,,0\n", "needs finite values"},
        {"wavelength (nm),n,k\n0,2,0\n600,2,0\n", "above 0"},
        {"wavelength (nm),n,k\n500,2,0\n", "two rows or more"},
        {"wavelength (nm),n,kappa\n500,2,0\n600,2,0\n", "needs columns such as"},
        {"wavelength (nm),n,k\n400,1.2,0\n600,1.6,0\n800,2,0\n1000,2.4,0\n", "no passive material"},
        {"time (s),n,k\n1,2,0\n2,2,0\n", "'s' is no unit of wavelength"}};
    for (size_t index = 0; index < WM_COUNT(tables); index++)
        check_refused_with(film_case, NULL, text_file("a.csv", tables[index].input), tables[index].message);
    const wm_input_file table = table_of(glass, 300e12, 750e12, 8);
    check_refused_with(film_case, "materials.it.index=2", table, "give 'index' or 'index_table', not both");
    check_refused_with(film_case, "materials.it.band={wavelength: [300 nm, 600 nm]}", table,
                       "the band reaches beyond the table");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(fits_are_passive_and_follow_their_tables),
                                      TEST(a_fitted_film_reflects_as_its_table_says),
                                      TEST(a_weak_loss_is_right_in_the_band_of_the_run),
                                      TEST(a_weakly_absorbing_slab_absorbs_its_share),
                                      TEST(yaml_files_give_their_index),
                                      TEST(faulty_yaml_files_are_refused),
                                      TEST(tables_come_in_many_forms),
                                      TEST(faulty_tables_are_refused)};
    return RUN_TESTS(argc, argv, tests);
}

// Materials from tables of n and k.
#include "engine/case/fdtd.h"
#include "tests/support/fdtd_cases.h"
#include "tests/support/geometry_files.h"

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

// Also between the rows. Gives the largest relative error of the index.
static double fit_error(permittivity_of *permittivity, double lowest, double highest, int rows,
                        size_t most_poles) {
    wm_case *description = require_case_with(film_case, NULL, table_of(permittivity, lowest, highest, rows));
    const wm_optics *optics = description->fdtd->scene.bodies[0].optics;
    CHECK(optics->pole_count <= most_poles && optics->permittivity >= 1 && optics->conductivity >= 0);
    for (const wm_pole *pole = optics->poles; pole < optics->poles + optics->pole_count; pole++)
        CHECK(pole->strength > 0 && pole->damping >= 0 && pole->relaxation_time >= 0 &&
              pole->frequency <= 30 * highest);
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
    CHECK_BETWEEN(reported("glass", fit_error(glass, 300e12, 750e12, 8, 1)), 0, 0.001);
    CHECK_BETWEEN(reported("crystal", fit_error(crystal, 20e12, 35e12, 1000, 1)), 0, 0.001);
    CHECK_BETWEEN(reported("tissue", fit_error(tissue, 0.1e9, 50e9, 40, 5)), 0, 0.01);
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

static double complex index_at_600_nm(const char *keys, const char *table) {
    wm_case *description = require_case_with(
        film_case, text_of("materials.it={index_table: {file: a.csv, tolerance: 1e-4%s}}", keys),
        text_file("a.csv", table));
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
        CHECK_NEAR(cabs(index_at_600_nm(tables[form][0], tables[form][1]) - CMPLX(2.05, 0.1)), 0, 0.005);
}

static void faulty_tables_are_refused(void) {
    static const refusal tables[] = {
        {"wavelength,n,k\n0.5,2,0\n0.6,2,0\n", "a.csv:1:1: error: column 1 has no unit"},
        {"wavelength (nm),n,k\n500,2,0\n600,2,-0.1\n", "a.csv:3:1: error: k is negative"},
        {"wavelength (nm),n,k\n500,2,0\n600,,0\n", "needs finite values"},
        {"wavelength (nm),n,k\n0,2,0\n600,2,0\n", "above 0"},
        {"wavelength (nm),n,k\n500,2,0\n", "two rows or more"},
        {"wavelength (nm),n,kappa\n500,2,0\n600,2,0\n", "needs columns such as"},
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
                                      TEST(tables_come_in_many_forms), TEST(faulty_tables_are_refused)};
    return RUN_TESTS(argc, argv, tests);
}

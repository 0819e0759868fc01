// Bloch sides against the transfer matrix, a run of several periods, and a plane wave.
#include "engine/case/optics.h"
#include "tests/support/fdtd_cases.h"

#include <math.h>

// Half the trace of the transfer matrix of one period of cases/bragg_bands.yaml. It is cos(k period) on a
// band.
static double half_trace(double frequency) {
    const double high = 2 * WM_PI * frequency / WM_LIGHT_SPEED * 3.5 * 110e-9,
                 low = 2 * WM_PI * frequency / WM_LIGHT_SPEED * 1.45 * 290e-9;
    return cos(high) * cos(low) - (3.5 / 1.45 + 1.45 / 3.5) / 2 * sin(high) * sin(low);
}

static double exact_band(double place, int band) {
    const double step = 1e9, wanted = cos(WM_PI * place);
    int passed = 0;
    for (int sample = 1; sample < 1000000; sample++) {
        passed += (half_trace(sample * step) > wanted) != (half_trace((sample + 1) * step) > wanted);
        if (passed == band)
            return (sample + 0.5) * step;
    }
    return NAN;
}

static void bragg_bands_match_the_transfer_matrix(void) {
    const char *folder = fresh_path("sweep");
    REQUIRE_EXIT(run_program(1, "sweep '%s' -o '%s' --set 'sweep.grid.place=[0, 0.4, 1]'",
                             source_path("cases/bragg_bands.yaml"), folder),
                 0);
    const char *table = text_of("%s/sweep.csv", folder);
    const probe_column places = read_csv_column(table, "place");
    REQUIRE(places.count == 3);
    for (int band = 1; band <= 3; band++) {
        const probe_column found = read_csv_column(table, text_of("band_%d", band));
        // In the middle of the zone the first band has no frequency, and the fourth is beyond the pulse.
        for (size_t run = band < 3 ? 0 : 1; run < places.count; run++)
            CHECK_NEAR(reported(text_of("error in band_%d at %g", band, places.values[run]),
                                found.values[run] / exact_band(places.values[run], band) - 1),
                       0, 1e-3);
    }
    CHECK_CONTAINS(read_file(text_of("%s/report.html", folder), NULL), "Band diagram");
}

// The sources and the probe lie within half a cell of the sides, so that they reach across them. `slow`
// sets the frequency shift of the absorbing layer, which would otherwise follow the size of the domain.
static const char *lattice_case(int periods_x, int periods_y, const char *bloch) {
    const char *bodies = "", *sources = "";
    for (int copy = 0; copy < periods_x * periods_y; copy++) {
        const int column = copy % periods_x, row = copy / periods_x;
        const double x = 32 * column, y = 7 * row, amplitude = cos(2 * WM_PI * (column / 3.0 - row / 4.0));
        bodies = text_of(
            "%s    ball_%d: {material: wet, sphere: {center: [%g mm, %g mm, 4 mm], radius: 2.4 mm}}\n",
            bodies, copy, x + 14, y + 3);
        sources =
            text_of("%s    loop_%d: {dipole: [%g mm, %g mm, 2.2 mm], field: Hz, amplitude: %.17g, pulse: "
                    "{frequency: [1 GHz, 14 GHz]}}\n"
                    "    wire_%d: {dipole: [%g mm, %g mm, 5.5 mm], field: Ez, amplitude: %.17g, pulse: "
                    "{frequency: [1 GHz, 14 GHz]}}\n",
                    sources, copy, x + 0.2, y + 6.9, 377 * amplitude, copy, x + 31.7, y + 6.6, amplitude);
    }
    return write_case(text_of(
        "wavemote: 1\n"
        "domain: {min: [0, 0, 0], max: [%d mm, %d mm, 8 mm]}\n"
        "time: {end: 1 ns}\n"
        "snapshots: {every: 0.1 ns}\n"
        "report: none\n"
        "materials: {wet: {permittivity: 2, debye: [{strength: 2, relaxation_time: 20 ps}]}}\n"
        "fdtd:\n"
        "  spacing: 1 mm\n"
        "  boundaries: {x: periodic, y: periodic, z: [pec, pml]}\n"
        "  pml_cells: 4\n"
        "%s  bodies:\n%s  sources:\n%s"
        "    slow: {dipole: [0, 0, 0], field: Ez, amplitude: 0, pulse: {frequency: [10 MHz, 20 MHz]}}\n"
        "probes:\n"
        "  corner: {point: [31.8 mm, 6.7 mm, 3.3 mm], field: E}\n"
        "  origin: {point: [0.1 mm, 0.2 mm, 6 mm], field: H}\n"
        "  held: {energy: all, every: 0.05 ns}\n"
        "  map: {fields: {z: 3 mm}, field: [Ex, Hz], frequency: 9 GHz}\n",
        32 * periods_x, 7 * periods_y, bloch, bodies, sources));
}

#define THIRD_AND_QUARTER "  bloch: {path: [[0, 0, 0], [2 / 3, -1 / 2, 0]], at: 0.5}\n"

// A whole turn in the larger period is no phase at all.
static void the_real_subdomain_is_that_of_a_larger_period(void) {
    const char *one = run_case(1, lattice_case(1, 1, THIRD_AND_QUARTER), "--steps 300"),
               *many = run_case(1, lattice_case(3, 4, "  bloch: {path: [[0, 0, 0], [1, 0, 0]], at: 1}\n"),
                                "--steps 300");
    for (int component = 0; component < 6; component++) {
        const char *probe = component < 3 ? "corner" : "origin",
                   *name = text_of("%c%c", "EH"[component / 3], "xyz"[component % 3]);
        const double scale = largest_magnitude(read_probe(many, probe, component < 3 ? "Ez" : "Hx"));
        const double error = largest_difference(read_probe(many, probe, name), read_probe(one, probe, name));
        CHECK_BETWEEN(reported(name, error / scale), 0, 2e-5);
    }
}

static void the_same_bits_on_any_ranks(void) {
    const char *path = lattice_case(1, 1, THIRD_AND_QUARTER);
    const char *one = CHECK_SAME_ON_RANKS(path, "--steps 160", 3);
    CHECK_SAME_AFTER_RESUME(one, path, "", 2, 1);
    CHECK_SAME_RUNS(one, run_tuned(4, path, "cuts=2x2x1", "--steps 160"));
}

// A sheet of 1 A/m radiates E = -Z / (2 cos(angle)) exp(i k.r) on either side.
static void a_sheet_sends_an_oblique_wave(void) {
    const char *folder =
        run_case(1,
                 write_case("wavemote: 1\n"
                            "domain: {min: [-20 mm, 2 mm], max: [30 mm, 12 mm]}\n"
                            "time: {end: 8 ns, decay: 1e-10}\n"
                            "report: none\n"
                            "fdtd:\n"
                            "  spacing: 0.5 mm\n"
                            "  boundaries: {x: pml, y: periodic}\n"
                            "  bloch: {wavevector: [0, 2 * pi * 10 GHz / c0 * sin(30 deg)]}\n"
                            "  sources:\n"
                            "    sheet: {sheet: {x: 0}, field: Ez, pulse: {frequency: [9 GHz, 11 GHz]}}\n"
                            "probes:\n"
                            "  line: {fields: {x: 15 mm}, field: [Ez, Hx], frequency: 10 GHz}\n"
                            "  power: {flux: {x: 20 mm}, frequency: 10 GHz}\n"),
                 "");
    const double wavenumber = 2 * WM_PI * 10e9 / WM_LIGHT_SPEED, cosine = sqrt(0.75),
                 peak = WM_VACUUM_IMPEDANCE / (2 * cosine);
    const probe_column y = read_probe(folder, "line", "y"), real = read_probe(folder, "line", "Ez_real"),
                       imaginary = read_probe(folder, "line", "Ez_imaginary"),
                       across = read_probe(folder, "line", "Hx_real");
    REQUIRE(y.count == 21);
    for (size_t row = 0; row < y.count; row++) {
        const double complex exact =
            -peak * cexp(CMPLX(0, wavenumber * (cosine * 15e-3 + 0.5 * y.values[row])));
        CHECK_BETWEEN(cabs(CMPLX(real.values[row], imaginary.values[row]) - exact) / peak, 0, 3e-3);
        CHECK_NEAR(across.values[row] * WM_VACUUM_IMPEDANCE / peak, 0.5 * creal(exact) / peak, 3e-3);
    }
    CHECK_NEAR(read_probe(folder, "power", "flux").values[0] /
                   (peak * peak * cosine / (2 * WM_VACUUM_IMPEDANCE) * 10e-3),
               1, 3e-3);
}

static void mistakes_are_named(void) {
    static const char *const mistakes[][2] = {
        {"fdtd.boundaries=pml", "'boundaries' must be periodic there"},
        {"place=1.5", "'at'"},
        {"fdtd.bloch={path: [[0, 0], [1, 0]]}", "'at' for the place on it"},
        {"fdtd.bloch={wavevector: [1 m, 0]}", "a length"},
        {"materials.high.kerr=1e-20", "'bloch' needs linear materials"},
    };
    for (size_t index = 0; index < WM_COUNT(mistakes); index++)
        CHECK_ERROR(run_program(1, "check '%s' --set '%s'", source_path("cases/bragg_bands.yaml"),
                                mistakes[index][0]),
                    2, mistakes[index][1]);
}

int main(int argc, char **argv) {
    const test_case tests[] = {
        TEST(bragg_bands_match_the_transfer_matrix), TEST(the_real_subdomain_is_that_of_a_larger_period),
        TEST(the_same_bits_on_any_ranks), TEST(a_sheet_sends_an_oblique_wave), TEST(mistakes_are_named)};
    return RUN_TESTS(argc, argv, tests);
}

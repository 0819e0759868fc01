#include "engine/case/optics.h"
#include "io/post/spectrum.h"
#include "tests/support/small_runs.h"

#include <math.h>

// Steps wander by `unevenness` of their length, as those of an SPH run do.
static wm_probe_table *record(wm_probe_tables *tables, double (*signal)(double), double unevenness) {
    const wm_probe_column columns[] = {{"time", "s"}, {"height", "m"}};
    wm_probe_table *table;
    REQUIRE_OK(wm_probe_tables_add(tables, "gauge", columns, 2, &table));
    double time = 1;
    for (int step = 0; step < 3000; step++) {
        REQUIRE_OK(wm_probe_table_append(table, (double[]){time, signal(time)}));
        time += 0.002 * (1 + unevenness * sin(0.01 * step));
    }
    return table;
}

static const double *row_of_peak(const wm_probe_table *spectrum) {
    const double *best = spectrum->values.items;
    for (size_t at = 0; at < spectrum->values.count; at += spectrum->column_count)
        best = spectrum->values.items[at + 1] > best[1] ? spectrum->values.items + at : best;
    return best;
}

static double sine(double time) {
    return 100 + 0.3 * sin(2 * WM_PI * 7.3 * time);
}

static void a_sine_shows_its_amplitude(void) {
    wm_probe_tables tables = {0};
    REQUIRE_OK(wm_spectrum(record(&tables, sine, 0.4), &(wm_spectrum_request){NULL, 0, 10, 0, INFINITY, true},
                           &tables));
    const double *peak = row_of_peak(tables.list.items[1]);
    CHECK_NEAR(peak[0], 7.3, 0.016);
    CHECK_NEAR(peak[1], 0.3, 0.003);
    wm_probe_tables_free(&tables);
}

static double pulse(double time) {
    return exp(-pow((time - 2.5) / 0.1, 2));
}

static void a_gaussian_has_its_exact_transform(void) {
    for (int is_uneven = 0; is_uneven < 2; is_uneven++) {
        wm_probe_tables tables = {0};
        REQUIRE_OK(wm_spectrum(record(&tables, pulse, 0.4 * is_uneven),
                               &(wm_spectrum_request){"height", 1.5, 10, 1, 20, false}, &tables));
        const wm_probe_table *spectrum = tables.list.items[1];
        double worst = 0;
        for (size_t at = 0; at < spectrum->values.count; at += 4) {
            const double *row = spectrum->values.items + at;
            const double complex exact =
                0.1 * sqrt(WM_PI) * exp(-pow(0.1 * WM_PI * row[0], 2)) * cexp(2 * WM_PI * I * row[0] * 2.5);
            worst = fmax(worst, cabs(row[2] + I * row[3] - exact));
        }
        CHECK_NEAR(spectrum->values.items[0], 1, 0.04);
        CHECK_NEAR(spectrum->values.items[spectrum->values.count - 4], 20, 0.04);
        CHECK_NEAR(worst, 0, is_uneven ? 1e-7 : 1e-12);
        wm_probe_tables_free(&tables);
    }
}

static double ringing(double time) {
    return 2 * exp(-WM_PI * 11 * (time - 1) / 80) * cos(2 * WM_PI * 11 * time);
}

static void a_resonance_is_found_in_uneven_samples(void) {
    wm_probe_tables tables = {0};
    wm_probe_table *probe = record(&tables, ringing, 0.4);
    const wm_spectrum_request request = {NULL, 0, 10, 8, 14, false};
    REQUIRE_OK(wm_spectrum_resonances(probe, &request, &tables));
    const wm_numbers *found = &tables.list.items[1]->values;
    REQUIRE(found->count >= 4);
    CHECK_NEAR(found->items[0], 11, 1e-4);
    CHECK_NEAR(found->items[1], 80, 0.05);
    CHECK_NEAR(found->items[2], 2, 0.005);
    probe->values.items[201] = NAN;
    CHECK_FAILS(wm_spectrum(probe, &request, &tables), WM_BAD_INPUT, "is not a number at t =");
    probe->values.items[200] = 0;
    CHECK_FAILS(wm_spectrum(probe, &request, &tables), WM_BAD_INPUT, "do not rise at row 101");
    wm_probe_tables_free(&tables);
}

static void a_metal_box_rings_at_its_lowest_mode(void) {
    const double exact = WM_LIGHT_SPEED / 2 * hypot(1 / 1.0, 1 / 0.5);
    const char *options =
        text_of("spectrum %s --probe inside.Ez --time 40ns: --band 250MHz:380MHz", box_run());
    CHECK_NEAR(read_csv_column(output_of(".csv", "%s --resonances", options), "frequency").values[0], exact,
               5e-4 * exact);
    const char *csv = output_of(".csv", "%s", options);
    const probe_column amplitude = read_csv_column(csv, "Ez_amplitude");
    size_t peak = 0;
    for (size_t row = 0; row < amplitude.count; row++)
        peak = amplitude.values[row] > amplitude.values[peak] ? row : peak;
    CHECK_NEAR(read_csv_column(csv, "frequency").values[peak], exact, 1e6);
    CHECK_CONTAINS(read_file(output_of(".png", "%s", options), NULL), "PNG");
    CHECK_ERROR(run_program(1, "spectrum %s --probe inside --resonances", box_run()), 2, "needs --band");
    CHECK_ERROR(run_program(1, "spectrum %s --probe insde", box_run()), 2, "did you mean 'inside'");
    CHECK_ERROR(run_program(1, "spectrum %s --probe inside --time 1s:", box_run()), 2, "has 0 samples");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {
        TEST(a_sine_shows_its_amplitude), TEST(a_gaussian_has_its_exact_transform),
        TEST(a_resonance_is_found_in_uneven_samples), TEST(a_metal_box_rings_at_its_lowest_mode)};
    return RUN_TESTS(argc, argv, tests);
}

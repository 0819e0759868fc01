// Reductions and convergence estimates against closed forms.
#include "app/sweep/collect.h"
#include "app/sweep/convergence.h"
#include "engine/expression/tree.h"
#include "engine/util/scoped.h"
#include "engine/util/words.h"
#include "tests/support/suite.h"

#include <math.h>
#include <string.h>

static wm_probe_tables probes;

static wm_probe_table *add_probe(const char *name, const wm_probe_column *columns, size_t count) {
    wm_probe_table *table = NULL;
    REQUIRE_OK(wm_probe_tables_add(&probes, name, columns, count, &table));
    return table;
}

// Over 2 s, at times that crowd towards the start: load is (3 t, sin(pi t)), and wet is 5 after 1 s.
static void make_probes(void) {
    wm_probe_table *load =
        add_probe("load", (wm_probe_column[]){{"time", "s"}, {"force_x", "N"}, {"force_y", "N"}}, 3);
    wm_probe_table *wet = add_probe("wet", (wm_probe_column[]){{"time", "s"}, {"velocity_x", "m/s"}}, 2);
    wm_probe_table *spectrum =
        add_probe("T", (wm_probe_column[]){{"wavelength", "m"}, {"transmittance", "1"}}, 2);
    wm_probe_table *modes = add_probe("modes", (wm_probe_column[]){{"frequency", "Hz"}, {"Q", "1"}}, 2);
    add_probe("empty", (wm_probe_column[]){{"time", "s"}, {"pressure", "Pa"}}, 2);
    for (int index = 0; index <= 1000; index++) {
        const double time = 2e-6 * index * index;
        REQUIRE_OK(wm_probe_table_append(load, (double[]){time, 3 * time, sin(WM_PI * time)}));
        REQUIRE_OK(wm_probe_table_append(wet, (double[]){time, time > 1 ? 5 : NAN}));
    }
    static const double rows[][4] = {{7e-7, 0.9, 20, 100}, {6e-7, 0.1, 10, 200}, {5e-7, 0.5, 30, 600}};
    for (size_t row = 0; row < WM_COUNT(rows); row++) {
        REQUIRE_OK(wm_probe_table_append(spectrum, rows[row]));
        REQUIRE_OK(wm_probe_table_append(modes, rows[row] + 2));
    }
}

static wm_status collect(const char *text, wm_collected *result) {
    if (probes.list.count == 0)
        make_probes();
    return wm_collect(&(wm_collect_input){&(wm_scope){0}, &probes, 2, NULL}, text, result);
}

static void reductions_match_closed_forms(void) {
    const struct {
        const char *text, *unit;
        double value, tolerance;
    } examples[] = {
        {"last(load.force_x)", "N", 6, 1e-14},
        {"max(load.force_y)", "N", 1, 1e-5},
        {"nth(modes.frequency, 2)", "Hz", 20, 1e-14},
        {"nth(modes.Q, 1 + 2)", "1", 600, 1e-14},
        {"nth(wet, 3)", "m/s", 5, 1e-14},
        {"argmin(load.force_y)", "s", 1.5, 2e-3},
        {"argmax(load.force_y, 1 s, 2 s)", "s", 2, 1e-14},
        {"min(load.force_x, 500 ms, 1 s)", "N", 1.5, 1e-14},
        {"mean(load.force_x)", "N", 3, 1e-13},
        {"integral(load.force_x, 0.3 s, 0.7 s)", "kg*m*s^-1", 0.6, 1e-13},
        {"rms(load.force_y)", "N", sqrt(0.5), 1e-5},
        {"rms(load.force_x - mean(load.force_x))", "N", sqrt(3), 1e-5},
        {"at(load.force_x, 1.2345 s) / 1 m", "N/m", 3.7035, 1e-13},
        {"at(load.force_x, argmax(load.force_y))", "N", 1.5, 1e-13},
        {"max(max(load.force_y, 0.5 N) * wet)", "W", 2.5, 1e-13},
        {"max(1, 2, last(T) * 8)", "1", 4, 0},
        {"mean(wet)", "m/s", 5, 1e-13},
        {"at(T, 525 nm)", "1", 0.4, 1e-13},
        {"at(T, 700 nm)", "1", 0.9, 0},
        {"c0 / argmin(T)", "Hz", 299792458 / 6e-7, 1},
        {"integral(T)", "m", 0.8e-7, 1e-20},
        {"first(modes.frequency)", "Hz", 20, 0},
        {"mean(modes.Q)", "1", 300, 0},
    };
    for (size_t index = 0; index < WM_COUNT(examples); index++) {
        wm_collected result;
        REQUIRE_OK(collect(examples[index].text, &result));
        const wm_dimension_text unit = wm_dimension_unit(result.dimension);
        record_check(fabs(result.value - examples[index].value) <= examples[index].tolerance &&
                         strcmp(unit.characters, examples[index].unit) == 0,
                     __FILE__, __LINE__, "%s is %.17g %s", examples[index].text, result.value,
                     unit.characters);
    }
}

static void no_number_is_made_up(void) {
    static const char *const texts[] = {"at(T, 800 nm)",      "max(wet, 0 s, 0.5 s)", "last(empty) > 1 Pa",
                                        "max(at(T, 1 m), 0)", "integral(modes.Q)",    "nth(modes.Q, 4)"};
    for (size_t index = 0; index < WM_COUNT(texts); index++) {
        wm_collected result;
        REQUIRE_OK(collect(texts[index], &result));
        CHECK(isnan(result.value));
        CHECK_CONTAINS(result.gap, "finds no samples");
    }
}

static void mistakes_are_named(void) {
    static const char *const mistakes[][2] = {
        {"T", "reduce them to one"},
        {"max(load)", "has several columns; write one of: load.time, load.force_x"},
        {"max(load.force_z)", "is not a column"},
        {"max(lod.force_x)", "did you mean 'load.force_x'?"},
        {"at(T, 1 s)", "'T' runs along wavelength, but '1 s' is a time"},
        {"at(T)", "write at(PROBE, PLACE)"},
        {"mean(3)", "needs a probe"},
        {"nth(T)", "write nth(PROBE, N)"},
        {"nth(T, 1.5)", "counts 1, 2, 3"},
        {"max(wet, 2 s, 1 s)", "the wrong way round"},
        {"max(empty, 3 s, 4 s)", "after the end of the run"},
        {"max(T * wet)", "are not sampled alike"},
        {"max(wet * t)", "PROBE.time"},
        {"max(wet) + 1 s", "cannot combine"},
    };
    for (size_t index = 0; index < WM_COUNT(mistakes); index++) {
        wm_collected result;
        CHECK_FAILS(collect(mistakes[index][0], &result), WM_BAD_INPUT, mistakes[index][1]);
    }
}

static void a_power_law_gives_back_its_order_and_limit(void) {
    static const double spacing[] = {0.3, 0.2, 0.07}, orders[] = {0.5, 1, 2, 4.3};
    for (size_t index = 0; index < WM_COUNT(orders); index++) {
        double value[3];
        for (int level = 0; level < 3; level++)
            value[level] = 7 - 3 * pow(spacing[level], orders[index]);
        const wm_convergence fit = wm_convergence_fit(spacing, value);
        CHECK_NEAR(fit.order, orders[index], 1e-9);
        CHECK_NEAR(fit.extrapolated, 7, 1e-9);
    }
    CHECK(isnan(wm_convergence_fit(spacing, (double[]){1, 2, 1.5}).extrapolated));
    CHECK(isnan(wm_convergence_fit(spacing, (double[]){1, 2, 9}).extrapolated));
    CHECK(wm_convergence_fit(spacing, (double[]){1, 2, 2}).extrapolated == 2);
}

static wm_status all_but_the_axis(void *context, const wm_probe_table *table, size_t column, bool *varies) {
    (void)context, (void)table;
    *varies = column > 0;
    return WM_OK;
}

static double traced(const char *text, wm_collect_tracing *tracing) {
    wm_collected result;
    REQUIRE_OK(wm_collect(&(wm_collect_input){&(wm_scope){0}, &probes, 2, tracing}, text, &result));
    return result.value;
}

static void check_slopes(const char *text, bool is_soft) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_softness softness = {.renews = true};
    wm_collect_tracing tracing = {all_but_the_axis, NULL, is_soft ? &softness : NULL, &arena, NULL};
    wm_collected plain;
    REQUIRE_OK(collect(text, &plain));
    const double value = traced(text, &tracing), step = 1e-6;
    CHECK(is_soft || value == plain.value);
    softness.renews = false;
    const double *slopes = tracing.slopes[2];
    for (size_t cell = 1; cell < 6; cell += 2) {
        double *own = &probes.list.items[2]->values.items[cell];
        const double start = *own;
        *own = start + step;
        const double above = traced(text, &tracing);
        *own = start - step;
        const double difference = (above - traced(text, &tracing)) / (2 * step);
        *own = start;
        record_check(fabs(slopes[cell] - difference) < 1e-6 * (1 + fabs(difference)), __FILE__, __LINE__,
                     "%s has the slope %g, not %g", text, slopes[cell], difference);
    }
}

static void slopes_match_differences(void) {
    static const char *const texts[] = {
        "min(T) - max(T, 550 nm, 1 um) * first(T) / last(T)",
        "at(T, 530 nm) ^ nth(T, 2)",
        "integral(T^3) / 100 nm",
        "rms(T - mean(T))",
        "mean(T, 590 nm, 610 nm) + rms(T, 600 nm, 600 nm)",
        "min(max(T), 2 * mean(T), 0.95)",
        "mean(if(T.wavelength > 550 nm, T, -T) + (T.wavelength < 650 nm) * max(T, 0.3))",
        "mean(hypot(T, 2 * T^2) + atan2(T, 1 - T) / 1 rad + pow(2, T) + min(T, 0.3))"};
    for (size_t index = 0; index < 2 * WM_COUNT(texts); index++)
        check_slopes(texts[index / 2], index % 2);
    for (const wm_operation *own = wm_operations; own->name; own++) {
        static const char *const jumps[] = {"-", "^2", "not", "sign", "floor", "ceil", "round"};
        char text[64];
        snprintf(text, sizeof text, "mean(%s(T + %d))", own->name, own->unary == acosh);
        if (own->unary && !wm_word_is_among(own->name, jumps, WM_COUNT(jumps)))
            check_slopes(text, false);
    }
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(reductions_match_closed_forms), TEST(no_number_is_made_up),
                                      TEST(mistakes_are_named), TEST(slopes_match_differences),
                                      TEST(a_power_law_gives_back_its_order_and_limit)};
    const int status = RUN_TESTS(argc, argv, tests);
    wm_probe_tables_free(&probes);
    return status;
}

#include "engine/numerics/harmonic_inversion.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdlib.h>

enum { SAMPLES = 20000 };
static const double interval = 1e-3;
static double samples[SAMPLES];

// Rounds to single precision, as a probe's trace is.
static void synthesise(const wm_resonance *modes, size_t count) {
    for (size_t index = 0; index < SAMPLES; index++) {
        const double time = (double)index * interval;
        double sum = 0;
        for (const wm_resonance *mode = modes; mode < modes + count; mode++)
            sum += mode->amplitude * exp(-WM_PI * mode->frequency * time / mode->quality) *
                   cos(2 * WM_PI * mode->frequency * time - mode->phase);
        samples[index] = (float)sum;
    }
}

static void expect_modes(const wm_resonance *modes, size_t count, double low, double high) {
    wm_resonances found = {0};
    REQUIRE_OK(wm_harmonic_inversion(samples, SAMPLES, interval, low, high, &found));
    CHECK_NEAR((double)found.count, (double)count, 0);
    for (size_t index = 0; index < WM_MIN(count, found.count); index++) {
        CHECK_NEAR(found.items[index].frequency / modes[index].frequency, 1, 1e-6);
        CHECK_NEAR(found.items[index].quality / modes[index].quality, 1, 1e-3);
        CHECK_NEAR(found.items[index].amplitude / modes[index].amplitude, 1, 1e-3);
        CHECK_NEAR(found.items[index].phase, modes[index].phase, 1e-3);
        CHECK_BETWEEN(found.items[index].error, 0, 1e-4);
    }
    free(found.items);
}

static void separates_modes_closer_than_the_fourier_limit(void) {
    const wm_resonance modes[] = {
        {5.00, 300, 2, 0.3, 0}, {5.02, 5000, 1, -1, 0}, {4.7, 40, 0.05, 2, 0}, {9, 100, 30, 0, 0}};
    synthesise(modes, WM_COUNT(modes));
    expect_modes(modes, 3, 4.5, 5.5);
}

static void covers_a_wide_band_in_parts(void) {
    wm_resonance modes[12];
    for (int index = 0; index < 12; index++)
        modes[index] =
            (wm_resonance){3.1 + 2.87 * index, 500 + 100 * index, 1 - 0.05 * index, 0.2 * index, 0};
    synthesise(modes, WM_COUNT(modes));
    expect_modes(modes, WM_COUNT(modes), 1, 40);
}

static void finds_nothing_in_silence(void) {
    synthesise(NULL, 0);
    expect_modes(NULL, 0, 1, 2);
}

static void refuses_what_it_cannot_analyse(void) {
    wm_resonances found = {0};
    CHECK_FAILS(wm_harmonic_inversion(samples, 10, interval, 1, 2, &found), WM_BAD_INPUT, "at least 64");
    CHECK_FAILS(wm_harmonic_inversion(samples, SAMPLES, interval, 1, 600, &found), WM_BAD_INPUT,
                "0 to 500 Hz");
    samples[7] = NAN;
    CHECK_FAILS(wm_harmonic_inversion(samples, SAMPLES, interval, 1, 2, &found), WM_BAD_INPUT, "sample 7");
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(separates_modes_closer_than_the_fourier_limit),
                               TEST(covers_a_wide_band_in_parts), TEST(finds_nothing_in_silence),
                               TEST(refuses_what_it_cannot_analyse)};
    return RUN_TESTS(argc, argv, tests);
}

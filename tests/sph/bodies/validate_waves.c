// Wave makers against theory and a flume. Each test takes a minute or more on one core.
#include "engine/sph/physics/bodies/waves.h"
#include "tests/support/waves.h"

#include <math.h>
#include <stdio.h>

static trace gauge(const char *folder, const char *name) {
    return read_trace(folder, name, "surface_height");
}

// The outer gauges are half a wavelength apart, so a reflection leaves their difference of phase alone.
static void check_regular_waves(const char *options) {
    const double height = 0.1, period = 1.6, apart = 2.836 / 2, theory = linear_wavelength(period, 0.4);
    const char *folder = run_validation(source_path("cases/regular_waves.yaml"), options);
    const double complex before = harmonic_of(gauge(folder, "before"), period, 2),
                         middle = harmonic_of(gauge(folder, "middle"), period, 2),
                         after = harmonic_of(gauge(folder, "after"), period, 2);
    const double length = 2 * WM_PI * apart / (WM_PI + carg(-before / after));
    const double measured = mean_range(gauge(folder, "middle"), period, 2);
    printf("\n    height %+.1f%% (%+.1f%% after one wavelength), length %+.2f%%, reflection %.3f ",
           100 * (measured / height - 1), 100 * (mean_range(gauge(folder, "first"), period, 2) / height - 1),
           100 * (length / theory - 1), reflection_between(before, middle, apart / 2 / length));
    CHECK_NEAR(measured, height, 0.05 * height);
    CHECK_NEAR(length, theory, 0.02 * theory);
}

static void regular_waves_of_a_piston(void) {
    check_regular_waves("");
}

static void regular_waves_of_a_flap(void) {
    check_regular_waves("--set sph.bodies.paddle.wave_maker.type=flap");
}

static void the_ciemito_flume(void) {
    const char *path = reference_file("ciemito_wave_flume.csv");
    if (!path)
        return;
    const char *folder = run_validation(
        write_case(text_of(
            "wavemote: 1\nparameters: {dp: 0.31 m / 20}\n"
            "domain: {min: [1.03 - 8 * dp, 0], max: [6.045, 0.5]}\ntime: {end: 10}\n"
            "sph:\n  spacing: dp\n  gravity: [0, -9.81]\n  boundaries: {x: wall, y: [wall, open]}\n"
            "  fluids: {flume: {material: water, box: {min: [1.03, 0], max: [7, 0.31]}}}\n"
            "  bodies:\n    slope: {polygon: {vertices: [[4, 0], [6.1, 0], [6.1, 0.2408], [4, 0.02]]}}\n"
            "    piston:\n      box: {min: [1.03 - 3 * dp, 0], max: [1.03, 0.5]}\n"
            "      motion: {displacement: [{file: '%s', column: piston_x}, 0]}\n"
            "probes:\n  wg1: {surface_height: [1.38], every: 10 ms}\n  wg2: {surface_height: [2.83], "
            "every: 10 ms}\n"
            "  wg3: {surface_height: [4.12], every: 10 ms}\n",
            path)),
        "");
    for (int number = 1; number <= 3; number++) {
        const char *name = text_of("wg%d", number);
        const trace measured = reference_trace(path, name), computed = gauge(folder, name);
        double squares = 0;
        for (size_t row = 0; row < measured.count; row++)
            squares += pow(trace_at(computed, measured.times[row]) - 0.31 - measured.values[row], 2);
        // The piston runs steadily until 8 s, with a period of 1 s.
        const double error =
            sqrt(squares / (double)measured.count) / mean_range(trace_until(measured, 8), 1, 2);
        printf("\n    %s: RMS error %.1f%% of the wave height ", name, 100 * error);
        if (number < 3)
            CHECK_BETWEEN(error, 0, 0.15);
    }
}

// One paddle sends waves to another that makes none and only absorbs.
static void check_absorption(const char *type) {
    const double period = 1.2;
    const char *folder = run_validation(
        write_case(text_of(
            "wavemote: 1\nparameters: {dp: 20 mm}\ndomain: {min: [-0.2, 0], max: [3.1, 0.6]}\ntime: "
            "{end: 8.4}\n"
            "sph:\n  spacing: dp\n  gravity: [0, -9.81]\n  boundaries: {x: wall, y: [wall, "
            "open]}\n"
            "  fluids: {flume: {material: water, box: {min: [0, 0], max: [2.8, 0.4]}}}\n  bodies:\n"
            "    maker:\n      box: {min: [-4 * dp, 0], max: [0, 0.6]}\n"
            "      wave_maker: {type: %s, height: 0.08, period: 1.2, absorption: true}\n"
            "    absorber:\n      box: {min: [2.8, 0], max: [2.8 + 4 * dp, 0.6]}\n"
            "      wave_maker: {type: %s, height: 0, period: 1.2, absorption: true, direction: -x}\n"
            "probes:\n  first: {surface_height: [1.4], every: 10 ms}\n  second: {surface_height: [1.88], "
            "every: 10 ms}\n"
            "  absorber: {position_of: absorber, every: 10 ms}\n",
            type, type)),
        "");
    const double complex first = harmonic_of(gauge(folder, "first"), period, 2),
                         second = harmonic_of(gauge(folder, "second"), period, 2);
    const double reflection = reflection_between(first, second, 0.48 / linear_wavelength(period, 0.4));
    printf("\n    reflection %.3f, height %.4f m ", reflection, cabs(first) + cabs(second));
    CHECK_BETWEEN(reflection, 0, 0.1);
}

static void absorption_by_a_piston(void) {
    check_absorption("piston");
}

static void absorption_by_a_flap(void) {
    check_absorption("flap");
}

// The paddle also absorbs, which must not take from the sea that it makes. test_wave_theory holds the sum of
// linear waves to the spectrum.
static void an_irregular_sea(void) {
    const wm_wave_maker maker = {.height = 0.08,
                                 .period.value = 1.6,
                                 .is_irregular = true,
                                 .peak_enhancement = 3.3,
                                 .seed = 1,
                                 .ramp = 1.6};
    wm_paddle theory = {
        .maker = &maker, .gravity = 9.81, .depth = 0.4, .arm = INFINITY, .gauge_distance = 0.8};
    wm_paddle_design(&theory);
    const trace computed =
        gauge(run_validation(source_path("cases/regular_waves.yaml"),
                             "--set length=4.2m --set height=0.08m --set "
                             "'sph.bodies.paddle.wave_maker={spectrum: jonswap, height: height, "
                             "period: period, seed: 1, absorption: true}' --set 'probes={sea: "
                             "{surface_height: [face + 0.8 m], every: 10 ms}}'"),
              "sea");
    double made = 0, wanted = 0, missed = 0;
    for (size_t row = 0; row < computed.count; row++) {
        if (computed.times[row] < 2 * maker.ramp)
            continue;
        const double elevation = computed.values[row] - theory.depth,
                     linear = wm_paddle_elevation(&theory, computed.times[row], 0);
        made += elevation * elevation;
        wanted += linear * linear;
        missed += pow(elevation - linear, 2);
    }
    const double height_error = sqrt(made / wanted) - 1, error = sqrt(missed / wanted) / 4;
    printf("\n    significant height %+.1f%%, RMS error %.1f%% of it ", 100 * height_error, 100 * error);
    CHECK_NEAR(height_error, 0, 0.1);
    CHECK_BETWEEN(error, 0, 0.1);
}

// The waves that run along x and against it, from two gauges of which the second is a quarter wavelength on.
static void split_waves(const char *folder, const char *first, const char *second, double squares[2]) {
    const double complex near = harmonic_of(gauge(folder, first), 1.2, 2),
                         far = harmonic_of(gauge(folder, second), 1.2, 2);
    squares[0] = pow(cabs(near + CMPLX(0, 1) * far) / 2, 2);
    squares[1] = pow(cabs(near - CMPLX(0, 1) * far) / 2, 2);
}

// What the waves bring to the flap and do not take away again, by linear theory, is what its damper takes.
static void a_flap_takes_what_the_waves_lose(void) {
    const double period = 1.2, depth = 0.4, length = linear_wavelength(period, depth),
                 twice_kh = 4 * WM_PI * depth / length;
    const double flux = 1000 * 9.81 / 2 * length / period * (1 + twice_kh / sinh(twice_kh)) / 2;
    const char *folder = run_validation(source_path("cases/wave_flap.yaml"), "");
    double before[2], behind[2];
    split_waves(folder, "far_before", "before", before);
    split_waves(folder, "behind", "far_behind", behind);
    const trace energy = read_trace(folder, "power", "energy");
    const double end = energy.times[energy.count - 1];
    const double taken = (trace_at(energy, end) - trace_at(energy, end - 2 * period)) / (2 * period) / flux;
    const double incoming = before[0] + behind[1];
    reported("incident power in W/m", flux * incoming);
    const double sum = reported("reflected", before[1] / incoming) +
                       reported("transmitted", behind[0] / incoming) + reported("absorbed", taken / incoming);
    CHECK_NEAR(reported("sum", sum), 1, 0.1);
    CHECK_NEAR(reported("absorbed over lost", taken / (incoming - before[1] - behind[0])), 1, 0.1);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {
        TEST(regular_waves_of_a_piston),       TEST(regular_waves_of_a_flap), TEST(the_ciemito_flume),
        TEST(absorption_by_a_piston),          TEST(absorption_by_a_flap),    TEST(an_irregular_sea),
        TEST(a_flap_takes_what_the_waves_lose)};
    return RUN_TESTS(argc, argv, tests);
}

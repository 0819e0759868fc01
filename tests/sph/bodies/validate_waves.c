// Wave makers against theory, and waves and floating bodies against experiments. Each test takes minutes on
// one core. WAVEMOTE_VALIDATION_OPTIONS is added to each run, as in "--set dp=10mm".
#include "tests/support/waves.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double degree = WM_PI / 180;

static const char *run(const char *path, const char *options) {
    const char *more = getenv("WAVEMOTE_VALIDATION_OPTIONS");
    return run_case(1, path, text_of("%s --set checkpoint=none %s", options, more ? more : ""));
}

static trace gauge(const char *folder, const char *name) {
    return read_trace(folder, name, "surface_height");
}

static trace reference_trace(const char *path, const char *column) {
    const probe_column times = read_csv_column(path, "t");
    return (trace){times.values, read_csv_column(path, column).values, times.count};
}

// The outer gauges are half a wavelength apart, so a reflection leaves their difference of phase alone.
static void check_regular_waves(const char *options) {
    const double height = 0.1, period = 1.6, apart = 2.836 / 2, theory = linear_wavelength(period, 0.4);
    const char *folder = run(source_path("cases/regular_waves.yaml"), options);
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
    const char *folder =
        run(write_case(text_of(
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
        trace steady = measured;
        while (steady.times[steady.count - 1] > 8)
            steady.count--;
        const double error = sqrt(squares / (double)measured.count) / mean_range(steady, 1, 2);
        printf("\n    %s: RMS error %.1f%% of the wave height ", name, 100 * error);
        if (number < 3)
            CHECK_BETWEEN(error, 0, 0.15);
    }
}

// When the pressure first passes 1 kPa, which is more than the still water's head, after this time.
static double impact_after(trace pressure, double time) {
    for (size_t row = 0; row < pressure.count; row++)
        if (pressure.times[row] > time && pressure.values[row] > 1000)
            return pressure.times[row];
    return INFINITY;
}

static void sloshing_impacts(void) {
    const char *motion = reference_file("spheric10_sloshing_motion.csv");
    if (!motion)
        return;
    const trace measured = reference_trace(reference_file("spheric10_sloshing_pressure.csv"), "p");
    const char *folder =
        run(source_path("cases/sloshing_tank.yaml"),
            text_of("--set time.end=7.5s --set 'sph.bodies.tank.motion.rotation={file: %s}'", motion));
    for (int impact = 0; impact < 4; impact++) {
        const double from = 1.8 + 1.6295 * impact, expected = impact_after(measured, from);
        const double computed = impact_after(read_trace(folder, "sensor", "pressure"), from);
        printf("\n    impact at %.3f s, measured at %.3f s ", computed, expected);
        CHECK_NEAR(computed, expected, 0.05);
    }
    CHECK(summary_number(folder, "lost_particles") == 0);
}

// The amplitudes are means over the last three periods, and the experiment's over all five of its record.
static void the_floating_box_of_ren(void) {
    const char *path = reference_file("ren_floating_box.csv");
    if (!path)
        return;
    const char *folder =
        run(source_path("cases/regular_waves.yaml"),
            "--set dp=50mm/3 --set period=1.2s --set wavelength=1.936m --set length=5m --set time.end=7.2s "
            "--set 'sph.bodies.box={box: {min: [1.85, 0.3], max: [2.15, 0.5]}, free: {density: 500}}' "
            "--set 'probes.box={position_of: box, every: 10 ms}' --set 'probes.tilt={attitude_of: box, "
            "every: 10 ms}'");
    const double period = 1.2;
    const double heave = mean_range(read_trace(folder, "box", "position_y"), period, 3) / 2,
                 roll = mean_range(read_trace(folder, "tilt", "angle"), period, 3) / 2 / degree,
                 measured_heave = mean_range(reference_trace(path, "heave"), period, 5) / 2,
                 measured_roll = mean_range(reference_trace(path, "roll_deg"), period, 5) / 2;
    const trace surge = read_trace(folder, "box", "position_x"),
                measured_surge = reference_trace(path, "surge");
    printf("\n    heave %.4f m, measured %.4f m; roll %.2f deg, measured %.2f deg; drift %.3f m/s, measured "
           "%.3f m/s ",
           heave, measured_heave, roll, measured_roll, (trace_at(surge, 7.2) - trace_at(surge, 3.6)) / 3.6,
           (trace_at(measured_surge, 8.8) - trace_at(measured_surge, 2.8)) / 6);
    CHECK_NEAR(heave, measured_heave, 0.2 * measured_heave);
    CHECK_NEAR(roll, measured_roll, 0.2 * measured_roll);
}

// One paddle sends waves to another that makes none and only absorbs.
static void check_absorption(const char *type) {
    const double period = 1.2;
    const char *folder =
        run(write_case(text_of(
                "wavemote: 1\nparameters: {dp: 20 mm}\ndomain: {min: [-0.2, 0], max: [3.1, 0.6]}\ntime: "
                "{end: 8.4}\n"
                "sph:\n  spacing: dp\n  gravity: [0, -9.81]\n  boundaries: {x: wall, y: [wall, open]}\n"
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

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(regular_waves_of_a_piston), TEST(regular_waves_of_a_flap),
                                      TEST(the_ciemito_flume),         TEST(sloshing_impacts),
                                      TEST(the_floating_box_of_ren),   TEST(absorption_by_a_piston),
                                      TEST(absorption_by_a_flap)};
    return RUN_TESTS(argc, argv, tests);
}

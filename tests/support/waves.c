#include "tests/support/waves.h"

#include <math.h>
#include <stdlib.h>

enum { SAMPLES_IN_PERIOD = 240 };

const char *run_validation(const char *path, const char *options) {
    const char *more = getenv("WAVEMOTE_VALIDATION_OPTIONS");
    return run_case(1, path,
                    text_of("%s --set checkpoint=none --set report=none %s", options, more ? more : ""));
}

trace reference_trace(const char *path, const char *column) {
    const probe_column times = read_csv_column(path, "t");
    return (trace){times.values, read_csv_column(path, column).values, times.count};
}

trace trace_until(trace series, double time) {
    while (series.count > 1 && series.times[series.count - 1] > time)
        series.count--;
    return series;
}

static double time_of(trace series, double period, int sample) {
    return series.times[series.count - 1] - sample * period / SAMPLES_IN_PERIOD;
}

double complex harmonic_of(trace series, double period, int periods) {
    double complex sum = 0;
    for (int sample = 0; sample < periods * SAMPLES_IN_PERIOD; sample++) {
        const double time = time_of(series, period, sample);
        sum += trace_at(series, time) * cexp(CMPLX(0, -2 * WM_PI * time / period));
    }
    return 2 * sum / (periods * SAMPLES_IN_PERIOD);
}

double mean_range(trace series, double period, int periods) {
    double sum = 0;
    for (int index = 0; index < periods; index++) {
        double low = INFINITY, high = -INFINITY;
        for (int sample = 0; sample <= SAMPLES_IN_PERIOD; sample++) {
            const double value =
                trace_at(series, time_of(series, period, index * SAMPLES_IN_PERIOD + sample));
            low = fmin(low, value);
            high = fmax(high, value);
        }
        sum += high - low;
    }
    return sum / periods;
}

double linear_wavelength(double period, double depth) {
    const double deep = 9.81 * period * period / (2 * WM_PI);
    double low = 0, high = deep;
    for (int round = 0; round < 60; round++) {
        const double middle = (low + high) / 2;
        *(middle < deep * tanh(2 * WM_PI * depth / middle) ? &low : &high) = middle;
    }
    return low;
}

double reflection_between(double complex first, double complex second, double share) {
    const double complex ahead = cexp(CMPLX(0, 2 * WM_PI * share));
    return cabs(second - first / ahead) / cabs(first * ahead - second);
}

#include "engine/fdtd/sources/delays.h"

#include "engine/fdtd/modes/band.h"

#include <math.h>

// The aim for the fit's error, and the damping that keeps its weights small.
static const double tolerance = 1e-5, ridge = 1e-11;

// Least squares with real weights, by the normal equations.
static wm_status plan_fit(wm_fdtd_delays *delays) {
    const int taps = delays->taps, middle = taps / 2;
    double entries[WM_FDTD_MOST_TAPS * (2 * WM_FDTD_MOST_TAPS + 1)] = {0};
    const wm_band normal = {(size_t)taps, (size_t)taps, {entries, NULL}};
    for (int row = 0; row < taps; row++)
        for (int column = 0; column < taps; column++)
            for (int sample = 0; sample < taps; sample++)
                *wm_band_from(&normal, (size_t)row, (size_t)column).real +=
                    cos(2 * WM_PI * delays->frequencies[sample] * delays->interval * (row - column)) +
                    ridge * (row == column);
    if (!wm_band_factor(&normal))
        return wm_fail("the delays of a source cannot be fitted");
    for (int sample = 0; sample < taps; sample++) {
        double real[WM_FDTD_MOST_TAPS], imaginary[WM_FDTD_MOST_TAPS];
        for (int tap = 0; tap < taps; tap++)
            sincos(2 * WM_PI * delays->frequencies[sample] * delays->interval * (middle - tap),
                   &imaginary[tap], &real[tap]);
        wm_band_solve(&normal, (wm_values){real, NULL});
        wm_band_solve(&normal, (wm_values){imaginary, NULL});
        for (int tap = 0; tap < taps; tap++)
            delays->fit[sample][tap] = CMPLX(real[tap], imaginary[tap]);
    }
    return WM_OK;
}

wm_status wm_fdtd_delays_plan(wm_fdtd_source *source, double earliest, double latest,
                              wm_fdtd_delays *delays) {
    const double *band = source->waveform->band, centre = (band[0] + band[1]) / 2, reach = band[1] - centre;
    if (source->spec->signal.kind == WM_SIGNAL_EXPRESSION ||
        (band[0] <= 0 && source->spec->kind != WM_SOURCE_PORT))
        return wm_refuse_at(source->spec->signal.where,
                            "the shape of '%s' depends on frequency, so it needs a 'pulse' whose band starts "
                            "above 0, or 'continuous'",
                            source->spec->name);
    // Each two taps more gain about this factor.
    const double gain = reach / centre * WM_PI / 4;
    const int middle = (int)fmin(fmax(gain > 0 ? ceil(log(tolerance) / log(gain)) - 1 : 1, 1),
                                 (WM_FDTD_MOST_TAPS - 1) / 2.0);
    *delays = (wm_fdtd_delays){.taps = 2 * middle + 1, .interval = 1 / fmax(4 * centre, 3 * band[1])};
    for (int sample = 0; sample < delays->taps; sample++)
        delays->frequencies[sample] = centre - reach * cos(WM_PI * sample / (delays->taps - 1));
    delays->reference = (int)ceil(fmax(-earliest, 0) / delays->interval);
    const int columns = delays->reference + (int)ceil(fmax(latest, 0) / delays->interval) + delays->taps;
    source->column_count = (size_t)columns;
    source->lead = (delays->reference + middle) * delays->interval;
    source->tail = columns * delays->interval;
    return plan_fit(delays);
}

// `shift` is the time that the middle tap already has.
static void find_weights(const wm_fdtd_delays *delays, const double complex *values, double shift,
                         double *weights) {
    for (int sample = 0; sample < delays->taps; sample++) {
        const double complex value =
            values[sample] * cexp(CMPLX(0, -2 * WM_PI * delays->frequencies[sample] * shift));
        for (int tap = 0; tap < delays->taps; tap++)
            weights[tap] += creal(delays->fit[sample][tap] * value);
    }
}

void wm_fdtd_delays_add(const wm_fdtd_source *source, int component, const double complex *values,
                        double delay, double factor, wm_fdtd_drive *drive) {
    const wm_fdtd_delays *delays = source->details;
    const int wanted = delays->reference + (int)lround(delay / delays->interval);
    const int first = WM_MIN(WM_MAX(wanted, 0), (int)source->column_count - delays->taps);
    // H is needed half a step later than the columns' time.
    const double ahead = component < WM_HX ? 0 : source->plan->grid.time_step / 2;
    double weights[WM_FDTD_MOST_TAPS] = {0};
    find_weights(delays, values, (first - delays->reference) * delays->interval + ahead, weights);
    for (int tap = 0; tap < delays->taps; tap++)
        wm_fdtd_drive_add(drive, first + tap, factor * weights[tap]);
}

double wm_fdtd_delays_misfit(const wm_fdtd_source *source, const double complex *values) {
    const wm_fdtd_delays *delays = source->details;
    const int middle = delays->taps / 2;
    double weights[WM_FDTD_MOST_TAPS] = {0}, largest = 0;
    find_weights(delays, values, 0, weights);
    for (int sample = 0; sample < delays->taps; sample++) {
        double complex sum = 0;
        for (int tap = 0; tap < delays->taps; tap++)
            sum +=
                weights[tap] *
                cexp(CMPLX(0, 2 * WM_PI * delays->frequencies[sample] * delays->interval * (tap - middle)));
        largest = fmax(largest, cabs(sum / values[sample] - 1));
    }
    return largest;
}

void wm_fdtd_delays_fill(const wm_fdtd_source *source, int64_t step, double scale, double *columns) {
    const wm_fdtd_delays *delays = source->details;
    for (size_t column = 0; column < source->column_count; column++)
        columns[column] =
            scale * wm_fdtd_waveform_value(source->waveform, (double)step * source->plan->grid.time_step -
                                                                 (double)column * delays->interval);
}

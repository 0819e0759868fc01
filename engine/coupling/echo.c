#include "engine/coupling/echo.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Of the top of the pulse's band.
enum { SAMPLES_PER_PERIOD = 12 };
// Of the pulse's whole length: this long after its middle, its envelope is 4e-6 of the peak.
static const double direct_share = 5.0 / 12;

// The magnitude of the analytic signal, by the discrete Hilbert transform.
static void find_envelope(const double *values, size_t stride, size_t count, double *envelope) {
    for (size_t sample = 0; sample < count; sample++) {
        double turned = 0;
        for (size_t other = (sample + 1) % 2; other < count; other += 2)
            turned += values[other * stride] / ((double)sample - (double)other);
        envelope[sample] = hypot(values[sample * stride], 2 / WM_PI * turned);
    }
}

// The highest local maximum from sample `first` on, between the samples, as if it were a Gaussian's.
static double find_peak(const double *envelope, size_t first, size_t count, double *height) {
    size_t best = 0;
    for (size_t sample = WM_MAX(first, 1); sample + 1 < count; sample++)
        if (envelope[sample] > envelope[sample - 1] && envelope[sample] >= envelope[sample + 1] &&
            (best == 0 || envelope[sample] > envelope[best]))
            best = sample;
    *height = best > 0 ? envelope[best] : NAN;
    if (best == 0)
        return NAN;
    const double before = log(envelope[best - 1] / envelope[best]),
                 after = log(envelope[best + 1] / envelope[best]);
    return (double)best + (before - after) / (2 * (before + after));
}

// The receiver's height and the source's together, and how far apart they lie on the level.
static void locate(const wm_case *fields, const char *name, double *heights, double *apart) {
    const wm_fdtd_case *fdtd = fields->fdtd;
    const wm_fdtd_probe *receiver = fdtd->probes;
    while (strcmp(receiver->name, name) != 0)
        receiver++;
    const wm_fdtd_region *source = &fdtd->sources->region;
    const int up = fields->dimensions == 3 ? 2 : 1;
    const double *place = receiver->region.min;
    *heights = place[up] + (fdtd->sources->kind == WM_SOURCE_TOTAL_FIELD
                                ? source->max[up]
                                : (fmax(source->min[up], fields->domain_min[up]) +
                                   fmin(source->max[up], fields->domain_max[up])) /
                                      2);
    *apart = 0;
    for (int axis = 0; axis < up; axis++)
        *apart = hypot(*apart, place[axis] - fmin(fmax(place[axis], source->min[axis]), source->max[axis]));
}

wm_status wm_echo_find(const wm_case *fields, const wm_echo_probe *probe, const wm_probe_table *trace,
                       double pulse_end, wm_echo *echo) {
    const size_t rows = wm_probe_table_rows(trace);
    const double *values = trace->values.items;
    *echo = (wm_echo){NAN, NAN, NAN};
    if (rows < 2)
        return WM_OK;
    const double step = values[2] - values[0], top = fields->fdtd->sources->signal.band[1];
    const size_t stride = (size_t)fmax(1 / (SAMPLES_PER_PERIOD * top * step), 1),
                 count = wm_divide_up(rows, stride);
    double *envelope = calloc(count, sizeof *envelope);
    WM_TRY_MEMORY(envelope);
    find_envelope(values + 1, 2 * stride, count, envelope);

    double heights = 0, apart = 0;
    locate(fields, probe->name, &heights, &apart);
    const double blind = probe->blanking.given ? 2 * probe->blanking.value / WM_LIGHT_SPEED
                                               : direct_share * pulse_end + apart / WM_LIGHT_SPEED;
    const double interval = (double)stride * step, sent = pulse_end / 2 - values[0];
    const double first = fmin(ceil((sent + blind) / interval), (double)count);
    echo->travel_time = find_peak(envelope, (size_t)first, count, &echo->amplitude) * interval - sent;
    free(envelope);
    const double way = WM_LIGHT_SPEED * echo->travel_time;
    echo->level = (heights - sqrt(way * way - apart * apart)) / 2;
    return WM_OK;
}

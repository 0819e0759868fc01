// The band is shifted to zero, filtered and thinned out, which keeps every exponential an exponential. The
// matrix pencil of Hua and Sarkar (IEEE Trans. ASSP 38, 1990, 814) then gives their rates.
#include "engine/numerics/harmonic_inversion.h"

#include "engine/util/arena.h"
#include "engine/util/numbers.h"
#include "engine/util/scoped.h"

#include <complex.h>
#include <lapacke.h>
#include <math.h>
#include <stdlib.h>

// Samples of a thinned signal: a short one is sampled more densely, and a long one split into narrower bands.
enum { FEWEST_POINTS = 120, MOST_POINTS = 360 };
// The thinned rate is at least this many widths of the band, and the filter spans this many of its samples.
enum { OVERSAMPLING = 3, FILTER_SPAN = 16 };
static const double noise_floor = 1e-7, largest_error = 1e-2, weakest_share = 1e-5;

typedef struct band_signal {
    double centre, interval;
    size_t stride;
    double *filter;
    size_t filter_length;
    double complex *points;
    int count;
} band_signal;

typedef struct pole_set {
    double complex *values; // the factor from one point to the next
    int count;
} pole_set;

// A sinc under the four-term Blackman-Harris window, cut off at a third of the thinned rate.
static double filter_tap(size_t index, size_t length, size_t stride) {
    const double offset = (double)index - 0.5 * (double)(length - 1);
    const double turn = 2 * WM_PI * offset / (double)length,
                 angle = 2 * WM_PI * offset / (3.0 * (double)stride);
    const double window = 0.35875 + 0.48829 * cos(turn) + 0.14128 * cos(2 * turn) + 0.01168 * cos(3 * turn);
    return window * (angle == 0 ? 1 : sin(angle) / angle) / (1.5 * (double)stride);
}

static wm_status thin_out(wm_arena *arena, const double *samples, size_t count, band_signal *band) {
    band->filter_length = band->stride > 1 ? FILTER_SPAN * band->stride + 1 : 1;
    band->count = (int)((count - band->filter_length) / band->stride + 1);
    double complex *taps = NULL;
    WM_TAKE(arena, taps, band->filter_length);
    WM_TAKE(arena, band->filter, band->filter_length);
    WM_TAKE(arena, band->points, band->count);
    const double turn = 2 * WM_PI * band->centre * band->interval;
    for (size_t tap = 0; tap < band->filter_length; tap++) {
        band->filter[tap] = band->stride > 1 ? filter_tap(tap, band->filter_length, band->stride) : 1;
        taps[tap] = band->filter[tap] * cexp(CMPLX(0, turn * (double)tap));
    }
    for (int point = 0; point < band->count; point++) {
        const size_t first = (size_t)point * band->stride;
        double complex sum = 0;
        for (size_t tap = 0; tap < band->filter_length; tap++)
            sum += taps[tap] * samples[first + tap];
        band->points[point] = sum * cexp(CMPLX(0, turn * (double)first));
    }
    return WM_OK;
}

static wm_status solved(int code) {
    return code == 0 ? WM_OK : wm_fail("harmonic inversion did not converge (LAPACK gave %d)", code);
}

// Leaves the solution in the first rows of `right`. Both matrices are stored by columns.
static wm_status least_squares(wm_arena *arena, int rows, int columns, double complex *matrix,
                               int right_columns, double complex *right) {
    double *singular = NULL;
    WM_TAKE(arena, singular, columns);
    int rank = 0;
    return solved(LAPACKE_zgelss(LAPACK_COL_MAJOR, rows, columns, right_columns, matrix, rows, right, rows,
                                 singular, 1e-13, &rank));
}

static wm_status find_poles(wm_arena *arena, const double complex *points, int count, pole_set *poles) {
    const int rows = count / 3 + 1, columns = count - rows + 1;
    double complex *hankel = NULL, *later = NULL, *earlier = NULL;
    double *singular = NULL;
    WM_TAKE(arena, hankel, rows * columns);
    WM_TAKE(arena, singular, 2 * rows);
    for (int column = 0; column < columns; column++)
        for (int row = 0; row < rows; row++)
            hankel[column * rows + row] = points[row + column];
    WM_TRY(solved(LAPACKE_zgesvd(LAPACK_COL_MAJOR, 'O', 'N', rows, columns, hankel, rows, singular, NULL, 1,
                                 NULL, 1, singular + rows)));
    int rank = 0;
    while (rank < 3 * rows / 4 && singular[rank] > noise_floor * singular[0])
        rank++;
    poles->count = rank;
    WM_TAKE(arena, poles->values, rank);
    if (rank == 0)
        return WM_OK;
    // The leading singular vectors, moved on by one point, are themselves times a matrix with the poles.
    WM_TAKE(arena, earlier, (rows - 1) * rank);
    WM_TAKE(arena, later, (rows - 1) * rank);
    for (int column = 0; column < rank; column++)
        for (int row = 0; row + 1 < rows; row++) {
            earlier[column * (rows - 1) + row] = hankel[column * rows + row];
            later[column * (rows - 1) + row] = hankel[column * rows + row + 1];
        }
    WM_TRY(least_squares(arena, rows - 1, rank, earlier, rank, later));
    return solved(
        LAPACKE_zgeev(LAPACK_COL_MAJOR, 'N', 'N', rank, later, rows - 1, poles->values, NULL, 1, NULL, 1));
}

static wm_status find_amplitudes(wm_arena *arena, const band_signal *band, const pole_set *poles,
                                 double complex **amplitudes) {
    double complex *powers = NULL, *starts = NULL;
    WM_TAKE(arena, powers, band->count * poles->count);
    WM_TAKE(arena, starts, poles->count);
    WM_COPY(arena, *amplitudes, band->points, band->count);
    for (int pole = 0; pole < poles->count; pole++) {
        // A growing column starts small, so that it does not swamp the others.
        double complex power = starts[pole] = pow(fmax(1, cabs(poles->values[pole])), 1 - band->count);
        for (int point = 0; point < band->count; point++, power *= poles->values[pole])
            powers[pole * band->count + point] = power;
    }
    WM_TRY(least_squares(arena, band->count, poles->count, powers, 1, *amplitudes));
    for (int pole = 0; pole < poles->count; pole++)
        (*amplitudes)[pole] *= starts[pole];
    return WM_OK;
}

static wm_resonance resonance_of(const band_signal *band, double complex pole, double complex amplitude,
                                 const pole_set *second_opinion) {
    const double thinned_interval = (double)band->stride * band->interval;
    const double complex rate = clog(pole) / thinned_interval;
    double complex response = 0;
    for (size_t tap = 0; tap < band->filter_length; tap++)
        response += band->filter[tap] * cexp(rate * band->interval * (double)tap);
    double distance = INFINITY;
    for (int other = 0; other < second_opinion->count; other++)
        distance = fmin(distance, cabs(clog(second_opinion->values[other] / pole)));
    const double frequency = band->centre - cimag(rate) / (2 * WM_PI);
    return (wm_resonance){.frequency = frequency,
                          .quality = -WM_PI * frequency / creal(rate),
                          .amplitude = 2 * cabs(amplitude / response),
                          .phase = carg(amplitude / response),
                          .error = distance / (2 * WM_PI * thinned_interval * fabs(frequency))};
}

// Adds the resonances from `low` up to `high`.
static wm_status invert_band(wm_arena *arena, const double *samples, size_t count, band_signal band,
                             double low, double high, wm_resonances *found) {
    WM_TRY(thin_out(arena, samples, count, &band));
    pole_set poles = {0}, second_opinion = {0};
    WM_TRY(find_poles(arena, band.points, band.count, &poles));
    if (poles.count == 0)
        return WM_OK;
    // What is real stays where it is when the last fifth of the signal is left out; noise does not.
    WM_TRY(find_poles(arena, band.points, band.count - band.count / 5, &second_opinion));
    double complex *amplitudes = NULL;
    WM_TRY(find_amplitudes(arena, &band, &poles, &amplitudes));
    double peak = 0;
    for (int point = 0; point < band.count; point++)
        peak = fmax(peak, cabs(band.points[point]));
    for (int pole = 0; pole < poles.count; pole++) {
        const wm_resonance mode = resonance_of(&band, poles.values[pole], amplitudes[pole], &second_opinion);
        const bool trusted = mode.error < largest_error && cabs(amplitudes[pole]) > weakest_share * peak;
        if (trusted && mode.frequency >= low && mode.frequency < high && mode.frequency > 0)
            WM_APPEND(found, mode);
    }
    return WM_OK;
}

static int strongest_first(const void *first, const void *second) {
    const double a = ((const wm_resonance *)first)->amplitude, b = ((const wm_resonance *)second)->amplitude;
    return (a < b) - (a > b);
}

wm_status wm_harmonic_inversion(const double *samples, size_t count, double interval, double low, double high,
                                wm_resonances *found) {
    found->count = 0;
    if (count < WM_FEWEST_RESONANCE_SAMPLES)
        return wm_refuse("harmonic inversion needs at least %d samples, not %zu", WM_FEWEST_RESONANCE_SAMPLES,
                         count);
    if (!(low >= 0 && low < high && high * interval <= 0.5))
        return wm_refuse(
            "samples %.3g s apart hold frequencies from 0 to %.4g Hz, not the band from %.4g to %.4g Hz",
            interval, 0.5 / interval, low, high);
    for (size_t index = 0; index < count; index++)
        if (!isfinite(samples[index]))
            return wm_refuse("harmonic inversion needs finite samples, and sample %zu is not", index);
    const double points_needed = OVERSAMPLING * (high - low) * interval * (double)count;
    const size_t parts = (size_t)ceil(points_needed / MOST_POINTS);
    const double width = (high - low) / (double)parts;
    const double stride = fmin(1 / (OVERSAMPLING * width * interval), (double)count / FEWEST_POINTS);
    for (size_t part = 0; part < parts; part++) {
        const double from = low + width * (double)part;
        const band_signal band = {
            .centre = from + width / 2, .interval = interval, .stride = (size_t)fmax(1, stride)};
        WM_SCOPED(wm_arena_free) wm_arena arena = {0};
        WM_TRY(invert_band(&arena, samples, count, band, from, from + width, found));
    }
    if (found->count > 1)
        qsort(found->items, found->count, sizeof *found->items, strongest_first);
    // A part that holds nothing but rounding noise may still have given modes.
    while (found->count > 1 &&
           found->items[found->count - 1].amplitude < weakest_share * found->items[0].amplitude)
        found->count--;
    return WM_OK;
}

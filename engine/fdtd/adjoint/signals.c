#include "engine/fdtd/adjoint/signals.h"

#include "engine/util/numbers.h"
#include "engine/util/scoped.h"

#include <math.h>
#include <string.h>

static const double tolerance = 1e-5, edge_deviations = 6, growth = 1.25;
// Close frequencies can be told apart in a short time, but only by signals that are strong at others.
static const double most_amplification = 30;
// A frequency that the basis already gives to within this would add only rounding.
static const double least_novelty = 1e-11;

typedef struct fit {
    const wm_fdtd_adjoint_wish *wish;
    wm_fdtd_adjoint_signals *signals;
    double complex *shapes, *residuals; // each frequency with all points
    double *importances, *novelties;
    double *basis; // the spectra of the signals: each frequency with room for all
} fit;

static double complex inner(const double complex *first, const double complex *second, size_t count) {
    double complex sum = 0;
    for (size_t point = 0; point < count; point++)
        sum += conj(first[point]) * second[point];
    return sum;
}

// A factor that all points share can be applied afterwards, so it is chosen to make the rest smooth.
static void find_shapes(const fit *state) {
    const wm_fdtd_adjoint_wish *wish = state->wish;
    const size_t points = wish->point_count, count = wish->frequency_count;
    const double complex *before = NULL;
    double largest = 0;
    for (size_t index = 0; index < count; index++) {
        double complex *shape = state->shapes + index * points;
        for (size_t point = 0; point < points; point++)
            shape[point] = wish->spectra[point * count + index];
        const double size = sqrt(creal(inner(shape, shape, points)));
        const double complex scale = size * (before ? cexp(I * carg(inner(before, shape, points))) : 1);
        for (size_t point = 0; size > 0 && point < points; point++)
            shape[point] /= scale;
        before = size > 0 ? shape : before;
        state->signals->scales[index] = scale;
        state->importances[index] = size * wish->importances[index];
        largest = fmax(largest, state->importances[index]);
    }
    for (size_t index = 0; largest > 0 && index < count; index++)
        state->importances[index] /= largest;
}

static double window_spectrum(const wm_fdtd_adjoint_signals *signals, double frequency) {
    const double turn = WM_PI * frequency * signals->top;
    return (turn != 0 ? sin(turn) / turn : 1) * exp(-2 * pow(WM_PI * frequency * signals->edge, 2));
}

// The frequency that errs most and can be mended, or the count. Sets the misfit.
static size_t find_worst(const fit *state) {
    const size_t points = state->wish->point_count, count = state->wish->frequency_count;
    size_t worst = count;
    double largest = tolerance;
    state->signals->misfit = 0;
    for (size_t index = 0; index < count; index++) {
        const double complex *residual = state->residuals + index * points;
        const double error = state->importances[index] * sqrt(creal(inner(residual, residual, points)));
        state->signals->misfit = fmax(state->signals->misfit, error);
        if (error > largest && state->novelties[index] > least_novelty) {
            largest = error;
            worst = index;
        }
    }
    return worst;
}

static void add_signal(const fit *state, size_t pivot) {
    wm_fdtd_adjoint_signals *signals = state->signals;
    const size_t points = state->wish->point_count, count = state->wish->frequency_count,
                 own = signals->count++;
    const double *frequencies = state->wish->frequencies, diagonal = sqrt(state->novelties[pivot]);
    double complex *weights = signals->weights + own * points;
    for (size_t point = 0; point < points; point++)
        weights[point] = state->residuals[pivot * points + point] / diagonal;
    for (size_t index = 0; index < count; index++) {
        double value = window_spectrum(signals, frequencies[index] - frequencies[pivot]);
        for (size_t earlier = 0; earlier < own; earlier++)
            value -= state->basis[index * count + earlier] * state->basis[pivot * count + earlier];
        value = state->basis[index * count + own] = value / diagonal;
        state->novelties[index] -= value * value;
        for (size_t point = 0; point < points; point++)
            state->residuals[index * points + point] -= value * weights[point];
    }
    signals->frequencies[own] = frequencies[pivot];
    memcpy(signals->triangle + own * count, state->basis + pivot * count, (own + 1) * sizeof(double));
    signals->amplification = hypot(signals->amplification, sqrt(creal(inner(weights, weights, points))));
}

// Gives whether the window is long enough.
static bool try_window(const fit *state, bool is_last) {
    const size_t count = state->wish->frequency_count;
    wm_fdtd_adjoint_signals *signals = state->signals;
    memcpy(state->residuals, state->shapes, count * state->wish->point_count * sizeof *state->shapes);
    for (size_t index = 0; index < count; index++)
        state->novelties[index] = 1;
    signals->count = 0;
    signals->amplification = 0;
    for (size_t pivot = find_worst(state); pivot < count; pivot = find_worst(state)) {
        add_signal(state, pivot);
        if (!is_last && signals->amplification > most_amplification + sqrt((double)count))
            return false;
    }
    return is_last || signals->misfit <= tolerance;
}

// Without it the window's integral is 1.
static double window_scale(const wm_fdtd_adjoint_signals *signals) {
    return signals->top + signals->edge;
}

wm_status wm_fdtd_adjoint_signals_fit(const wm_fdtd_adjoint_wish *wish, wm_arena *arena,
                                      wm_fdtd_adjoint_signals *signals) {
    const size_t count = wish->frequency_count, values = count * wish->point_count;
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    *signals = (wm_fdtd_adjoint_signals){.edge = wish->edge, .top = wish->edge};
    fit state = {.wish = wish, .signals = signals};
    WM_TAKE(&scratch, state.shapes, values);
    WM_TAKE(&scratch, state.residuals, values);
    WM_TAKE(&scratch, state.importances, count);
    WM_TAKE(&scratch, state.novelties, count);
    WM_TAKE(&scratch, state.basis, count * count);
    WM_TAKE(arena, signals->frequencies, count);
    WM_TAKE(arena, signals->triangle, count * count);
    WM_TAKE(arena, signals->weights, values);
    WM_TAKE(arena, signals->scales, count);
    find_shapes(&state);
    while (!try_window(&state, signals->top > wish->longest))
        signals->top *= growth;
    signals->duration = signals->top + 2 * edge_deviations * signals->edge;
    for (size_t row = 0; row < signals->count; row++)
        memmove(signals->triangle + row * signals->count, signals->triangle + row * count,
                (row + 1) * sizeof(double));
    for (size_t index = 0; index < count; index++)
        signals->scales[index] *=
            2 * cexp(CMPLX(0, -WM_PI * wish->frequencies[index] * signals->duration)) / window_scale(signals);
    return WM_OK;
}

void wm_fdtd_adjoint_signals_at(const wm_fdtd_adjoint_signals *signals, double time, double complex *values) {
    const double offset = time - signals->duration / 2, width = sqrt(2) * signals->edge;
    const double window =
        (erfc((fabs(offset) - signals->top / 2) / width) - erfc((fabs(offset) + signals->top / 2) / width)) /
        (2 * signals->top) * window_scale(signals);
    for (size_t own = 0; own < signals->count; own++) {
        const double *row = signals->triangle + own * signals->count;
        values[own] = 0;
        if (time > signals->duration)
            continue;
        values[own] = window * cexp(CMPLX(0, -2 * WM_PI * signals->frequencies[own] * offset));
        for (size_t earlier = 0; earlier < own; earlier++)
            values[own] -= row[earlier] * values[earlier];
        values[own] /= row[own];
    }
}

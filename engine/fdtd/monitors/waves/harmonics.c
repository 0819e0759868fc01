#include "engine/fdtd/monitors/waves/harmonics.h"

#include "engine/fdtd/grid/dispersion.h"

#include <math.h>
#include <string.h>

enum { MOST_ROUNDS = 8 };
// A round squares the overlaps, so that which starts below this is the last.
static const double small_overlap = 1e-3;

wm_fdtd_harmonics wm_fdtd_harmonics_within(const wm_fdtd_grid *grid, int axis, double wavenumber) {
    const wm_fdtd_axis *along = &grid->axes[axis];
    if (axis >= grid->dimensions)
        return (wm_fdtd_harmonics){.count = 1, .cells = 1, .spacing = 1};
    const wm_fdtd_span domain = wm_fdtd_domain_span(grid);
    double spacings[3];
    wm_fdtd_mean_spacings(grid, &domain, spacings);
    wm_fdtd_harmonics harmonics = {.cells = along->cells,
                                   .spacing = spacings[axis],
                                   .bloch = along->wavenumber,
                                   .fundamental = 2 * WM_PI / (along->max - along->min)};
    const double reach = 2 * asin(fmin(wavenumber * harmonics.spacing / 2, 1)) / harmonics.spacing,
                 lowest = ceil((-reach - harmonics.bloch) / harmonics.fundamental),
                 highest = floor((reach - harmonics.bloch) / harmonics.fundamental);
    harmonics.first = (int)fmin(fmax(lowest, INT32_MIN / 2.0), INT32_MAX / 2.0);
    harmonics.count = (int)fmin(highest + 1 - lowest, along->cells);
    return harmonics;
}

double wm_fdtd_harmonic_wavenumber(const wm_fdtd_harmonics *harmonics, int order) {
    const double spacing = harmonics->spacing;
    return 2 * sin((harmonics->bloch + order * harmonics->fundamental) * spacing / 2) / spacing;
}

// On a graded axis the sampled waves are not quite orthogonal, so their powers would not add up to the flux.
// This is one round of Newton and Schulz towards the nearest orthonormal set. Order 0, which the source
// sends, stays as it is. Gives the largest overlap that it met.
static double straighten(const wm_fdtd_harmonics *harmonics, const double *shares, double complex *waves,
                         double complex *old) {
    const size_t cells = (size_t)harmonics->cells;
    const int zero = -harmonics->first;
    double largest = 0;
    memcpy(old, waves, (size_t)harmonics->count * cells * sizeof *old);
    for (int own = 0; own < harmonics->count; own++)
        for (int other = 0; other < harmonics->count && own != zero; other++) {
            const double complex *first = old + own * cells, *second = old + other * cells;
            double complex overlap = -(own == other);
            for (size_t cell = 0; cell < cells; cell++)
                overlap += shares[cell] * first[cell] * conj(second[cell]);
            largest = fmax(largest, cabs(overlap));
            overlap /= other == zero ? 1 : 2;
            for (size_t cell = 0; cell < cells; cell++)
                waves[own * cells + cell] -= overlap * second[cell];
        }
    return largest;
}

static wm_status weigh(const wm_fdtd_grid *grid, int axis, double stagger, const wm_fdtd_harmonics *harmonics,
                       double complex *weights) {
    const size_t cells = (size_t)harmonics->cells, count = (size_t)harmonics->count * cells;
    const bool is_graded = grid->axes[axis].nodes != NULL;
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    double *shares = NULL;
    double complex *old = NULL;
    WM_TAKE(&scratch, shares, cells);
    WM_TAKE(&scratch, old, is_graded ? count : 0);
    for (int cell = 0; cell < harmonics->cells; cell++) {
        const double position = wm_fdtd_position(grid, axis, cell + stagger);
        shares[cell] =
            wm_fdtd_width(grid, axis, cell + stagger) / wm_fdtd_length(grid, axis, 0, harmonics->cells);
        for (int number = 0; number < harmonics->count; number++)
            weights[number * cells + cell] = cexp(CMPLX(
                0, -(harmonics->bloch + (harmonics->first + number) * harmonics->fundamental) * position));
    }
    for (int round = 0; is_graded && round < MOST_ROUNDS; round++)
        if (straighten(harmonics, shares, weights, old) < small_overlap)
            break;
    for (size_t place = 0; place < count; place++)
        weights[place] *= shares[place % cells];
    return WM_OK;
}

wm_status wm_fdtd_harmonics_weigh(const wm_fdtd_grid *grid, int axis, wm_arena *arena,
                                  wm_fdtd_harmonics *harmonics) {
    for (int between = 0; between < 2; between++) {
        WM_TAKE(arena, harmonics->weights[between], (size_t)harmonics->count * (size_t)harmonics->cells);
        WM_TRY(weigh(grid, axis, between / 2.0, harmonics, harmonics->weights[between]));
    }
    return WM_OK;
}

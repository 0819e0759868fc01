#include "engine/fdtd/grid/damping.h"

#include "engine/fdtd/grid/absorber.h"

#include <math.h>

enum { LEVELS_PER_OCTAVE = 6 };
static const double highest_rate = 32;  // of level 0, in a step
static const double most_damping = 1.5; // over the top of the negative band

// It follows the loss one cell further out, since the slowest waves turn round in the first cell.
wm_status wm_fdtd_damping_tabulate(const wm_fdtd_grid *grid, wm_arena *arena, wm_fdtd_damping *damping) {
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++) {
        if (damping->shares[axis][0] + damping->shares[axis][1] == 0)
            continue;
        double *rates = NULL;
        WM_TAKE(arena, rates, 2 * grid->axes[axis].cells + 2);
        damping->rates[axis] = rates;
        for (int half = 0; half < 2 * grid->axes[axis].cells + 2; half++) {
            const int end = half > 2 * grid->axes[axis].layers[0];
            rates[half] = damping->shares[axis][end] * grid->time_step *
                          wm_fdtd_absorption_at(grid, axis, half / 2.0 + (end ? 1 : -1)).loss;
        }
    }
    return WM_OK;
}

int wm_fdtd_damping_level(const wm_fdtd_grid *grid, const wm_fdtd_damping *damping, int component,
                          const int index[3]) {
    double rate = 0;
    for (int axis = 0; axis < 3; axis++)
        if (damping->rates[axis])
            rate += damping->rates[axis][2 * WM_MIN(WM_MAX(index[axis], 0), grid->axes[axis].cells) +
                                         (wm_fdtd_stagger(grid, component, axis) > 0)];
    return rate > 0
               ? (int)fmin(fmax(round(LEVELS_PER_OCTAVE * log2(highest_rate / rate)), 0), WM_FDTD_UNDAMPED)
               : WM_FDTD_UNDAMPED;
}

// A negative pole's gain may count on the loss of a damped one at its resonance, which more damping would
// lower.
static bool must_stay(const wm_optics *optics, const wm_pole *pole) {
    bool stays = pole->kind == WM_POLE_DEBYE;
    for (size_t index = 0; index < optics->pole_count; index++)
        stays |= optics->poles[index].strength < 0 && pole->damping > 0;
    return stays;
}

// The frequency of the waves that a wire carries in the box of the layers: a tenth of a wavelength fills
// that.
static double slowest_wave(const wm_fdtd_grid *grid) {
    double shortest = INFINITY;
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++)
        if (grid->axes[axis].layers[0] + grid->axes[axis].layers[1] > 0)
            shortest = fmin(shortest, wm_fdtd_length(grid, axis, 0, grid->axes[axis].cells));
    return 0.1 * WM_LIGHT_SPEED / shortest;
}

// Backward waves lie below the `top` of the pole's negative band, and are the slower the narrower that is.
// The parallel resistor spares the frequencies below it, and the one in series those above.
wm_fdtd_pole_damping wm_fdtd_damping_of(const wm_fdtd_grid *grid, const wm_fdtd_damping *damping, int level,
                                        const wm_optics *optics, const wm_pole *pole) {
    if (level == WM_FDTD_UNDAMPED || must_stay(optics, pole))
        return (wm_fdtd_pole_damping){0};
    const double relative = pole->strength / optics->permittivity, lower = pole->kind == WM_POLE_LORENTZ,
                 top = pole->frequency * sqrt(lower + relative),
                 rate =
                     highest_rate * exp2(-(double)level / LEVELS_PER_OCTAVE) / (2 * WM_PI * grid->time_step),
                 added = hypot(pole->damping,
                               fmin(rate * pow(relative / (lower + relative), 2), most_damping * top)) -
                         pole->damping;
    // Against a dense medium a metal's surface waves are slow, and there the parallel resistor takes less.
    const double boost = pole->kind == WM_POLE_DRUDE ? 1 + damping->densest / optics->permittivity : 1;
    if (damping->frequency * sqrt(boost) >= top)
        return (wm_fdtd_pole_damping){.series = added};
    // A wire's slowest waves have tails in the layers beside it, and only a resistor in series reaches those.
    const double least =
        pole->kind == WM_POLE_DRUDE ? hypot(pole->damping, slowest_wave(grid)) - pole->damping : 0;
    return (wm_fdtd_pole_damping){fmin(added, least), boost * added};
}

#include "engine/fdtd/grid/dispersion.h"

#include <math.h>

enum { NEWTON_STEPS = 5 };

double wm_fdtd_vacuum_wavenumber(const wm_fdtd_grid *grid, double frequency) {
    return 2 * sin(WM_PI * frequency * grid->time_step) / (WM_LIGHT_SPEED * grid->time_step);
}

void wm_fdtd_mean_spacings(const wm_fdtd_grid *grid, const wm_fdtd_span *span, double spacings[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const int first = (int)fmax(floor(span->low[axis]), 0);
        const int end = (int)fmax(fmin(ceil(span->high[axis]), grid->axes[axis].cells), first + 1);
        double cubes = 0, length = 0;
        for (int cell = first; cell < end; cell++) {
            const double width = wm_fdtd_width(grid, axis, cell + 0.5);
            cubes += width * width * width;
            length += width;
        }
        spacings[axis] = sqrt(cubes / length);
    }
}

wm_fdtd_grid_wave wm_fdtd_grid_wave_of(const double spacings[3], double perfect, const double travel[3]) {
    wm_fdtd_grid_wave wave = {.wavenumber = perfect};
    for (int step = 0; step < NEWTON_STEPS; step++) {
        double square = 0, slope = 0;
        for (int axis = 0; axis < 3; axis++) {
            const double half_turn = wave.wavenumber * travel[axis] * spacings[axis] / 2;
            wave.normal[axis] = 2 * sin(half_turn) / spacings[axis];
            square += wave.normal[axis] * wave.normal[axis];
            slope += wave.normal[axis] * travel[axis] * cos(half_turn);
        }
        const double length = sqrt(square);
        for (int axis = 0; axis < 3; axis++)
            wave.normal[axis] /= length;
        wave.group_share = slope / length;
        wave.wavenumber += (perfect - length) / wave.group_share;
    }
    return wave;
}

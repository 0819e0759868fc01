#include "engine/fdtd/sources/line.h"

#include <math.h>

enum { CLEAR_CELLS = 8, ABSORBING_CELLS = 152 };

wm_status wm_fdtd_line_open(int used, wm_arena *arena, wm_fdtd_line *line) {
    *line = (wm_fdtd_line){.used = used, .cells = used + CLEAR_CELLS + ABSORBING_CELLS};
    WM_TAKE(arena, line->electric, line->cells);
    WM_TAKE(arena, line->magnetic, line->cells);
    WM_TAKE(arena, line->electric_factors, line->cells);
    WM_TAKE(arena, line->magnetic_factors, line->cells);
    WM_TAKE(arena, line->normal, line->cells);
    WM_TAKE(arena, line->undamped, line->cells);
    return WM_OK;
}

// Equal electric and magnetic losses leave the impedance as it is. As in a split-field PML, they act only on
// what the difference along the line has made.
static void advance(const wm_fdtd_line *line, bool is_magnetic, int cell, double change, double speed) {
    double *value = (is_magnetic ? line->magnetic : line->electric) + cell;
    const bool coupled = is_magnetic == line->couples_magnetic;
    const double depth = (cell - 0.5 * is_magnetic - (line->used - 1 + CLEAR_CELLS)) / ABSORBING_CELLS;
    const double loss = 0.25 * speed * depth * depth * depth * depth,
                 kept = coupled ? line->undamped[cell] : 0;
    *value = depth <= 0 ? *value + change : ((1 - loss) * (*value - kept) + change) / (1 + loss) + kept;
    if (coupled) {
        const double turned = line->couplings[is_magnetic] * line->normal[cell];
        *value -= turned;
        line->undamped[cell] -= turned;
        line->normal[cell] += line->couplings[!is_magnetic] * *value;
    }
}

void wm_fdtd_line_step(const wm_fdtd_line *line, double next) {
    double *electric = line->electric, *magnetic = line->magnetic;
    const int last = line->cells - 1;
    const double speed = sqrt(line->electric_factors[last] * line->magnetic_factors[last]);
    for (int cell = 1; cell <= last; cell++)
        advance(line, true, cell, line->magnetic_factors[cell] * (electric[cell - 1] - electric[cell]),
                speed);
    for (int cell = 1; cell < last; cell++)
        advance(line, false, cell, line->electric_factors[cell] * (magnetic[cell] - magnetic[cell + 1]),
                speed);
    magnetic[0] =
        magnetic[1] + (next - electric[0] + line->couplings[0] * line->normal[0]) / line->electric_factors[0];
    electric[0] = next;
    line->normal[0] += line->couples_magnetic ? 0 : line->couplings[1] * next;
}

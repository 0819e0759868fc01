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
    WM_TAKE(arena, line->displacement, line->cells);
    WM_TAKE(arena, line->normal_field, line->cells);
    return WM_OK;
}

// Conduction is one more pole, which sums E by the trapezoidal rule.
wm_status wm_fdtd_line_add_poles(wm_fdtd_line *line, const wm_optics *medium, double time_step,
                                 wm_arena *arena) {
    const double conduction = medium->conductivity * time_step / (2 * WM_VACUUM_PERMITTIVITY);
    line->pole_count = medium->pole_count + (conduction > 0);
    WM_TAKE(arena, line->poles, line->pole_count);
    WM_TAKE(arena, line->states, 2 * (size_t)line->cells * line->pole_count);
    for (size_t index = 0; index < line->pole_count; index++) {
        wm_fdtd_recurrence *pole = &line->poles[index];
        *pole = index < medium->pole_count ? wm_fdtd_recurrence_of(&medium->poles[index], time_step)
                                           : (wm_fdtd_recurrence){0, conduction, 0, conduction};
        pole->drive /= medium->permittivity;
        pole->immediate /= medium->permittivity;
    }
    return WM_OK;
}

// The coming D is `slope` times the coming E plus the result.
static double held_by_poles(const wm_fdtd_line *line, int slot, double *slope) {
    double held = 0;
    *slope = 1;
    for (size_t index = 0; index < line->pole_count; index++) {
        const double *state = line->states[(size_t)slot * line->pole_count + index];
        held += state[0] + state[1];
        *slope += line->poles[index].immediate;
    }
    return held;
}

// Advances the poles of one value, and gives its E.
static double field_of(const wm_fdtd_line *line, int slot, double displacement) {
    double slope = 1;
    const double held = held_by_poles(line, slot, &slope), field = (displacement - held) / slope;
    for (size_t index = 0; index < line->pole_count; index++) {
        const wm_fdtd_recurrence *pole = &line->poles[index];
        double *state = line->states[(size_t)slot * line->pole_count + index];
        state[1] += state[0] + pole->immediate * field;
        state[0] = pole->retained * state[0] + pole->drive * field - pole->restoring * state[1];
    }
    return field;
}

// Equal electric and magnetic losses leave the impedance as it is. As in a split-field PML, they act only on
// what the difference along the line has made.
static void advance(const wm_fdtd_line *line, bool is_magnetic, int cell, double change, double speed) {
    double *value = (is_magnetic ? line->magnetic : line->displacement) + cell;
    const bool coupled = is_magnetic == line->couples_magnetic;
    const double depth = (cell - 0.5 * is_magnetic - (line->used - 1 + CLEAR_CELLS)) / ABSORBING_CELLS;
    const double loss = 0.25 * speed * depth * depth * depth * depth,
                 kept = coupled ? line->undamped[cell] : 0;
    *value = depth <= 0 ? *value + change : ((1 - loss) * (*value - kept) + change) / (1 + loss) + kept;
    if (coupled) {
        const double turned = line->couplings[is_magnetic] * line->normal_field[cell];
        *value -= turned;
        line->undamped[cell] -= turned;
    }
    if (!is_magnetic)
        line->electric[cell] = field_of(line, 2 * cell, *value);
    if (coupled) {
        line->normal[cell] += line->couplings[!is_magnetic] * (is_magnetic ? *value : line->electric[cell]);
        line->normal_field[cell] =
            is_magnetic ? field_of(line, 2 * cell + 1, line->normal[cell]) : line->normal[cell];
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
    double slope = 1;
    const double held = held_by_poles(line, 0, &slope), displacement = held + slope * next;
    magnetic[0] =
        magnetic[1] + (displacement - line->displacement[0] + line->couplings[0] * line->normal[0]) /
                          line->electric_factors[0];
    line->displacement[0] = displacement;
    electric[0] = field_of(line, 0, displacement);
    line->normal[0] += line->couples_magnetic ? 0 : line->couplings[1] * next;
}

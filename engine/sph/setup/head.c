#include "engine/sph/setup/head.h"

#include "engine/sph/setup/fit/stages.h"

typedef struct bubble {
    int64_t cell[3];
    double pressure; // of its start, over that of its place
} bubble;

typedef enum way { FREE, BLOCKED, DRY } way;

// Moves it by a cell if the way is free, and otherwise only counts the half up to that cell's face.
static way move(const wm_sph_fit *fit, bubble *at, int axis, int direction) {
    const wm_sph_case *sph = fit->description->sph;
    const wm_point from = wm_sph_cell_centre(&fit->lattice, at->cell);
    at->cell[axis] += direction;
    const wm_point to = wm_sph_cell_centre(&fit->lattice, at->cell);
    const bool is_inside = wm_sph_is_in_domain(&fit->lattice, at->cell);
    const way found = !is_inside || wm_sph_is_blocked(sph, from.at, to.at) ? BLOCKED
                      : wm_sph_fluid_at(sph, to.at) == WM_SPH_NOTHING      ? DRY
                                                                           : FREE;
    const double weight = wm_sph_rest_density_at(&sph->fluids[wm_sph_fluid_at(sph, from.at)], from.at) *
                          wm_expression_value(sph->gravity[axis], from.at, 0);
    if (!fit->lattice.periodic[axis])
        at->pressure += weight * (from.at[axis] - to.at[axis]) * (found == FREE ? 1 : 0.5);
    return found;
}

// To the nearest cell of its layer that has no body over it.
static bool slip_aside(const wm_sph_fit *fit, bubble *at, int axis, int up) {
    bubble scouts[6] = {*at, *at, *at, *at, *at, *at};
    unsigned going = ((1U << 2 * fit->lattice.dimensions) - 1) & ~(3U << 2 * axis);
    while (going)
        for (int side = 0; side < 6; side++) {
            if (going >> side & 1 && move(fit, &scouts[side], side / 2, side % 2 ? 1 : -1) != FREE)
                going &= ~(1U << side);
            bubble rising = scouts[side];
            if (going >> side & 1 && move(fit, &rising, axis, up) != BLOCKED) {
                *at = scouts[side];
                return true;
            }
        }
    return false;
}

static double rise(const wm_sph_fit *fit, bubble at, int axis, int up) {
    while (true) {
        bubble next = at;
        const way found = move(fit, &next, axis, up);
        if (found == FREE)
            at = next;
        else if (found == DRY || !wm_sph_is_in_domain(&fit->lattice, next.cell) ||
                 !slip_aside(fit, &at, axis, up))
            return next.pressure;
    }
}

// The centre of a cell that a wall cuts may lie beyond that, and then a neighbour stands in.
double wm_sph_pressure_under_body(const wm_sph_fit *fit, const int64_t cell[3], const double point[3],
                                  int axis, int up) {
    const wm_sph_case *sph = fit->description->sph;
    for (int64_t span = 0; span < 2; span++)
        WM_FOR_CELLS_AROUND (around, &fit->lattice, cell, span) {
            const wm_point centre = wm_sph_cell_centre(&fit->lattice, around.index);
            const int32_t fluid = wm_sph_fluid_at(sph, centre.at);
            if (fluid == WM_SPH_NOTHING || !wm_sph_is_in_domain(&fit->lattice, around.index) ||
                wm_sph_is_blocked(sph, point, centre.at))
                continue;
            const double lower = (double)-around.offset[axis] * fit->lattice.step[axis];
            const bubble at = {{around.index[0], around.index[1], around.index[2]},
                               lower * wm_sph_rest_density_at(&sph->fluids[fluid], centre.at) *
                                   wm_expression_value(sph->gravity[axis], centre.at, 0)};
            return rise(fit, at, axis, up);
        }
    return 0;
}

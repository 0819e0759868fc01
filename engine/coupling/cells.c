#include "engine/coupling/cells.h"

// A smaller share of a cell is a rounding error.
static const double least_share = 1e-6;

// In the order of the kernels. The first two count spacings of the lattice, as does the last.
typedef struct sample {
    double place, width, share, length;
} sample;

static double wet_length(const wm_lattice *lattice, int axis, double *low, double *high) {
    *low = fmax(*low, lattice->origin[axis]);
    *high = fmin(*high, lattice->origin[axis] + lattice->nodes[axis] * lattice->spacing[axis]);
    return fmax(*high - *low, 0);
}

// As for the bodies, an absorbing layer repeats the surface of the domain, and a period its other end.
static sample sample_at(const wm_lattice *lattice, const wm_fdtd_grid *grid, int direction,
                        double coordinate) {
    const wm_fdtd_axis *axis = &grid->axes[direction];
    const double spacing = lattice->spacing[direction], width = wm_fdtd_width(grid, direction, coordinate);
    double high = wm_fdtd_position(grid, direction, coordinate + 0.5), low = high - width;
    const double wrapped = wm_fdtd_is_periodic(grid, direction) && coordinate == 0 ? axis->min - low : 0;
    const double length = fmax(fmin(high, axis->max) - fmax(low, axis->min), 0) + wrapped;
    wm_fdtd_clip(axis, &low, &high);
    double far_low = axis->max - wrapped, far_high = axis->max;
    const double whole = high - low + wrapped, near = wet_length(lattice, direction, &low, &high),
                 far = wet_length(lattice, direction, &far_low, &far_high);
    const double middle = near >= far * (1 - least_share) ? (low + high) / 2 : (far_low + far_high) / 2;
    const double share = (near + far) / whole;
    if (share < least_share)
        return (sample){0};
    return (sample){(middle - lattice->origin[direction]) / spacing, (near + far) / spacing,
                    share > 1 - least_share ? 1 : share, length / spacing};
}

void wm_cells_find(const wm_lattice *lattice, const wm_fdtd_grid *grid, const wm_fdtd_box *box,
                   wm_fdtd_box *cells, wm_fdtd_box *nodes) {
    *cells = *nodes = (wm_fdtd_box){.end = {1, 1, 1}};
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++) {
        double low = INFINITY, high = -INFINITY;
        for (int half = 2 * box->first[axis]; half < 2 * box->end[axis]; half++) {
            const sample cell = sample_at(lattice, grid, axis, half / 2.0);
            if (cell.share == 0)
                continue;
            cells->first[axis] = isinf(low) ? half / 2 : cells->first[axis];
            cells->end[axis] = half / 2 + 1;
            low = fmin(low, cell.place);
            high = fmax(high, cell.place);
        }
        if (isinf(low)) {
            *cells = *nodes = (wm_fdtd_box){0};
            return;
        }
        wm_lattice_cover(lattice, axis, low, high, nodes);
    }
}

void wm_cells_sample(const wm_lattice *lattice, const wm_fdtd_grid *grid, int direction,
                     const wm_fdtd_box *box, const wm_fdtd_box *cells, double *samples) {
    for (int half = 2 * box->first[direction]; half < 2 * box->end[direction]; half++) {
        const bool is_own = half >= 2 * cells->first[direction] && half < 2 * cells->end[direction];
        const sample cell = is_own ? sample_at(lattice, grid, direction, half / 2.0) : (sample){0};
        *samples++ = cell.place;
        *samples++ = cell.width;
        *samples++ = cell.share;
        *samples++ = cell.length;
    }
}

// The poles of bodies and elements are advanced before the liquid acts, so the two cannot share a point.
static double room_of(const wm_fdtd_sampler *sampler) {
    const wm_fdtd_average *average = &sampler->average;
    double room = 0;
    if (wm_fdtd_sampler_is_shorted(sampler))
        return 0;
    for (int load = 0; load < average->subcell.load_count; load++)
        if (average->subcell.loads[load].load->first_pole >= 0)
            return 0;
    for (int slot = 0; slot < average->count; slot++) {
        const wm_optics *optics =
            wm_fdtd_material_along(sampler->geometry, average->materials[slot], sampler->component)->optics;
        if (optics->pole_count > 0 && sampler->response.shares[slot] > 0)
            return 0;
        room += wm_optics_is_empty(optics) ? average->fills[slot] : 0;
    }
    return room;
}

void wm_cells_ground(wm_fdtd_sampler *sampler, int component, const wm_fdtd_box *row, double *ground) {
    wm_fdtd_sampler_narrow(sampler, row);
    WM_FOR_EACH_INDEX(index, *row) {
        wm_fdtd_sampler_visit(sampler, component, index);
        *ground++ = sampler->response.curl_weight;
        *ground++ = room_of(sampler);
    }
}

#include "engine/sph/lattice/lattice.h"

#include "engine/sph/lattice/smoothing.h"

#include <math.h>

// A wider skin means more pairs, and a narrower one more rebuilds. What changes its volume, and so
// its smoothing length, moves much further in a step.
static const double skin_share = 0.1, variable_skin_share = 0.2;
// Keeps cell numbers and site ids within their integers.
static const double most_sites_on_axis = 1e8, most_sites = 1e14;

static wm_status plan_axis(const wm_case *description, int axis, int layers, wm_sph_lattice *lattice) {
    const wm_sph_case *sph = description->sph;
    const double length = description->domain_max[axis] - description->domain_min[axis];
    const double sites = round(length / lattice->spacing);
    const char name = "xyz"[axis];
    if (sites < 1)
        return wm_refuse_at(sph->spacing.where,
                            "the spacing, %g m, is wider than the domain along %c, %g m; check its unit",
                            lattice->spacing, name, length);
    if (sites > most_sites_on_axis)
        return wm_refuse_at(sph->spacing.where,
                            "the case is too large: %.3g spacings along %c; use a wider spacing", sites,
                            name);
    lattice->periodic[axis] = sph->sides[axis][0].kind == WM_SIDE_PERIODIC;
    lattice->sites[axis] = (int64_t)sites;
    lattice->domain_min[axis] = description->domain_min[axis];
    lattice->step[axis] = lattice->periodic[axis] ? length / sites : lattice->spacing;

    for (int end = 0; end < 2; end++)
        lattice->sides[axis][end] = sph->sides[axis][end].kind;
    if (lattice->periodic[axis]) {
        if (length < 2 * lattice->cutoff)
            return wm_refuse_at(
                sph->sides[axis][0].where,
                "the period along %c, %g m, is too short: a particle would meet a neighbour from both "
                "sides; make it at least %g m, or use a finer spacing",
                name, length, 2 * lattice->cutoff);
        lattice->range[axis] = length;
    } else {
        // A buffer's last layer is ragged.
        const int thickest = layers + (wm_sph_has_buffer(lattice->sides[axis][0]) ||
                                       wm_sph_has_buffer(lattice->sides[axis][1]));
        for (int end = 0; end < 2; end++) {
            const wm_sph_side_kind kind = lattice->sides[axis][end];
            lattice->layers[axis][end] = kind == WM_SIDE_OPEN      ? 0
                                         : wm_sph_has_buffer(kind) ? thickest
                                                                   : layers;
        }
        lattice->margin[axis] = thickest * lattice->spacing;
        lattice->range[axis] = 2 * (sites * lattice->spacing + 2 * lattice->margin[axis]);
    }
    return WM_OK;
}

void wm_sph_lattice_size_cells(wm_sph_lattice *lattice, double widening) {
    lattice->cutoff = widening * (lattice->support + lattice->skin);
    for (int axis = 0; axis < lattice->dimensions; axis++) {
        const double extent = lattice->range[axis] / (lattice->periodic[axis] ? 1 : 2);
        lattice->cells[axis] = (int32_t)fmax(floor(extent * WM_SPH_CUTOFF_CELLS / lattice->cutoff), 1);
        lattice->cell_size[axis] = extent / lattice->cells[axis];
    }
}

wm_status wm_sph_lattice_plan(const wm_case *description, bool variable_h, double widening,
                              wm_sph_lattice *lattice) {
    const wm_sph_case *sph = description->sph;
    *lattice = (wm_sph_lattice){.dimensions = description->dimensions,
                                .coordinate_bits = 8 * (int)wm_type_size(description->precision),
                                .spacing = sph->spacing.value,
                                .volume = 1,
                                .sites = {1, 1, 1},
                                .cells = {1, 1, 1},
                                .smoothing_length = sph->smoothing_ratio.value * sph->spacing.value};
    lattice->support = wm_sph_support_ratio(sph->kernel) * lattice->smoothing_length;
    lattice->skin = (variable_h ? variable_skin_share : skin_share) * lattice->support;
    lattice->cutoff = widening * (lattice->support + lattice->skin);
    // Variable kernels grow.
    const int layers =
        (int)ceil(widening * lattice->support / lattice->spacing - 1e-9) * (variable_h ? 2 : 1);
    double sites = 1;
    for (int axis = 0; axis < lattice->dimensions; axis++) {
        WM_TRY(plan_axis(description, axis, layers, lattice));
        lattice->volume *= lattice->step[axis];
        sites *= (double)lattice->sites[axis];
    }
    wm_sph_lattice_size_cells(lattice, widening);
    if (sites > most_sites)
        return wm_refuse_at(sph->spacing.where,
                            "the case is too large: its domain has %.3g lattice sites; use a wider spacing",
                            sites);
    return WM_OK;
}

uint64_t wm_sph_coordinate(const wm_sph_lattice *lattice, int axis, double offset) {
    const double turns = (offset + lattice->margin[axis]) / lattice->range[axis];
    const double wraps_at = ldexp(1, lattice->coordinate_bits);
    const double coordinate = rint((turns - floor(turns)) * wraps_at);
    return coordinate < wraps_at ? (uint64_t)coordinate : 0;
}

double wm_sph_unit(const wm_sph_lattice *lattice, int axis) {
    return ldexp(lattice->range[axis], -lattice->coordinate_bits);
}

double wm_sph_position(const wm_sph_lattice *lattice, int axis, uint64_t coordinate, int bits) {
    return lattice->domain_min[axis] +
           (ldexp((double)coordinate * lattice->range[axis], -bits) - lattice->margin[axis]);
}

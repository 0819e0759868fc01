#include "engine/sph/lattice/smoothing.h"
#include "engine/sph/particles/state.h"

#include <math.h>
#include <string.h>

static size_t find_added(const wm_sph_constants *k, const char *name) {
    size_t index = 0;
    while (index < k->added_count && strcmp(k->added_names[index], name) != 0)
        index++;
    return index;
}

wm_status wm_sph_set_constant(wm_sph *sph, const char *name, double value) {
    wm_sph_constants *k = &sph->constants;
    const size_t index = find_added(k, name);
    if (index == WM_SPH_MAX_ADDED)
        return wm_fail("features may add at most %d kernel constants", WM_SPH_MAX_ADDED);
    k->added_names[index] = name;
    k->added[index] = value;
    k->added_count = WM_MAX(k->added_count, index + 1);
    return WM_OK;
}

double wm_sph_constant(const wm_sph *sph, const char *name) {
    const size_t index = find_added(&sph->constants, name);
    return index < sph->constants.added_count ? sph->constants.added[index] : 0;
}

// See `place_word` in kernels/sph/particles/lists.cl. The search ignores a period that is too short for it.
static void set_places(const wm_sph_lattice *lattice, wm_sph_constants *k) {
    k->place_error = 0;
    for (int axis = 0; axis < lattice->dimensions; axis++) {
        const double reach = wm_sph_cluster_reach(lattice, axis, axis == 0 ? WM_SPH_MOST_CLUSTER_CELLS : 1);
        k->place_factor[axis] = fmin(fmax(floor(lattice->range[axis] / (2 * reach)), 1), 0x1p24);
        const double turn = wm_sph_longest_cluster(lattice, axis) > 0
                                ? lattice->range[axis] / k->place_factor[axis] / lattice->cutoff
                                : 0;
        k->place_over_cutoff[axis] = ldexp(turn, -32);
        k->place_error = hypot(k->place_error, ldexp(turn, axis == 0 ? -12 : -10));
    }
    k->place_error += 1e-3; // for rounding
}

static void set_geometry(const wm_sph_lattice *lattice, wm_sph_constants *k) {
    for (int axis = 0; axis < lattice->dimensions; axis++) {
        k->unit[axis] = wm_sph_unit(lattice, axis);
        k->inverse_unit[axis] = 1 / k->unit[axis];
        k->origin[axis] = wm_sph_position(lattice, axis, 0, 0);
        k->margin[axis] = lattice->margin[axis];
        k->cell_over_cutoff[axis] = lattice->cell_size[axis] / lattice->cutoff;
    }
    set_places(lattice, k);
    k->support_over_cutoff = lattice->support / (lattice->support + lattice->skin);
    k->cutoff_over_cell = 1 / k->cell_over_cutoff[0];
    k->spacing = lattice->spacing;
    k->inverse_spacing = 1 / lattice->spacing;
    k->smoothing_length = lattice->smoothing_length;
    // With the leeway this is under a cell, which is as far as migration looks.
    k->longest_move = fmin(lattice->spacing, 0.45 * lattice->support) *
                      fmax(1, k->widest_smoothing / lattice->smoothing_length);
    // A little under half the skin, which leaves room for rounding in the search.
    k->leeway = 0.49 * lattice->skin;
    k->inverse_support = 1 / lattice->support;
}

wm_status wm_sph_find_constants(wm_sph *sph) {
    const wm_sph_lattice *lattice = &sph->lattice;
    const wm_sph_normalisation kernel =
        wm_sph_normalise(sph->description->sph->kernel, lattice->dimensions, lattice->step, lattice->support);
    wm_sph_constants *k = &sph->constants;
    k->weight_scale = k->rest_density * kernel.weight;
    k->gradient_scale = k->rest_density * kernel.gradient;
    k->inverse_rest_density = 1 / k->rest_density;
    k->inverse_cell_mass = 1 / (k->rest_density * lattice->volume);
    set_geometry(lattice, k);
    WM_SPH_HOOK(sph, set_constants, sph);
    return WM_OK;
}

void wm_sph_resize_cells(wm_sph *sph, double widest) {
    sph->constants.widest_smoothing = widest;
    wm_sph_lattice_size_cells(&sph->lattice, widest / sph->lattice.smoothing_length);
    set_geometry(&sph->lattice, &sph->constants);
    wm_sph_set_time(sph, sph->context.clock->time);
    WM_FOR_SUBDOMAINS (sub, sph) {
        sub->window = wm_sph_whole_window(&sph->lattice);
        wm_sph_tuning_fit_cells(&sph->lattice, &sub->tuning);
    }
}

void wm_sph_pack_constants(wm_sph *sph) {
    wm_sph_constants *k = &sph->constants;
    const wm_type precision = sph->description->precision;
    const size_t bytes =
        precision == WM_F32 ? offsetof(wm_sph_constants, added) : offsetof(wm_sph_constants, kept_weights);
    const size_t count = bytes / sizeof(double);
    memmove(k->packed, k, bytes);
    memcpy(k->packed + count, k->added, k->added_count * sizeof(double));
    k->packed_size = wm_sph_store_reals(k->packed, precision, k->packed, count + k->added_count);
}

void wm_sph_set_time(wm_sph *sph, double time) {
    sph->constants.time = time;
    wm_sph_central_gravity(sph->description, time, sph->constants.gravity);
    wm_sph_pack_constants(sph);
}

size_t wm_sph_store_reals(void *to, wm_type precision, const double *values, size_t count) {
    if (precision == WM_F64)
        memmove(to, values, count * sizeof *values);
    else
        for (size_t index = 0; index < count; index++) {
            const float value = (float)values[index];
            memcpy((char *)to + index * sizeof value, &value, sizeof value);
        }
    return count * wm_type_size(precision);
}

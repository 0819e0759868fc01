// The lattice's cells, and the distances among them.
#include "engine/sph/setup/fit/stages.h"

static int64_t margin_cells(const wm_sph_lattice *lattice, int axis) {
    return (int64_t)(lattice->margin[axis] / lattice->spacing + 0.5);
}

bool wm_sph_wrap_cell(const wm_sph_lattice *lattice, int64_t index[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const int64_t sites = lattice->sites[axis];
        if (index[axis] >= 0 && index[axis] < sites)
            continue;
        if (lattice->periodic[axis])
            index[axis] = (index[axis] % sites + sites) % sites;
        else if (index[axis] < -margin_cells(lattice, axis) ||
                 index[axis] >= sites + margin_cells(lattice, axis))
            return false;
    }
    return true;
}

uint64_t wm_sph_cell_key(const wm_sph_lattice *lattice, const int64_t index[3]) {
    enum { WIDEST_MARGIN = 32 };
    uint64_t key = 0;
    for (int axis = WM_MIN(lattice->dimensions, 3); axis-- > 0;)
        key = key * (uint64_t)(lattice->sites[axis] + 2 * (int64_t)WIDEST_MARGIN) +
              (uint64_t)(index[axis] + WIDEST_MARGIN);
    return key;
}

wm_bounds wm_sph_block_bounds(const wm_sph_lattice *lattice, const int64_t low[3], const int64_t high[3]) {
    wm_bounds box = {0};
    for (int axis = 0; axis < 3 && axis < lattice->dimensions; axis++) {
        box.min[axis] = lattice->domain_min[axis] + (double)low[axis] * lattice->step[axis];
        box.max[axis] = lattice->domain_min[axis] + (double)high[axis] * lattice->step[axis];
    }
    return box;
}

wm_point wm_sph_cell_centre(const wm_sph_lattice *lattice, const int64_t index[3]) {
    wm_point centre = {0};
    for (int axis = 0; axis < 3 && axis < lattice->dimensions; axis++)
        centre.at[axis] = lattice->domain_min[axis] + wm_sph_site_offset(lattice, axis, index[axis]);
    return centre;
}

wm_point wm_sph_separation(const wm_sph_lattice *lattice, const double to[3], const double from[3]) {
    wm_point apart;
    wm_subtract(to, from, apart.at);
    for (int axis = 0; axis < 3; axis++)
        if (lattice->periodic[axis])
            apart.at[axis] -= lattice->range[axis] * rint(apart.at[axis] / lattice->range[axis]);
    return apart;
}

double wm_sph_facet_distance(const wm_sph_lattice *lattice, const wm_sph_facet *facet, const double point[3],
                             double *height) {
    const wm_point apart = wm_sph_separation(lattice, point, facet->centre);
    const double radius =
        lattice->spacing * (lattice->dimensions == 2 ? facet->area / 2 : sqrt(facet->area / WM_PI));
    *height = wm_dot(apart.at, facet->normal);
    const double across = wm_dot(apart.at, apart.at) - *height * *height;
    const double beyond = across > radius * radius ? sqrt(across) - radius : 0;
    return sqrt(*height * *height + beyond * beyond);
}

const wm_sph_cut_cell *wm_sph_cut_at(const wm_sph_fit *fit, const int64_t index[3]) {
    const int32_t found = wm_index_map_find(&fit->cut_map, wm_sph_cell_key(&fit->lattice, index));
    return found < 0 ? NULL : &fit->cuts.items[found];
}

wm_sph_around wm_sph_cells_around(const wm_sph_lattice *lattice, const int64_t centre[3], int64_t span) {
    return (wm_sph_around){.lattice = lattice,
                           .centre = {centre[0], centre[1], centre[2]},
                           .span = span,
                           .offset = {-span - 1, -span, lattice->dimensions == 3 ? -span : 0}};
}

bool wm_sph_next_cell(wm_sph_around *around) {
    const int last = around->lattice->dimensions == 3 ? 2 : 1;
    for (;;) {
        int axis = 0;
        for (; axis <= last && around->offset[axis] == around->span; axis++)
            around->offset[axis] = -around->span;
        if (axis > last)
            return false;
        around->offset[axis]++;
        bool is_new = true; // a short period would bring a cell round again
        for (axis = 0; axis < 3; axis++) {
            around->index[axis] = around->centre[axis] + around->offset[axis];
            is_new &= !around->lattice->periodic[axis] ||
                      around->offset[axis] + around->span < around->lattice->sites[axis];
        }
        if (is_new && wm_sph_wrap_cell(around->lattice, around->index))
            return true;
    }
}

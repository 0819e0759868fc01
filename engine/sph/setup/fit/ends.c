// Marks the thin facets at which a sheet ends or bends. It covers less of the plane around those, and its
// centroid lies to one side.
#include "engine/sph/setup/fit/stages.h"

// In spacings. The measure is about 0.45 at 0.7 spacings from an end, and 0.15 at 1.2.
static const double reach = 2, least_measure = 0.33;

static bool is_at_end(const wm_sph_fit *fit, const wm_sph_cut_cell *cell, const wm_sph_facet *facet) {
    const wm_sph_lattice *lattice = &fit->lattice;
    const wm_sph_case *sph = fit->description->sph;
    const double per_plane = lattice->dimensions == 2 ? 15 / (16 * reach) : 3 / (WM_PI * reach * reach);
    double cover = 0, lever[3] = {0};
    WM_FOR_CELLS_AROUND (around, lattice, cell->index, (int64_t)reach) {
        const wm_sph_cut_cell *cut = wm_sph_cut_at(fit, around.index);
        for (uint32_t index = 0; cut && index < cut->facet_count; index++) {
            const wm_sph_facet *other = &fit->facets.items[cut->first_facet + index];
            const wm_point apart = wm_sph_separation(lattice, other->centre, facet->centre);
            const double nearness = 1 - wm_dot(apart.at, apart.at) / pow(reach * lattice->spacing, 2);
            // Of two layers, as near a sharp fold, one lies before the other.
            const double rise = wm_dot(apart.at, facet->normal), fall = wm_dot(apart.at, other->normal);
            if (nearness <= 0 || rise * fall > pow(0.1 * lattice->spacing, 2) ||
                wm_dot(other->normal, facet->normal) < 0.3 ||
                wm_sph_group_of(sph, other->body) != wm_sph_group_of(sph, facet->body))
                continue;
            const double share = per_plane * other->area * nearness * nearness;
            cover += share;
            for (int axis = 0; axis < 3; axis++)
                lever[axis] += share * apart.at[axis] / lattice->spacing;
        }
    }
    const double aside = sqrt(fmax(wm_dot(lever, lever) - pow(wm_dot(lever, facet->normal), 2), 0));
    return 1 - cover + aside / cover > least_measure;
}

void wm_sph_mark_ends(wm_sph_fit *fit) {
    for (const wm_sph_cut_cell *cell = fit->cuts.items; cell < fit->cuts.items + fit->cuts.count; cell++)
        for (uint32_t index = 0; index < cell->facet_count; index++) {
            wm_sph_facet *facet = &fit->facets.items[cell->first_facet + index];
            facet->is_at_end = facet->is_thin && wm_sph_is_in_domain(&fit->lattice, cell->index) &&
                               is_at_end(fit, cell, facet);
        }
}

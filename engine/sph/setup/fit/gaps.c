// Closes the gaps between parallel walls that are too narrow for a particle, and would crush one.
#include "engine/sph/setup/fit/stages.h"

// In spacings, and the cosine within which two walls count as parallel.
static const double narrowest_gap = 0.48, parallel = 0.98;

// The nearest facet that a part lies squarely before, and that faces `other` if that is given.
static const wm_sph_facet *find_wall(const wm_sph_fit *fit, const wm_sph_cut_cell *cell,
                                     const wm_sph_part *part, const wm_sph_facet *other, double *room) {
    const wm_sph_facet *nearest = NULL;
    double least = *room;
    WM_FOR_CELLS_AROUND (around, &fit->lattice, cell->index, 1) {
        const wm_sph_cut_cell *cut = wm_sph_cut_at(fit, around.index);
        for (uint32_t index = 0; cut && index < cut->facet_count; index++) {
            const wm_sph_facet *facet = &fit->facets.items[cut->first_facet + index];
            if (other && wm_dot(facet->normal, other->normal) > -parallel)
                continue;
            double height;
            const double distance = wm_sph_facet_distance(&fit->lattice, facet, part->centre, &height);
            if (distance < least && height > 0.5 * distance) {
                least = distance;
                nearest = facet;
            }
        }
    }
    *room -= least;
    return nearest;
}

static bool faces_a_side(const wm_sph_lattice *lattice, const wm_sph_part *part, const wm_sph_facet *facet,
                         double room) {
    for (int axis = 0; axis < 3 && axis < lattice->dimensions; axis++) {
        const int end = facet->normal[axis] > 0;
        const wm_sph_side_kind kind = lattice->sides[axis][end];
        const double side =
            lattice->domain_min[axis] + end * (double)lattice->sites[axis] * lattice->step[axis];
        if (fabs(facet->normal[axis]) > parallel && (kind == WM_SIDE_WALL || kind == WM_SIDE_NO_SLIP))
            return fabs(side - part->centre[axis]) < room;
    }
    return false;
}

// An empty gap would draw particles in, so one that can never widen becomes solid.
static void close_part(const wm_sph_fit *fit, const wm_sph_cut_cell *cell, wm_sph_part *part) {
    const wm_sph_case *sph = fit->description->sph;
    double room = narrowest_gap * fit->lattice.spacing;
    const wm_sph_facet *wall = find_wall(fit, cell, part, NULL, &room);
    if (!wall)
        return;
    const wm_sph_facet *opposite =
        faces_a_side(&fit->lattice, part, wall, room) ? wall : find_wall(fit, cell, part, wall, &room);
    if (!opposite)
        return;
    const bool is_fixed = wm_sph_group_of(sph, wall->body) == 0 && wm_sph_group_of(sph, opposite->body) == 0;
    part->owner = is_fixed && !wall->is_thin && !opposite->is_thin ? (int32_t)sph->fluid_count + wall->body
                                                                   : WM_SPH_NOTHING;
}

void wm_sph_close_gaps(wm_sph_fit *fit) {
    for (const wm_sph_cut_cell *cell = fit->cuts.items; cell < fit->cuts.items + fit->cuts.count; cell++)
        for (uint32_t index = 0; index < cell->part_count; index++) {
            wm_sph_part *part = &fit->parts.items[cell->first_part + index];
            if (part->share < 2 * narrowest_gap && part->owner < (int32_t)fit->description->sph->fluid_count)
                close_part(fit, cell, part);
        }
}

// Decides which of the cells that fluid fills in part hold a particle, so that its volume is right
// everywhere.
#include "engine/sph/setup/fit/stages.h"
#include "engine/util/scoped.h"

#include <string.h>

// Particles within so many cells of a part may move to make room.
enum { BAND_CELLS = 2 };

static void find_facets(const wm_sph_fit *fit, wm_sph_portion *portion) {
    for (int which = 0; which < 2; which++) {
        double nearest = fit->lattice.support;
        portion->facets[which] = WM_SPH_NOTHING;
        if (which == 1 && portion->facets[0] == WM_SPH_NOTHING)
            return;
        WM_FOR_CELLS_AROUND (around, &fit->lattice, portion->index,
                             which == 0 && fit->has_thin_walls ? 2 : 1) {
            const wm_sph_cut_cell *cut = wm_sph_cut_at(fit, around.index);
            for (uint32_t index = 0; cut && index < cut->facet_count; index++) {
                const wm_sph_facet *facet = &fit->facets.items[cut->first_facet + index];
                double height;
                const double distance = wm_sph_facet_distance(&fit->lattice, facet, portion->centre, &height);
                if (distance < nearest && height > 0 && height > 0.5 * distance &&
                    (which == 0 ||
                     wm_dot(facet->normal, fit->facets.items[portion->facets[0]].normal) < 0.7)) {
                    nearest = distance;
                    portion->facets[which] = (int32_t)(cut->first_facet + index);
                }
            }
        }
    }
}

static bool is_behind(const wm_sph_fit *fit, const wm_sph_portion *viewer, const wm_sph_portion *other) {
    for (int which = 0; which < 2 && viewer->facets[which] != WM_SPH_NOTHING; which++) {
        const wm_sph_facet *facet = &fit->facets.items[viewer->facets[which]];
        if (facet->is_thin &&
            wm_dot(wm_sph_separation(&fit->lattice, other->centre, facet->centre).at, facet->normal) < 0)
            return true;
    }
    return false;
}

bool wm_sph_are_parted(const wm_sph_fit *fit, const wm_sph_portion *first, const wm_sph_portion *second) {
    return fit->has_thin_walls && is_behind(fit, first, second) && is_behind(fit, second, first);
}

static wm_status add_cell(wm_sph_fit *fit, const int64_t index[3], int32_t fluid, const double centroid[3],
                          bool has_particle) {
    wm_sph_packed_cell cell = {
        .centroid = {centroid[0], centroid[1], centroid[2]}, .fluid = fluid, .has_particle = has_particle};
    memcpy(cell.position, wm_sph_cell_centre(&fit->lattice, index).at, sizeof cell.position);
    WM_TRY(wm_index_map_enter(&fit->packed_map, wm_sph_cell_key(&fit->lattice, index), fit->packed.count,
                              &(size_t){0}));
    WM_APPEND(&fit->packed, cell);
    return WM_OK;
}

// All fluids on one side of the cell's thin facets make one portion, of the fluid that has the most there.
static wm_sph_portion portion_with(const wm_sph_fit *fit, const wm_sph_cut_cell *cut,
                                   const wm_sph_part *own) {
    const wm_sph_part *first = fit->parts.items + cut->first_part;
    wm_sph_portion portion = {.index = {cut->index[0], cut->index[1], cut->index[2]},
                              .fluid = own->owner,
                              .cell = (int32_t)fit->packed.count};
    for (const wm_sph_part *part = first; part < first + cut->part_count; part++) {
        if (part->owner < 0 || part->owner >= (int32_t)fit->description->sph->fluid_count ||
            part->sides != own->sides)
            continue;
        if (part->share > own->share || (part->share == own->share && part < own))
            return (wm_sph_portion){0};
        portion.share += part->share;
        for (int axis = 0; axis < 3; axis++)
            portion.centre[axis] += part->share * part->centre[axis];
    }
    for (int axis = 0; axis < 3; axis++)
        portion.centre[axis] /= portion.share;
    return portion;
}

static wm_status portion_cell(wm_sph_fit *fit, const wm_sph_cut_cell *cut) {
    wm_sph_portion largest = {.fluid = WM_SPH_NOTHING};
    for (uint32_t index = 0; index < cut->part_count; index++) {
        const wm_sph_part *part = &fit->parts.items[cut->first_part + index];
        if (part->owner == WM_SPH_NOTHING || part->owner >= (int32_t)fit->description->sph->fluid_count)
            continue;
        const wm_sph_portion portion = portion_with(fit, cut, part);
        largest = portion.share > largest.share ? portion : largest;
        if (portion.share > 0 && portion.share <= 1 - WM_SPH_LEAST_SHARE)
            WM_APPEND(&fit->portions, portion);
    }
    return add_cell(fit, cut->index, largest.fluid, largest.centre, largest.share > 1 - WM_SPH_LEAST_SHARE);
}

// Error diffusion (Floyd and Steinberg 1976): what a portion has too much or too little goes to its later
// neighbours, or without any to the next portion. A cell's portions follow each other.
static wm_status choose_particles(wm_sph_fit *fit) {
    enum { MOST_HEIRS = 64 };
    const size_t count = fit->portions.count;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    double *owed;
    size_t *first_of;
    WM_TAKE(&arena, owed, count + 1);
    WM_TAKE(&arena, first_of, fit->packed.count);
    for (size_t index = count; index-- > 0;)
        first_of[fit->portions.items[index].cell] = index;
    for (size_t index = 0; index < count; index++) {
        wm_sph_portion *portion = &fit->portions.items[index];
        wm_sph_packed_cell *cell = &fit->packed.items[portion->cell];
        portion->has_particle = !cell->has_particle && portion->share + owed[index] >= 0.5;
        if (portion->has_particle) {
            cell->has_particle = true;
            cell->fluid = portion->fluid;
            memcpy(cell->position, portion->centre, sizeof cell->position);
        }
        size_t heirs[MOST_HEIRS] = {index + 1}, heir_count = 0;
        WM_FOR_CELLS_AROUND (around, &fit->lattice, portion->index, 1) {
            const int32_t other =
                wm_index_map_find(&fit->packed_map, wm_sph_cell_key(&fit->lattice, around.index));
            for (size_t heir = other < 0 ? count : first_of[other];
                 heir < count && fit->portions.items[heir].cell == other && heir_count < MOST_HEIRS; heir++)
                if (heir > index && !wm_sph_are_parted(fit, portion, &fit->portions.items[heir]))
                    heirs[heir_count++] = heir;
        }
        heir_count = WM_MAX(heir_count, 1);
        for (size_t heir = 0; heir < heir_count; heir++)
            owed[heirs[heir]] += (portion->share + owed[index] - portion->has_particle) / (double)heir_count;
    }
    return WM_OK;
}

static wm_status add_whole(wm_sph_fit *fit, const int64_t index[3], wm_index_map *seen) {
    const wm_sph_case *sph = fit->description->sph;
    const uint64_t key = wm_sph_cell_key(&fit->lattice, index);
    const size_t before = seen->count;
    WM_TRY(wm_index_map_enter(seen, key, 0, &(size_t){0}));
    if (seen->count == before || !wm_sph_is_in_domain(&fit->lattice, index))
        return WM_OK;
    const wm_point centre = wm_sph_cell_centre(&fit->lattice, index);
    int32_t cell = wm_index_map_find(&fit->packed_map, key);
    if (cell < 0) {
        const int32_t fluid = wm_sph_fluid_at(sph, centre.at);
        if (fluid == WM_SPH_NOTHING || wm_sph_body_at(sph, centre.at) != WM_SPH_NOTHING)
            return WM_OK;
        cell = (int32_t)fit->packed.count;
        WM_TRY(add_cell(fit, index, fluid, centre.at, true));
    }
    if (!fit->packed.items[cell].has_particle)
        return WM_OK;
    WM_APPEND(&fit->portions, (wm_sph_portion){.index = {index[0], index[1], index[2]},
                                               .centre = {centre.at[0], centre.at[1], centre.at[2]},
                                               .share = 1,
                                               .fluid = fit->packed.items[cell].fluid,
                                               .cell = cell,
                                               .has_particle = true});
    find_facets(fit, &fit->portions.items[fit->portions.count - 1]);
    return WM_OK;
}

static wm_status add_band(wm_sph_fit *fit) {
    WM_SCOPED(wm_index_map_free) wm_index_map seen = {0};
    const size_t count = fit->portions.count;
    for (size_t index = 0; index < count; index++)
        WM_TRY(wm_index_map_enter(&seen, wm_sph_cell_key(&fit->lattice, fit->portions.items[index].index), 0,
                                  &(size_t){0}));
    for (size_t index = 0; index < count; index++)
        WM_FOR_CELLS_AROUND (around, &fit->lattice, fit->portions.items[index].index, BAND_CELLS)
            WM_TRY(add_whole(fit, around.index, &seen));
    return WM_OK;
}

wm_status wm_sph_portion_fluid(wm_sph_fit *fit) {
    for (size_t index = 0; index < fit->cuts.count; index++)
        if (wm_sph_is_in_domain(&fit->lattice, fit->cuts.items[index].index))
            WM_TRY(portion_cell(fit, &fit->cuts.items[index]));
    for (size_t index = 0; index < fit->portions.count; index++)
        find_facets(fit, &fit->portions.items[index]);
    WM_TRY(choose_particles(fit));
    return add_band(fit);
}

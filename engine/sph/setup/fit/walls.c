// Makes the wall particles of the bodies: the facets, the solid that fluid can feel behind them, and the
// ghosts.
#include "engine/sph/setup/fit/stages.h"
#include "engine/util/scoped.h"

#include <string.h>

// A cell behind the facets of one solid, and the nearest of those.
typedef struct backing {
    int64_t index[3];
    double distance;
    int32_t facet;
} backing;

typedef struct backings {
    WM_LIST(backing) cells;
    wm_index_map map;
} backings;

static void free_backings(backings *all) {
    free(all->cells.items);
    wm_index_map_free(&all->map);
}

// The buffer of an inlet or an outlet continues the cells at the side of the domain.
static wm_status copy_cell(wm_sph_fit *fit, wm_sph_cut_cell cell, int axis, int64_t steps) {
    const wm_sph_case *sph = fit->description->sph;
    const double shift = (double)steps * fit->lattice.step[axis];
    wm_sph_cut_cell copy = {.index = {cell.index[0], cell.index[1], cell.index[2]},
                            .first_part = (uint32_t)fit->parts.count,
                            .first_facet = (uint32_t)fit->facets.count};
    copy.index[axis] += steps;
    for (uint32_t index = 0; index < cell.facet_count; index++) {
        wm_sph_facet facet = fit->facets.items[cell.first_facet + index];
        facet.centre[axis] += shift;
        if (wm_sph_group_of(sph, facet.body) == 0 && fabs(facet.normal[axis]) < 0.9)
            WM_APPEND(&fit->facets, facet);
    }
    for (uint32_t index = 0; index < cell.part_count; index++) {
        wm_sph_part part = fit->parts.items[cell.first_part + index];
        const int32_t body = part.owner - (int32_t)sph->fluid_count;
        part.centre[axis] += shift;
        part.owner = body >= 0 && wm_sph_group_of(sph, body) == 0 ? part.owner : WM_SPH_NOTHING;
        WM_APPEND(&fit->parts, part);
    }
    copy.part_count = cell.part_count;
    copy.facet_count = (uint32_t)fit->facets.count - copy.first_facet;
    WM_TRY(wm_index_map_enter(&fit->cut_map, wm_sph_cell_key(&fit->lattice, copy.index), fit->cuts.count,
                              &(size_t){0}));
    WM_APPEND(&fit->cuts, copy);
    return WM_OK;
}

static wm_status continue_into_buffers(wm_sph_fit *fit) {
    const wm_sph_lattice *lattice = &fit->lattice;
    for (int side = 0; side < 6 && side < 2 * lattice->dimensions; side++) {
        const int axis = side / 2, end = side % 2;
        const size_t count = wm_sph_has_buffer(lattice->sides[axis][end]) ? fit->cuts.count : 0;
        for (size_t index = 0; index < count; index++)
            for (int64_t layer = 1; layer <= lattice->layers[axis][end] &&
                                    fit->cuts.items[index].index[axis] == end * (lattice->sites[axis] - 1);
                 layer++)
                WM_TRY(copy_cell(fit, fit->cuts.items[index], axis, end ? layer : -layer));
    }
    return WM_OK;
}

// Real particles share one table of cells. Ghosts have one for each body, since they bear its load.
static wm_status mark_behind(const wm_sph_fit *fit, const wm_sph_cut_cell *cell, int32_t number,
                             bool for_ghosts, backings *all) {
    const wm_sph_lattice *lattice = &fit->lattice;
    const wm_sph_case *sph = fit->description->sph;
    const wm_sph_facet *facet = &fit->facets.items[number];
    // No fluid comes nearer to a wall than this leaves out. A gas's kernels grow.
    const double reach =
        (sph->scheme == WM_SCHEME_GAS && !for_ghosts ? 2 : 1) * lattice->support - 0.25 * lattice->spacing;
    WM_FOR_CELLS_AROUND (around, lattice, cell->index, (int64_t)ceil(reach / lattice->spacing)) {
        double height;
        const double distance =
            wm_sph_facet_distance(lattice, facet, wm_sph_cell_centre(lattice, around.index).at, &height);
        if (distance > reach || height > 0.87 * lattice->spacing)
            continue;
        size_t index;
        const uint64_t key = wm_sph_cell_key(lattice, around.index);
        WM_TRY(wm_index_map_enter(&all->map, for_ghosts ? key * sph->body_count + (uint64_t)facet->body : key,
                                  all->cells.count, &index));
        if (index == all->cells.count)
            WM_APPEND(&all->cells,
                      (backing){{around.index[0], around.index[1], around.index[2]}, INFINITY, 0});
        // A facet that the cell lies before gives no depth, so it counts only if there is no other.
        const double rank = distance + (for_ghosts && height > 0 ? 2 * reach : 0);
        if (rank < all->cells.items[index].distance) {
            all->cells.items[index].distance = rank;
            all->cells.items[index].facet = number;
        }
    }
    return WM_OK;
}

static wm_status add(wm_sph_fit *fit, const backing *cell, const wm_sph_part *part, int32_t body,
                     bool is_ghost) {
    double height;
    wm_sph_facet_distance(&fit->lattice, &fit->facets.items[cell->facet], part->centre, &height);
    WM_APPEND(&fit->walls,
              (wm_sph_wall_particle){.position = {part->centre[0], part->centre[1], part->centre[2]},
                                     .share = is_ghost ? 0 : part->share,
                                     .ghost_share = is_ghost ? part->share : 0,
                                     .depth = fabs(height),
                                     .solid = body,
                                     .facet = WM_SPH_NOTHING,
                                     .nearest_facet = cell->facet});
    return WM_OK;
}

static wm_sph_part whole_cell(const wm_sph_fit *fit, const backing *cell) {
    wm_sph_part whole = {.share = 1};
    memcpy(whole.centre, wm_sph_cell_centre(&fit->lattice, cell->index).at, sizeof whole.centre);
    return whole;
}

// A body's cells at a side of the domain are all cut, so beyond it there are no others.
static wm_status add_solid(wm_sph_fit *fit, const backing *cell) {
    const wm_sph_case *sph = fit->description->sph;
    const wm_sph_cut_cell *cut = wm_sph_cut_at(fit, cell->index);
    for (uint32_t index = 0; cut && index < cut->part_count; index++) {
        const wm_sph_part *part = &fit->parts.items[cut->first_part + index];
        const int32_t body = part->owner - (int32_t)sph->fluid_count;
        WM_TRY(body >= 0 ? add(fit, cell, part, body, false) : WM_OK);
    }
    const wm_sph_part whole = whole_cell(fit, cell);
    const int32_t body = cut || !wm_sph_is_in_domain(&fit->lattice, cell->index)
                             ? WM_SPH_NOTHING
                             : wm_sph_body_at(sph, whole.centre);
    return body == WM_SPH_NOTHING ? WM_OK : add(fit, cell, &whole, body, false);
}

static wm_status add_ghosts(wm_sph_fit *fit, const backing *cell) {
    const wm_sph_cut_cell *cut = wm_sph_cut_at(fit, cell->index);
    const bool is_cut = cut && cut->part_count > 1;
    const wm_sph_part whole = whole_cell(fit, cell);
    for (uint32_t index = 0; index < (is_cut ? cut->part_count : 1); index++) {
        const wm_sph_part *part = is_cut ? &fit->parts.items[cut->first_part + index] : &whole;
        WM_TRY(add(fit, cell, part, fit->facets.items[cell->facet].body, true));
    }
    return WM_OK;
}

static wm_status fill_behind(wm_sph_fit *fit, bool with_ghosts) {
    WM_SCOPED(free_backings) backings all = {0};
    for (const wm_sph_cut_cell *cell = fit->cuts.items; cell < fit->cuts.items + fit->cuts.count; cell++)
        for (uint32_t number = cell->first_facet; number < cell->first_facet + cell->facet_count; number++)
            if (!with_ghosts || fit->facets.items[number].is_thin)
                WM_TRY(mark_behind(fit, cell, (int32_t)number, with_ghosts, &all));
    for (size_t index = 0; index < all.cells.count; index++)
        WM_TRY((with_ghosts ? add_ghosts : add_solid)(fit, &all.cells.items[index]));
    return WM_OK;
}

wm_status wm_sph_place_walls(wm_sph_fit *fit) {
    WM_TRY(continue_into_buffers(fit));
    wm_sph_mark_ends(fit);
    for (size_t index = 0; index < fit->facets.count; index++) {
        const wm_sph_facet *facet = &fit->facets.items[index];
        WM_APPEND(&fit->walls,
                  (wm_sph_wall_particle){.position = {facet->centre[0], facet->centre[1], facet->centre[2]},
                                         .solid = facet->body,
                                         .facet = (int32_t)index,
                                         .nearest_facet = (int32_t)index});
    }
    // Bodies meet each other by their facets alone.
    if (fit->description->sph->fluid_count == 0) {
        fit->has_thin_walls = false;
        return WM_OK;
    }
    WM_TRY(fill_behind(fit, false));
    return fill_behind(fit, true);
}

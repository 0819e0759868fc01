// Decides which empty regions are pockets of air. A region inherits the air of those that it overlaps.
#include "engine/geometry/outlines/outline.h"
#include "engine/sph/physics/air/air.h"

// A smaller bubble, in cells that nothing is near, is too coarse to count.
static const double least_cells[] = {[2] = 8, [3] = 27};

typedef struct inheritance {
    double cells, pressure; // the latter times the cells
    uint32_t pocket;
    bool has_air, was_pocket;
} inheritance;

typedef struct succession {
    const wm_sph_air *air;
    inheritance *heirs;
} succession;

// Bit 2 axis + end for the side that gravity points away from, or all of them without any.
static unsigned upper_sides(const wm_sph *sph) {
    const double *gravity = sph->constants.gravity;
    int up = 0;
    for (int axis = 1; axis < sph->lattice.dimensions; axis++)
        up = fabs(gravity[axis]) > fabs(gravity[up]) ? axis : up;
    return gravity[up] == 0 ? ~0U : 1U << (2 * up + (gravity[up] < 0));
}

static wm_status mark_cells(wm_sph *sph, size_t words) {
    const wm_sph_air *air = wm_air_of(sph);
    const int64_t *sites = sph->lattice.sites;
    WM_FOR_SUBDOMAINS (sub, sph) {
        const wm_air_subdomain *own = &air->subdomains[sub - sph->subdomains];
        const wm_sph_particles *fluid = &sub->sets[WM_FLUID];
        const size_t walls = sph->description->sph->body_count > 0 ? sub->sets[WM_WALL].count : 0;
        const uint32_t size[4] = {(uint32_t)sites[0], (uint32_t)sites[1], (uint32_t)sites[2],
                                  (uint32_t)fluid->count};
        WM_TRY(wm_buffer_zero(own->marks, 0, 4 * words));
        WM_TRY(WM_SPH_RUN(fluid, own->program, "mark_cells", fluid->count + walls,
                          WM_VALUE("size", size, sizeof size), WM_UNSIGNED("wall_count", walls),
                          WM_BUFFER("marks", own->marks)));
        uint64_t *incoming = air->marks + (sub == sph->subdomains ? 0 : 2 * words);
        WM_TRY(wm_buffer_read(own->marks, 0, 4 * words, incoming));
        for (size_t word = 0; incoming != air->marks && word < 2 * words; word++)
            air->marks[word] |= incoming[word];
    }
    return wm_ranks_reduce(sph->ranks, air->marks, 2 * words, WM_U64, WM_BITWISE_OR);
}

static void inherit(void *context, const wm_air_run *now, const wm_air_run *before, double cells) {
    const succession *self = context;
    inheritance *heir = &self->heirs[now->region];
    heir->has_air = true;
    heir->cells += cells;
    if (before->region != WM_AIR_VENTED && before->region != WM_AIR_UNTOUCHED) {
        heir->pressure += cells * self->air->pockets.items[before->region - 1].pressure;
        heir->was_pocket = true;
    }
}

// The marks reach about a third of a cell into the air from liquid, and most of one from a wall.
static wm_air_pocket pocket_of(const wm_sph *sph, const wm_air_region *region, const inheritance *heir) {
    const double cells = region->cells + 0.35 * region->shore + 0.8 * (region->faces - region->shore),
                 pressure = heir->cells > 0 ? heir->pressure / heir->cells : 0;
    return (wm_air_pocket){cells * sph->lattice.volume, pressure, pressure};
}

static bool enters_bore(const wm_sph *sph, const wm_air_run *run, const wm_opening *opening) {
    const wm_sph_lattice *lattice = &sph->lattice;
    const wm_shape *casing = &sph->description->sph->bodies[opening->body].shape;
    const int64_t cell[3] = {0, run->row % lattice->sites[1], run->row / lattice->sites[1]};
    double point[3] = {0}, own[3];
    for (int axis = 1; axis < 3 && axis < lattice->dimensions; axis++) {
        point[axis] = lattice->domain_min[axis] + ((double)cell[axis] + 0.5) * lattice->step[axis];
        if (point[axis] < casing->min[axis] || point[axis] > casing->max[axis])
            return false;
    }
    for (uint32_t column = run->first; column < run->end; column++) {
        point[0] = lattice->domain_min[0] + (column + 0.5) * lattice->step[0];
        wm_placement_apply(&opening->casing.to_own, point, own);
        if (own[2] < 0 && own[2] > -opening->casing.depth &&
            wm_outline_contains(opening->casing.outline, (double[]){own[0], own[1], 0}))
            return true;
    }
    return false;
}

// Air passes an opening with a given pressure or level. A bubble in its bore is no vessel's surface.
static void ventilate_openings(const wm_sph *sph, const wm_air_runs *runs, wm_air_regions *regions) {
    const wm_sph_case *description = sph->description->sph;
    for (const wm_opening *opening = description->openings;
         opening < description->openings + description->opening_count; opening++) {
        const wm_bounds *mouth = &opening->casing.mouth;
        const double bore = opening->casing.depth * (mouth->max[0] - mouth->min[0]) *
                            (sph->lattice.dimensions == 3 ? mouth->max[1] - mouth->min[1] : 1);
        for (size_t index = 0; opening->kind > WM_OPENING_SPEED && index < runs->count; index++) {
            wm_air_region *region = &regions->items[runs->items[index].region];
            if (!region->is_open && enters_bore(sph, &runs->items[index], opening)) {
                region->is_open = true;
                region->shore = region->cells * sph->lattice.volume > bore ? region->shore : 0;
            }
        }
    }
}

// A closed vessel's own surface stands for the atmosphere.
static void ventilate_main_surface(wm_air_regions *regions) {
    wm_air_region *main = NULL;
    for (size_t index = 0; index < regions->count; index++) {
        wm_air_region *region = &regions->items[index];
        if (region->is_open && region->shore > 0)
            return;
        main = region->shore > (main ? main->shore : 0) ? region : main;
    }
    if (main)
        main->is_open = true;
}

// Air that only liquid closes over, as a breaking wave does, escapes in bubbles finer than the spacing.
static wm_status renew_pockets(const wm_sph *sph, const wm_air_regions *regions, inheritance *heirs) {
    wm_sph_air *air = wm_air_of(sph);
    air->pockets.count = 0;
    for (size_t index = 0; index < regions->count; index++) {
        const wm_air_region *region = &regions->items[index];
        inheritance *heir = &heirs[index];
        heir->has_air = region->is_open || ((heir->has_air || air->surveyed_at < 0) &&
                                            region->cells >= least_cells[sph->lattice.dimensions]);
        heir->pocket = region->is_open || region->shore > 0 ? WM_AIR_VENTED : WM_AIR_UNTOUCHED;
        const bool is_held = air->surveyed_at < 0 || heir->was_pocket || region->roof > region->cover / 2;
        if (!heir->has_air || region->is_open || region->shore == 0 || !is_held)
            continue;
        WM_APPEND(&air->pockets, pocket_of(sph, region, heir));
        heir->pocket = (uint32_t)air->pockets.count;
    }
    return WM_OK;
}

static wm_status label_particles(wm_sph *sph) {
    const wm_sph_air *air = wm_air_of(sph);
    const uint32_t size[4] = {(uint32_t)sph->lattice.sites[0], (uint32_t)sph->lattice.sites[1],
                              (uint32_t)sph->lattice.sites[2], (uint32_t)air->runs.count};
    WM_FOR_SUBDOMAINS (sub, sph) {
        const wm_air_subdomain *own = &air->subdomains[sub - sph->subdomains];
        WM_TRY(wm_buffer_reserve(own->runs, 4 * air->runs.count, 0));
        WM_TRY(wm_buffer_write(own->runs, 0, 4 * air->runs.count, air->runs.items));
        for (int set = WM_FLUID; set <= (sph->description->sph->body_count > 0 ? WM_WALL : WM_FLUID); set++)
            WM_TRY(WM_SPH_RUN(&sub->sets[set], own->program, set == WM_FLUID ? "label_fluid" : "label_facets",
                              sub->sets[set].count, WM_VALUE("size", size, sizeof size),
                              WM_BUFFER("runs", own->runs)));
    }
    return wm_air_press(sph);
}

wm_status wm_air_survey(wm_sph *sph) {
    wm_sph_air *air = wm_air_of(sph);
    const size_t words = wm_air_row_words(&sph->lattice) * wm_air_row_count(&sph->lattice);
    const bool had_pockets = air->pockets.count > 0;
    WM_SCOPED(wm_list_free) wm_air_runs runs = {0};
    WM_SCOPED(wm_list_free) wm_air_regions regions = {0};
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    WM_TRY(mark_cells(sph, words));
    WM_TRY(wm_air_find_regions(
        &sph->lattice, (wm_air_marks){air->marks, air->marks + words, upper_sides(sph)}, &runs, &regions));
    succession next = {air, NULL};
    WM_TAKE(&arena, next.heirs, regions.count);
    wm_air_visit_overlaps(&runs, &air->runs, inherit, &next);
    ventilate_openings(sph, &runs, &regions);
    ventilate_main_surface(&regions);
    WM_TRY(renew_pockets(sph, &regions, next.heirs));
    air->runs.count = 0;
    for (size_t index = 0; index < runs.count; index++) {
        const wm_air_run run = runs.items[index];
        if (next.heirs[run.region].has_air)
            WM_APPEND(&air->runs, (wm_air_run){run.row, run.first, run.end, next.heirs[run.region].pocket});
    }
    air->surveyed_at = sph->control.rebuilds;
    return had_pockets || air->pockets.count > 0 ? label_particles(sph) : WM_OK;
}

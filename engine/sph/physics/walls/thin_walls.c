// Walls that fluid could feel through. Each particle finds their screens, and no pair reaches across.
#include "engine/sph/physics/liquid/liquid.h"

static const wm_calc rims = {.name = "find_rims",
                             .set = WM_WALL,
                             .reads = "position surface facet_area",
                             .neighbour_reads = {NULL, "position surface facet_area"},
                             .writes = "free_rim burial",
                             .group = WM_SPH_KICK};
static const wm_calc stop = {.name = "stop_at_sheets",
                             .reads = "position velocity",
                             .neighbour_reads = {NULL, "position surface facet_area motion?"},
                             .writes = "position",
                             .integrating = true,
                             .group = WM_SPH_DRIFT};

static wm_status add_screens(wm_arena *arena, const char **names) {
    if (*names)
        WM_TRY_MEMORY(*names = wm_arena_print(arena, "%s screens ghost_cell? surface?", *names));
    return WM_OK;
}

// Every pair reads the screens, whatever its calc.
static wm_status read_screens(wm_arena *arena, wm_calc *calcs, int count) {
    for (wm_calc *calc = calcs; calc < calcs + count; calc++)
        if (calc->kind == WM_PAIRWISE) {
            WM_TRY(add_screens(arena, &calc->reads));
            WM_TRY(add_screens(arena, &calc->neighbour_reads[WM_FLUID]));
            WM_TRY(add_screens(arena, &calc->neighbour_reads[WM_WALL]));
        }
    return WM_OK;
}

static wm_status declare(wm_sph *sph) {
    if (!sph->fit->has_thin_walls)
        return WM_OK;
    const unsigned screens = WM_PROPERTY_HALO | WM_PROPERTY_INTERNAL | WM_SPH_SCREENS;
    WM_TRY(wm_sph_add_property(sph, WM_FLUID, "screens", "1", screens));
    WM_TRY(wm_sph_add_property(sph, WM_WALL, "screens", "1", screens));
    WM_TRY(wm_sph_add_property(sph, WM_WALL, "ghost_cell", "1", WM_SPH_HALO_STATE | WM_PROPERTY_INTERNAL));
    WM_TRY(wm_sph_add_property(sph, WM_WALL, "free_rim", "1", WM_PROPERTY_HALO | WM_PROPERTY_INTERNAL));
    WM_TRY(wm_sph_add_property(sph, WM_WALL, "burial", "1", WM_PROPERTY_INTERNAL));
    WM_TRY(read_screens(&sph->arena, sph->calcs, sph->calc_count));
    WM_TRY(read_screens(&sph->arena, sph->on_demand_calcs, sph->on_demand_count));
    int place = 0;
    while (place < sph->calc_count && sph->calcs[place].kind != WM_PAIRWISE)
        place++;
    for (int set = WM_WALL; set >= WM_FLUID; set--) {
        const wm_calc search = {.name = "find_screens",
                                .set = set,
                                .reads = "position burial?",
                                .neighbour_reads = {NULL, "position surface facet_area free_rim"},
                                .writes = "screens",
                                .group = WM_SPH_KICK};
        WM_TRY(wm_sph_insert_calc(sph, &search, place));
    }
    WM_TRY(wm_sph_insert_calc(sph, &rims, place));
    return wm_sph_is_liquid(sph->description->sph) ? wm_sph_add_calc(sph, &stop) : WM_OK;
}

static wm_status fill(const wm_sph *sph, const wm_sph_site *site, wm_sph_batch *batch) {
    (void)sph;
    wm_sph_fill(batch, "ghost_cell", site->wall.ghost_share);
    return WM_OK;
}

const wm_sph_feature wm_sph_thin_walls_feature = {.set = WM_WALL, .declare = declare, .fill = fill};

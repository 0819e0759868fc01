// Walls that fluid could feel through. Each particle finds which side of them it is on, and no pair reaches
// across.
#include "engine/sph/physics/liquid/liquid.h"

static const wm_calc fluid_side = {.name = "screen_side",
                                   .reads = "position",
                                   .neighbour_reads = {NULL, "position surface facet_area"},
                                   .writes = "screen_side",
                                   .group = WM_SPH_KICK};
static const wm_calc wall_side = {.name = "screen_side",
                                  .set = WM_WALL,
                                  .reads = "position surface facet_area ghost_cell",
                                  .neighbour_reads = {NULL, "position surface facet_area"},
                                  .writes = "screen_side ghost_share ghost_bearing",
                                  .group = WM_SPH_KICK};
static const wm_calc stop = {.name = "stop_at_sheets",
                             .reads = "position velocity",
                             .neighbour_reads = {NULL, "position surface facet_area motion?"},
                             .writes = "position",
                             .integrating = true,
                             .group = WM_SPH_DRIFT};

static wm_status add_sides(wm_arena *arena, const char **names) {
    if (*names)
        WM_TRY_MEMORY(*names = wm_arena_print(arena, "%s screen_side ghost_share?", *names));
    return WM_OK;
}

// Every pair reads the sides, whatever its calc.
static wm_status read_sides(wm_arena *arena, wm_calc *calcs, int count) {
    for (wm_calc *calc = calcs; calc < calcs + count; calc++)
        if (calc->kind == WM_PAIRWISE) {
            WM_TRY(add_sides(arena, &calc->reads));
            WM_TRY(add_sides(arena, &calc->neighbour_reads[WM_FLUID]));
            WM_TRY(add_sides(arena, &calc->neighbour_reads[WM_WALL]));
        }
    return WM_OK;
}

static wm_status declare(wm_sph *sph) {
    if (!sph->fit->has_thin_walls)
        return WM_OK;
    const unsigned found = WM_PROPERTY_HALO | WM_PROPERTY_INTERNAL;
    WM_TRY(wm_sph_add_property(sph, WM_FLUID, "screen_side", "1", found | WM_SPH_VECTOR));
    WM_TRY(wm_sph_add_property(sph, WM_WALL, "screen_side", "1", found | WM_SPH_VECTOR));
    WM_TRY(wm_sph_add_property(sph, WM_WALL, "ghost_share", "1", found));
    WM_TRY(wm_sph_add_property(sph, WM_WALL, "ghost_bearing", "1", WM_PROPERTY_INTERNAL));
    WM_TRY(wm_sph_add_property(sph, WM_WALL, "ghost_cell", "1", WM_SPH_INTERNAL_STATE));
    WM_TRY(read_sides(&sph->arena, sph->calcs, sph->calc_count));
    WM_TRY(read_sides(&sph->arena, sph->on_demand_calcs, sph->on_demand_count));
    int place = 0;
    while (place < sph->calc_count && sph->calcs[place].kind != WM_PAIRWISE)
        place++;
    WM_TRY(wm_sph_insert_calc(sph, &wall_side, place));
    WM_TRY(wm_sph_insert_calc(sph, &fluid_side, place));
    return wm_sph_is_liquid(sph->description->sph) ? wm_sph_add_calc(sph, &stop) : WM_OK;
}

static wm_status fill(const wm_sph *sph, const wm_sph_site *site, wm_sph_batch *batch) {
    (void)sph;
    wm_sph_fill(batch, "ghost_cell", site->wall.ghost_share);
    return WM_OK;
}

const wm_sph_feature wm_sph_thin_walls_feature = {.set = WM_WALL, .declare = declare, .fill = fill};

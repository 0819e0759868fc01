#include "engine/fdtd/update/pole_states.h"

wm_status wm_fdtd_pole_map_read(const wm_fdtd_subdomain *subdomain, wm_arena *arena, wm_fdtd_pole_map *map) {
    const size_t sites = wm_buffer_count(subdomain->blocks);
    map->subdomain = subdomain;
    WM_TAKE(arena, map->blocks, sites);
    WM_TAKE(arena, map->first_units, sites);
    WM_TRY(wm_buffer_read(subdomain->blocks, 0, sites, map->blocks));
    return wm_buffer_read(subdomain->poles.first_units, 0, sites, map->first_units);
}

// `offset` is the cell's in the arrays, and `cell` its place in the whole grid.
static wm_status list_cell(const wm_fdtd_pole_map *map, size_t offset, uint64_t cell,
                           wm_fdtd_pole_entries *entries) {
    const wm_fdtd_grid *grid = &map->subdomain->plan->grid;
    const wm_fdtd_block_poles *listed = &map->subdomain->poles.listed;
    const size_t lanes = (size_t)map->subdomain->layout->lanes, site = offset >> __builtin_ctzl(lanes),
                 lane = offset & (lanes - 1), first_unit = map->first_units[site] & (WM_FDTD_FREE - 1),
                 ranks = (size_t)wm_fdtd_electric_count(grid);
    if (first_unit == 0)
        return WM_OK;
    const size_t block = wm_fdtd_slot_of(map->subdomain->geometry, map->blocks[site]),
                 first = wm_fdtd_first_pole_of(listed, block), count = listed->ends.items[block] - first;
    WM_RESERVE(entries, entries->count + ranks * count);
    for (size_t rank = 0; rank < ranks; rank++)
        for (size_t slot = 0; slot < count; slot++) {
            const wm_fdtd_block_pole *own = &listed->poles.items[first + slot];
            const size_t unit = first_unit + slot, component = ranks == 1 ? WM_EZ : rank,
                         vector = (unit / WM_FDTD_UNIT_RUN * ranks + rank) * 2 * WM_FDTD_UNIT_RUN +
                                  unit % WM_FDTD_UNIT_RUN;
            if (own->places >> (rank * lanes + lane) & 1)
                entries->items[entries->count++] =
                    (wm_fdtd_pole_entry){((cell * 3 + component) << 16) + own->pole, vector * lanes + lane};
        }
    return WM_OK;
}

wm_status wm_fdtd_list_pole_entries(const wm_fdtd_pole_map *map, const wm_fdtd_box *cells,
                                    wm_fdtd_pole_entries *entries) {
    const wm_fdtd_box whole = wm_fdtd_all_points(&map->subdomain->plan->grid);
    wm_fdtd_box starts = *cells;
    starts.end[0] = starts.first[0] + 1;
    WM_FOR_EACH_INDEX(start, starts) {
        const size_t offset = wm_fdtd_offset(map->subdomain->layout, -1, start),
                     cell = wm_fdtd_box_place(&whole, start);
        for (size_t along = 0; along < (size_t)(cells->end[0] - cells->first[0]); along++)
            WM_TRY(list_cell(map, offset + along, cell + along, entries));
    }
    return WM_OK;
}

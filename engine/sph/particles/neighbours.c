#include "engine/sph/particles/neighbours.h"

#include "engine/device/primitives.h"
#include "engine/sph/particles/subdomain.h"
#include "engine/util/log.h"

enum { QUAD_BYTES = 16 };

static wm_status read_total(const wm_buffer *scanned, size_t count, size_t *total) {
    uint32_t value = 0;
    WM_TRY(wm_buffer_read(scanned, count, 1, &value));
    *total = value;
    return WM_OK;
}

static wm_status sort_rows(const wm_sph *sph, wm_sph_part *part, int set) {
    wm_sph_set *particles = &part->sets[set];
    const size_t count = particles->count, cells = wm_sph_window_cells(&part->window);
    int narrow;
    WM_TRY(wm_narrow_to_int(cells, "the number of cells on one device", &narrow));
    WM_TRY(wm_buffer_reserve(particles->starts, cells + 1, 0));
    WM_TRY(wm_buffer_reserve(part->cells, count, 0));
    WM_TRY(wm_buffer_reserve(part->slots, count, 0));
    WM_TRY(wm_buffer_reserve(part->ids, count, 0));
    for (int kind = 0; kind < WM_ROW_KINDS; kind++)
        WM_TRY(wm_buffer_reserve(particles->spare[kind], count * wm_sph_row_bytes(sph, set, kind), 0));

    const wm_argument rows = WM_UNSIGNED("count", count),
                      details = WM_BUFFER("details", particles->rows[WM_DETAIL]);
    const wm_argument starts = WM_BUFFER("starts", particles->starts),
                      row_cells = WM_BUFFER("cells", part->cells);
    const wm_argument slots = WM_BUFFER("slots", part->slots), ids = WM_BUFFER("ids", part->ids);
    WM_TRY(wm_buffer_zero(particles->starts, 0, cells));
    WM_SPH_RUN(particles->program, "count_cells", count, rows, details, WM_SPH_WINDOW(part), starts,
               row_cells, slots);
    WM_TRY(wm_scan(particles->starts, cells));
    WM_SPH_RUN(particles->program, "group_ids", count, rows, details, starts, row_cells, slots, ids);
    WM_SPH_RUN(particles->program, "settle_rows", count, rows,
               WM_BUFFER("records", particles->rows[WM_RECORD]), details, starts, row_cells, ids,
               WM_BUFFER("sorted_records", particles->spare[WM_RECORD]),
               WM_BUFFER("sorted_details", particles->spare[WM_DETAIL]));
    for (int kind = 0; kind < WM_ROW_KINDS; kind++)
        wm_sph_swap_rows(particles, kind);
    return WM_OK;
}

// Counts each strip's clusters if `clusters` is NULL, and otherwise writes them.
static wm_status scan_strips(wm_sph_part *part, const wm_sph_set *set, size_t strips, wm_buffer *clusters) {
    WM_SPH_RUN(set->program, "cut_clusters", strips, WM_UNSIGNED("strip_count", strips),
               WM_UNSIGNED("strip_cells", part->tuning.strip_cells),
               WM_UNSIGNED("cluster_cells", part->tuning.cluster_cells), WM_BUFFER("starts", set->starts),
               WM_SPH_WINDOW(part), WM_BUFFER("offsets", part->tallies), WM_BUFFER("clusters", clusters));
    return WM_OK;
}

static wm_status cut_clusters(wm_sph_part *part, const wm_sph_set *set, wm_buffer *clusters, size_t *count,
                              size_t *border_count) {
    const wm_cell_box *box = &part->window.owned;
    const size_t strips =
        wm_divide_up((size_t)(box->high[0] - box->low[0]), (size_t)part->tuning.strip_cells) *
        (size_t)(box->high[1] - box->low[1]) * (size_t)(box->high[2] - box->low[2]);
    WM_TRY(wm_buffer_reserve(part->tallies, 2 * strips + 1, 0));
    WM_TRY(scan_strips(part, set, strips, NULL));
    WM_TRY(wm_scan(part->tallies, 2 * strips));
    WM_TRY(read_total(part->tallies, 2 * strips, count));
    if (border_count && part->peer_count > 0)
        WM_TRY(read_total(part->tallies, strips, border_count));
    WM_TRY(wm_buffer_reserve(clusters, *count * WM_SPH_CLUSTER_BYTES, 0));
    return *count > 0 ? scan_strips(part, set, strips, clusters) : WM_OK;
}

wm_status wm_sph_sort(const wm_sph *sph, wm_sph_part *part, int set) {
    wm_sph_set *particles = &part->sets[set];
    WM_TRY(sort_rows(sph, part, set));
    // Walls that never move are sorted only when the domain is cut.
    for (int kind = 0; set == WM_WALL && !sph->physics.has_motion && kind < WM_ROW_KINDS; kind++)
        WM_TRY(wm_buffer_empty(particles->spare[kind]));
    WM_TRY(read_total(particles->starts, wm_sph_window_cells(&part->window), &particles->count));
    particles->border_count = 0;
    return set == WM_FLUID
               ? cut_clusters(part, particles, particles->clusters, &particles->cluster_count,
                              &particles->border_count)
               : cut_clusters(part, particles, part->wall_clusters, &part->wall_cluster_count, NULL);
}

static wm_status keep_wet_walls(const wm_sph *sph, wm_sph_part *part) {
    wm_sph_set *walls = &part->sets[WM_WALL];
    const size_t count = part->wall_cluster_count;
    walls->cluster_count = 0;
    if (count == 0)
        return WM_OK;
    const wm_argument all = WM_BUFFER("clusters", part->wall_clusters),
                      offsets = WM_BUFFER("offsets", part->tallies);
    WM_TRY(wm_buffer_reserve(part->tallies, count + 1, 0));
    WM_SPH_RUN(walls->program, "mark_wet", count, WM_UNSIGNED("count", count), all,
               WM_BUFFER("details", walls->rows[WM_DETAIL]),
               WM_BUFFER("fluid_starts", part->sets[WM_FLUID].starts), WM_SPH_WINDOW(part),
               WM_SPH_NUMBERS_ARGUMENT(sph), offsets);
    WM_TRY(wm_scan(part->tallies, count));
    WM_TRY(read_total(part->tallies, count, &walls->cluster_count));
    WM_TRY(wm_buffer_reserve(walls->clusters, walls->cluster_count * WM_SPH_CLUSTER_BYTES, 0));
    WM_SPH_RUN(walls->program, "keep_marked", count, WM_UNSIGNED("count", count), all, offsets,
               WM_BUFFER("kept", walls->clusters));
    return WM_OK;
}

static size_t list_bytes(const wm_sph_part *part, int set) {
    return wm_round_up(part->sets[set].cluster_count, (size_t)part->tuning.list_block) *
           (size_t)part->tuning.list_quads * QUAD_BYTES;
}

static wm_status list_set(const wm_sph *sph, wm_sph_part *part, int set) {
    const wm_sph_set *own = &part->sets[set], *fluid = &part->sets[WM_FLUID], *walls = &part->sets[WM_WALL];
    WM_SPH_RUN(own->program, "list_neighbours", own->cluster_count, WM_UNSIGNED("count", own->cluster_count),
               WM_BUFFER("clusters", own->clusters), WM_BUFFER("details", own->rows[WM_DETAIL]),
               WM_BUFFER("fluid_details", fluid->rows[WM_DETAIL]),
               WM_BUFFER("wall_details", walls->rows[WM_DETAIL]), WM_BUFFER("fluid_starts", fluid->starts),
               WM_BUFFER("wall_starts", walls->starts), WM_SPH_WINDOW(part), WM_SPH_NUMBERS_ARGUMENT(sph),
               WM_BUFFER("lists", own->lists), WM_UNSIGNED("list_quads", part->tuning.list_quads));
    return WM_OK;
}

wm_status wm_sph_list_neighbours(const wm_sph *sph, wm_sph_part *part) {
    WM_TRY(keep_wet_walls(sph, part));
    if (part->tuning.list_quads == 0)
        return WM_OK;
    // A splash or an inlet makes more clusters. Once their lists outgrow the device, the run goes on without.
    bool fits = true;
    for (int set = 0; set < WM_SPH_SETS; set++) {
        WM_TRY(wm_buffer_reserve(part->sets[set].lists, list_bytes(part, set), 0));
        fits = fits && wm_buffer_count(part->sets[set].lists) >= list_bytes(part, set);
    }
    for (int set = 0; set < WM_SPH_SETS; set++)
        WM_TRY(fits ? list_set(sph, part, set) : wm_buffer_empty(part->sets[set].lists));
    if (!fits) {
        part->tuning.list_quads = 0;
        wm_warn(
            sph->description->sph->where,
            "the neighbour lists no longer fit the memory of %s; the run goes on without them, more slowly",
            wm_device_describe(part->device)->name);
    }
    return WM_OK;
}

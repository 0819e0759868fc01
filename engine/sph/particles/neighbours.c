#include "engine/device/primitives.h"
#include "engine/sph/particles/particles.h"
#include "engine/util/log.h"

enum { QUAD_BYTES = 16 };

static wm_status read_total(const wm_buffer *scanned, size_t count, size_t *total) {
    uint32_t value = 0;
    WM_TRY(wm_buffer_read(scanned, count, 1, &value));
    *total = value;
    return WM_OK;
}

static wm_status sort_rows(wm_sph_particles *own) {
    const wm_sph_subdomain *sub = own->sub;
    const size_t count = own->count, cells = wm_sph_window_cells(&sub->window);
    int narrow;
    WM_TRY(wm_narrow_to_int(cells, "the number of cells on one device", &narrow));
    WM_TRY(wm_buffer_reserve(own->starts, cells + 1, 0));
    WM_TRY(wm_buffer_reserve(sub->cells, count, 0));
    WM_TRY(wm_buffer_reserve(sub->slots, count, 0));
    WM_TRY(wm_buffer_reserve(sub->ids, count, 0));
    for (int kind = 0; kind < WM_ROW_KINDS; kind++)
        WM_TRY(wm_buffer_reserve(own->spare[kind], count * own->set->bytes[kind], 0));

    const wm_argument row_cells = WM_BUFFER("cells", sub->cells), slots = WM_BUFFER("slots", sub->slots),
                      ids = WM_BUFFER("ids", sub->ids);
    WM_TRY(wm_buffer_zero(own->starts, 0, cells));
    WM_TRY(WM_SPH_RUN(own, own->program, "count_cells", count, row_cells, slots));
    WM_TRY(wm_scan(own->starts, cells));
    WM_TRY(WM_SPH_RUN(own, own->program, "group_ids", count, row_cells, slots, ids));
    WM_TRY(WM_SPH_RUN(own, own->program, "settle_rows", count, row_cells, ids,
                      WM_BUFFER("sorted_halo_fields", own->spare[WM_HALO_FIELDS]),
                      WM_BUFFER("sorted_local_fields", own->spare[WM_LOCAL_FIELDS])));
    for (int kind = 0; kind < WM_ROW_KINDS; kind++) {
        wm_sph_swap_rows(own, kind);
        // What never moves is sorted only when the domain is cut.
        if (!own->set->moves)
            WM_TRY(wm_buffer_empty(own->spare[kind]));
    }
    return read_total(own->starts, cells, &own->count);
}

// Counts each strip's clusters if `clusters` is NULL, and otherwise writes them.
static wm_status scan_strips(const wm_sph_particles *own, size_t strips, wm_buffer *clusters) {
    const wm_sph_subdomain *sub = own->sub;
    return WM_SPH_RUN(own, own->program, "cut_clusters", strips, WM_UNSIGNED("strip_count", strips),
                      WM_UNSIGNED("strip_cells", sub->tuning.strip_cells),
                      WM_UNSIGNED("cluster_cells", sub->tuning.cluster_cells),
                      WM_BUFFER("offsets", sub->tallies), WM_BUFFER("clusters", clusters));
}

wm_status wm_sph_sort(wm_sph_particles *own) {
    const wm_sph_subdomain *sub = own->sub;
    const wm_cell_box *box = &sub->window.owned;
    const size_t strips =
        wm_divide_up((size_t)(box->high[0] - box->low[0]), (size_t)sub->tuning.strip_cells) *
        (size_t)(box->high[1] - box->low[1]) * (size_t)(box->high[2] - box->low[2]);
    const bool is_integrated = own->set->substeps > 0;
    wm_buffer *clusters = is_integrated ? own->clusters : own->all_clusters;
    size_t *count = is_integrated ? &own->cluster_count : &own->all_cluster_count;
    WM_TRY(sort_rows(own));
    WM_TRY(wm_buffer_reserve(sub->tallies, 2 * strips + 1, 0));
    WM_TRY(scan_strips(own, strips, NULL));
    WM_TRY(wm_scan(sub->tallies, 2 * strips));
    WM_TRY(read_total(sub->tallies, 2 * strips, count));
    own->border_count = 0;
    if (is_integrated && sub->peer_count > 0)
        WM_TRY(read_total(sub->tallies, strips, &own->border_count));
    WM_TRY(wm_buffer_reserve(clusters, *count * wm_sph_cluster_bytes(own->sph), 0));
    return *count > 0 ? scan_strips(own, strips, clusters) : WM_OK;
}

static wm_status keep_wet_clusters(wm_sph_particles *own) {
    wm_buffer *tallies = own->sub->tallies;
    const size_t count = own->all_cluster_count;
    own->cluster_count = 0;
    if (count == 0)
        return WM_OK;
    const wm_argument number = WM_UNSIGNED("count", count), all = WM_BUFFER("clusters", own->all_clusters),
                      offsets = WM_BUFFER("offsets", tallies);
    WM_TRY(wm_buffer_reserve(tallies, count + 1, 0));
    WM_TRY(WM_SPH_RUN(own, own->program, "mark_wet", count, number, all, offsets));
    WM_TRY(wm_scan(tallies, count));
    WM_TRY(read_total(tallies, count, &own->cluster_count));
    WM_TRY(wm_buffer_reserve(own->clusters, own->cluster_count * wm_sph_cluster_bytes(own->sph), 0));
    return WM_SPH_RUN(own, own->program, "keep_marked", count, number, all, offsets,
                      WM_BUFFER("kept", own->clusters));
}

static size_t list_bytes(const wm_sph_particles *own) {
    const wm_sph_tuning *tuning = &own->sub->tuning;
    return wm_round_up(own->cluster_count, (size_t)tuning->list_block) * (size_t)tuning->list_quads *
           QUAD_BYTES;
}

wm_status wm_sph_list_neighbours(const wm_sph *sph, wm_sph_subdomain *sub) {
    WM_FOR_SETS (set, sph)
        if (sph->sets[set].substeps == 0)
            WM_TRY(keep_wet_clusters(&sub->sets[set]));
    if (sub->tuning.list_quads == 0)
        return WM_OK;
    // A splash or an inlet makes more clusters. Once their lists outgrow the device, the run goes on without.
    bool fits = true;
    for (const wm_sph_particles *own = sub->sets; own < sub->sets + sph->set_count; own++) {
        WM_TRY(wm_buffer_reserve(own->lists, list_bytes(own), 0));
        fits = fits && wm_buffer_count(own->lists) >= list_bytes(own);
    }
    for (const wm_sph_particles *own = sub->sets; own < sub->sets + sph->set_count; own++)
        WM_TRY(fits ? WM_SPH_RUN(own, own->program, "list_neighbours", own->cluster_count,
                                 WM_BUFFER("lists", own->lists),
                                 WM_UNSIGNED("list_quads", sub->tuning.list_quads))
                    : wm_buffer_empty(own->lists));
    if (!fits) {
        sub->tuning.list_quads = 0;
        wm_warn(
            sph->description->sph->where,
            "the neighbour lists no longer fit the memory of %s; the run goes on without them, more slowly",
            wm_device_describe(sub->device)->name);
    }
    return WM_OK;
}

wm_status wm_sph_drop_outgrown_lists(const wm_sph_particles *own) {
    const wm_sph_subdomain *sub = own->sub;
    const wm_argument outgrown = WM_BUFFER("outgrown", sub->tallies);
    WM_TRY(wm_sph_clear_tallies(sub, 1));
    WM_TRY(WM_SPH_RUN(own, own->program, "find_outgrown", own->count, outgrown));
    for (const wm_sph_particles *other = sub->sets; other < sub->sets + own->sph->set_count; other++)
        WM_TRY(WM_SPH_RUN(other, own->program, "drop_lists", other->cluster_count, outgrown));
    return WM_OK;
}

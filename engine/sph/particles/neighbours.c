#include "engine/device/primitives.h"
#include "engine/sph/particles/particles.h"
#include "engine/util/log.h"

// The search loads places in batches, and a pass loads runs ahead. Both may reach beyond the last.
enum { SPARE_PLACES = 32, SPARE_RUNS = 2 };

static wm_status read_total(const wm_buffer *scanned, size_t count, size_t *total) {
    uint32_t value = 0;
    WM_TRY(wm_buffer_read(scanned, count, 1, &value));
    *total = value;
    return WM_OK;
}

// Puts the sorted rows of one kind into the spare buffer.
static wm_status gather_rows(const wm_sph_particles *own, int kind) {
    const size_t words = own->set->bytes[kind] / wm_sph_row_alignment(kind);
    return WM_SPH_RUN(own, own->program, kind == WM_HALO_FIELDS ? "gather_halo" : "gather_local",
                      own->count * (wm_device_describe(own->sub->device)->is_gpu ? words : 1),
                      WM_BUFFER("sources", own->sub->slots), WM_BUFFER("unsorted", own->rows[kind]),
                      WM_BUFFER("sorted", own->spare));
}

wm_status wm_sph_sort(wm_sph_particles *own) {
    const wm_sph_subdomain *sub = own->sub;
    const size_t count = own->count, cells = wm_sph_window_cells(&sub->window);
    int narrow;
    WM_TRY(wm_narrow_to_int(cells, "the number of cells on one device", &narrow));
    WM_TRY(wm_buffer_reserve(own->starts, cells + 1, 0));
    WM_TRY(wm_buffer_reserve(sub->cells, count, 0));
    WM_TRY(wm_buffer_reserve(sub->slots, count, 0));
    WM_TRY(wm_buffer_reserve(sub->ids, count, 0));
    const size_t *bytes = own->set->bytes;
    WM_TRY(wm_buffer_reserve(own->spare, count * WM_MAX(bytes[WM_HALO_FIELDS], bytes[WM_LOCAL_FIELDS]), 0));

    const wm_argument row_cells = WM_BUFFER("cells", sub->cells), slots = WM_BUFFER("slots", sub->slots),
                      ids = WM_BUFFER("ids", sub->ids);
    WM_TRY(wm_buffer_zero(own->starts, 0, cells));
    WM_TRY(WM_SPH_RUN(own, own->program, "count_cells", count, row_cells, slots));
    WM_TRY(wm_scan(own->starts, cells));
    WM_TRY(WM_SPH_RUN(own, own->program, "group_ids", count, row_cells, slots, ids));
    WM_TRY(
        WM_SPH_RUN(own, own->program, "rank_rows", count, row_cells, ids, WM_BUFFER("sources", sub->slots)));
    WM_TRY(read_total(own->starts, cells, &own->count));
    // Copying the local fields back saves a spare buffer of their own.
    WM_TRY(gather_rows(own, WM_LOCAL_FIELDS));
    WM_TRY(wm_buffer_copy(own->rows[WM_LOCAL_FIELDS], 0, own->spare, 0, own->count * bytes[WM_LOCAL_FIELDS]));
    WM_TRY(gather_rows(own, WM_HALO_FIELDS));
    wm_sph_swap_halo_fields(own);
    own->is_placed = false;
    // What never moves is sorted only when the domain is cut.
    return own->set->moves ? WM_OK : wm_buffer_empty(own->spare);
}

static wm_range search_range(const wm_sph_subdomain *sub, size_t items) {
    return (wm_range){.items = {items}, .group = {(size_t)sub->tuning.search_group}};
}

// Counts each strip's clusters if `clusters` is NULL, and otherwise writes them.
static wm_status scan_strips(const wm_sph_particles *own, size_t strips, wm_buffer *clusters) {
    const wm_sph_subdomain *sub = own->sub;
    const wm_argument arguments[] = {WM_UNSIGNED("strip_count", strips),
                                     WM_UNSIGNED("strip_cells", sub->tuning.strip_cells),
                                     WM_UNSIGNED("cluster_cells", sub->tuning.cluster_cells),
                                     WM_BUFFER("offsets", sub->tallies), WM_BUFFER("clusters", clusters)};
    return wm_sph_launch(own, own->program, "cut_clusters", search_range(sub, strips), arguments,
                         WM_COUNT(arguments));
}

static wm_status cut_set(wm_sph_particles *own) {
    const wm_sph_subdomain *sub = own->sub;
    const wm_cell_box *box = &sub->window.owned;
    const size_t strips =
        wm_divide_up((size_t)(box->high[0] - box->low[0]), (size_t)sub->tuning.strip_cells) *
        (size_t)(box->high[1] - box->low[1]) * (size_t)(box->high[2] - box->low[2]);
    own->cluster_count = own->border_count = 0;
    if (own->count == 0)
        return WM_OK;
    WM_TRY(wm_buffer_reserve(sub->tallies, 2 * strips + 1, 0));
    WM_TRY(scan_strips(own, strips, NULL));
    WM_TRY(wm_scan(sub->tallies, 2 * strips));
    WM_TRY(read_total(sub->tallies, 2 * strips, &own->cluster_count));
    if (own->set->substeps > 0 && sub->peer_count > 0)
        WM_TRY(read_total(sub->tallies, strips, &own->border_count));
    WM_TRY(wm_buffer_reserve(own->clusters, own->cluster_count * wm_sph_cluster_bytes(own->sph), 0));
    return own->cluster_count > 0 ? scan_strips(own, strips, own->clusters) : WM_OK;
}

static size_t list_bytes(const wm_sph_particles *own) {
    const wm_sph_tuning *tuning = &own->sub->tuning;
    const size_t block = (size_t)tuning->list_block,
                 runs = wm_divide_up(own->cluster_count, block) * wm_sph_list_runs(tuning, own->set);
    return runs > 0 ? (runs + SPARE_RUNS) * block * WM_SPH_RUN_BYTES : 0;
}

wm_status wm_sph_cut_clusters(const wm_sph *sph, wm_sph_subdomain *sub) {
    wm_sph_particles *const end = sub->sets + sph->set_count;
    sub->is_listed = false;
    for (wm_sph_particles *own = sub->sets; own < end; own++) {
        WM_TRY(cut_set(own));
        WM_TRY(wm_buffer_reserve(own->places, own->count + SPARE_PLACES, 0));
    }
    // A splash or an inlet makes more clusters. Once their lists outgrow the device, the run goes on without.
    bool fits = true;
    for (const wm_sph_particles *own = sub->sets; own < end; own++) {
        WM_TRY(wm_buffer_reserve(own->lists, list_bytes(own), 0));
        fits = fits && wm_buffer_count(own->lists) >= list_bytes(own);
    }
    if (fits)
        return WM_OK;
    for (const wm_sph_particles *own = sub->sets; own < end; own++)
        WM_TRY(wm_buffer_empty(own->lists));
    sub->tuning.list_runs = 0;
    wm_warn(sph->description->sph->where,
            "the neighbour lists no longer fit the memory of %s; the run goes on without them, more slowly",
            wm_device_describe(sub->device)->name);
    return WM_OK;
}

void wm_sph_outdate_lists(const wm_sph *sph) {
    WM_FOR_SUBDOMAINS (sub, sph)
        for (int set = 0; sub->tuning.lists_each_step && set < sph->set_count; set++) {
            sub->sets[set].is_placed &= !sph->sets[set].moves;
            sub->is_listed = false;
        }
}

wm_status wm_sph_list_neighbours(const wm_sph *sph, wm_sph_subdomain *sub) {
    wm_sph_particles *const end = sub->sets + sph->set_count;
    if (sub->is_listed || sub->tuning.list_runs == 0)
        return WM_OK;
    sub->is_listed = true;
    for (wm_sph_particles *own = sub->sets; own < end; own++) {
        if (!own->is_placed)
            WM_TRY(
                WM_SPH_RUN(own, own->program, "pack_places", own->count, WM_BUFFER("places", own->places)));
        own->is_placed = true;
    }
    for (const wm_sph_particles *own = sub->sets; own < end; own++) {
        const wm_argument arguments[] = {WM_BUFFER("lists", own->lists),
                                         WM_UNSIGNED("list_runs", wm_sph_list_runs(&sub->tuning, own->set))};
        if (wm_sph_has_lists(own))
            WM_TRY(wm_sph_launch(own, own->program, "list_neighbours", search_range(sub, own->cluster_count),
                                 arguments, WM_COUNT(arguments)));
    }
    return WM_OK;
}

wm_status wm_sph_drop_outgrown_lists(const wm_sph_particles *own) {
    wm_sph_subdomain *sub = own->sub;
    const wm_argument outgrown = WM_BUFFER("outgrown", sub->tallies);
    WM_TRY(wm_sph_list_neighbours(own->sph, sub));
    WM_TRY(wm_sph_clear_tallies(sub, 1));
    WM_TRY(WM_SPH_RUN(own, own->program, "find_outgrown", own->count, outgrown));
    for (const wm_sph_particles *other = sub->sets; other < sub->sets + own->sph->set_count; other++)
        WM_TRY(WM_SPH_RUN(other, own->program, "drop_lists", other->cluster_count, outgrown));
    return WM_OK;
}

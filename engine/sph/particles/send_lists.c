#include "engine/sph/particles/send_lists.h"

#include "engine/device/primitives.h"
#include "engine/sph/particles/subdomain.h"

#include <stdlib.h>

typedef enum wm_sph_route_kind { ROUTE_MIGRANTS, ROUTE_HALO_SENDS, ROUTE_HALO_RECEIVES } wm_sph_route_kind;

static wm_status choose_peers(const wm_sph *sph, wm_sph_part *part, int margin, wm_cell_box *boxes) {
    part->peer_count = 0;
    for (int other = 0; other < sph->context.partitions->count; other++)
        if (other != part->index && (margin < 0 || wm_sph_boxes_meet(&sph->lattice, &part->window.owned,
                                                                     &sph->boxes[other], margin))) {
            boxes[part->peer_count] = sph->boxes[other];
            part->peers[part->peer_count++] = other;
        }
    WM_TRY(wm_buffer_reserve(part->peer_boxes, part->peer_count * sizeof *boxes, 0));
    return wm_buffer_write(part->peer_boxes, 0, part->peer_count * sizeof *boxes, boxes);
}

wm_status wm_sph_choose_peers(wm_sph *sph, int margin) {
    wm_cell_box *boxes = calloc((size_t)sph->context.partitions->count, sizeof *boxes);
    WM_TRY_MEMORY(boxes);
    wm_status status = WM_OK;
    for (int local = 0; local < sph->part_count && status == WM_OK; local++)
        status = choose_peers(sph, &sph->parts[local], margin, boxes);
    free(boxes);
    return status;
}

// Counts the routes if `rows` is NULL, and otherwise lists them.
static wm_status scan_rows(wm_sph_part *part, const wm_sph_set *set, wm_sph_route_kind kind,
                           wm_buffer *rows) {
    WM_SPH_RUN(set->program, "find_routes", set->count, WM_UNSIGNED("count", set->count),
               WM_BUFFER("details", set->rows[WM_DETAIL]), WM_SPH_WINDOW(part), WM_SIGNED("kind", kind),
               WM_UNSIGNED("peer_count", part->peer_count), WM_BUFFER("peer_boxes", part->peer_boxes),
               WM_BUFFER("offsets", part->slots), WM_BUFFER("peer_totals", part->tallies),
               WM_BUFFER("route_peers", part->cells), WM_BUFFER("route_rows", rows));
    return WM_OK;
}

static wm_status find_routes(wm_sph_part *part, const wm_sph_set *set, wm_sph_route_kind kind,
                             wm_sph_routes *routes) {
    const size_t peers = (size_t)part->peer_count;
    WM_TRY(wm_buffer_reserve(part->slots, set->count + 1, 0));
    WM_TRY(wm_buffer_reserve(part->tallies, peers, 0));
    WM_TRY(wm_buffer_zero(part->tallies, 0, peers));
    WM_TRY(scan_rows(part, set, kind, NULL));
    WM_TRY(wm_buffer_read(part->tallies, 0, peers, routes->counts));
    routes->total = 0;
    for (size_t peer = 0; peer < peers; peer++)
        routes->total += routes->counts[peer];
    if (routes->total == 0)
        return WM_OK;
    int narrow;
    WM_TRY(wm_narrow_to_int(routes->total, "the number of particles that leave one device", &narrow));
    WM_TRY(wm_scan(part->slots, set->count));
    WM_TRY(wm_buffer_reserve(part->cells, routes->total, 0));
    WM_TRY(wm_buffer_reserve(routes->rows, routes->total, 0));
    WM_TRY(scan_rows(part, set, kind, routes->rows));
    return peers > 1 ? wm_sort(part->cells, routes->rows, routes->total, wm_bits_for(peers - 1)) : WM_OK;
}

// Packs the rows on the set's send routes, with the first `row_kinds` kinds of row, and lists the messages.
static wm_status post_sends(wm_sph *sph, wm_sph_part *part, int set, const wm_buffer *records,
                            int row_kinds) {
    const wm_sph_set *particles = &part->sets[set];
    const wm_sph_routes *routes = &particles->sends;
    for (int kind = 0; kind < row_kinds; kind++) {
        const size_t bytes = wm_sph_row_bytes(sph, set, kind);
        WM_TRY(wm_buffer_reserve(part->outbox[kind], routes->total * bytes, 0));
        for (size_t peer = 0, first = 0; peer < (size_t)part->peer_count; first += routes->counts[peer++])
            if (routes->counts[peer] > 0)
                WM_APPEND(&sph->sends,
                          (wm_message){(int)(part - sph->parts), part->peers[peer], part->outbox[kind],
                                       first * bytes, routes->counts[peer] * bytes});
    }
    WM_SPH_RUN(particles->program, "pack_rows", routes->total, WM_UNSIGNED("count", routes->total),
               WM_BUFFER("rows", routes->rows), WM_BUFFER("records", records),
               WM_BUFFER("details", particles->rows[WM_DETAIL]),
               WM_BUFFER("packed_records", part->outbox[WM_RECORD]),
               WM_BUFFER("packed_details", row_kinds > WM_DETAIL ? part->outbox[WM_DETAIL] : NULL));
    return WM_OK;
}

// A halo that is under way has not left its device yet, and is dropped.
static wm_status start_exchange(wm_sph *sph) {
    const size_t send_count = sph->sends.count, receive_count = sph->receives.count;
    sph->sends.count = sph->receives.count = 0;
    sph->halo_under_way = WM_SPH_NO_HALO;
    return wm_exchange_start(sph->exchange, sph->sends.items, send_count, sph->receives.items, receive_count);
}

static wm_status post_arrivals(wm_sph *sph, wm_sph_part *part, int set, const uint64_t *incoming) {
    wm_sph_set *particles = &part->sets[set];
    size_t total = particles->count;
    for (int other = 0; other < sph->context.partitions->count; other++)
        total += incoming[other];
    WM_TRY(wm_sph_reserve_rows(sph, part, set, total));
    for (int kind = 0; kind < WM_ROW_KINDS; kind++) {
        const size_t bytes = wm_sph_row_bytes(sph, set, kind);
        size_t first = particles->count;
        for (int other = 0; other < sph->context.partitions->count; first += incoming[other++])
            if (incoming[other] > 0)
                WM_APPEND(&sph->receives, (wm_message){(int)(part - sph->parts), other, particles->rows[kind],
                                                       first * bytes, incoming[other] * bytes});
    }
    particles->count = total;
    return WM_OK;
}

static wm_status migrate(wm_sph *sph, int set, uint64_t *outgoing, uint64_t *incoming) {
    const size_t stride = (size_t)sph->context.partitions->count;
    WM_FOR_PARTS (part, sph) {
        wm_sph_set *particles = &part->sets[set];
        WM_TRY(find_routes(part, particles, ROUTE_MIGRANTS, &particles->sends));
        WM_TRY(post_sends(sph, part, set, particles->rows[WM_RECORD], WM_ROW_KINDS));
        for (int peer = 0; peer < part->peer_count; peer++)
            outgoing[(size_t)(part - sph->parts) * stride + part->peers[peer]] =
                particles->sends.counts[peer];
    }
    WM_TRY(wm_exchange_counts(sph->exchange, outgoing, incoming));
    WM_FOR_PARTS (part, sph)
        WM_TRY(post_arrivals(sph, part, set, incoming + (size_t)(part - sph->parts) * stride));
    WM_TRY(start_exchange(sph));
    return wm_exchange_finish(sph->exchange);
}

wm_status wm_sph_migrate(wm_sph *sph, int set) {
    if (sph->context.partitions->count == 1)
        return WM_OK;
    const size_t pairs = (size_t)sph->part_count * (size_t)sph->context.partitions->count;
    uint64_t *counts = calloc(2 * pairs, sizeof *counts);
    WM_TRY_MEMORY(counts);
    const wm_status status = migrate(sph, set, counts, counts + pairs);
    free(counts);
    return status;
}

wm_status wm_sph_plan_halo(wm_sph *sph, int set) {
    if (sph->context.partitions->count == 1)
        return WM_OK;
    WM_FOR_PARTS (part, sph) {
        wm_sph_set *particles = &part->sets[set];
        WM_TRY(find_routes(part, particles, ROUTE_HALO_SENDS, &particles->sends));
        WM_TRY(find_routes(part, particles, ROUTE_HALO_RECEIVES, &particles->receives));
    }
    return WM_OK;
}

wm_status wm_sph_send_halo(wm_sph *sph, int set) {
    if (sph->context.partitions->count == 1 || sph->halo_under_way == set)
        return WM_OK;
    WM_TRY(wm_sph_await_halo(sph));
    const size_t bytes = wm_sph_row_bytes(sph, set, WM_RECORD);
    WM_FOR_PARTS (part, sph) {
        const wm_sph_routes *routes = &part->sets[set].receives;
        WM_TRY(post_sends(sph, part, set, part->sets[set].written, 1));
        WM_TRY(wm_buffer_reserve(part->inbox, routes->total * bytes, 0));
        for (size_t peer = 0, first = 0; peer < (size_t)part->peer_count; first += routes->counts[peer++])
            if (routes->counts[peer] > 0)
                WM_APPEND(&sph->receives,
                          (wm_message){(int)(part - sph->parts), part->peers[peer], part->inbox,
                                       first * bytes, routes->counts[peer] * bytes});
    }
    WM_TRY(start_exchange(sph));
    sph->halo_under_way = set;
    return WM_OK;
}

wm_status wm_sph_await_halo(wm_sph *sph) {
    const int set = sph->halo_under_way;
    if (set == WM_SPH_NO_HALO)
        return WM_OK;
    sph->halo_under_way = WM_SPH_NO_HALO;
    WM_TRY(wm_exchange_finish(sph->exchange));
    WM_FOR_PARTS (part, sph) {
        const wm_sph_set *particles = &part->sets[set];
        WM_SPH_RUN(particles->program, "unpack_records", particles->receives.total,
                   WM_UNSIGNED("count", particles->receives.total),
                   WM_BUFFER("rows", particles->receives.rows), WM_BUFFER("packed_records", part->inbox),
                   WM_BUFFER("records", particles->current));
    }
    return WM_OK;
}

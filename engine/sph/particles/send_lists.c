#include "engine/device/primitives.h"
#include "engine/sph/particles/particles.h"

#include <stdlib.h>

typedef enum list_kind { LIST_MIGRANTS, LIST_HALO_SENDS, LIST_HALO_RECEIVES } list_kind;

static wm_status choose_peers(const wm_sph *sph, wm_sph_subdomain *sub, int margin, wm_cell_box *boxes) {
    sub->peer_count = 0;
    for (int other = 0; other < sph->context.partitions->count; other++)
        if (other != sub->index && (margin < 0 || wm_sph_boxes_meet(&sph->lattice, &sub->window.owned,
                                                                    &sph->boxes[other], margin))) {
            boxes[sub->peer_count] = sph->boxes[other];
            sub->peers[sub->peer_count++] = other;
        }
    WM_TRY(wm_buffer_reserve(sub->peer_boxes, sub->peer_count * sizeof *boxes, 0));
    return wm_buffer_write(sub->peer_boxes, 0, sub->peer_count * sizeof *boxes, boxes);
}

wm_status wm_sph_choose_peers(wm_sph *sph, int margin) {
    wm_cell_box *boxes = calloc((size_t)sph->context.partitions->count, sizeof *boxes);
    WM_TRY_MEMORY(boxes);
    wm_status status = WM_OK;
    for (int local = 0; local < sph->subdomain_count && status == WM_OK; local++)
        status = choose_peers(sph, &sph->subdomains[local], margin, boxes);
    free(boxes);
    return status;
}

// Counts the list's entries if `rows` is NULL, and otherwise writes them.
static wm_status scan_rows(const wm_sph_particles *own, list_kind kind, wm_buffer *rows) {
    const wm_sph_subdomain *sub = own->sub;
    return WM_SPH_RUN(own, own->program, "list_rows", own->count, WM_SIGNED("kind", kind),
                      WM_UNSIGNED("peer_count", sub->peer_count), WM_BUFFER("peer_boxes", sub->peer_boxes),
                      WM_BUFFER("offsets", sub->slots), WM_BUFFER("peer_totals", sub->tallies),
                      WM_BUFFER("listed_peers", sub->cells), WM_BUFFER("listed_rows", rows));
}

static wm_status list_rows(const wm_sph_particles *own, list_kind kind, wm_sph_row_list *list) {
    const wm_sph_subdomain *sub = own->sub;
    const size_t peers = (size_t)sub->peer_count;
    WM_TRY(wm_buffer_reserve(sub->slots, own->count + 1, 0));
    WM_TRY(wm_sph_clear_tallies(sub, peers));
    WM_TRY(scan_rows(own, kind, NULL));
    WM_TRY(wm_buffer_read(sub->tallies, 0, peers, list->counts));
    list->total = 0;
    for (size_t peer = 0; peer < peers; peer++)
        list->total += list->counts[peer];
    if (list->total == 0)
        return WM_OK;
    int narrow;
    WM_TRY(wm_narrow_to_int(list->total, "the number of particles that leave one device", &narrow));
    WM_TRY(wm_scan(sub->slots, own->count));
    WM_TRY(wm_buffer_reserve(sub->cells, list->total, 0));
    WM_TRY(wm_buffer_reserve(list->rows, list->total, 0));
    WM_TRY(scan_rows(own, kind, list->rows));
    return peers > 1 ? wm_sort(sub->cells, list->rows, list->total, wm_bits_for(peers - 1)) : WM_OK;
}

// Makes room in `box` for the list's rows of one kind, and adds a message for each peer.
static wm_status post(const wm_sph_particles *own, const wm_sph_row_list *list, int kind, wm_buffer *box,
                      wm_sph_messages *messages) {
    const wm_sph_subdomain *sub = own->sub;
    const size_t bytes = own->set->bytes[kind];
    for (size_t peer = 0, first = 0; peer < (size_t)sub->peer_count; first += list->counts[peer++])
        if (list->counts[peer] > 0)
            WM_APPEND(messages, (wm_message){(int)(sub - own->sph->subdomains), sub->peers[peer], box,
                                             first * bytes, list->counts[peer] * bytes});
    return wm_buffer_reserve(box, list->total * bytes, 0);
}

// Packs the rows of the send list. Local fields travel only with migrants.
static wm_status post_sends(wm_sph *sph, const wm_sph_particles *own, bool migrates) {
    wm_buffer *const *outbox = own->sub->outbox;
    for (int kind = 0; kind < (migrates ? WM_ROW_KINDS : 1); kind++)
        WM_TRY(post(own, &own->sends, kind, outbox[kind], &sph->sends));
    return WM_SPH_RUN(own, own->program, "pack_rows", own->sends.total,
                      WM_UNSIGNED("count", own->sends.total), WM_BUFFER("rows", own->sends.rows),
                      WM_BUFFER("halo_fields", own->written),
                      WM_BUFFER("packed_halo_fields", outbox[WM_HALO_FIELDS]),
                      WM_BUFFER("packed_local_fields", migrates ? outbox[WM_LOCAL_FIELDS] : NULL));
}

// A halo that is under way has not left its device yet, and is dropped.
static wm_status start_exchange(wm_sph *sph) {
    const size_t send_count = sph->sends.count, receive_count = sph->receives.count;
    sph->sends.count = sph->receives.count = 0;
    sph->halo_under_way = WM_SPH_NO_HALO;
    return wm_exchange_start(sph->exchange, sph->sends.items, send_count, sph->receives.items, receive_count);
}

static wm_status post_arrivals(wm_sph *sph, wm_sph_subdomain *sub, int set, const uint64_t *incoming) {
    wm_sph_particles *own = &sub->sets[set];
    size_t total = own->count;
    for (int other = 0; other < sph->context.partitions->count; other++)
        total += incoming[other];
    WM_TRY(wm_sph_reserve_rows(own, total));
    for (int kind = 0; kind < WM_ROW_KINDS; kind++) {
        const size_t bytes = own->set->bytes[kind];
        size_t first = own->count;
        for (int other = 0; other < sph->context.partitions->count; first += incoming[other++])
            if (incoming[other] > 0)
                WM_APPEND(&sph->receives, (wm_message){(int)(sub - sph->subdomains), other, own->rows[kind],
                                                       first * bytes, incoming[other] * bytes});
    }
    own->count = total;
    return WM_OK;
}

static wm_status migrate(wm_sph *sph, int set, uint64_t *outgoing, uint64_t *incoming) {
    const size_t stride = (size_t)sph->context.partitions->count;
    WM_FOR_SUBDOMAINS (sub, sph) {
        wm_sph_particles *own = &sub->sets[set];
        WM_TRY(list_rows(own, LIST_MIGRANTS, &own->sends));
        WM_TRY(post_sends(sph, own, true));
        for (int peer = 0; peer < sub->peer_count; peer++)
            outgoing[(size_t)(sub - sph->subdomains) * stride + sub->peers[peer]] = own->sends.counts[peer];
    }
    WM_TRY(wm_exchange_counts(sph->exchange, outgoing, incoming));
    WM_FOR_SUBDOMAINS (sub, sph)
        WM_TRY(post_arrivals(sph, sub, set, incoming + (size_t)(sub - sph->subdomains) * stride));
    WM_TRY(start_exchange(sph));
    return wm_exchange_finish(sph->exchange);
}

wm_status wm_sph_migrate(wm_sph *sph, int set) {
    if (sph->context.partitions->count == 1)
        return WM_OK;
    const size_t pairs = (size_t)sph->subdomain_count * (size_t)sph->context.partitions->count;
    uint64_t *counts = calloc(2 * pairs, sizeof *counts);
    WM_TRY_MEMORY(counts);
    const wm_status status = migrate(sph, set, counts, counts + pairs);
    free(counts);
    return status;
}

wm_status wm_sph_plan_halo(wm_sph *sph, int set) {
    if (sph->context.partitions->count == 1)
        return WM_OK;
    WM_FOR_SUBDOMAINS (sub, sph) {
        wm_sph_particles *own = &sub->sets[set];
        WM_TRY(list_rows(own, LIST_HALO_SENDS, &own->sends));
        WM_TRY(list_rows(own, LIST_HALO_RECEIVES, &own->receives));
    }
    return WM_OK;
}

wm_status wm_sph_send_halo(wm_sph *sph, int set) {
    if (sph->context.partitions->count == 1 || sph->halo_under_way == set)
        return WM_OK;
    WM_TRY(wm_sph_await_halo(sph));
    WM_FOR_SUBDOMAINS (sub, sph) {
        const wm_sph_particles *own = &sub->sets[set];
        WM_TRY(post_sends(sph, own, false));
        WM_TRY(post(own, &own->receives, WM_HALO_FIELDS, sub->inbox, &sph->receives));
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
    if (sph->moved_sets >> set & 1)
        wm_sph_outdate_lists(sph);
    sph->moved_sets &= ~(1U << set);
    WM_FOR_SUBDOMAINS (sub, sph) {
        const wm_sph_particles *own = &sub->sets[set];
        WM_TRY(WM_SPH_RUN(own, own->program, "unpack_rows", own->receives.total,
                          WM_UNSIGNED("count", own->receives.total), WM_BUFFER("rows", own->receives.rows),
                          WM_BUFFER("packed_halo_fields", sub->inbox)));
    }
    return WM_OK;
}

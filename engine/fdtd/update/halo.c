#include "engine/fdtd/update/halo.h"

#include <stdlib.h>

enum { DIRECTIONS = 27, NOWHERE = 13 };

// The partition that lies in a direction, or -1. Opposite directions add up to DIRECTIONS - 1.
static int neighbour_towards(const wm_fdtd_plan *plan, int partition, int direction) {
    const int step[3] = {direction % 3 - 1, direction / 3 % 3 - 1, direction / 9 - 1};
    return direction == NOWHERE ? -1 : wm_fdtd_neighbour(&plan->grid, &plan->decomposition, partition, step);
}

// The outermost own cells in a direction, or with `beyond` the ghosts there.
static wm_fdtd_box rim_towards(wm_fdtd_box box, int direction, int beyond) {
    for (int axis = 0; axis < 3; axis++, direction /= 3)
        if (direction % 3 != 1) {
            box.first[axis] = direction % 3 == 0 ? box.first[axis] - beyond : box.end[axis] - 1 + beyond;
            box.end[axis] = box.first[axis] + 1;
        }
    return box;
}

// Beyond a Bloch side the rounding errors of H would add up, and drive a current that builds up charge.
unsigned wm_fdtd_halo_components(const wm_fdtd_grid *grid) {
    return wm_fdtd_is_complex(grid) ? grid->components : grid->components & WM_FDTD_ELECTRIC_MASK;
}

size_t wm_fdtd_halo_points(const wm_fdtd_plan *plan, int partition) {
    size_t count = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        const int peer = neighbour_towards(plan, partition, direction);
        const wm_fdtd_box rim =
            rim_towards(wm_fdtd_partition_box(&plan->decomposition, partition), direction, 0);
        count += peer >= 0 && peer != partition ? wm_fdtd_box_count(&rim) : 0;
    }
    return count;
}

// What is sent in a direction arrives in the peer's ghosts on the opposite side, so both list it in this
// order.
static wm_status list_values(const wm_fdtd_subdomain *subdomain, int partition, int peer, bool ghosts,
                             wm_fdtd_addresses *addresses) {
    const wm_fdtd_plan *plan = subdomain->plan;
    for (int travel = 0; travel < DIRECTIONS; travel++) {
        const int direction = ghosts ? DIRECTIONS - 1 - travel : travel;
        if (neighbour_towards(plan, partition, direction) != peer)
            continue;
        const wm_fdtd_box rim = rim_towards(subdomain->layout->own, direction, ghosts);
        WM_FOR_COMPONENTS (component, wm_fdtd_halo_components(&plan->grid))
            WM_FOR_EACH_INDEX(index, rim) {
                WM_APPEND(addresses, wm_fdtd_address(subdomain->layout, component, index));
            }
    }
    return WM_OK;
}

static wm_status list_messages(wm_fdtd_halo *halo, const wm_fdtd_subdomain *subdomain, int local,
                               wm_fdtd_addresses *sources, wm_fdtd_addresses *targets) {
    const int partition = subdomain->plan->context.partitions->first + local;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        const int peer = neighbour_towards(subdomain->plan, partition, direction);
        bool listed = peer < 0 || peer == partition;
        for (int earlier = 0; earlier < direction; earlier++)
            listed |= neighbour_towards(subdomain->plan, partition, earlier) == peer;
        if (listed)
            continue;
        const size_t sent = sources->count, received = targets->count;
        WM_TRY(list_values(subdomain, partition, peer, false, sources));
        WM_TRY(list_values(subdomain, partition, peer, true, targets));
        WM_APPEND(&halo->sends, (wm_message){local, peer, NULL, sent, sources->count - sent});
        WM_APPEND(&halo->receives, (wm_message){local, peer, NULL, received, targets->count - received});
    }
    return WM_OK;
}

static wm_status prepare_subdomain(wm_fdtd_halo *halo, wm_fdtd_subdomain *subdomain, int local) {
    const int partition = subdomain->plan->context.partitions->first + local;
    const size_t first_message = halo->sends.count;
    WM_SCOPED(wm_list_free) wm_fdtd_addresses sources = {0};
    WM_SCOPED(wm_list_free) wm_fdtd_addresses targets = {0};
    WM_SCOPED(wm_list_free) wm_fdtd_addresses wrap_targets = {0};
    WM_TRY(list_messages(halo, subdomain, local, &sources, &targets));
    WM_TRY(list_values(subdomain, partition, partition, false, &sources));
    WM_TRY(list_values(subdomain, partition, partition, true, &wrap_targets));
    wm_fdtd_ghosts *ghosts = &subdomain->ghosts;
    ghosts->wrapped = wrap_targets.count;
    ghosts->sent = sources.count - ghosts->wrapped;
    ghosts->received = targets.count;
    WM_TRY(wm_fdtd_upload(subdomain, "halo sources", WM_U64, sources.count, sources.items, &ghosts->sources));
    WM_TRY(wm_fdtd_upload(subdomain, "periodic ghosts", WM_U64, ghosts->wrapped, wrap_targets.items,
                          &ghosts->wrap_targets));
    WM_TRY(
        wm_fdtd_upload(subdomain, "halo ghosts", WM_U64, ghosts->received, targets.items, &ghosts->targets));
    WM_TRY(wm_fdtd_upload_reals(subdomain, "outgoing halo", ghosts->sent, NULL, &ghosts->outgoing));
    WM_TRY(wm_fdtd_upload_reals(subdomain, "incoming halo", ghosts->received, NULL, &ghosts->incoming));
    for (size_t message = first_message; message < halo->sends.count; message++) {
        halo->sends.items[message].buffer = ghosts->outgoing;
        halo->receives.items[message].buffer = ghosts->incoming;
    }
    return WM_OK;
}

wm_status wm_fdtd_halo_open(wm_fdtd_subdomain *subdomains, int count, wm_fdtd_halo *halo) {
    const wm_partitions *partitions = subdomains->plan->context.partitions;
    *halo = (wm_fdtd_halo){.subdomains = subdomains, .subdomain_count = count};
    for (int index = 0; index < count; index++)
        WM_TRY(prepare_subdomain(halo, &subdomains[index], index % partitions->local_count));
    return partitions->count > 1 ? wm_exchange_create(partitions, &halo->exchange) : WM_OK;
}

void wm_fdtd_halo_close(wm_fdtd_halo *halo) {
    wm_exchange_destroy(halo->exchange);
    free(halo->sends.items);
    free(halo->receives.items);
    *halo = (wm_fdtd_halo){0};
}

wm_status wm_fdtd_halo_start(wm_fdtd_halo *halo) {
    WM_FOR_EACH_SUBDOMAIN(subdomain, halo) {
        const wm_fdtd_ghosts *ghosts = &subdomain->ghosts;
        const size_t count = ghosts->sent + ghosts->wrapped;
        WM_TRY(WM_FDTD_LAUNCH(subdomain, "pack_halo", wm_range_of(count),
                              WM_BUFFER("addresses", ghosts->sources),
                              WM_BUFFER("targets", ghosts->wrap_targets), WM_UNSIGNED("sent", ghosts->sent),
                              WM_UNSIGNED("count", count), WM_BUFFER("message", ghosts->outgoing)));
    }
    if (!halo->exchange)
        return WM_OK;
    WM_TRY(wm_exchange_start(halo->exchange, halo->sends.items, halo->sends.count, halo->receives.items,
                             halo->receives.count));
    halo->under_way = true;
    return WM_OK;
}

wm_status wm_fdtd_halo_finish(wm_fdtd_halo *halo) {
    if (!halo->under_way)
        return WM_OK;
    halo->under_way = false;
    WM_TRY(wm_exchange_finish(halo->exchange));
    WM_FOR_EACH_SUBDOMAIN(subdomain, halo) {
        const wm_fdtd_ghosts *ghosts = &subdomain->ghosts;
        WM_TRY(WM_FDTD_LAUNCH(subdomain, "unpack_halo", wm_range_of(ghosts->received),
                              WM_BUFFER("addresses", ghosts->targets), WM_UNSIGNED("count", ghosts->received),
                              WM_BUFFER("message", ghosts->incoming)));
    }
    return WM_OK;
}

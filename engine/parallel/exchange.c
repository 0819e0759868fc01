// All messages from one partition to another travel as one parcel between the two stagings. Those of a
// partition to itself stay on its device, and never make the host wait.
#include "engine/parallel/exchange.h"

#include "engine/device/staging.h"
#include "engine/util/list.h"

#include <stdlib.h>
#include <string.h>

// The bytes between a local partition and one peer, within the local partition's staging.
typedef struct route {
    size_t offset, bytes;
} route;

typedef struct direction {
    WM_LIST(wm_message) messages;
    WM_LIST(wm_parcel) parcels;
    wm_staging **stagings; // by local partition
    route *routes;         // by local partition, then peer
} direction;

struct wm_exchange {
    const wm_partitions *partitions;
    wm_arena arena;
    direction out, in;
    wm_buffer **loops; // by local partition: its messages to itself pass through it
    uint64_t *counts;  // by peer, then local partition
    uint64_t bytes_sent;
    bool is_started;
};

static size_t route_count(const wm_partitions *partitions) {
    return (size_t)partitions->local_count * (size_t)partitions->count;
}

static route *route_of(const wm_partitions *partitions, const direction *side, int local, int peer) {
    return &side->routes[(size_t)local * (size_t)partitions->count + (size_t)peer];
}

static wm_status create_direction(const wm_partitions *partitions, wm_arena *arena, direction *side) {
    WM_TAKE(arena, side->stagings, partitions->local_count);
    WM_TAKE(arena, side->routes, route_count(partitions));
    for (int local = 0; local < partitions->local_count; local++)
        WM_TRY(wm_staging_create(partitions->devices[local], 0, &side->stagings[local]));
    return WM_OK;
}

static void destroy_direction(const wm_partitions *partitions, direction *side) {
    for (int local = 0; side->stagings && local < partitions->local_count; local++)
        wm_staging_destroy(side->stagings[local]);
    free(side->messages.items);
    free(side->parcels.items);
}

static wm_status allocate(const wm_partitions *partitions, wm_exchange *exchange) {
    exchange->partitions = partitions;
    WM_TAKE(&exchange->arena, exchange->counts, route_count(partitions));
    WM_TAKE(&exchange->arena, exchange->loops, partitions->local_count);
    for (int local = 0; local < partitions->local_count; local++)
        WM_TRY(
            wm_buffer_create(partitions->devices[local], "exchange", WM_BYTES, 0, &exchange->loops[local]));
    WM_TRY(create_direction(partitions, &exchange->arena, &exchange->out));
    return create_direction(partitions, &exchange->arena, &exchange->in);
}

wm_status wm_exchange_create(const wm_partitions *partitions, wm_exchange **exchange) {
    *exchange = calloc(1, sizeof **exchange);
    WM_TRY_MEMORY(*exchange);
    const wm_status status = allocate(partitions, *exchange);
    if (status != WM_OK) {
        wm_exchange_destroy(*exchange);
        *exchange = NULL;
    }
    return status;
}

void wm_exchange_destroy(wm_exchange *exchange) {
    if (!exchange)
        return;
    destroy_direction(exchange->partitions, &exchange->out);
    destroy_direction(exchange->partitions, &exchange->in);
    for (int local = 0; exchange->loops && local < exchange->partitions->local_count; local++)
        wm_buffer_destroy(exchange->loops[local]);
    wm_arena_free(&exchange->arena);
    free(exchange);
}

static size_t message_bytes(const wm_message *message) {
    return message->count * wm_type_size(wm_buffer_type(message->buffer));
}

// Keeps the messages that are not empty, and adds up their bytes by route.
static wm_status take_messages(const wm_partitions *partitions, direction *side, const wm_message *messages,
                               size_t count) {
    memset(side->routes, 0, route_count(partitions) * sizeof *side->routes);
    side->messages.count = 0;
    for (size_t index = 0; index < count; index++) {
        const wm_message *message = &messages[index];
        if (message->count == 0)
            continue;
        if (message->local < 0 || message->local >= partitions->local_count || message->peer < 0 ||
            message->peer >= partitions->count)
            return wm_fail("there is no route between local partition %d and partition %d", message->local,
                           message->peer);
        WM_APPEND(&side->messages, *message);
        route_of(partitions, side, message->local, message->peer)->bytes += message_bytes(message);
    }
    return WM_OK;
}

static wm_status lay_out(const wm_partitions *partitions, direction *side) {
    for (int local = 0; local < partitions->local_count; local++) {
        size_t bytes = 0;
        for (int peer = 0; peer < partitions->count; peer++) {
            if (peer == partitions->first + local)
                continue;
            route *way = route_of(partitions, side, local, peer);
            way->offset = bytes;
            bytes += way->bytes;
        }
        if (bytes > 0)
            WM_TRY(wm_staging_reserve(side->stagings[local], bytes));
    }
    return WM_OK;
}

// Both ends list their parcels by source and then by destination, which is how they match.
static wm_status list_parcels(const wm_partitions *partitions, direction *side, bool outgoing) {
    side->parcels.count = 0;
    for (int source = 0; source < (outgoing ? partitions->local_count : partitions->count); source++) {
        for (int target = 0; target < (outgoing ? partitions->count : partitions->local_count); target++) {
            const int local = outgoing ? source : target, peer = outgoing ? target : source;
            const route *way = route_of(partitions, side, local, peer);
            char *data = wm_staging_data(side->stagings[local]);
            if (way->bytes > 0 && peer != partitions->first + local)
                WM_APPEND(&side->parcels,
                          (wm_parcel){partitions->owner[peer], data + way->offset, way->bytes});
        }
    }
    return WM_OK;
}

// Queues each message between its buffer and its place on the route, and uses up the routes' offsets.
static wm_status queue_messages(const wm_exchange *exchange, const direction *side, bool outgoing) {
    const wm_partitions *partitions = exchange->partitions;
    for (size_t index = 0; index < side->messages.count; index++) {
        const wm_message *message = &side->messages.items[index];
        route *way = route_of(partitions, side, message->local, message->peer);
        wm_staging *staging = side->stagings[message->local];
        wm_buffer *loop = exchange->loops[message->local], *buffer = message->buffer;
        const size_t bytes = message_bytes(message);
        if (message->peer == partitions->first + message->local)
            WM_TRY(outgoing ? wm_buffer_copy(loop, way->offset, buffer, message->first, message->count)
                            : wm_buffer_copy(buffer, message->first, loop, way->offset, bytes));
        else
            WM_TRY(outgoing
                       ? wm_staging_download(staging, way->offset, buffer, message->first, message->count)
                       : wm_staging_upload(staging, way->offset, buffer, message->first, message->count));
        way->offset += bytes;
    }
    return WM_OK;
}

static wm_status reserve_loops(const wm_exchange *exchange) {
    const wm_partitions *partitions = exchange->partitions;
    for (int local = 0; local < partitions->local_count; local++) {
        const int self = partitions->first + local;
        const size_t bytes = route_of(partitions, &exchange->out, local, self)->bytes;
        if (bytes != route_of(partitions, &exchange->in, local, self)->bytes)
            return wm_fail("what partition %d sends to itself differs from what it expects", self);
        WM_TRY(wm_buffer_reserve(exchange->loops[local], bytes, 0));
    }
    return WM_OK;
}

static wm_status flush_devices(const wm_partitions *partitions) {
    for (int local = 0; partitions->count > 1 && local < partitions->local_count; local++)
        WM_TRY(wm_device_flush(partitions->devices[local]));
    return WM_OK;
}

static wm_status transfer_messages(const wm_exchange *exchange, const direction *side, bool outgoing) {
    WM_TRY(queue_messages(exchange, side, outgoing));
    WM_TRY(flush_devices(exchange->partitions));
    for (int local = 0; local < exchange->partitions->local_count; local++)
        WM_TRY(wm_staging_wait(side->stagings[local]));
    return WM_OK;
}

wm_status wm_exchange_start(wm_exchange *exchange, const wm_message *sends, size_t send_count,
                            const wm_message *receives, size_t receive_count) {
    const wm_partitions *partitions = exchange->partitions;
    exchange->is_started = false;
    WM_TRY(take_messages(partitions, &exchange->out, sends, send_count));
    WM_TRY(take_messages(partitions, &exchange->in, receives, receive_count));
    WM_TRY(reserve_loops(exchange));
    WM_TRY(lay_out(partitions, &exchange->out));
    WM_TRY(list_parcels(partitions, &exchange->out, true));
    for (int local = 0; partitions->count > 1 && local < partitions->local_count; local++) {
        WM_TRY(wm_staging_fork(exchange->out.stagings[local]));
        WM_TRY(wm_staging_fork(exchange->in.stagings[local]));
    }
    exchange->is_started = true;
    return flush_devices(partitions);
}

wm_status wm_exchange_finish(wm_exchange *exchange) {
    const wm_partitions *partitions = exchange->partitions;
    direction *out = &exchange->out, *in = &exchange->in;
    if (!exchange->is_started)
        return wm_fail("an exchange was finished before it was started");
    exchange->is_started = false;
    WM_TRY(flush_devices(partitions));
    WM_TRY(lay_out(partitions, in));
    WM_TRY(list_parcels(partitions, in, false));
    WM_TRY(transfer_messages(exchange, out, true));
    WM_TRY(wm_ranks_swap(partitions->ranks, out->parcels.items, out->parcels.count, in->parcels.items,
                         in->parcels.count));
    for (size_t index = 0; index < out->parcels.count; index++)
        exchange->bytes_sent += out->parcels.items[index].bytes;
    return transfer_messages(exchange, in, false);
}

wm_status wm_exchange_counts(wm_exchange *exchange, const uint64_t *outgoing, uint64_t *incoming) {
    const wm_partitions *partitions = exchange->partitions;
    const size_t count = (size_t)partitions->count, local_count = (size_t)partitions->local_count;
    wm_parcel *sends = calloc((local_count + 1) * count, sizeof *sends);
    WM_TRY_MEMORY(sends);
    wm_parcel *receives = sends + local_count * count;
    size_t send_count = 0;
    for (size_t index = 0; index < local_count * count; index++) {
        const size_t peer = index % count;
        if (peer == 0 || partitions->owner[peer] != partitions->owner[peer - 1])
            sends[send_count++] = (wm_parcel){partitions->owner[peer], (void *)(outgoing + index), 0};
        sends[send_count - 1].bytes += sizeof *outgoing;
    }
    for (size_t peer = 0; peer < count; peer++)
        receives[peer] = (wm_parcel){partitions->owner[peer], exchange->counts + peer * local_count,
                                     local_count * sizeof *incoming};
    const wm_status status = wm_ranks_swap(partitions->ranks, sends, send_count, receives, count);
    free(sends);
    for (size_t index = 0; status == WM_OK && index < local_count * count; index++)
        incoming[index] = exchange->counts[index % count * local_count + index / count];
    return status;
}

uint64_t wm_exchange_bytes_sent(const wm_exchange *exchange) {
    return exchange->bytes_sent;
}

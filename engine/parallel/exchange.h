// Moves bytes between the device buffers of partitions, within a rank or between ranks.
#pragma once

#include "engine/parallel/partitions.h"

typedef struct wm_exchange wm_exchange;

// Messages between two partitions match in the order listed. A partition may send to itself.
typedef struct wm_message {
    int local; // among this rank's partitions
    int peer;  // among all partitions
    wm_buffer *buffer;
    size_t first, count; // in the buffer's elements; the count may be 0
} wm_message;

wm_status wm_exchange_create(const wm_partitions *partitions, wm_exchange **exchange);
void wm_exchange_destroy(wm_exchange *exchange);

// Copies both lists. The sends are what the work queued so far leaves. Work queued before wm_exchange_finish
// overlaps the transfer, and must leave the messages' buffers alone.
wm_status wm_exchange_start(wm_exchange *exchange, const wm_message *sends, size_t send_count,
                            const wm_message *receives, size_t receive_count);
// Among the peers. Work queued afterwards sees the received data.
wm_status wm_exchange_finish(wm_exchange *exchange);

// Collective. `outgoing[local * partitions->count + peer]` arrives in the peer's `incoming`, which is laid
// out the same way.
wm_status wm_exchange_counts(wm_exchange *exchange, const uint64_t *outgoing, uint64_t *incoming);
// The bytes that this rank has sent to other partitions so far.
uint64_t wm_exchange_bytes_sent(const wm_exchange *exchange);

// A pool lets many threads run small simulations on one device. A launch costs more than a small kernel, so
// it merges those of all threads. Each thread has a *seat*: a device like any other, which gives the same
// bits.
#pragma once

#include "engine/device/device.h"

typedef struct wm_pool wm_pool;

// Sets `seat_bytes` of the device's memory aside for each seat. One seat at a time may go beyond that, and
// then launches alone; a second waits for it. Do not use `device` itself while the pool is open.
wm_status wm_pool_open(wm_device *device, size_t seat_count, size_t seat_bytes, wm_pool **pool);
// Takes NULL, and closes the seats too.
void wm_pool_close(wm_pool *pool);
wm_device *wm_pool_seat(const wm_pool *pool, size_t index);

typedef struct wm_pool_tally {
    uint64_t commands; // launches and transfers of the seats that were merged
    uint64_t launches; // that these became
    uint64_t lone_launches;
} wm_pool_tally;

// While no seat is at work.
wm_pool_tally wm_pool_count(const wm_pool *pool);

// A partition is one device's share of the domain. A rank owns one or more, numbered consecutively.
#pragma once

#include "engine/device/buffer.h"
#include "engine/parallel/ranks.h"

typedef struct wm_partitions {
    wm_ranks *ranks;
    int count;           // over all ranks
    int first;           // this rank's first
    int local_count;     // this rank's
    wm_device **devices; // one for each of this rank's
    int *owner;          // the rank of each partition
    double *speed;       // of each partition's device, relative; all 1 where the devices are alike
    wm_arena arena;
} wm_partitions;

// Collective. Opens one device for each specification, or the default device if there are none.
wm_status wm_partitions_open(wm_ranks *ranks, const char *const *specifications, size_t count,
                             wm_partitions *partitions);
void wm_partitions_close(wm_partitions *partitions);
// The sum over `count` partitions.
static inline double wm_partitions_speed(const wm_partitions *partitions, int first, int count) {
    double speed = 0;
    for (int index = first; index < first + count; index++)
        speed += partitions->speed[index];
    return speed;
}

// Waits for this rank's devices.
wm_status wm_partitions_finish(const wm_partitions *partitions);
// Refuses, naming both sizes and then `advice`, if this rank's partition `local` cannot hold `bytes` in all
// or one buffer of `largest_buffer` bytes.
wm_status wm_partitions_require_memory(const wm_partitions *partitions, int local, double bytes,
                                       double largest_buffer, wm_location where, const char *advice);

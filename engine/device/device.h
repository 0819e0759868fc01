// OpenCL devices. Each has one in-order queue, which all calls on its buffers and kernels use.
#pragma once

#include "engine/util/numbers.h"
#include "engine/util/text.h"

typedef struct wm_device wm_device;

typedef struct wm_device_info {
    char name[256];
    char platform[128];
    char driver[128];
    bool is_gpu;
    bool prefers_many_items; // short ones, as a GPU does; llvmpipe too runs them side by side in vector lanes
    bool has_double;
    bool shares_host_memory;
    uint64_t memory_bytes;
    uint64_t largest_buffer_bytes;
    uint64_t local_bytes; // that a kernel may count on
    unsigned compute_units;
    unsigned compute_capability; // the major one of an NVIDIA GPU; 0 elsewhere
    unsigned megahertz;
    unsigned float_lanes; // the native vector width; 1 on a GPU
    size_t largest_group;
    size_t longest_group[3];  // along each axis
    size_t usual_group;       // of a launch that names none, unless the kernel allows fewer
    void *handle;             // the driver's
    int index;                // in the list of all devices
    uint64_t memory_identity; // equal for devices of one host that use the same memory
    int sharers;              // how many partitions on this host use the same memory, this one included
} wm_device_info;

// Sizes PoCL's thread pool from the affinity mask and the ranks on this host. Call it before MPI starts.
void wm_device_prepare_process(void);

// All devices of this host, in the order that `--device` counts them. Fails if there are none. Free `*infos`.
wm_status wm_device_list(wm_device_info **infos, size_t *count);
// The entry of such a list that wm_device_open takes, and how many of the host's ranks share its memory if
// all of them give this specification.
wm_status wm_device_choose(const wm_device_info *infos, size_t count, const char *specification,
                           int host_rank, int host_ranks, size_t *chosen, int *sharers);

// `specification` is what `--device` takes, or NULL for the default. The place of this rank among those
// on its host shares out the GPUs.
wm_status wm_device_open(const char *specification, int host_rank, int host_ranks, wm_device **device);
// Takes NULL. Destroy the device's buffers and stagings first.
void wm_device_close(wm_device *device);
const wm_device_info *wm_device_describe(const wm_device *device);
// For a caller that knows what the other ranks have opened.
void wm_device_set_sharers(wm_device *device, int sharers);
// Refuses WM_F64 on a device without double precision.
wm_status wm_device_require_precision(const wm_device_info *info, wm_type precision);

// Sends queued work to the device without waiting.
wm_status wm_device_flush(wm_device *device);
// Waits for all queued work.
wm_status wm_device_finish(wm_device *device);

// The most bytes that buffers have held at once since the last reset.
uint64_t wm_device_peak_bytes(const wm_device *device);
// The most that a model has said it will need since then.
uint64_t wm_device_planned_bytes(const wm_device *device);
void wm_device_plan_bytes(wm_device *device, double bytes);
void wm_device_reset_peak(wm_device *device);

// Profiling is off until started. The report drains the device and appends the time per kernel.
wm_status wm_device_start_profile(wm_device *device);
wm_status wm_device_report_profile(wm_device *device, wm_text *report);

// The ceilings of a device: memory bandwidth, host transfers, latency, scan and sort.
#pragma once

#include "engine/device/device.h"

// Appends one row for each figure.
wm_status wm_bench_ceilings(wm_device *device, wm_text *output);
// Read plus written, by a copy too large for the caches.
wm_status wm_bench_bandwidth(wm_device *device, double *bytes_per_second);

// Short timings of a device, for sharing out work and for `wavemote bench`.
#pragma once

#include "engine/device/device.h"

typedef wm_status wm_timed_work(void *context);

// The seconds that one call of `work` takes, device drained: the best of a few rounds that last about
// `patience` seconds together.
wm_status wm_measure(wm_device *device, wm_timed_work *work, void *context, double patience, double *seconds);

// The seconds that a kernel takes to copy `bytes`, a multiple of 16.
wm_status wm_measure_copy(wm_device *device, size_t bytes, double patience, double *seconds);

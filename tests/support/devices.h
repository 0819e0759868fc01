// The device that tests run on: the default one, or the one that WAVEMOTE_TEST_DEVICE names.
#pragma once

#include "engine/device/kernel.h"
#include "tests/support/suite.h"

// What to give `--device`, or NULL for the default.
const char *test_device_specification(void);

// These end the test when they fail.
// A device of its own, which the caller closes.
wm_device *open_test_device(void);
// One device for the whole program, so that its tests share their kernels.
wm_device *shared_test_device(void);
// `values` may be NULL.
wm_buffer *create_test_buffer(wm_device *device, wm_type type, size_t count, const void *values);
wm_kernel *build_test_kernel(wm_device *device, const char *source, wm_type precision, const char *name);

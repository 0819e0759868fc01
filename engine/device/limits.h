// What OpenCL 1.2 guarantees of every device. Kernels are held to it even where the device allows more, so
// that a test on one device speaks for all. Only this folder includes it.
#pragma once

#include "engine/device/parameter.h"

enum {
    WM_MOST_ARGUMENT_BYTES = 1024,
    WM_MOST_CONSTANT_ARGUMENTS = 8,
    WM_MOST_CONSTANT_BYTES = 64 << 10,
    WM_MOST_LOCAL_BYTES = 32 << 10
};

// For a new kernel.
wm_status wm_limits_check_kernel(const wm_device *device, cl_kernel kernel, const wm_parameter *parameters,
                                 size_t count);
// For a launch, since only the arguments tell the sizes of structs and buffers.
wm_status wm_limits_check_arguments(const wm_device *device, const wm_parameter *parameters, size_t count);

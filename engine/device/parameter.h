// One parameter of a kernel: its type, and the value that it holds. Only this folder includes it.
#pragma once

#include "engine/device/opencl.h"

typedef struct wm_parameter {
    cl_kernel kernel;
    cl_uint index;
    char name[128];
    char type_name[128];
    bool is_pointer, is_constant, is_restrict, is_volatile, is_writable;
    wm_type element; // WM_BYTES for a struct, void or an unknown typedef
    bool is_signed;
    size_t lanes;
    uint64_t launch; // the last one that named it
    // What the driver holds, so that an unchanged argument costs no call. For a pointer, the buffer's serial.
    void *held;
    size_t held_size;
    const wm_buffer *buffer; // of the launch under way, or NULL
} wm_parameter;

wm_status wm_parameter_describe(const wm_program *program, cl_kernel kernel, cl_uint index,
                                wm_parameter *parameter);
wm_status wm_parameter_bind(const wm_device *device, wm_parameter *parameter, const wm_argument *argument);
// A seat only keeps the value that is bound. This gives it to the driver, for a launch that is not merged.
wm_status wm_parameter_send(const wm_device *device, const wm_parameter *parameter);

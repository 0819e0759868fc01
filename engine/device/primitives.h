// Scan and sort, for up to 2^31 elements. The device keeps their programs and scratch memory.
#pragma once

#include "engine/device/buffer.h"

// The kernels for GPUs are written for these sizes.
enum { WM_PRIMITIVE_GROUP = 256, WM_PRIMITIVE_TILE = 2048, WM_SORT_DIGIT_BITS = 8 };

// Queued. The exclusive prefix sum of `count` WM_U32 values, in place; element `count` gets the total.
wm_status wm_scan(wm_buffer *values, size_t count);

// Queued. A stable sort of WM_U32 or WM_U64 keys below 2^key_bits with their WM_U32 values, in place.
wm_status wm_sort(wm_buffer *keys, wm_buffer *values, size_t count, int key_bits);

// Frees the scratch memory that these have grown.
void wm_primitives_trim(wm_device *device);

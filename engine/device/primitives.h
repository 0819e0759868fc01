// Reduce, scan and sort, for up to 2^31 elements. The device keeps their programs and scratch memory.
#pragma once

#include "engine/device/buffer.h"

typedef enum wm_reduction { WM_SUM, WM_MINIMUM, WM_MAXIMUM } wm_reduction;

// Waits, and writes one element of the buffer's type: the identity if `count` is 0. Sums of floats are
// exact until the final rounding, so they do not depend on the order. Sums of integers wrap. NaN spreads.
wm_status wm_reduce(const wm_buffer *values, size_t count, wm_reduction reduction, void *result);

// Queued. The exclusive prefix sum of `count` WM_U32 values, in place; element `count` gets the total.
wm_status wm_scan(wm_buffer *values, size_t count);

// Queued. A stable sort of WM_U32 or WM_U64 keys below 2^key_bits with their WM_U32 values, in place.
wm_status wm_sort(wm_buffer *keys, wm_buffer *values, size_t count, int key_bits);

// Frees the scratch memory that these have grown.
void wm_primitives_trim(wm_device *device);

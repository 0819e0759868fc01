// The kernels and scratch memory that a device keeps for scan and sort.
#pragma once

#include "engine/device/opencl.h"
#include "engine/device/primitives.h"

// The kernels for GPUs are written for these sizes.
enum { WM_PRIMITIVE_GROUP = 256, WM_PRIMITIVE_TILE = 2048, WM_SORT_DIGIT_BITS = 8 };

enum { WM_SCRATCH_SUMS, WM_SCRATCH_PLACES, WM_SCRATCH_KEYS, WM_SCRATCH_VALUES, WM_SCRATCH_COUNT };

struct wm_primitives {
    bool grouped; // whether work-items cooperate through local memory, as suits a GPU
    size_t group;
    size_t most_spans;
    wm_kernel *sum_spans, *scan_spans, *count_digits, *scatter;
    wm_buffer *scratch[WM_SCRATCH_COUNT];
};

// An array cut into spans, one for each work-group.
typedef struct wm_spans {
    size_t count, length;
} wm_spans;

// Checks that the buffer holds `count` elements and that 32-bit indices reach them, and builds the kernels.
wm_status wm_primitives_prepare(const wm_buffer *buffer, size_t count, wm_primitives **primitives);
// Cuts `count` elements, at least 1, into spans of whole tiles and at least `shortest` elements.
wm_spans wm_primitives_cut(const wm_primitives *primitives, size_t count, size_t shortest);

static inline wm_range wm_primitives_range(const wm_primitives *primitives, size_t groups) {
    return (wm_range){.items = {groups * primitives->group}, .group = {primitives->group}};
}

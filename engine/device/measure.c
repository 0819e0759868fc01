#include "engine/device/measure.h"

#include "engine/device/kernel.h"
#include "engine/util/clock.h"
#include "engine/util/scoped.h"

enum { ROUNDS = 4, BYTES_PER_ITEM = 16 };

static wm_status time_calls(wm_device *device, wm_timed_work *work, void *context, size_t calls,
                            double *seconds) {
    const double start = wm_wall_seconds();
    for (size_t call = 0; call < calls; call++)
        WM_TRY(work(context));
    WM_TRY(wm_device_finish(device));
    *seconds = (wm_wall_seconds() - start) / (double)calls;
    return WM_OK;
}

wm_status wm_measure(wm_device *device, wm_timed_work *work, void *context, double patience,
                     double *seconds) {
    // The first call compiles and touches memory; the second tells how many fill a round.
    WM_TRY(time_calls(device, work, context, 1, seconds));
    WM_TRY(time_calls(device, work, context, 1, seconds));
    for (int round = 0; round < ROUNDS; round++) {
        const size_t calls = (size_t)(patience / ROUNDS / WM_MAX(*seconds, 1e-6));
        double each = 0;
        WM_TRY(time_calls(device, work, context, WM_MAX(calls, 1), &each));
        *seconds = WM_MIN(*seconds, each);
    }
    return WM_OK;
}

typedef struct copying {
    wm_kernel *kernel;
    wm_buffer *from, *to;
    size_t items;
} copying;

static wm_status launch_copy(void *context) {
    const copying *copy = context;
    return WM_LAUNCH(copy->kernel, wm_range_of(copy->items), WM_BUFFER("from", copy->from),
                     WM_BUFFER("to", copy->to));
}

static void release_copy(copying *copy) {
    wm_buffer_destroy(copy->from);
    wm_buffer_destroy(copy->to);
}

wm_status wm_measure_copy(wm_device *device, size_t bytes, double patience, double *seconds) {
    WM_SCOPED(wm_text_free) wm_text source = {0};
    WM_SCOPED(release_copy) copying copy = {.items = bytes / BYTES_PER_ITEM};
    wm_program *program = NULL;
    WM_TRY(wm_source_append(&source, "primitives/copy.cl"));
    WM_TRY(wm_program_build(device, "copy", &source, WM_F32, &program));
    WM_TRY(wm_program_kernel(program, "copy", &copy.kernel));
    const size_t padded = BYTES_PER_ITEM * wm_round_up(copy.items, wm_device_describe(device)->usual_group);
    WM_TRY(wm_buffer_create(device, "copy source", WM_BYTES, padded, &copy.from));
    WM_TRY(wm_buffer_create(device, "copy target", WM_BYTES, padded, &copy.to));
    WM_TRY(wm_buffer_zero(copy.from, 0, padded));
    return wm_measure(device, launch_copy, &copy, patience, seconds);
}

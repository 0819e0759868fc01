// Device time by kernel, from the events of the queue.
#include "engine/device/opencl.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PENDING = 2048 };

typedef struct profile_row {
    const char *label;
    uint64_t calls;
    double seconds;
} profile_row;

struct wm_profile {
    WM_LIST(profile_row) rows;
    struct {
        const char *label;
        cl_event event; // NULL if the command was not queued
    } pending[MOST_PENDING];
    size_t oldest, pending_count;
    bool incomplete;
};

static wm_status add_time(wm_profile *profile, const char *label, double seconds) {
    size_t index = 0;
    while (index < profile->rows.count && strcmp(profile->rows.items[index].label, label) != 0)
        index++;
    if (index == profile->rows.count)
        WM_APPEND(&profile->rows, (profile_row){.label = label});
    profile->rows.items[index].calls++;
    profile->rows.items[index].seconds += seconds;
    return WM_OK;
}

static void collect_oldest(wm_profile *profile) {
    cl_event event = profile->pending[profile->oldest].event;
    const char *label = profile->pending[profile->oldest].label;
    profile->oldest = (profile->oldest + 1) % MOST_PENDING;
    profile->pending_count--;
    if (!event)
        return;
    cl_ulong start = 0, end = 0;
    if (clWaitForEvents(1, &event) != CL_SUCCESS ||
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL) !=
            CL_SUCCESS ||
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL) != CL_SUCCESS ||
        add_time(profile, label, 1e-9 * (double)(end - start)) != WM_OK)
        profile->incomplete = true;
    clReleaseEvent(event);
}

cl_event *wm_profile_event(wm_device *device, const char *label) {
    wm_profile *profile = device->profile;
    if (!profile)
        return NULL;
    if (profile->pending_count == MOST_PENDING)
        collect_oldest(profile);
    const size_t slot = (profile->oldest + profile->pending_count++) % MOST_PENDING;
    profile->pending[slot].label = label;
    profile->pending[slot].event = NULL;
    return &profile->pending[slot].event;
}

void wm_profile_destroy(wm_device *device) {
    if (!device->profile)
        return;
    while (device->profile->pending_count > 0)
        collect_oldest(device->profile);
    free(device->profile->rows.items);
    free(device->profile);
    device->profile = NULL;
}

wm_status wm_device_start_profile(wm_device *device) {
    WM_TRY(wm_device_finish(device));
    wm_profile_destroy(device);
    // Time stamps slow each launch, so the usual queues have none.
    WM_TRY(wm_device_create_queues(device, CL_QUEUE_PROFILING_ENABLE));
    device->profile = calloc(1, sizeof *device->profile);
    WM_TRY_MEMORY(device->profile);
    return WM_OK;
}

static int longest_first(const void *left, const void *right) {
    const double first = ((const profile_row *)left)->seconds, second = ((const profile_row *)right)->seconds;
    return (first < second) - (first > second);
}

wm_status wm_device_report_profile(wm_device *device, wm_text *report) {
    wm_profile *profile = device->profile;
    WM_TRY(wm_device_finish(device));
    if (!profile)
        return WM_OK;
    while (profile->pending_count > 0)
        collect_oldest(profile);
    if (profile->incomplete)
        return wm_fail("%s did not give the times of all its work", device->info.name);
    if (profile->rows.count > 0)
        qsort(profile->rows.items, profile->rows.count, sizeof *profile->rows.items, longest_first);
    double total = 0;
    for (size_t index = 0; index < profile->rows.count; index++)
        total += profile->rows.items[index].seconds;
    wm_text_print(report, "%-36s %10s %11s %13s %7s\n", "kernel", "calls", "seconds", "us per call", "share");
    for (size_t index = 0; index < profile->rows.count; index++) {
        const profile_row *row = &profile->rows.items[index];
        wm_text_print(report, "%-36s %10" PRIu64 " %11.4f %13.1f %6.1f%%\n", row->label, row->calls,
                      row->seconds, 1e6 * row->seconds / (double)row->calls,
                      total > 0 ? 100 * row->seconds / total : 0);
    }
    wm_text_print(report, "%-36s %10s %11.4f\n", "total", "", total);
    return wm_text_status(report);
}

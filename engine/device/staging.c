#include "engine/device/staging.h"

#include "engine/device/seat.h"

#include <stdlib.h>

enum { SMALLEST_STAGING = 4096 };

struct wm_staging {
    wm_device *device;
    cl_mem pinned; // NULL where `data` comes from the heap
    char *data;
    size_t bytes;
    cl_event last; // the queue is in order, so this stands for all transfers
    bool is_forked;
    cl_event fork; // NULL once the work before it is known to be done
    uint64_t due;  // on a seat, the drain that completes its downloads
};

static void release(wm_staging *staging) {
    if (!staging->pinned)
        free(staging->data);
    else if (staging->data)
        clEnqueueUnmapMemObject(staging->device->queue, staging->pinned, staging->data, 0, NULL, NULL);
    if (staging->pinned)
        clReleaseMemObject(staging->pinned);
    staging->pinned = NULL;
    staging->data = NULL;
    staging->bytes = 0;
}

// OpenCL pins memory only as the mapping of a buffer.
static wm_status allocate(wm_staging *staging, size_t bytes) {
    wm_device *device = staging->device;
    WM_TRY(wm_device_await(device));
    bytes = WM_MAX(bytes, SMALLEST_STAGING);
    if (device->info.shares_host_memory || device->seat || bytes > device->info.largest_buffer_bytes) {
        staging->data = malloc(bytes);
        WM_TRY_MEMORY(staging->data);
    } else {
        cl_int code = CL_SUCCESS;
        staging->pinned =
            clCreateBuffer(device->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &code);
        WM_TRY_OPENCL(device, code, "allocate pinned memory", NULL);
        staging->data = clEnqueueMapBuffer(device->queue, staging->pinned, CL_TRUE,
                                           CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, NULL, NULL, &code);
        WM_TRY_OPENCL(device, code, "map pinned memory", NULL);
    }
    staging->bytes = bytes;
    return WM_OK;
}

wm_status wm_staging_create(wm_device *device, size_t bytes, wm_staging **staging) {
    *staging = calloc(1, sizeof **staging);
    WM_TRY_MEMORY(*staging);
    (*staging)->device = device;
    const wm_status status = allocate(*staging, bytes);
    if (status != WM_OK) {
        wm_staging_destroy(*staging);
        *staging = NULL;
    }
    return status;
}

static void forget(cl_event *event) {
    if (*event)
        clReleaseEvent(*event);
    *event = NULL;
}

static cl_int wait_for(cl_event *event) {
    const cl_int code = *event ? clWaitForEvents(1, event) : CL_SUCCESS;
    forget(event);
    return code;
}

static wm_status await_seat(const wm_staging *staging) {
    wm_seat *seat = staging->device->seat;
    return seat && seat->drains < staging->due ? wm_seat_drain(seat) : WM_OK;
}

void wm_staging_destroy(wm_staging *staging) {
    if (!staging)
        return;
    await_seat(staging);
    wait_for(&staging->last);
    forget(&staging->fork);
    release(staging);
    free(staging);
}

wm_status wm_staging_wait(wm_staging *staging) {
    WM_TRY(await_seat(staging));
    return wm_opencl_status(staging->device, wait_for(&staging->last), "finish a transfer", NULL);
}

wm_status wm_staging_reserve(wm_staging *staging, size_t bytes) {
    WM_TRY(wm_staging_wait(staging));
    if (bytes <= staging->bytes)
        return WM_OK;
    // Pinning is slow, so leave room to grow.
    release(staging);
    return allocate(staging, WM_MAX(bytes, bytes + bytes / 4));
}

wm_status wm_staging_fork(wm_staging *staging) {
    wm_device *device = staging->device;
    forget(&staging->fork);
    staging->is_forked = true;
    return wm_opencl_status(device, clEnqueueMarkerWithWaitList(device->queue, 0, NULL, &staging->fork),
                            "mark the queue", NULL);
}

void *wm_staging_data(wm_staging *staging) {
    return staging->data;
}

static wm_status transfer(wm_staging *staging, size_t offset, const wm_buffer *buffer, size_t first,
                          size_t count, bool to_host) {
    wm_device *device = staging->device;
    if (buffer->device != device)
        return wm_fail("buffer '%s' and its staging are on different devices", buffer->name);
    WM_TRY(wm_buffer_check_range(buffer, first, count));
    const size_t size = wm_type_size(buffer->type), bytes = count * size;
    if (offset > staging->bytes || bytes > staging->bytes - offset)
        return wm_fail("%zu bytes of '%s' at offset %zu lie outside a staging of %zu", bytes, buffer->name,
                       offset, staging->bytes);
    if (count == 0)
        return WM_OK;
    const size_t place = buffer->start + first * size;
    char *host = staging->data + offset;
    if (wm_device_records(device)) {
        // An upload takes the values at once, so a download before it must have brought them.
        WM_TRY(to_host ? WM_OK : wm_staging_wait(staging));
        WM_TRY(wm_seat_record_transfer(
            device->seat, (wm_transfer_row){place, place, bytes, to_host ? WM_READ : WM_WRITE}, host));
        staging->due = to_host ? device->seat->drains + 1 : 0;
        return WM_OK;
    }
    // The host waits, since events between the queues were no faster on an H100.
    WM_TRY_OPENCL(device, wait_for(&staging->fork), "finish queued work", NULL);
    cl_command_queue queue = staging->is_forked ? device->side_queue : device->queue;
    cl_event event = NULL;
    const cl_int code =
        to_host ? clEnqueueReadBuffer(queue, buffer->memory, CL_FALSE, place, bytes, host, 0, NULL, &event)
                : clEnqueueWriteBuffer(queue, buffer->memory, CL_FALSE, place, bytes, host, 0, NULL, &event);
    WM_TRY_OPENCL(device, code, "transfer buffer", buffer->name);
    forget(&staging->last);
    staging->last = event;
    cl_event *profiled = wm_profile_event(device, to_host ? "(download)" : "(upload)");
    if (profiled && clRetainEvent(event) == CL_SUCCESS)
        *profiled = event;
    return WM_OK;
}

wm_status wm_staging_download(wm_staging *staging, size_t offset, const wm_buffer *buffer, size_t first,
                              size_t count) {
    return transfer(staging, offset, buffer, first, count, true);
}

wm_status wm_staging_upload(wm_staging *staging, size_t offset, wm_buffer *buffer, size_t first,
                            size_t count) {
    return transfer(staging, offset, buffer, first, count, false);
}

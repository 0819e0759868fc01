#include "engine/device/seat.h"
#include "engine/util/number_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// OpenCL has no empty buffers.
enum { SMALLEST_ALLOCATION = 16 };

static size_t bytes_of(const wm_buffer *buffer, size_t count) {
    return count * wm_type_size(buffer->type);
}

wm_status wm_buffer_check_range(const wm_buffer *buffer, size_t first, size_t count) {
    if (first > buffer->count || count > buffer->count - first)
        return wm_fail("%zu elements from %zu on lie outside buffer '%s', which has %zu", count, first,
                       buffer->name, buffer->count);
    return WM_OK;
}

static uint64_t memory_left(const wm_device *device, bool within_share) {
    const uint64_t memory = device->info.memory_bytes / (uint64_t)(within_share ? device->info.sharers : 1);
    return memory - WM_MIN(device->held_bytes, memory);
}

static wm_status check_room(const wm_buffer *buffer, bool within_share) {
    const wm_device *device = buffer->device;
    const double bytes = (double)buffer->count * (double)wm_type_size(buffer->type);
    const double left = (double)memory_left(device, within_share);
    const double largest = (double)device->info.largest_buffer_bytes;
    if (bytes <= largest && bytes <= left)
        return WM_OK;
    const bool is_too_large = bytes > largest;
    return wm_fail(
        "buffer '%s' needs %s, but %s %s %s %s; use more devices or a smaller case", buffer->name,
        wm_bytes_format(bytes).characters, device->info.name, is_too_large ? "allows at most" : "has only",
        wm_bytes_format(is_too_large ? largest : left).characters, is_too_large ? "in one buffer" : "left");
}

// All bytes of the pattern are the same.
static wm_status fill_bytes(wm_buffer *buffer, size_t offset, size_t bytes, const void *pattern,
                            size_t size) {
    wm_device *device = buffer->device;
    if (bytes == 0)
        return WM_OK;
    offset += buffer->start;
    if (wm_device_records(device))
        return wm_seat_record_transfer(
            device->seat, (wm_transfer_row){offset, *(const uint8_t *)pattern, bytes, WM_FILL}, NULL);
    return wm_opencl_status(device,
                            clEnqueueFillBuffer(device->queue, buffer->memory, pattern, size, offset, bytes,
                                                0, NULL, wm_profile_event(device, "(fill)")),
                            "fill buffer", buffer->name);
}

// Drivers store one pattern at a time, so the widest that fits is the fastest.
static wm_status repeat_byte(wm_buffer *buffer, size_t first, size_t count, int byte) {
    const size_t offset = bytes_of(buffer, first), bytes = bytes_of(buffer, count);
    uint64_t pattern = 0;
    memset(&pattern, byte, sizeof pattern);
    size_t size = sizeof pattern;
    while ((offset | bytes) % size != 0)
        size /= 2;
    return fill_bytes(buffer, offset, bytes, &pattern, size);
}

static void release(wm_buffer *buffer) {
    if (!buffer->memory)
        return;
    if (buffer->start == 0)
        clReleaseMemObject(buffer->memory);
    if (buffer->device->seat)
        wm_seat_release(buffer);
    buffer->memory = NULL;
    buffer->device->held_bytes -= bytes_of(buffer, buffer->count);
}

static wm_status find_memory(wm_buffer *buffer, size_t bytes) {
    wm_device *device = buffer->device;
    WM_TRY(device->seat ? wm_seat_claim(buffer, bytes) : wm_device_await(device));
    if (buffer->memory)
        return WM_OK;
    // PoCL otherwise allocates at first use, and aborts if that fails.
    const cl_mem_flags flags = CL_MEM_READ_WRITE | (device->info.is_gpu ? 0 : CL_MEM_ALLOC_HOST_PTR);
    cl_int code = CL_SUCCESS;
    buffer->memory = clCreateBuffer(device->context, flags, bytes, NULL, &code);
    if (code != CL_SUCCESS && device->seat)
        wm_seat_release(buffer);
    return wm_opencl_status(device, code, "allocate buffer", buffer->name);
}

// With `is_trial` it keeps within the partition's share, and finds out at once whether the memory is there.
static wm_status claim(wm_buffer *buffer, bool is_trial) {
    wm_device *device = buffer->device;
    buffer->memory = buffer->window = NULL;
    buffer->start = 0;
    WM_TRY(check_room(buffer, is_trial));
    const size_t bytes = bytes_of(buffer, buffer->count);
    WM_TRY(find_memory(buffer, WM_MAX(bytes, SMALLEST_ALLOCATION)));
    buffer->serial = ++device->allocations;
    device->held_bytes += bytes;
    // A GPU's driver allocates at first use, and other programs may hold some of its memory.
    wm_status status = WM_OK;
    if (is_trial && device->info.is_gpu)
        status = fill_bytes(buffer, 0, SMALLEST_ALLOCATION, &(uint32_t){0}, sizeof(uint32_t));
    if (status == WM_OK && device->poisons)
        status = repeat_byte(buffer, 0, buffer->count, 0xFF);
    if (status != WM_OK)
        release(buffer);
    device->peak_bytes = WM_MAX(device->peak_bytes, device->held_bytes);
    return status;
}

static bool holds_expendables(const wm_device *device) {
    for (size_t index = 0; index < device->expendables.count; index++)
        if (device->expendables.items[index]->count > 0)
            return true;
    return false;
}

static wm_status allocate(wm_buffer *buffer) {
    wm_device *device = buffer->device;
    if (buffer->is_expendable || !holds_expendables(device))
        return claim(buffer, buffer->is_expendable);
    if (claim(buffer, true) == WM_OK)
        return WM_OK;
    // Their memory is free only when the work that uses it is done.
    WM_TRY(wm_device_finish(device));
    for (size_t index = 0; index < device->expendables.count; index++)
        WM_TRY(wm_buffer_empty(device->expendables.items[index]));
    return claim(buffer, false);
}

wm_status wm_buffer_create(wm_device *device, const char *name, wm_type type, size_t count,
                           wm_buffer **buffer) {
    *buffer = malloc(sizeof **buffer);
    WM_TRY_MEMORY(*buffer);
    **buffer = (wm_buffer){.device = device, .type = type, .count = count};
    snprintf((*buffer)->name, sizeof(*buffer)->name, "%s", name);
    const wm_status status = allocate(*buffer);
    if (status != WM_OK) {
        wm_buffer_destroy(*buffer);
        *buffer = NULL;
    }
    return status;
}

wm_status wm_buffer_make_expendable(wm_buffer *buffer) {
    WM_APPEND(&buffer->device->expendables, buffer);
    buffer->is_expendable = true;
    return WM_OK;
}

void wm_buffer_destroy(wm_buffer *buffer) {
    if (!buffer)
        return;
    wm_device *device = buffer->device;
    for (size_t index = 0; index < device->expendables.count; index++)
        if (device->expendables.items[index] == buffer)
            device->expendables.items[index] = device->expendables.items[--device->expendables.count];
    release(buffer);
    free(buffer);
}

size_t wm_buffer_count(const wm_buffer *buffer) {
    return buffer->count;
}

wm_type wm_buffer_type(const wm_buffer *buffer) {
    return buffer->type;
}

wm_status wm_buffer_reserve(wm_buffer *buffer, size_t count, size_t keep) {
    if (count <= buffer->count)
        return WM_OK;
    WM_TRY(wm_buffer_check_range(buffer, 0, keep));
    wm_device *device = buffer->device;
    if (keep == 0) {
        // With nothing to keep, the old and the new memory need not fit together.
        release(buffer);
        buffer->count = 0;
        buffer->serial = ++device->allocations;
    }
    const uint64_t room =
        WM_MIN(device->info.largest_buffer_bytes, memory_left(device, buffer->is_expendable));
    const size_t limit = room / wm_type_size(buffer->type);
    wm_buffer grown = *buffer;
    grown.count = count >= limit ? count : WM_MIN(count + count / 16, limit);
    wm_status status = allocate(&grown);
    if (status == WM_OK)
        status = wm_buffer_copy(&grown, 0, buffer, 0, keep);
    release(status == WM_OK ? buffer : &grown);
    if (status == WM_OK)
        *buffer = grown;
    return status != WM_OK && buffer->is_expendable ? wm_buffer_empty(buffer) : status;
}

wm_status wm_buffer_empty(wm_buffer *buffer) {
    release(buffer);
    buffer->count = 0;
    return claim(buffer, false);
}

wm_status wm_buffer_zero(wm_buffer *buffer, size_t first, size_t count) {
    WM_TRY(wm_buffer_check_range(buffer, first, count));
    return repeat_byte(buffer, first, count, 0);
}

wm_status wm_buffer_copy(wm_buffer *to, size_t to_first, const wm_buffer *from, size_t from_first,
                         size_t count) {
    wm_device *device = to->device;
    if (from->device != device)
        return wm_fail("buffers '%s' and '%s' are on different devices", from->name, to->name);
    if (to->type != from->type && to->type != WM_BYTES && from->type != WM_BYTES)
        return wm_fail("cannot copy '%s' (%s) to '%s' (%s)", from->name, wm_type_name(from->type), to->name,
                       wm_type_name(to->type));
    WM_TRY(wm_buffer_check_range(from, from_first, count));
    const size_t bytes = bytes_of(from, count);
    WM_TRY(wm_buffer_check_range(to, to_first, wm_divide_up(bytes, bytes_of(to, 1))));
    if (count == 0 || (to == from && to_first == from_first))
        return WM_OK;
    const size_t source = from->start + bytes_of(from, from_first),
                 target = to->start + bytes_of(to, to_first);
    if (wm_device_records(device))
        return wm_seat_record_transfer(device->seat, (wm_transfer_row){target, source, bytes, WM_COPY}, NULL);
    return wm_opencl_status(device,
                            clEnqueueCopyBuffer(device->queue, from->memory, to->memory, source, target,
                                                bytes, 0, NULL, wm_profile_event(device, "(copy)")),
                            "copy buffer", from->name);
}

// Exactly one of `to_host` and `from_host` is used.
static wm_status transfer(const wm_buffer *buffer, size_t first, size_t count, void *to_host,
                          const void *from_host) {
    wm_device *device = buffer->device;
    WM_TRY(wm_buffer_check_range(buffer, first, count));
    if (count == 0)
        return WM_OK;
    const size_t offset = buffer->start + bytes_of(buffer, first), bytes = bytes_of(buffer, count);
    if (wm_device_records(device)) {
        WM_TRY(wm_seat_record_transfer(device->seat,
                                       (wm_transfer_row){offset, offset, bytes, to_host ? WM_READ : WM_WRITE},
                                       to_host ? to_host : (void *)from_host));
        return to_host ? wm_seat_drain(device->seat) : WM_OK;
    }
    cl_event *event = wm_profile_event(device, to_host ? "(read)" : "(write)");
    const cl_int code = to_host ? clEnqueueReadBuffer(device->queue, buffer->memory, CL_TRUE, offset, bytes,
                                                      to_host, 0, NULL, event)
                                : clEnqueueWriteBuffer(device->queue, buffer->memory, CL_TRUE, offset, bytes,
                                                       from_host, 0, NULL, event);
    return wm_opencl_status(device, code, to_host ? "read buffer" : "write buffer", buffer->name);
}

wm_status wm_buffer_write(wm_buffer *buffer, size_t first, size_t count, const void *values) {
    return transfer(buffer, first, count, NULL, values);
}

wm_status wm_buffer_read(const wm_buffer *buffer, size_t first, size_t count, void *values) {
    return transfer(buffer, first, count, values, NULL);
}

// Other seats' kernels use the pool meanwhile, so it cannot be mapped.
static wm_status map_copy(wm_buffer *buffer, size_t first, size_t count, bool for_writing, void **values) {
    buffer->mapped_first = first;
    buffer->mapped_count = for_writing ? count : 0;
    WM_TRY_MEMORY(*values = malloc(bytes_of(buffer, count)));
    const wm_status status = for_writing ? WM_OK : wm_buffer_read(buffer, first, count, *values);
    if (status != WM_OK)
        free(*values);
    return status;
}

// An empty range maps to the buffer's own address: not NULL, and never a real mapping.
wm_status wm_buffer_map(wm_buffer *buffer, size_t first, size_t count, bool for_writing, void **values) {
    *values = buffer;
    WM_TRY(wm_buffer_check_range(buffer, first, count));
    if (count == 0)
        return WM_OK;
    if (buffer->device->seat)
        return map_copy(buffer, first, count, for_writing, values);
    cl_int code = CL_SUCCESS;
    *values = clEnqueueMapBuffer(buffer->device->queue, buffer->memory, CL_TRUE,
                                 CL_MAP_READ | (for_writing ? CL_MAP_WRITE : 0), bytes_of(buffer, first),
                                 bytes_of(buffer, count), 0, NULL, NULL, &code);
    return wm_opencl_status(buffer->device, code, "map buffer", buffer->name);
}

wm_status wm_buffer_unmap(wm_buffer *buffer, void *values) {
    if (values == buffer)
        return WM_OK;
    if (buffer->device->seat) {
        const wm_status status = wm_buffer_write(buffer, buffer->mapped_first, buffer->mapped_count, values);
        free(values);
        return status;
    }
    return wm_opencl_status(
        buffer->device, clEnqueueUnmapMemObject(buffer->device->queue, buffer->memory, values, 0, NULL, NULL),
        "unmap buffer", buffer->name);
}

// A seat's memory, and the commands that it records.
#include "engine/device/seat.h"
#include "engine/device/limits.h"
#include "engine/util/baton.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

// Longer records would merge no better, and put off a stop.
enum { MOST_COMMANDS = 2048, MOST_RECORD_BYTES = 1 << 20 };
enum { TRANSFER_BYTES_PER_ITEM = 16, MOST_TRANSFER_GROUPS = 64 };

wm_status wm_seat_claim(wm_buffer *buffer, size_t bytes) {
    wm_seat *seat = buffer->device->seat;
    WM_RESERVE(&seat->taken, seat->taken.count + 1);
    wm_stretch *taken = seat->taken.items;
    size_t start = seat->share.start, index = 0;
    bytes = wm_round_up(bytes, WM_POOL_ALIGNMENT);
    for (; index < seat->taken.count && taken[index].start - start < bytes; index++)
        start = taken[index].end;
    if (bytes <= seat->share.end - start) {
        memmove(taken + index + 1, taken + index, (seat->taken.count++ - index) * sizeof *taken);
        taken[index] = (wm_stretch){start, start + bytes};
        buffer->memory = seat->pool->memory->memory;
        buffer->start = start;
        return WM_OK;
    }
    WM_TRY(wm_seat_drain(seat));
    WM_WITHOUT_BATON;
    if (seat->outside_buffers++ == 0)
        TEMP_FAILURE_RETRY(sem_wait(&seat->pool->overflow));
    return WM_OK;
}

// The seat's commands run in order, so its next buffer may take the place at once.
void wm_seat_release(wm_buffer *buffer) {
    wm_seat *seat = buffer->device->seat;
    if (buffer->start == 0 && --seat->outside_buffers == 0) {
        // The driver frees the memory only then. A failure shows again in the next call.
        clFinish(buffer->device->queue);
        sem_post(&seat->pool->overflow);
    }
    wm_stretch *taken = seat->taken.items;
    for (size_t index = 0; index < seat->taken.count; index++)
        if (taken[index].start == buffer->start)
            memmove(taken + index, taken + index + 1, (--seat->taken.count - index) * sizeof *taken);
    if (buffer->window)
        clReleaseMemObject(buffer->window);
    buffer->window = NULL;
    buffer->start = 0;
}

wm_status wm_buffer_handle(const wm_buffer *buffer, cl_mem *handle) {
    cl_int code = CL_SUCCESS;
    const cl_buffer_region region = {buffer->start, WM_MAX(buffer->count, 1) * wm_type_size(buffer->type)};
    if (buffer->start > 0 && !buffer->window)
        ((wm_buffer *)buffer)->window = clCreateSubBuffer(buffer->memory, CL_MEM_READ_WRITE,
                                                          CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
    *handle = buffer->start > 0 ? buffer->window : buffer->memory;
    return wm_opencl_status(buffer->device, code, "pass buffer", buffer->name);
}

// Makes room for a command and `bytes` of its record.
static wm_status prepare(wm_seat *seat, size_t bytes) {
    if (seat->commands.count >= MOST_COMMANDS || seat->record.count >= MOST_RECORD_BYTES)
        WM_TRY(wm_seat_drain(seat));
    WM_RESERVE(&seat->commands, seat->commands.count + 1);
    WM_RESERVE(&seat->record, seat->record.count + bytes);
    return WM_OK;
}

wm_status wm_seat_record_transfer(wm_seat *seat, wm_transfer_row job, void *values) {
    const size_t value_bytes = job.kind == WM_WRITE ? job.bytes : 0, group = seat->pool->transfer_group;
    WM_TRY(prepare(seat, sizeof job + value_bytes));
    char *row = seat->record.items + seat->record.count;
    memcpy(row, &job, sizeof job);
    if (value_bytes > 0)
        memcpy(row + sizeof job, values, value_bytes);
    const size_t groups =
        WM_MIN(wm_divide_up(job.bytes, group * TRANSFER_BYTES_PER_ITEM), MOST_TRANSFER_GROUPS);
    seat->commands.items[seat->commands.count++] = (wm_command){.kernel = seat->pool->transfer,
                                                                .group = {(uint32_t)group, 1, 1},
                                                                .groups = {(uint32_t)groups, 1, 1},
                                                                .row = seat->record.count,
                                                                .row_bytes = sizeof job,
                                                                .destination = values};
    seat->record.count += sizeof job + value_bytes;
    return WM_OK;
}

wm_status wm_seat_record_launch(wm_seat *seat, cl_kernel merged, const size_t items[3], const size_t group[3],
                                const wm_parameter *parameters, size_t count) {
    // Padding can at most double the arguments.
    WM_TRY(prepare(seat, 2 * WM_MOST_ARGUMENT_BYTES + sizeof(cl_uint4)));
    wm_command command = {.kernel = merged, .row = seat->record.count, .row_bytes = sizeof(cl_uint4)};
    for (int axis = 0; axis < 3; axis++) {
        command.group[axis] = (uint32_t)group[axis];
        command.groups[axis] = (uint32_t)(items[axis] / group[axis]);
    }
    char *row = seat->record.items + command.row;
    memcpy(row, command.groups, sizeof command.groups);
    for (const wm_parameter *parameter = parameters; parameter < parameters + count; parameter++) {
        const uint64_t start = parameter->is_pointer && parameter->buffer ? parameter->buffer->start : 0;
        const size_t size = parameter->is_pointer ? sizeof start : parameter->held_size;
        const size_t step = WM_MIN(size & -size, WM_ROW_ALIGNMENT),
                     place = (command.row_bytes + step - 1) & -step;
        memcpy(row + place, parameter->is_pointer ? &start : parameter->held, size);
        command.row_bytes = place + size;
    }
    seat->record.count += command.row_bytes;
    seat->commands.items[seat->commands.count++] = command;
    return WM_OK;
}

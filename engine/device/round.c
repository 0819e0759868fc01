// One round of a pool. Each launch takes the next command of one seat, and that of every other seat whose
// next is of the same kernel. Mostly the same seat leads, so that the others fall into step with it.
#include "engine/device/seat.h"

#include <string.h>

// A seat that needs one result waits for a whole round, so rounds are short.
enum { MOST_LAUNCHES = 128, MOST_TRANSFER_BYTES = 16 << 20 };
// At this interval the seat that has waited longest leads, as it may be doing what no other does.
enum { FAIR_INTERVAL = 8 };
enum { SHORT_RECORD = 32 };

static bool has_commands(const wm_seat *seat) {
    return seat->next < seat->commands.count;
}

static wm_seat *choose_leader(wm_pool *pool) {
    wm_round *round = &pool->round;
    wm_seat *longest = NULL, *neglected = NULL;
    bool has_leader = false;
    for (size_t index = 0; index < round->seats.count; index++) {
        wm_seat *seat = round->seats.items[index];
        if (!has_commands(seat))
            continue;
        has_leader |= seat == round->leader;
        if (!longest || seat->commands.count - seat->next > longest->commands.count - longest->next)
            longest = seat;
        if (!neglected || seat->served < neglected->served)
            neglected = seat;
    }
    // Short records mostly end alike, so the longest holds what the others lack.
    if (!longest || longest->commands.count - longest->next <= SHORT_RECORD)
        return longest;
    round->leader = has_leader ? round->leader : longest;
    return pool->tally.launches % FAIR_INTERVAL == 0 ? neglected : round->leader;
}

static bool joins(const wm_seat *seat, const wm_command *shape) {
    const wm_command *command = &seat->commands.items[seat->next];
    return has_commands(seat) && command->kernel == shape->kernel &&
           memcmp(command->group, shape->group, sizeof shape->group) == 0;
}

// The values of a write travel in the table, and those of a read in the outbox.
static wm_status route_transfer(wm_round *round, const wm_seat *seat, const wm_command *command, size_t row) {
    wm_transfer_row job;
    memcpy(&job, seat->record.items + command->row, sizeof job);
    const size_t room = wm_round_up(job.bytes, WM_ROW_ALIGNMENT);
    if (job.kind == WM_WRITE) {
        WM_RESERVE(&round->table, round->table.count + room);
        job.from = round->table.count;
        memcpy(round->table.items + job.from, seat->record.items + command->row + sizeof job, job.bytes);
        round->table.count += room;
    } else if (job.kind == WM_READ) {
        WM_RESERVE(&round->results, round->results.count + room);
        job.to = round->results.count;
        WM_APPEND(&round->deliveries, (wm_delivery){command->destination, job.to, job.bytes});
        round->results.count += room;
    }
    memcpy(round->table.items + row, &job, sizeof job);
    return WM_OK;
}

static wm_status plan_launch(wm_pool *pool, const wm_seat *leader) {
    wm_round *round = &pool->round;
    wm_merged_launch launch = {.shape = leader->commands.items[leader->next],
                               .first = (uint32_t)round->table.count};
    for (size_t index = 0; index < round->seats.count; index++)
        launch.seats += joins(round->seats.items[index], &launch.shape);
    const size_t stride = wm_round_up(launch.shape.row_bytes, WM_ROW_ALIGNMENT);
    WM_RESERVE(&round->table, round->table.count + launch.seats * stride);
    round->table.count += launch.seats * stride;
    pool->tally.launches++;
    pool->tally.commands += launch.seats;
    for (size_t index = 0, row = launch.first; index < round->seats.count; index++) {
        wm_seat *seat = round->seats.items[index];
        if (!joins(seat, &launch.shape))
            continue;
        const wm_command *command = &seat->commands.items[seat->next++];
        seat->served = pool->tally.launches;
        for (int axis = 0; axis < 3; axis++)
            launch.shape.groups[axis] = WM_MAX(launch.shape.groups[axis], command->groups[axis]);
        if (command->kernel == pool->transfer)
            WM_TRY(route_transfer(round, seat, command, row));
        else
            memcpy(round->table.items + row, seat->record.items + command->row, command->row_bytes);
        row += stride;
    }
    WM_APPEND(&round->launches, launch);
    return WM_OK;
}

static cl_int enqueue(const wm_pool *pool, const wm_merged_launch *launch) {
    cl_kernel kernel = launch->shape.kernel;
    size_t items[3], group[3];
    for (int axis = 0; axis < 3; axis++) {
        group[axis] = launch->shape.group[axis];
        items[axis] = group[axis] * launch->shape.groups[axis];
    }
    const size_t offset[] = {0, 0, items[2]};
    items[2] *= launch->seats;
    cl_int code = clSetKernelArg(kernel, 0, sizeof(cl_mem), &pool->memory->memory);
    if (code == CL_SUCCESS)
        code = clSetKernelArg(kernel, 1, sizeof(cl_mem), &pool->round.device_table->memory);
    if (code == CL_SUCCESS)
        code = clSetKernelArg(kernel, 2, sizeof launch->first, &launch->first);
    if (code == CL_SUCCESS && kernel == pool->transfer)
        code = clSetKernelArg(kernel, 3, sizeof(cl_mem), &pool->round.outbox->memory);
    return code != CL_SUCCESS
               ? code
               : clEnqueueNDRangeKernel(pool->device->queue, kernel, 3, offset, items, group, 0, NULL, NULL);
}

wm_status wm_pool_run_round(wm_pool *pool) {
    wm_round *round = &pool->round;
    round->launches.count = round->deliveries.count = round->table.count = round->results.count = 0;
    for (const wm_seat *leader; round->launches.count < MOST_LAUNCHES &&
                                round->table.count + round->results.count < MOST_TRANSFER_BYTES &&
                                (leader = choose_leader(pool));)
        WM_TRY(plan_launch(pool, leader));
    // Growing is slow, so these leave much room.
    WM_TRY(wm_buffer_reserve(round->device_table, round->table.capacity, 0));
    WM_TRY(wm_buffer_reserve(round->outbox, round->results.capacity, 0));
    WM_TRY(wm_buffer_write(round->device_table, 0, round->table.count, round->table.items));
    for (size_t index = 0; index < round->launches.count; index++)
        WM_TRY_OPENCL(pool->device, enqueue(pool, &round->launches.items[index]), "launch merged kernels",
                      NULL);
    if (round->deliveries.count == 0)
        return wm_device_finish(pool->device);
    WM_TRY(wm_buffer_read(round->outbox, 0, round->results.count, round->results.items));
    for (size_t index = 0; index < round->deliveries.count; index++) {
        const wm_delivery *delivery = &round->deliveries.items[index];
        memcpy(delivery->destination, round->results.items + delivery->offset, delivery->bytes);
    }
    return WM_OK;
}

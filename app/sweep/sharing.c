// Small runs share their device: each has a thread and a seat in a pool. HDF5 and the sweep's own state
// belong to the thread that has the baton. A group of one rank never calls MPI.
#include "app/sweep/driver.h"

#include "engine/device/pool.h"
#include "engine/util/baton.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// With fewer runs, building the merged kernels would cost more than they save.
enum { FEWEST_RUNS = 4, USUAL_SEATS = 64 };
// Models predict their first need, and a splash or an inlet adds to it.
enum { ROOM_TO_GROW = 4, SPARE_BYTES = 4 << 20 };
enum { STACK_BYTES = 16 << 20 };
static const uint64_t largest_pool_bytes = (uint64_t)4 << 30;

typedef struct seat {
    wm_partitions partitions;
    wm_device *device;
    wm_sweep_worker *work;
    void *context;
    pthread_t thread;
    bool has_thread;
    wm_status status;
    char message[WM_MESSAGE_SIZE];
} seat;

static size_t seat_bytes(const wm_sweeper *sweep) {
    return ROOM_TO_GROW * sweep->small_bytes + SPARE_BYTES;
}

// A run takes memory of the host in proportion to that of the device.
static uint64_t pool_bytes(const wm_sweeper *sweep, const wm_device_info *info) {
    const uint64_t host = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE) /
                          (uint64_t)wm_ranks_host(sweep->world).count;
    const uint64_t share = WM_MIN(host, info->memory_bytes / (uint64_t)info->sharers);
    return WM_MIN(WM_MIN(largest_pool_bytes, info->largest_buffer_bytes / 2), share / 8);
}

void wm_sweeper_plan_seats(wm_sweeper *sweep) {
    const wm_device_info *info = wm_device_describe(sweep->partitions->devices[0]);
    size_t count = 0;
    for (size_t run = 0; run < sweep->plan->run_count; run++)
        if (wm_sweeper_owns(sweep, run) && wm_sweeper_is_small(sweep, run)) {
            sweep->small_bytes = WM_MAX(sweep->small_bytes, sweep->planned_bytes[run]);
            count++;
        }
    // No group may claim the runs that others could be doing.
    count = wm_divide_up(count, sweep->group_count);
    const size_t usual = info->is_gpu && count >= FEWEST_RUNS ? USUAL_SEATS : 1;
    const size_t wanted = sweep->request->runs_at_once > 0 ? sweep->request->runs_at_once : usual;
    sweep->seat_count =
        sweep->partitions->count > 1
            ? 1
            : WM_MAX(WM_MIN(WM_MIN(wanted, count), pool_bytes(sweep, info) / seat_bytes(sweep)), 1);
}

static void *take_seat(void *context) {
    seat *own = context;
    wm_baton_join();
    own->status = own->work(own->context, &own->partitions);
    snprintf(own->message, sizeof own->message, "%s", wm_error_message());
    wm_baton_leave();
    return NULL;
}

static wm_status start_thread(seat *own) {
    pthread_attr_t attributes;
    int error = pthread_attr_init(&attributes);
    if (error == 0) {
        error = pthread_attr_setstacksize(&attributes, STACK_BYTES);
        error = error == 0 ? pthread_create(&own->thread, &attributes, take_seat, own) : error;
        pthread_attr_destroy(&attributes);
    }
    own->has_thread = error == 0;
    return own->has_thread ? WM_OK : wm_fail("cannot start a thread: %s", strerror(error));
}

static wm_status fill_seats(wm_sweeper *sweep, const wm_pool *pool, seat *seats) {
    for (size_t index = 0; index < sweep->seat_count; index++) {
        seat *own = &seats[index];
        own->device = wm_pool_seat(pool, index);
        own->partitions = *sweep->partitions;
        own->partitions.devices = &own->device;
        WM_TRY(wm_ranks_split(sweep->partitions->ranks, 0, &own->partitions.ranks));
    }
    // A limit on threads only leaves seats empty.
    WM_TRY(start_thread(seats));
    for (size_t index = 1; index < sweep->seat_count && start_thread(&seats[index]) == WM_OK;)
        index++;
    return WM_OK;
}

wm_status wm_sweeper_share(wm_sweeper *sweep, wm_sweep_worker *work, void *context) {
    seat *seats = NULL;
    wm_pool *pool = NULL;
    WM_TAKE(&sweep->arena, seats, sweep->seat_count);
    // Other programs may hold the memory, and the runs can still go one by one.
    if (wm_pool_open(sweep->partitions->devices[0], sweep->seat_count, seat_bytes(sweep), &pool) != WM_OK) {
        sweep->seat_count = 1;
        return WM_OK;
    }
    for (size_t index = 0; index < sweep->seat_count; index++)
        seats[index] = (seat){.work = work, .context = context};
    wm_status status = fill_seats(sweep, pool, seats);
    for (seat *own = seats; own < seats + sweep->seat_count; own++) {
        if (own->has_thread)
            pthread_join(own->thread, NULL);
        if (status == WM_OK && own->status != WM_OK) {
            status = own->status;
            wm_error_adopt(own->message);
        }
    }
    for (size_t index = 0; index < sweep->seat_count; index++)
        wm_ranks_close(seats[index].partitions.ranks);
    sweep->tally = wm_pool_count(pool);
    wm_pool_close(pool);
    return status;
}

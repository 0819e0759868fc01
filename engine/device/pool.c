// Opens a pool, and hands the seats' records to its thread.
#include "engine/device/seat.h"
#include "engine/util/baton.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// With the lock held.
static void gather_seats(wm_pool *pool) {
    wm_round *round = &pool->round;
    round->seats.count = 0;
    for (wm_seat *seat = pool->seats; seat < pool->seats + pool->seat_count; seat++) {
        if (seat->waits && (pool->has_failed || seat->next == seat->commands.count)) {
            seat->waits = false;
            pthread_cond_signal(&seat->done);
        }
        if (seat->waits)
            round->seats.items[round->seats.count++] = seat;
    }
}

static void *run_rounds(void *context) {
    wm_pool *pool = context;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closes) {
        gather_seats(pool);
        if (pool->round.seats.count == 0) {
            pthread_cond_wait(&pool->has_work, &pool->lock);
            continue;
        }
        pthread_mutex_unlock(&pool->lock);
        const wm_status status = wm_pool_run_round(pool);
        pthread_mutex_lock(&pool->lock);
        pool->has_failed = status != WM_OK;
        if (pool->has_failed)
            snprintf(pool->failure, sizeof pool->failure, "%s", wm_error_message());
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

wm_status wm_seat_drain(wm_seat *seat) {
    if (!seat || seat->commands.count == 0)
        return WM_OK;
    wm_pool *pool = seat->pool;
    WM_WITHOUT_BATON;
    pthread_mutex_lock(&pool->lock);
    seat->waits = true;
    pthread_cond_signal(&pool->has_work);
    while (seat->waits)
        pthread_cond_wait(&seat->done, &pool->lock);
    const bool has_failed = pool->has_failed;
    if (has_failed)
        wm_error_adopt(pool->failure);
    pthread_mutex_unlock(&pool->lock);
    seat->commands.count = seat->record.count = seat->next = 0;
    seat->drains++;
    return has_failed ? WM_FAILED : WM_OK;
}

static wm_status build_transfer(wm_pool *pool) {
    WM_SCOPED(wm_text_free) wm_text source = {0};
    wm_text_print(&source,
                  "#define WM_ROW_ALIGNMENT %d\n#define FILL %d\n#define WRITE %d\n#define READ %d\n",
                  WM_ROW_ALIGNMENT, WM_FILL, WM_WRITE, WM_READ);
    WM_TRY(wm_source_append(&source, "primitives/transfers.cl"));
    wm_program *program = NULL;
    wm_kernel *kernel = NULL;
    WM_TRY(wm_program_build(pool->device, "transfers", &source, WM_F32, &program));
    WM_TRY(wm_program_kernel(program, "transfer_bytes", &kernel));
    const wm_device_info *info = &pool->device->info;
    pool->transfer_group =
        WM_MIN(WM_MIN(info->usual_group, info->longest_group[0]), wm_kernel_largest_group(kernel));
    pool->transfer = wm_kernel_handle(kernel);
    return WM_OK;
}

static wm_status add_seat(wm_pool *pool, size_t bytes) {
    wm_device *device = malloc(sizeof *device);
    WM_TRY_MEMORY(device);
    const size_t start = WM_POOL_ALIGNMENT + pool->seat_count * bytes;
    wm_seat *seat = &pool->seats[pool->seat_count++];
    *seat = (wm_seat){
        .pool = pool, .device = device, .share = {start, start + bytes}, .done = PTHREAD_COND_INITIALIZER};
    const wm_device *whole = pool->device;
    *device = (wm_device){.info = whole->info,
                          .id = whole->id,
                          .context = whole->context,
                          .queue = whole->queue,
                          .side_queue = whole->queue,
                          .poisons = whole->poisons,
                          .is_pocl = whole->is_pocl,
                          .seat = seat};
    return WM_OK;
}

static wm_status furnish(wm_pool *pool, size_t seat_count, size_t seat_bytes) {
    wm_round *round = &pool->round;
    WM_TRY(wm_buffer_create(pool->device, "pool", WM_BYTES, WM_POOL_ALIGNMENT + seat_count * seat_bytes,
                            &pool->memory));
    // A GPU's driver allocates at first use.
    WM_TRY(wm_buffer_zero(pool->memory, 0, WM_POOL_ALIGNMENT));
    WM_TRY(wm_device_finish(pool->device));
    WM_TRY(wm_buffer_create(pool->device, "pool's table", WM_BYTES, 0, &round->device_table));
    WM_TRY(wm_buffer_create(pool->device, "pool's outbox", WM_BYTES, 0, &round->outbox));
    WM_TRY(build_transfer(pool));
    WM_RESERVE(&round->seats, seat_count);
    WM_TRY_MEMORY(pool->seats = calloc(seat_count, sizeof *pool->seats));
    while (pool->seat_count < seat_count)
        WM_TRY(add_seat(pool, seat_bytes));
    const int error = pthread_create(&pool->thread, NULL, run_rounds, pool);
    pool->has_thread = error == 0;
    return pool->has_thread ? WM_OK : wm_fail("cannot start a thread: %s", strerror(error));
}

wm_status wm_pool_open(wm_device *device, size_t seat_count, size_t seat_bytes, wm_pool **pool) {
    WM_TRY_MEMORY(*pool = malloc(sizeof **pool));
    **pool = (wm_pool){.device = device,
                       .program_lock = PTHREAD_MUTEX_INITIALIZER,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .has_work = PTHREAD_COND_INITIALIZER};
    sem_init(&(*pool)->overflow, 0, 1);
    const wm_status status = furnish(*pool, seat_count, wm_round_up(seat_bytes, WM_POOL_ALIGNMENT));
    if (status != WM_OK) {
        wm_pool_close(*pool);
        *pool = NULL;
    }
    return status;
}

void wm_pool_close(wm_pool *pool) {
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closes = true;
    pthread_cond_signal(&pool->has_work);
    pthread_mutex_unlock(&pool->lock);
    if (pool->has_thread)
        pthread_join(pool->thread, NULL);
    for (size_t index = 0; index < pool->seat_count; index++) {
        wm_seat *seat = &pool->seats[index];
        wm_device_close(seat->device);
        free(seat->taken.items);
        free(seat->commands.items);
        free(seat->record.items);
    }
    wm_round *round = &pool->round;
    free(round->seats.items);
    free(round->launches.items);
    free(round->deliveries.items);
    free(round->table.items);
    free(round->results.items);
    wm_buffer_destroy(round->device_table);
    wm_buffer_destroy(round->outbox);
    wm_buffer_destroy(pool->memory);
    sem_destroy(&pool->overflow);
    free(pool->seats);
    free(pool);
}

wm_device *wm_pool_seat(const wm_pool *pool, size_t index) {
    return pool->seats[index].device;
}

wm_pool_tally wm_pool_count(const wm_pool *pool) {
    wm_pool_tally tally = pool->tally;
    for (size_t index = 0; index < pool->seat_count; index++)
        tally.lone_launches += pool->seats[index].lone_launches;
    return tally;
}

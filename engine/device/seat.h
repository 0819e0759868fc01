// What a pool and its seats share. A seat records commands until it needs a result. The pool's own thread
// then takes them, with those of the other seats, in *rounds* of merged launches. Only this folder includes
// it.
#pragma once

#include "engine/device/parameter.h"
#include "engine/device/pool.h"

#include <semaphore.h>

// In bytes. Buffers are aligned as any driver wants its sub-buffers.
enum { WM_ROW_ALIGNMENT = 128, WM_POOL_ALIGNMENT = 4096 };

// As in kernels/primitives/transfers.cl.
typedef enum wm_transfer_kind { WM_FILL, WM_COPY, WM_WRITE, WM_READ } wm_transfer_kind;
typedef struct wm_transfer_row {
    uint64_t to, from, bytes;
    uint32_t kind;
} wm_transfer_row;

typedef struct wm_command {
    cl_kernel kernel; // a merged one
    uint32_t group[3], groups[3];
    size_t row, row_bytes; // in the seat's record; the values of a write follow its row
    void *destination;     // of a read
} wm_command;

typedef struct wm_stretch {
    size_t start, end;
} wm_stretch;

struct wm_seat {
    wm_pool *pool;
    wm_device *device;
    wm_stretch share;          // of the pool's memory
    WM_LIST(wm_stretch) taken; // in order
    size_t outside_buffers;
    uint64_t drains, lone_launches;

    // The pool's thread has these while the seat waits.
    WM_LIST(wm_command) commands;
    WM_LIST(char) record;
    size_t next;     // the first command that no round has taken
    uint64_t served; // the launch that last took one
    bool waits;
    pthread_cond_t done;
};

typedef struct wm_delivery {
    void *destination;
    size_t offset, bytes; // in the outbox
} wm_delivery;

typedef struct wm_merged_launch {
    wm_command shape;
    uint32_t first; // byte of the table
    size_t seats;
} wm_merged_launch;

typedef struct wm_round {
    WM_LIST(wm_seat *) seats;
    WM_LIST(wm_merged_launch) launches;
    WM_LIST(wm_delivery) deliveries;
    WM_LIST(char) table, results;
    wm_buffer *device_table, *outbox;
    wm_seat *leader;
} wm_round;

struct wm_pool {
    wm_device *device;
    wm_buffer *memory;
    cl_kernel transfer;
    size_t transfer_group;
    wm_seat *seats;
    size_t seat_count;
    pthread_mutex_t program_lock; // of the device's programs
    sem_t overflow;               // taken by the seat that has buffers outside

    pthread_t thread;
    wm_round round;
    wm_pool_tally tally;

    pthread_mutex_t lock; // of what follows, and of the seats' `waits`
    pthread_cond_t has_work;
    bool has_thread, closes, has_failed;
    char failure[WM_MESSAGE_SIZE];
};

// round.c: runs some of the commands of `pool->round.seats`, and waits for them.
wm_status wm_pool_run_round(wm_pool *pool);

// pool.c: has all recorded commands done. Takes NULL.
wm_status wm_seat_drain(wm_seat *seat);

// seat.c
// Whether the device records its commands. If not, they go to the driver, and nothing is left on record.
static inline bool wm_device_records(const wm_device *device) {
    return device->seat && device->seat->outside_buffers == 0;
}

// Gives the buffer a part of the seat's share, or else leaves it without memory, which the caller then gets
// from the driver. Either way wm_seat_release must follow.
wm_status wm_seat_claim(wm_buffer *buffer, size_t bytes);
void wm_seat_release(wm_buffer *buffer);
// What a kernel that is launched alone takes for the buffer.
wm_status wm_buffer_handle(const wm_buffer *buffer, cl_mem *handle);

// Places in buffers are offsets in the pool. `values` are those to write, or receive what is read at a drain.
wm_status wm_seat_record_transfer(wm_seat *seat, wm_transfer_row job, void *values);
wm_status wm_seat_record_launch(wm_seat *seat, cl_kernel merged, const size_t items[3], const size_t group[3],
                                const wm_parameter *parameters, size_t count);

// merge.c: the source of a built program, with its kernels in their merged form.
wm_status wm_program_write_merged(const wm_program *program, wm_text *source);
// Creates the kernels of the program that was built from that.
wm_status wm_program_list_merged(wm_program *merged);
// Of a program that has been waited for. All zero if the kernel's launches are not merged.
wm_merged_kernel wm_program_find_merged(const wm_program *program, const char *name);

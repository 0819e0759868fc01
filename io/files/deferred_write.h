// Bytes for known places in an existing file, which a thread writes and syncs while the caller goes on.
#pragma once

#include "engine/util/list.h"
#include "io/files/files.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct wm_extent {
    uint64_t offset;
    size_t bytes;
} wm_extent;

// `{0}` is empty. It must not move while its thread runs.
typedef struct wm_deferred_write {
    wm_path path;
    WM_LIST(char) data; // the extents' bytes, in order
    WM_LIST(wm_extent) extents;
    pthread_t thread;
    bool has_thread;
    atomic_bool done;
    int error; // an errno, or 0
} wm_deferred_write;

// The memory that it holds.
size_t wm_deferred_write_bytes(const wm_deferred_write *job);
// Copies the data.
wm_status wm_deferred_write_add(wm_deferred_write *job, uint64_t offset, const void *data, size_t bytes);
void wm_deferred_write_start(wm_deferred_write *job, const char *path);
bool wm_deferred_write_is_done(const wm_deferred_write *job);
// Gives the errno of a failed write, or 0.
int wm_deferred_write_wait(wm_deferred_write *job);
// Waits, and leaves it empty.
void wm_deferred_write_free(wm_deferred_write *job);

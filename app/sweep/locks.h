// The locks of a sweep's folder. Each is one byte of a file, and the system releases it when its process ends
// in any way.
#pragma once

#include "engine/util/status.h"

#include <stdbool.h>

#define WM_SWEEP_LOCKS_NAME ".locks"

// The lock of run n is WM_LOCK_FIRST_RUN + n.
enum { WM_LOCK_TABLE, WM_LOCK_IN_USE, WM_LOCK_FIRST_RUN };

typedef struct wm_sweep_locks {
    bool is_open;
    int descriptor;
} wm_sweep_locks;

wm_status wm_sweep_locks_open(const char *folder, bool create, wm_sweep_locks *locks);
// Takes `{0}`.
void wm_sweep_locks_close(wm_sweep_locks *locks);

// Tries for `patience` seconds. Where the file system has no locks, it warns and succeeds.
bool wm_sweep_lock(const wm_sweep_locks *locks, size_t lock, bool is_shared, double patience);
void wm_sweep_unlock(const wm_sweep_locks *locks, size_t lock);
// Whether another process holds it.
bool wm_sweep_is_locked(const wm_sweep_locks *locks, size_t lock);

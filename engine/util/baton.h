// Threads that use HDF5, or whatever else only one may use at a time, hand one baton around. Such a thread
// holds it by default, and puts it down only while it computes or waits. For all other threads these calls do
// nothing.
#pragma once

#include "engine/util/scoped.h"

#include <stdbool.h>

// The calling thread takes part from here on, and holds the baton.
void wm_baton_join(void);
void wm_baton_leave(void);

// Takes the baton or puts it down, and tells whether the thread held it before.
bool wm_baton_hold(bool holds);

static inline void wm_baton_restore(const bool *held) {
    wm_baton_hold(*held);
}

// Until the end of the block.
#define WM_WITH_BATON                                                                                        \
    WM_SCOPED(wm_baton_restore) __attribute__((unused)) const bool wm_held = wm_baton_hold(true)
#define WM_WITHOUT_BATON                                                                                     \
    WM_SCOPED(wm_baton_restore) __attribute__((unused)) const bool wm_held = wm_baton_hold(false)

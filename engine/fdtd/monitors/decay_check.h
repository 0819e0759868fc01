// Watches the energy in the domain at fixed steps: it ends a run that has decayed and fails one that grows.
#pragma once

#include "engine/fdtd/monitors/energy.h"
#include "engine/fdtd/update/window.h"

typedef struct wm_fdtd_decay_check {
    const wm_fdtd_plan *plan;
    wm_fdtd_meter *meters;
    // The largest energy so far, and the same when the sources had just ended; 0 until then.
    double peak, driven_peak;
    double term_peak; // the largest that the material terms have held
    double latest;    // at the last drain
} wm_fdtd_decay_check;

bool wm_fdtd_decay_check_is_due(const wm_fdtd_plan *plan);

// All of these are collective.
wm_status wm_fdtd_decay_check_open(const wm_fdtd_solver *solvers, wm_arena *arena,
                                   wm_fdtd_decay_check *check);
// Follows each step, and waits for the devices after a few of them. It may set the clock's end reason.
wm_status wm_fdtd_decay_check_watch(wm_fdtd_decay_check *check);
// Fails if the fields have overflowed. It changes nothing of the run's course.
wm_status wm_fdtd_decay_check_drain(wm_fdtd_decay_check *check);
wm_status wm_fdtd_decay_check_archive(const wm_fdtd_archive *archive, int version,
                                      wm_fdtd_decay_check *check);
// Warns that the spectrum of a probe is cut short, if it is. It follows a drain.
void wm_fdtd_decay_check_warn(const wm_fdtd_decay_check *check, const wm_fdtd_probe *probe);

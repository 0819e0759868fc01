// A case's own properties and pointwise calcs on the grid. The calcs run after each step of the main scene.
// Every function takes NULL, which stands for a case without any, and then does nothing of its own.
#pragma once

#include "engine/fdtd/monitors/snapshot.h"
#include "engine/fdtd/update/window.h"

typedef struct wm_fdtd_user wm_fdtd_user;

// The plan's arena owns the result. The solver need not be open yet.
wm_status wm_fdtd_user_plan(wm_fdtd_plan *plan, wm_fdtd_solver *solver, wm_fdtd_user **user);
void wm_fdtd_user_describe(const wm_fdtd_user *user, wm_text *text);
wm_status wm_fdtd_user_open(wm_fdtd_user *user);
// Collective. Call it at the start and after each step, with the clock moved on, and before other probes.
wm_status wm_fdtd_user_advance(wm_fdtd_user *user);
// These two are collective and wait. One moves the samples of a batch into the tables, and the other fails
// if a calc has had no finite value.
wm_status wm_fdtd_user_flush(wm_fdtd_user *user);
wm_status wm_fdtd_user_drain(wm_fdtd_user *user);
wm_status wm_fdtd_user_archive(const wm_fdtd_archive *archive, wm_fdtd_user *user);
// As wm_fdtd_snapshot, with the properties that the case asks for.
wm_status wm_fdtd_user_snapshot(const wm_fdtd_user *user, const wm_fdtd_solver *solver, unsigned components,
                                wm_snapshot_writer *writer);

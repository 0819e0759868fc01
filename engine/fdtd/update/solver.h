// The fields of one scene on this rank's partitions, and their step.
#pragma once

#include "engine/fdtd/sources/sources.h"
#include "engine/fdtd/update/halo.h"

enum { WM_FDTD_CALCS = 6 };

typedef struct wm_fdtd_solver {
    const wm_fdtd_plan *plan;
    int scene;
    wm_calc calcs[WM_FDTD_CALCS];
    wm_schedule schedule;
    wm_fdtd_subdomain *subdomains;    // one for each partition, then those of the imaginary part, if any
    int local_count, subdomain_count; // without and with the latter; 0 until it is opened
    wm_fdtd_halo halo, imaginary_halo;
    // Whether other programs reach its arrays after each step, as `polarise` does. Set before it is prepared.
    bool watched;
    // May be NULL. Queues what a medium from outside the scene does to the new E, before that is exchanged.
    wm_status (*polarise)(void *medium, const struct wm_fdtd_solver *solver);
    void *medium;
} wm_fdtd_solver;

// No device work. The solver must stay where it is.
wm_status wm_fdtd_solver_plan(wm_fdtd_plan *plan, int scene, wm_fdtd_solver *solver);
// Collective. All fields start at 0.
wm_status wm_fdtd_solver_open(wm_fdtd_solver *solver, const wm_fdtd_sources *sources);
// Collective. It follows the opening of the recorders, while the fields are still 0.
wm_status wm_fdtd_solver_prepare(wm_fdtd_solver *solver);
// Queues all that the steps so far have left undone.
wm_status wm_fdtd_solver_settle(wm_fdtd_solver *solver);
void wm_fdtd_solver_close(wm_fdtd_solver *solver);
// Queues the step whose signals are in this row, or adds it to the backlog. It leaves the exchange of the new
// E under way.
wm_status wm_fdtd_solver_step(wm_fdtd_solver *solver, int row);
// Starts to fill the ghosts. Between Bloch sides it also finishes.
wm_status wm_fdtd_solver_exchange(wm_fdtd_solver *solver);
// The properties that are exchanged once a step.
wm_property_mask wm_fdtd_solver_exchanged(const wm_fdtd_solver *solver);

#define WM_FOR_EACH_SUBDOMAIN(subdomain, solver)                                                             \
    for (wm_fdtd_subdomain *subdomain = (solver)->subdomains; /* NOLINT(bugprone-macro-parentheses) */       \
         (subdomain) < (solver)->subdomains + (solver)->subdomain_count; (subdomain)++)

// The probes that follow frequency: flux, reflectance, transmittance and fields.
#pragma once

#include "engine/fdtd/flux.h"

// The probe's own region in the scene; then, in the reference, the same region and the incident plane.
enum { WM_FDTD_OWN, WM_FDTD_UNSCATTERED, WM_FDTD_INCIDENT, WM_FDTD_ROLES };

typedef struct wm_fdtd_spectrum {
    const wm_fdtd_probe *probe;
    wm_probe_table *table;
    wm_fdtd_surface surfaces[WM_FDTD_ROLES]; // one that is not needed has no probe
} wm_fdtd_spectrum;

// Checks the probe and adds its table.
wm_status wm_fdtd_spectrum_plan(wm_fdtd_plan *plan, const wm_fdtd_sources *sources,
                                const wm_fdtd_probe *probe, unsigned components, wm_fdtd_spectrum *spectrum);
wm_status wm_fdtd_spectrum_open(wm_fdtd_spectrum *spectrum, const wm_fdtd_solver *solvers, wm_arena *arena);
wm_status wm_fdtd_spectrum_sample(wm_fdtd_spectrum *spectrum);
// These two are collective.
wm_status wm_fdtd_spectrum_archive(const wm_fdtd_archive *archive, const wm_fdtd_spectrum *spectrum);
wm_status wm_fdtd_spectrum_conclude(const wm_fdtd_spectrum *spectrum, const wm_fdtd_sources *sources);

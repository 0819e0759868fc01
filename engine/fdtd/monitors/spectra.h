// All the probes that follow frequency, whatever their kind.
#pragma once

#include "engine/fdtd/update/solver.h"
#include "engine/fdtd/update/window.h"

typedef struct wm_fdtd_spectra {
    wm_fdtd_plan *plan;
    wm_fdtd_sources *sources;
    struct wm_fdtd_spectrum *items;
    size_t count;
    const wm_fdtd_probe *first; // NULL without any
    double bytes;               // what they take on this rank's devices
    double map_bytes;           // what maps of fields take on its host at the end
} wm_fdtd_spectra;

// Collective. Checks the probe and adds its table. `plan` and `sources` are set, and the rest starts as 0.
wm_status wm_fdtd_spectra_add(wm_fdtd_spectra *spectra, const wm_fdtd_probe *probe, unsigned components);
// Follows the last addition.
wm_status wm_fdtd_spectra_require_memory(wm_fdtd_spectra *spectra);
// For `wavemote check`: what the sources and the probes have found out.
void wm_fdtd_spectra_describe(const wm_fdtd_spectra *spectra, wm_text *text);
wm_status wm_fdtd_spectra_open(wm_fdtd_spectra *spectra, const wm_fdtd_solver *solvers);
// Whether a sample of this scene is due.
bool wm_fdtd_spectra_need_fields(const wm_fdtd_spectra *spectra, const wm_fdtd_solver *solver);
// Queues the samples that are due.
wm_status wm_fdtd_spectra_sample(wm_fdtd_spectra *spectra);
// These two are collective.
wm_status wm_fdtd_spectra_archive(const wm_fdtd_archive *archive, const wm_fdtd_spectra *spectra);
wm_status wm_fdtd_spectra_conclude(const wm_fdtd_spectra *spectra);

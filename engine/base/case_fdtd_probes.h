// The probes of an `fdtd` section.
#pragma once

#include "engine/base/case_fdtd_region.h"

typedef enum wm_fdtd_probe_kind {
    WM_FDTD_POINT,
    WM_FDTD_RESONANCES,
    WM_FDTD_ENERGY,
    WM_FDTD_FLUX,
    WM_FDTD_REFLECTANCE,
    WM_FDTD_TRANSMITTANCE,
    WM_FDTD_FIELDS
} wm_fdtd_probe_kind;

typedef struct wm_fdtd_probe {
    const char *name;
    wm_location where;
    wm_fdtd_probe_kind kind;
    wm_fdtd_region region;
    unsigned components; // bit c stands for component c
    double every;        // 0: as often as needed
    // Spectra: the axis as written, and the same in Hz. Resonances: the two ends of the band.
    bool by_wavelength;
    const double *axis_values, *frequencies;
    size_t frequency_count;
} wm_fdtd_probe;

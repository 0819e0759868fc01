// What a run will take of the devices' memory and of the hosts'.
#pragma once

#include "engine/fdtd/plan/plan.h"

// Summed over all ranks.
typedef struct wm_fdtd_memory {
    double grid, spectra; // on the devices
    double host;          // at the peak, with those two where a device uses the host's memory
} wm_fdtd_memory;

// Collective. `spectra` is what this rank's probes take on its devices, and `maps` on its host at the end.
wm_status wm_fdtd_predict_memory(const wm_fdtd_plan *plan, double spectra, double maps,
                                 wm_fdtd_memory *memory);

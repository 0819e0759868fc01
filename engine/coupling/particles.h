// The particles' side of the transfers: their material goes to the lattice, and their heating comes from it.
#pragma once

#include "engine/coupling/lattice.h"
#include "engine/sph/physics/fluid/fluid.h"

typedef struct wm_liquid {
    const wm_lattice *lattice;
    const wm_sph *sph;
    wm_fdtd_box lit; // the nodes that the grid touches
    wm_patches patches;
    wm_program **programs; // these are for each of this rank's partitions
    wm_buffer **constants, **faults, **totals;
} wm_liquid;

// Close it also after a failure.
wm_status wm_liquid_open(const wm_lattice *lattice, const wm_sph *sph, const wm_fdtd_box *lit,
                         wm_arena *arena, wm_liquid *liquid);
void wm_liquid_close(wm_liquid *liquid);
// Collective. Fills the patches with the volume and the material of the particles as they are now.
wm_status wm_liquid_deposit(wm_liquid *liquid);
// Collective. Sets the particles' heating as the patches share it out, so that it adds up to `*power`. That
// becomes 0 if no particle can take it.
wm_status wm_liquid_heat(wm_liquid *liquid, double *power);

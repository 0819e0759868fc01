// The plane or box from which a projection starts, and the space into which it radiates.
#pragma once

#include "engine/fdtd/monitors/spectrum.h"

typedef struct wm_fdtd_aperture {
    const wm_optics *medium;
    int normal; // of a plane; -1 for a box
    int way;    // -1 if a plane radiates down its normal, and otherwise 1
    // A wall adds the mirror image of the currents. `sign` is that of a mirrored tangential E, or 0 for none.
    struct wm_fdtd_aperture_wall {
        int sign, end;
        double position;
    } walls[3];
} wm_fdtd_aperture;

// Lays the probe's own surface, and checks it and the points.
wm_status wm_fdtd_aperture_plan(wm_fdtd_spectrum *spectrum, wm_fdtd_aperture *aperture);

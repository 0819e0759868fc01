// One mode of a guide across a band. It is solved at a few frequencies, and interpolated between them.
#pragma once

#include "engine/fdtd/modes/choice.h"
#include "engine/fdtd/plan/plan.h"

enum { WM_FDTD_MOST_ANCHORS = 15 };

typedef struct wm_fdtd_guide {
    wm_fdtd_section section;
    // These three are known on the first rank alone.
    wm_fdtd_chosen_mode chosen;
    const struct wm_fdtd_guide *earlier;
    uint64_t fingerprint;
    int count;
    double frequencies[WM_FDTD_MOST_ANCHORS];
    wm_fdtd_profile profiles[WM_FDTD_MOST_ANCHORS];
    double products[WM_FDTD_MOST_ANCHORS][WM_FDTD_MOST_ANCHORS]; // the integrals of one's e times another's g
} wm_fdtd_guide;

// The mode that travels up the normal and carries 1 W (2-D: 1 W/m).
typedef struct wm_fdtd_mode {
    const wm_fdtd_guide *guide;
    double weights[WM_FDTD_MOST_ANCHORS];
    double effective_index, group_index;
    double wavenumber; // along the normal, for a perfect grid
    double half_turn;  // the phase across half of the cell for which it was asked
} wm_fdtd_mode;

// Collective. The wish has an `electric_axis` in 2-D. The guide must stay where it is. `name` is that of the
// source or the probe.
wm_status wm_fdtd_guide_solve(wm_fdtd_plan *plan, const char *name, const wm_fdtd_region *region, int normal,
                              int node, const wm_fdtd_mode_wish *wish, const double band[2],
                              wm_fdtd_guide *guide);
// `spacing` is the length of the cell along the normal in which the power is counted.
wm_fdtd_mode wm_fdtd_guide_mode(const wm_fdtd_guide *guide, double frequency, double spacing);
// In V/m, and H times the impedance of vacuum. It is real across the guide and imaginary along it.
double complex wm_fdtd_mode_field(const wm_fdtd_mode *mode, int component, const int index[3]);
void wm_fdtd_guide_describe(const wm_fdtd_guide *guide, const char *name, wm_text *text);

// One mode of a guide across a band. It is solved at a few frequencies, and interpolated between them.
#pragma once

#include "engine/fdtd/modes/choice.h"
#include "engine/fdtd/plan/plan.h"

enum { WM_FDTD_MOST_ANCHORS = 23 };

typedef struct wm_fdtd_guide {
    wm_fdtd_section section;
    // These three are known on the first rank alone.
    wm_fdtd_chosen_mode chosen;
    const struct wm_fdtd_guide *earlier;
    uint64_t fingerprint;
    int count;
    bool is_logarithmic; // the interpolation is in the logarithm of the frequency
    double frequencies[WM_FDTD_MOST_ANCHORS];
    wm_fdtd_profile profiles[WM_FDTD_MOST_ANCHORS];
    // The integrals of one's e times another's g, and times its conjugate.
    wm_values products, powers;
} wm_fdtd_guide;

// The mode that travels up the normal and carries 1 W (2-D: 1 W/m).
typedef struct wm_fdtd_mode {
    const wm_fdtd_guide *guide;
    double weights[WM_FDTD_MOST_ANCHORS];
    double complex effective_index; // loss makes its imaginary part positive
    double group_index;
    double complex overlap;    // of its E with its H, not conjugated, over its power; 1 without loss
    double complex wavenumber; // along the normal, for a perfect grid
    double complex half_turn;  // the phase across half of the cell for which it was asked
} wm_fdtd_mode;

// Collective. The wish has an `electric_axis` in 2-D. The guide must stay where it is. `name` is that of the
// source or the probe.
wm_status wm_fdtd_guide_solve(wm_fdtd_plan *plan, const char *name, const wm_fdtd_region *region, int normal,
                              int node, const wm_fdtd_mode_wish *wish, const double band[2],
                              wm_fdtd_guide *guide);
// The solution does this itself, unless it is for a port.
void wm_fdtd_guide_warn_of_rim(const wm_fdtd_guide *guide, const char *name, wm_location where);
// `spacing` is the length of the cell along the normal in which the power is counted.
wm_fdtd_mode wm_fdtd_guide_mode(const wm_fdtd_guide *guide, double frequency, double spacing);
// The phase across half of a cell of this length. It is not a number if the cell is too long for the mode.
double complex wm_fdtd_mode_half_turn(const wm_fdtd_mode *mode, double spacing);
// In dB/m.
double wm_fdtd_mode_attenuation(const wm_fdtd_mode *mode, double frequency);
// In V/m, and H times the impedance of vacuum. Without loss it is real across the guide and imaginary along
// it.
double complex wm_fdtd_mode_field(const wm_fdtd_mode *mode, int component, const int index[3]);
// The middle of its band.
double wm_fdtd_guide_middle(const wm_fdtd_guide *guide);
void wm_fdtd_guide_describe(const wm_fdtd_guide *guide, const char *name, wm_text *text);

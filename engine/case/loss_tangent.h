// Debye poles whose loss tangent is nearly constant across a band.
#pragma once

#include "engine/case/optics.h"

enum { WM_MOST_LOSS_POLES = 12 };

typedef struct wm_loss_fit {
    double permittivity; // beyond the poles
    wm_pole poles[WM_MOST_LOSS_POLES];
    size_t pole_count;
    double error; // the largest in the band, as a share of the loss tangent
} wm_loss_fit;

// Takes the fewest poles that come within 2%, if any do. `permittivity` is the real part at the band's
// geometric mean: causality makes it fall with frequency.
wm_loss_fit wm_loss_fit_find(double permittivity, double loss_tangent, const double band[2]);

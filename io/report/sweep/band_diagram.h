// The resonances of a sweep over Bloch waves, against the parameter that moves the wavevector.
#pragma once

#include "io/report/sweep/sweep.h"

// Draws nothing for other sweeps.
wm_status wm_report_band_diagrams(wm_sweep_report *report);

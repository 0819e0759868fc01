// A wave whose shape changes with frequency. Its columns are the signal at a row of delays, and each point
// weighs a few of them so that it has the wanted amplitude and phase across the band.
#pragma once

#include "engine/fdtd/sources/source.h"

enum { WM_FDTD_MOST_TAPS = 17 };

typedef struct wm_fdtd_delays {
    int taps;      // as many frequencies are fitted
    int reference; // the first tap of a point that has no delay of its own
    double interval;
    double frequencies[WM_FDTD_MOST_TAPS];
    double complex fit[WM_FDTD_MOST_TAPS][WM_FDTD_MOST_TAPS]; // by frequency and tap
} wm_fdtd_delays;

// The points' own delays lie from `earliest` to `latest`. Sets the source's columns, lead and tail.
wm_status wm_fdtd_delays_plan(wm_fdtd_source *source, double earliest, double latest, wm_fdtd_delays *delays);
// `values` has a component's field over the signal at each frequency; its phase grows about as `delay` says.
void wm_fdtd_delays_add(const wm_fdtd_source *source, int component, const double complex *values,
                        double delay, double factor, wm_fdtd_drive *drive);
// The largest relative error with which the taps give these values.
double wm_fdtd_delays_misfit(const wm_fdtd_source *source, const double complex *values);
// The source's details begin with its delays.
void wm_fdtd_delays_fill(const wm_fdtd_source *source, int64_t step, double scale, double *columns);

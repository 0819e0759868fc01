// The frequencies in a probe that was sampled in time, evenly or not.
#pragma once

#include "engine/core/probe_table.h"

typedef struct wm_spectrum_request {
    const char *column; // NULL: all, or for resonances the only one
    double from, to;    // seconds; may be infinite
    double low, high;   // Hz; `high` may be infinite
    bool is_tapered;    // by a Hann window, after the mean is taken out
} wm_spectrum_request;

// Adds a table: `frequency`, and for each column `_amplitude`, which a steady sine of that amplitude gives,
// and `_real` and `_imaginary`, the integral of f(t) exp(2 pi i frequency t) dt.
wm_status wm_spectrum(const wm_probe_table *probe, const wm_spectrum_request *request,
                      wm_probe_tables *tables);
// Adds a table of `frequency,Q,amplitude,error`, strongest first.
wm_status wm_spectrum_resonances(const wm_probe_table *probe, const wm_spectrum_request *request,
                                 wm_probe_tables *tables);

// Finds one of the columns after the axis.
wm_status wm_probe_find_column(const wm_probe_table *probe, const char *name, size_t *column);

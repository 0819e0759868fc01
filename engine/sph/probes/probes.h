// The probes of an SPH case. Samples gather on the devices, and reach the tables in batches.
#pragma once

#include "engine/sph/particles/state.h"
#include "engine/util/exact_sum.h"

enum { WM_SPH_MOST_COLUMNS = 7, WM_SPH_CLUSTERS_PER_ITEM = 16 };

// What a probe sums on the devices, and how the sums become its columns. A feature's `plan_probe` fills it.
struct wm_sph_reading {
    const wm_sph_probe *probe;
    size_t slot, slot_count; // its exact sums within a row of samples; the core sets the first
    bool takes_maxima;       // of their words, and not the sums
    // If not NULL, before any probe is sampled.
    wm_status (*prepare)(wm_sph *sph, const wm_sph_reading *reading);
    // Unless there is `sample`, `kernel` strides over the clusters of `set`, with `argument` if that has a
    // name. It lies in `file`, which follows kernels/sph/probes/sums.cl. Without either the sums stay 0.
    wm_status (*sample)(wm_sph *sph, const wm_sph_reading *reading, size_t row_slot);
    const char *file, *kernel;
    int set;
    wm_argument argument;
    // Finds the columns after the time.
    void (*read)(const wm_sph *sph, const wm_sph_reading *reading, const wm_exact_sum *sums, double *values);
    void *details; // the feature's own

    wm_probe_column columns[WM_SPH_MOST_COLUMNS];
    char names[WM_SPH_MOST_COLUMNS][80];
    size_t column_count;
    wm_probe_table *table;
};

// Adds the column NAME, or NAME_x and so on if `axis` is not negative.
void wm_sph_add_column(wm_sph_reading *reading, const char *name, int axis, const char *unit);

// Adds their tables. No device work.
wm_status wm_sph_probes_plan(wm_sph *sph);
wm_status wm_sph_probes_open(wm_sph *sph);
// Collective. Queues the samples that are due.
wm_status wm_sph_probes_sample(wm_sph *sph);
// Collective. Waits for the queued samples and appends them to the tables.
wm_status wm_sph_probes_collect(wm_sph *sph);

#define WM_FOR_READINGS(reading, model)                                                                      \
    for (wm_sph_reading * (reading) = (model)->readings;                                                     \
         (reading) < (model)->readings + (model)->description->sph->probe_count; (reading)++)

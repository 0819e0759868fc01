// What each kind of probe sums on the device, and how those sums become its columns.
#pragma once

#include "engine/sph/particles/state.h"
#include "engine/util/exact_sum.h"

// Where the kernel `sample_sites` interpolates.
typedef struct wm_sph_probe_site {
    uint64_t position[3];
    uint32_t slot;
    uint32_t is_gauge;
    uint32_t field_offset, field_count; // of any other field, among the reals of a record
} wm_sph_probe_site;

// The plane that the kernel `sum_flow` measures at.
typedef struct wm_sph_section {
    uint64_t low[3], high[3];
    uint32_t normal, bounded_axes;
} wm_sph_section;

typedef struct wm_sph_reading {
    const wm_sph_probe *probe;
    wm_probe_table *table;
    size_t slot, slot_count; // its exact sums within a row of samples
    size_t first_site, site_count;
    int field; // the property that a point probe of any other field reads
    wm_sph_section section;
    double floor_height,
        site_height; // of a surface-height probe: where its sites start, and each one's share
} wm_sph_reading;

// Adds the probe's table and sets all but `slot` and `first_site`.
wm_status wm_sph_reading_plan(const wm_sph *sph, const wm_sph_probe *probe, wm_sph_reading *reading);
wm_sph_probe_site wm_sph_reading_site(const wm_sph *sph, const wm_sph_reading *reading, size_t index);
// Appends one row from the probe's own slots, combined over all partitions.
wm_status wm_sph_reading_append(const wm_sph *sph, const wm_sph_reading *reading, double time,
                                const wm_exact_sum *sums);

// The connected regions of the lattice's cells that neither liquid nor walls fill.
#pragma once

#include "engine/sph/lattice/lattice.h"
#include "engine/util/list.h"

// Cells from `first` up to `end` along x. Rows go along y, and then z.
typedef struct wm_air_run {
    uint32_t row, first, end, region;
} wm_air_run;

typedef WM_LIST(wm_air_run) wm_air_runs;

typedef struct wm_air_region {
    double cells, faces; // the latter towards what is filled
    double shore;        // those of them towards liquid
    double cover, roof;  // those above it, with closed sides; and those of them that are no liquid
    bool is_open;        // it reaches a side that air passes
} wm_air_region;

typedef WM_LIST(wm_air_region) wm_air_regions;

// A bit for each cell, and whole words for each row.
typedef struct wm_air_marks {
    const uint64_t *liquid, *walls;
    unsigned upper_sides; // bit 2 axis + end for each side that counts as above
} wm_air_marks;

static inline size_t wm_air_row_words(const wm_sph_lattice *lattice) {
    return wm_divide_up((size_t)lattice->sites[0], 64);
}

static inline size_t wm_air_row_count(const wm_sph_lattice *lattice) {
    return (size_t)lattice->sites[1] * (size_t)lattice->sites[2];
}

// Replaces the lists. The runs are in order, and the regions in that of their first runs. An open region is
// measured only until it has a shore.
wm_status wm_air_find_regions(const wm_sph_lattice *lattice, wm_air_marks marks, wm_air_runs *runs,
                              wm_air_regions *regions);

typedef void wm_air_overlap_visitor(void *context, const wm_air_run *one, const wm_air_run *other,
                                    double cells);
// Visits the pairs that share cells. Each list is in order.
void wm_air_visit_overlaps(const wm_air_runs *ones, const wm_air_runs *others, wm_air_overlap_visitor *visit,
                           void *context);

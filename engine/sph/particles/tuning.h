// How a subdomain's kernels are shaped, and the memory that this takes. No choice here changes a bit.
#pragma once

#include "engine/sph/lattice/lattice.h"
#include "engine/sph/particles/sets.h"

typedef struct wm_sph_subdomain wm_sph_subdomain;

typedef struct wm_sph_tuning {
    int lanes;         // particles for each work-item
    int share;         // work-items for each cluster
    int list_block;    // clusters whose lists are interleaved
    int group;         // work-items in a group
    int strip_cells;   // along x, for each work-item that cuts clusters
    int cluster_cells; // the most that a cluster spans
    int list_quads;    // a cluster's list holds four times as many; 0 for no lists
} wm_sph_tuning;

// WAVEMOTE_SPH_TUNING="LANES,SHARE,GROUP,LIST_LENGTH" overrides the choice; an empty field keeps it.
wm_status wm_sph_tuning_choose(const wm_sph *sph, wm_sph_subdomain *sub);

// Sets the most cells that a cluster spans, and gives up lists where a period is too short for them.
void wm_sph_tuning_fit_cells(const wm_sph_lattice *lattice, wm_sph_tuning *tuning);

typedef struct wm_sph_memory {
    double bytes, largest_buffer;
} wm_sph_memory;

// An estimate for the subdomain's share of the case.
wm_sph_memory wm_sph_memory_needed(const wm_sph *sph, const wm_sph_subdomain *sub);

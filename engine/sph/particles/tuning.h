// How a partition's kernels are shaped, and the memory that this takes. No choice here changes a bit.
#pragma once

#include "engine/device/device.h"
#include "engine/sph/physics/physics.h"
#include "engine/sph/setup/survey.h"

// As `cluster` in kernels/sph/particles/types.cl.
enum { WM_SPH_CLUSTER_BYTES = 16 };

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
wm_status wm_sph_tuning_choose(const wm_device_info *device, const wm_sph_lattice *lattice,
                               wm_sph_tuning *tuning);

// Sets the most cells that a cluster spans, and gives up lists where a period is too short for them.
void wm_sph_tuning_fit_cells(const wm_sph_lattice *lattice, wm_sph_tuning *tuning);

typedef struct wm_sph_memory {
    double bytes, largest_buffer;
} wm_sph_memory;

// An estimate for a partition with this share of the case.
wm_sph_memory wm_sph_memory_needed(const wm_sph_lattice *lattice, const wm_sph_survey *survey,
                                   const wm_sph_physics *physics, const wm_sph_tuning *tuning,
                                   int stage_count, double share);

// How a subdomain's kernels are shaped, and the memory that this takes. No choice here changes a bit.
#pragma once

#include "engine/sph/lattice/lattice.h"
#include "engine/sph/particles/sets.h"

typedef struct wm_sph_subdomain wm_sph_subdomain;

enum { WM_SPH_MOST_CLUSTER_CELLS = 12, WM_SPH_RUN_BYTES = 8 };

typedef struct wm_sph_tuning {
    int lanes;           // particles in a cluster, which is one work-item's
    int list_block;      // clusters whose lists are interleaved
    int group;           // work-items in a group
    int search_group;    // the same for cutting clusters and listing them; 0 for the device's usual
    int strip_cells;     // along x, for each work-item that cuts clusters
    int cluster_cells;   // the most that a cluster spans
    int list_runs;       // that a cluster has room for if it reads one set; 0 for no lists
    int lists_each_step; // 1 for lists without a skin, and 0 for lists that last until the next rebuild
} wm_sph_tuning;

// WAVEMOTE_SPH_TUNING="LANES,BLOCK,GROUP,RUNS,EACH_STEP" overrides the choice; an empty field keeps it.
wm_status wm_sph_tuning_choose(const wm_sph *sph, wm_sph_subdomain *sub);

// Sets the most cells that a cluster spans.
void wm_sph_tuning_fit_cells(const wm_sph_lattice *lattice, wm_sph_tuning *tuning);

// How far along the axis a neighbour may lie from the first member of a cluster that spans so many cells.
double wm_sph_cluster_reach(const wm_sph_lattice *lattice, int axis, int cells);
// The most cells for which that is within half a period, since the search measures to the nearest image.
int wm_sph_longest_cluster(const wm_sph_lattice *lattice, int axis);

// The runs that each cluster of the set has room for.
size_t wm_sph_list_runs(const wm_sph_tuning *tuning, const wm_sph_set *set);

typedef struct wm_sph_memory {
    double bytes, largest_buffer;
} wm_sph_memory;

// An estimate for the subdomain's share of the case.
wm_sph_memory wm_sph_memory_needed(const wm_sph *sph, const wm_sph_subdomain *sub);

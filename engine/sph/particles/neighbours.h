// Sorting, clusters and neighbour lists on one partition.
#pragma once

#include "engine/sph/particles/state.h"

// Orders the set by (cell, id), without its dropped rows and those outside the window, and cuts the owned
// rows into clusters.
wm_status wm_sph_sort(const wm_sph *sph, wm_sph_part *part, int set);
// With both sets sorted: finds the wet walls and lists the neighbours of all clusters.
wm_status wm_sph_list_neighbours(const wm_sph *sph, wm_sph_part *part);

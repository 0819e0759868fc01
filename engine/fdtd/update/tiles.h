// Temporal blocking on a GPU. kernels/fdtd/update/tiles.cl explains it.
#pragma once

#include "engine/fdtd/update/temporal_blocking.h"

// Starts to build their program, which goes on while the medium is laid.
wm_status wm_fdtd_tiles_start(wm_fdtd_subdomain *subdomain);
// As wm_fdtd_blocking_open.
wm_status wm_fdtd_tiles_open(wm_fdtd_subdomain *subdomain, int *most_steps);
// Queues the tiles that read no ghost of another partition.
wm_status wm_fdtd_tiles_interior(const wm_fdtd_subdomain *subdomain, const wm_fdtd_block_plan *block);
// The rest. Afterwards `arrays` holds the new fields.
wm_status wm_fdtd_tiles_border(wm_fdtd_subdomain *subdomain, const wm_fdtd_block_plan *block);

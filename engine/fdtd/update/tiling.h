// Cuts a partition into the tiles of kernels/fdtd/update/tiles.cl.
#pragma once

#include "engine/fdtd/update/subdomain.h"

typedef WM_LIST(wm_fdtd_box) wm_fdtd_boxes;

// Lists the sites that each tile owns, in the order in which they should start.
wm_status wm_fdtd_list_tiles(const wm_fdtd_subdomain *subdomain, wm_fdtd_boxes *tiles);

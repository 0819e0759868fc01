// A subdomain's lists of points, merged site by site into the tasks of kernels/fdtd/update/tasks.cl.
#pragma once

#include "engine/fdtd/update/subdomain.h"

// Fills the tasks of its `tiles`, whose program has been started. `tasked` has a box for each plane, all
// empty, which is widened to hold the sites there that have any.
wm_status wm_fdtd_tasks_open(wm_fdtd_subdomain *subdomain, wm_fdtd_box *tasked);

// A subdomain's lists of points, merged site by site into the tasks of kernels/fdtd/update/tasks.cl.
#pragma once

#include "engine/fdtd/update/subdomain.h"

// Fills the tasks of its `tiles`, whose program has been started.
wm_status wm_fdtd_tasks_open(wm_fdtd_subdomain *subdomain);

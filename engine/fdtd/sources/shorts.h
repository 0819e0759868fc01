// A source that lies wholly in a conductor would drive nothing.
#pragma once

#include "engine/fdtd/sources/source.h"

// Refuses such a dipole, sheet or port.
wm_status wm_fdtd_check_not_shorted(const wm_fdtd_source *source);

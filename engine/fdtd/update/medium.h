// A partition's materials on the device: coefficients, and the points of the material terms.
#pragma once

#include "engine/fdtd/update/subdomain.h"

wm_status wm_fdtd_medium_lay(wm_fdtd_subdomain *subdomain);

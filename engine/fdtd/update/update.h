// Queues Faraday's and Ampere's laws on one partition, in two parts, so that the first can overlap the
// exchange.
#pragma once

#include "engine/fdtd/update/subdomain.h"

// The sites that read no ghost of another partition.
wm_status wm_fdtd_update_interior(const wm_fdtd_subdomain *subdomain);
// The rest. Afterwards `arrays` holds the new fields.
wm_status wm_fdtd_update_shell(wm_fdtd_subdomain *subdomain);

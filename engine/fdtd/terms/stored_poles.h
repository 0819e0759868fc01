// The states of the poles, as rows of a checkpoint.
#pragma once

#include "engine/fdtd/terms/points.h"

// The `save` of their term.
wm_status wm_fdtd_poles_save(const wm_fdtd_term *term, const wm_fdtd_subdomain *subdomains,
                             const wm_fdtd_archive *archive, const char *group);

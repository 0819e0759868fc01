// The particles that a fluid takes from a file, visited as if they were lattice sites.
#pragma once

#include "engine/sph/sites.h"

// Visits rows `first`, `first + stride`, and so on, but for those in a body, outside the fluid's shape or the
// domain, or of another rest density. The fluids' ids are `ids_per_source` apart.
wm_status wm_sph_visit_listed(const wm_case *description, const wm_sph_lattice *lattice,
                              uint64_t ids_per_source, uint64_t first, uint64_t stride,
                              wm_sph_site_visitor *visit, void *context);

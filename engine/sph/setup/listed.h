// The particles that a fluid takes from a file, visited as if they were lattice sites.
#pragma once

#include "engine/sph/setup/sites.h"

// Visits rows `first`, `first + stride`, and so on, but for those in a body, outside the fluid's shape or the
// domain, or of another rest density. The fluids' ids are `ids_per_source` apart.
wm_status wm_sph_visit_listed(const wm_case *description, const wm_sph_lattice *lattice,
                              uint64_t ids_per_source, uint64_t first, uint64_t stride,
                              wm_sph_site_visitor *visit, void *context);
// The site's value in that column of its file. NULL without such a column, or for a site of the lattice.
wm_status wm_sph_listed_value(const wm_sph_site *site, const char *name, int components,
                              const double **value);

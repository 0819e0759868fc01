// What fills a section. Cut cells take long to lay, so they are laid once for all frequencies.
#pragma once

#include "engine/fdtd/materials/sampler.h"
#include "engine/fdtd/modes/section.h"

typedef struct wm_fdtd_filling {
    const wm_fdtd_geometry *geometry;
    WM_LIST(wm_fdtd_average) averages; // neighbours in one material share one
    size_t *places;                    // among those, by point and component
} wm_fdtd_filling;

// Free it also after a failure.
wm_status wm_fdtd_filling_take(const wm_fdtd_geometry *geometry, const wm_fdtd_section *section,
                               wm_fdtd_filling *filling);
void wm_fdtd_filling_free(wm_fdtd_filling *filling);
// As wm_fdtd_sampler_visit, for a point of a section that has its filling. The sampler need not be open.
void wm_fdtd_section_visit(const wm_fdtd_section *section, int component, const int index[3],
                           wm_fdtd_sampler *sampler);

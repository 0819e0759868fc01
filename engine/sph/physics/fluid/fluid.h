// The two sets that every case has, and what other features need of them.
#pragma once

#include "engine/sph/particles/particles.h"
#include "engine/sph/particles/programs.h"
#include "engine/sph/probes/probes.h"

enum { WM_FLUID, WM_WALL };

// ---- fluid.c

// The `survey` of a scheme, which counts both sets.
wm_status wm_sph_survey_fluid(wm_sph *sph, bool exactly, wm_sph_site_check *check);
// The fluid's property that a user has named, among those with these flags. Refuses any other name.
wm_status wm_sph_find_field(const wm_sph *sph, const char *name, wm_location where, unsigned flags,
                            int *field);
// As wm_sph_fill_at, but refuses, at `where`, a value that the precision cannot hold.
wm_status wm_sph_fill_finite(const wm_sph *sph, const wm_sph_site *site, wm_sph_batch *batch, int property,
                             const double *values, wm_location where);

// ---- ../walls/walls.c

// Whether any side or body is a no-slip wall.
bool wm_sph_has_no_slip(const wm_case *description);
// Whether any body moves, or any probe would follow it if it did.
bool wm_sph_follows_bodies(const wm_sph_case *description);
// Adds the calc that publishes the walls' `load` on demand, if anything will ask for that.
wm_status wm_sph_offer_loads(wm_sph *sph, const wm_calc *calc);
// The `prepare` of a probe that reads the loads.
wm_status wm_sph_prepare_loads(wm_sph *sph, const wm_sph_reading *reading);
// The place at which a calc on the walls shares the kernel that finds their pressure.
int wm_sph_place_for_wall_calc(const wm_sph *sph);

// ---- probes.c

// Finds the halo field that the probe names, adds its columns, and gives its place among the reals of a row.
wm_status wm_sph_plan_field_columns(const wm_sph *sph, wm_sph_reading *reading, uint32_t *offset);

// ---- points.c

// Where the kernel `sample_sites` interpolates.
typedef struct wm_sph_probe_site {
    uint64_t position[3];
    uint32_t slot;
    uint32_t is_gauge;
    uint32_t field_offset, field_count; // of any other field, among the reals of the halo fields
} wm_sph_probe_site;

// The `details` of the reading of a point or a surface height.
typedef struct wm_sph_probe_sites {
    size_t first, count;
    double floor_height, site_height; // of a surface height: where its sites start, and each one's share
    double dry_height;                // that it reads without fluid; all from the domain's bottom
    const struct wm_sph_wire *wire;   // of a run-up
    wm_sph_probe_site model;          // all but the position
    wm_buffer **buffers;              // of all probes' sites, for each subdomain
} wm_sph_probe_sites;

// ---- gauges.c

// Of an upright line, from the domain's bottom. It is empty if there is none.
typedef struct wm_sph_stretch {
    double from, to;
} wm_sph_stretch;

// As kernels/sph/physics/fluid/points.cl packs it.
typedef struct wm_sph_gauge_site {
    double wetness, solid;
} wm_sph_gauge_site;

enum { WM_SPH_ANY_FIXED_BODY = -1, WM_SPH_SITES_PER_SLOT = sizeof(wm_exact_sum) / sizeof(uint32_t) };

wm_sph_stretch wm_sph_lowest_solid(const wm_sph *sph, const double place[3], ptrdiff_t chosen);
wm_sph_gauge_site wm_sph_gauge_site_in(const wm_exact_sum *samples, size_t index);
void wm_sph_plan_gauge(const wm_sph *sph, wm_sph_reading *reading);
// Starts the sites on the lowest stretch of this body on the line. Gives false if it has none.
bool wm_sph_stand_gauge_on(const wm_sph *sph, size_t body, wm_sph_reading *reading);
double wm_sph_gauge_height(const wm_sph *sph, const wm_sph_probe_sites *sites, const wm_exact_sum *samples);

// ---- run_up.c

wm_status wm_sph_plan_run_up(wm_sph *sph, wm_sph_reading *reading);
// Of a site of its wire, from the domain's low corner.
double wm_sph_wire_offset(const wm_sph *sph, const wm_sph_reading *reading, size_t site, int axis);

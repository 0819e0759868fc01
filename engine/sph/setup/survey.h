// Counts and extremes of the initial state, found without storing a particle.
#pragma once

#include "engine/parallel/ranks.h"
#include "engine/sph/setup/sites.h"

typedef struct wm_sph_survey {
    double fluid_count, solid_count;
    bool has_free_surface;   // the fluid and the bodies leave room, or a side is open
    double pressure_datum;   // at which a liquid has its rest density
    double highest_pressure; // in size, from that
    double highest_speed;    // of the fluids, of inlets and of sliding walls
    double driven_speed;     // that other forces than gravity and pressure can be expected to give
    double fall[3];          // how far fluid can fall along each axis, the way that gravity points
} wm_sph_survey;

typedef struct wm_sph_pressure_range {
    double lowest, highest;
} wm_sph_pressure_range;

// At the start, at the corners of the outlets. One without a given pressure has 0.
wm_sph_pressure_range wm_sph_outlet_pressures(const wm_case *description);
double wm_sph_longest_edge(const wm_case *description);
// A speed at a time, or its mean over the `interval` before that.
typedef double wm_sph_speed_at(const void *context, double time, double interval);
// Its highest value until it has covered the domain's length. This looks ahead without knowing when the run
// ends.
double wm_sph_speed_ahead(const wm_case *description, wm_sph_speed_at *speed_at, const void *context);

// May refuse a fluid's site, or raise the square of its speed.
typedef wm_status wm_sph_site_check(const wm_sph_case *sph, const wm_sph_site *site, double *square);

// Without `ranks` it counts from a sample of the sites, which is quick even for a case that is far too large.
// With them it is collective, refuses a fluid without particles, and warns of such a body. `check` may be
// NULL.
wm_status wm_sph_survey_sites(const wm_sph_fit *fit, wm_ranks *ranks, wm_sph_site_check *check,
                              wm_sph_survey *survey);

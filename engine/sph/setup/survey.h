// Counts and extremes of the initial state, found without storing a particle.
#pragma once

#include "engine/parallel/ranks.h"
#include "engine/sph/setup/lattice.h"

typedef struct wm_sph_survey {
    double fluid_count, wall_count;
    bool has_free_surface;   // the fluid and the bodies leave room, or a side is open
    double highest_pressure; // in size
    double highest_speed;    // of the fluid, of inlets and of sliding walls; in a gas, with that of sound
    double fall[3];          // how far fluid can fall along each axis, the way that gravity points
} wm_sph_survey;

// The time of one of several samples over the run. Steps of the golden ratio cannot fall in step with a
// period.
double wm_sph_sample_time(const wm_case *description, int sample);
// Counts from a sample of the sites: quick even for a case that is far too large.
wm_status wm_sph_survey_roughly(const wm_case *description, const wm_sph_lattice *lattice,
                                wm_sph_survey *survey);
// Collective. Refuses a fluid without particles or with values that are not finite, and warns of such a body.
wm_status wm_sph_survey_exactly(const wm_case *description, const wm_sph_lattice *lattice, wm_ranks *ranks,
                                wm_sph_survey *survey);

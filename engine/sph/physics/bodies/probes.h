// The probes of a body's motion, torque and lines, and those that ride on a body.
#pragma once

#include "engine/sph/probes/readings.h"

// These three stand in for their namesakes where wm_sph_probe_is_of_motion holds.
wm_status wm_sph_body_reading_plan(const wm_sph *sph, const wm_sph_probe *probe, wm_sph_reading *reading);
wm_status wm_sph_body_reading_sample(const wm_sph *sph, const wm_sph_part *part,
                                     const wm_sph_reading *reading, wm_buffer *samples, size_t slot);
wm_status wm_sph_body_reading_append(const wm_sph *sph, const wm_sph_reading *reading, double time,
                                     const wm_exact_sum *sums);

// Sets the floor and the sites of a surface-height probe that rides on a body.
wm_status wm_sph_body_plan_gauge(const wm_sph *sph, wm_sph_reading *reading);
// Moves the sites of a probe that rides on a body to where that is now.
wm_status wm_sph_body_carry_sites(const wm_sph *sph, const wm_sph_part *part, const wm_sph_reading *reading,
                                  wm_buffer *sites);

// Zones in which the fluid's velocity decays, so that waves end there.
#pragma once

#include "engine/sph/particles/state.h"

wm_status wm_sph_damping_declare(const wm_sph_case *description, wm_sph_physics *physics);
// After the exact survey.
wm_status wm_sph_damping_check(const wm_sph *sph);
void wm_sph_damping_describe(const wm_sph *sph, wm_text *text);
// The macros and the constants of kernels/sph/calcs/damping_zones.cl.
wm_status wm_sph_damping_write(const wm_sph *sph, wm_text *code, wm_numbers *constants);

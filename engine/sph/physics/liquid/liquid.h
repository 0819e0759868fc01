// What other features need of the liquid's schemes.
#pragma once

#include "engine/sph/physics/fluid/fluid.h"

// Gives each particle a `viscosity` of its own, unless it has one, and the calc that uses it.
wm_status wm_sph_vary_viscosity(wm_sph *sph);

// ---- sound_speed.c

// The case's, or ten times the highest speed that it can be expected to reach.
wm_status wm_sph_choose_sound_speed(wm_sph *sph);
// Kinematic, of the materials.
double wm_sph_highest_viscosity(const wm_sph_case *sph);

// What other features need of the liquid's schemes.
#pragma once

#include "engine/sph/physics/fluid/fluid.h"

bool wm_sph_is_liquid(const wm_sph_case *description);
bool wm_sph_is_liquid_with_bodies(const wm_sph_case *description);
// Gives each particle a `viscosity` of its own, unless it has one, and the calc that uses it.
wm_status wm_sph_vary_viscosity(wm_sph *sph);

// ---- expected_speed.c

// The highest speed that the liquid can be expected to reach, or that matches its pressures. It does not
// depend on when the run ends.
double wm_sph_expected_speed(const wm_sph *sph);
// Kinematic, of the materials.
double wm_sph_highest_viscosity(const wm_sph_case *sph);

// ---- sound_speed.c

// The factor by which the sound speed can rise at once; 1 if the case fixes it.
double wm_sph_sound_reserve(const wm_sph *sph);

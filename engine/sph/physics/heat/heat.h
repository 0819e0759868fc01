// The temperature of liquids: conduction, heating, walls and buoyancy.
//
// The fluid's property `heating`, in W/m^3 of a particle's lattice cell, is state. Unless the case gives
// `heat.heating`, whatever writes it there is absorbed at that rate until it is written again.
#pragma once

#include "engine/case/case.h"

// The speed that buoyancy can be expected to give.
double wm_sph_buoyant_speed(const wm_case *description);

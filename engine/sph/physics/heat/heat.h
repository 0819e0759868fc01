// The temperature of liquids: conduction, heating, walls and buoyancy.
//
// The fluid's property `heating`, in W/m^3 of a particle's lattice cell, is state. Unless the case gives
// `heat.heating`, whatever writes it there is absorbed at that rate until it is written again.
#pragma once

#include "engine/sph/physics/user/additions.h"

wm_status wm_sph_heat_plan(const wm_case *description, wm_sph_physics *physics);
wm_status wm_sph_heat_write(const wm_sph *sph, wm_text *code, wm_numbers *constants);
wm_status wm_sph_heat_fill(const wm_sph *sph, const wm_sph_site *site, char *const rows[WM_ROW_KINDS]);
// Whether any wall is not insulated. False without heat.
bool wm_sph_has_heated_walls(const wm_case *description);
// The speed that buoyancy can be expected to give. 0 without heat.
double wm_sph_buoyant_speed(const wm_case *description);

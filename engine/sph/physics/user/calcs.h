// The properties and calcs that a case declares, as those of the particle sets.
#pragma once

#include "engine/sph/physics/user/additions.h"

// Second, since its dimensions WM_PRESSURE, WM_VELOCITY and WM_DENSITY hide the properties of those names.
#include "engine/formula/translate.h"

typedef struct wm_sph_user {
    wm_calc_context context;
    wm_calc_code *codes;
} wm_sph_user;

wm_status wm_sph_user_plan(const wm_case *description, wm_arena *arena, wm_sph_physics *physics);

// quantities.c: adds the properties to the tables, and lists all that calcs may read and write.
wm_status wm_sph_user_declare(const wm_case *description, wm_sph_physics *physics, wm_calc_context *context);
// The fluid's property that a calc with this action changes when it writes the quantity.
const wm_property *wm_sph_user_target(const wm_sph_physics *physics, const wm_quantity *quantity,
                                      wm_calc_action action);

// code.c: the text of a calc, in the form that kernels/sph/step/calc.cl describes.
wm_status wm_sph_user_write_calc(const wm_sph_physics *physics, const wm_calc_code *code, wm_text *text);
// The text of the calc `wall_values`.
wm_status wm_sph_user_write_walls(const wm_case *description, wm_calc_context *context, wm_text *text);

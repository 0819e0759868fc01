// The properties and calcs that a case declares, as those of the particle sets.
#pragma once

#include "engine/formula/translate.h"
#include "engine/sph/physics/fluid/fluid.h"

typedef struct wm_sph_user {
    wm_calc_context context;
    wm_calc_code *codes;
} wm_sph_user;

extern const wm_sph_feature wm_sph_user_feature;

static inline wm_sph_user *wm_sph_user_of(const wm_sph *sph) {
    return wm_sph_state(sph, &wm_sph_user_feature);
}

// Whether a list of names, as in a calc, holds this one.
bool wm_sph_names_hold(const char *names, const char *name);

// quantities.c: adds the properties to the tables, and lists all that calcs may read and write.
wm_status wm_sph_user_declare(wm_sph *sph, wm_calc_context *context);
// The fluid's property that a calc with this action changes when it writes the quantity.
const wm_property *wm_sph_user_target(const wm_sph *sph, const wm_quantity *quantity, wm_calc_action action);

// code.c: the text of a calc, in the form that kernels/sph/step/calc.cl describes.
wm_status wm_sph_user_write_calc(const wm_sph *sph, const wm_calc_code *code, wm_text *text);
// The text of the calc `wall_values`.
wm_status wm_sph_user_write_walls(const wm_case *description, wm_calc_context *context, wm_text *text);

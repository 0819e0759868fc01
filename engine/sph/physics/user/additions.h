// What a case adds to the flow: heat, and properties and calcs of its own.
#pragma once

#include "engine/sph/particles/state.h"
#include "engine/sph/setup/sites.h"

// A flag of the properties that a case declares. In kernels their names have a prefix, as any word may be
// one.
enum { WM_SPH_DECLARED = 1 << 8 };

#define WM_SPH_DECLARED_PREFIX "declared_"

static inline const char *wm_sph_field_prefix(const wm_property *property) {
    return property->flags & WM_SPH_DECLARED ? WM_SPH_DECLARED_PREFIX : "";
}

// The `details` of a calc whose code is not a file of kernels/sph/calcs/.
typedef struct wm_sph_written_calc {
    const char *identifier, *text;
} wm_sph_written_calc;

// Adds properties and calcs to the built-in ones.
wm_status wm_sph_additions_plan(const wm_case *description, wm_arena *arena, wm_sph_physics *physics);
// Builds the case's files on their own, so that their errors show before any work.
wm_status wm_sph_additions_check(const wm_sph *sph);
// The first of the case's constants, and the macros that all passes share.
wm_status wm_sph_additions_write(const wm_sph *sph, wm_text *code, wm_numbers *constants);
// Gives a fluid particle's rows their values at the start.
wm_status wm_sph_additions_fill(const wm_sph *sph, const wm_sph_site *site, char *const rows[WM_ROW_KINDS]);
// The fluid's properties that a snapshot holds by default.
wm_property_mask wm_sph_additions_shown(const wm_sph *sph);

// ---- For the parts

// As wm_sph_add_calc, but at a place in the order.
wm_status wm_sph_insert_calc(wm_sph_physics *physics, const wm_calc *calc, int place);
// The place at which a calc on the walls shares the kernel that finds their pressure.
int wm_sph_place_for_wall_calc(const wm_sph_physics *physics);
// Whether a list of names, as in a calc, holds this one.
bool wm_sph_names_hold(const char *names, const char *name);
// Refuses, at `where`, a value that the precision cannot hold.
wm_status wm_sph_fill_property(const wm_sph *sph, const wm_sph_site *site, char *const rows[WM_ROW_KINDS],
                               const char *name, const double *values, wm_location where);
// Defines a macro for a number, as `constants[N]`.
wm_status wm_sph_define_constant(const char *name, double value, wm_text *code, wm_numbers *constants);

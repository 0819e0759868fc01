// The properties of the two particle sets, and the calcs that the case needs.
#pragma once

#include "engine/case/sph.h"
#include "engine/core/schedule.h"

enum { WM_FLUID, WM_WALL, WM_SPH_SETS };

// A set's properties are interleaved in two rows for each particle. The record holds those with a halo, so
// that a neighbour costs one 32-byte load; the detail holds the rest.
enum { WM_RECORD, WM_DETAIL, WM_ROW_KINDS };

typedef struct wm_sph_layout {
    size_t bytes[WM_ROW_KINDS];
    size_t offset[WM_MAX_PROPERTIES]; // within the property's row
} wm_sph_layout;

// The first properties of each set. Only the fluid has a density, and only walls the last three.
enum {
    WM_ID,
    WM_POSITION,
    WM_PRESSURE,
    WM_VELOCITY,
    WM_ANCHOR,
    WM_DENSITY,
    WM_SURFACE = WM_DENSITY,
    WM_SOLID,
    WM_LOAD
};

// The bits of a wall particle's `surface`, as in kernels/sph/calcs/pair_forces.cl.
enum { WM_SURFACE_NO_SLIP = 1, WM_SURFACE_OF_BODY = 2 };

// The fluid's properties that only some cases have. Each is an index, or 0 if the case has none.
typedef struct wm_sph_extras {
    int rest_density, viscosity, material_viscosity, inlet;
    int thermal_energy, smoothing_length, smoothing_guess, anchor_smoothing, limiter;
} wm_sph_extras;

typedef struct wm_sph_physics {
    wm_property_table tables[WM_SPH_SETS];
    wm_sph_layout layouts[WM_SPH_SETS];
    // Calc NAME is kernels/sph/calcs/NAME.cl.
    wm_calc calcs[WM_MAX_CALCS];
    int calc_count;
    wm_schedule schedule; // its last pass advances the fluid
    wm_schedule loads;    // one pass, run only when a force is sampled
    bool has_walls, has_no_slip;
    bool has_motion; // of bodies, or probes that follow it
    wm_sph_extras extras;
    struct wm_sph_user *user; // the case's own calcs; NULL without any
} wm_sph_physics;

wm_status wm_sph_physics_plan(const wm_case *description, bool has_walls, wm_arena *arena,
                              wm_sph_physics *physics);

// The index of a property, or -1 if the case has none of that name.
int wm_sph_find_property(const wm_sph_physics *physics, int set, const char *name);
// For the parts of the plan. Non-integrating calcs take effect in the order in which they are added.
wm_status wm_sph_add_calc(wm_sph_physics *physics, const wm_calc *calc);

static inline int wm_sph_row_kind(const wm_property *property) {
    return property->flags & WM_PROPERTY_HALO ? WM_RECORD : WM_DETAIL;
}

// Records are aligned for vector loads, and details for their id.
static inline size_t wm_sph_row_alignment(int row_kind) {
    return row_kind == WM_RECORD ? 16 : 8;
}

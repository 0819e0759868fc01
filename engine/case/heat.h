// The `heat` part of an `sph` section.
#pragma once

#include "engine/case/case.h"

// With neither, the wall is insulated. Both are of x, y, z and t.
typedef struct wm_heat_wall {
    const wm_expression *rise;      // of its temperature over the reference
    const wm_expression *heat_flux; // into the fluid
} wm_heat_wall;

typedef struct wm_heat_case {
    wm_location where;
    double reference_temperature;
    const wm_expression *const *rises; // of each fluid at the start, of x, y and z
    const wm_heat_wall *walls;         // of each solid
    const wm_expression *heating;      // of x, y, z and t; NULL leaves the property as it is
    bool is_heated_by_fields;          // which then set that property
    const wm_expression *field_power;  // the most that they give all of the liquid, of t; NULL if unknown
    bool has_own_gravity;
    const wm_expression *gravity[3]; // that drives buoyancy, of x, y, z and t
} wm_heat_case;

// The `coupling` section of a case that has particles and fields, with the probes that belong to it.
#pragma once

#include "engine/case/case.h"
#include "engine/case/optics.h"

// Expressions of a liquid's material find the temperature at this index, after x, y, z and t.
enum { WM_TEMPERATURE_INPUT = 4 };

// What each model has of its own.
typedef struct wm_coupled_side {
    double domain_min[3], domain_max[3];
    wm_location domain_where;
    wm_time_case time; // for the fields, that of one solve
    wm_snapshot_case snapshots;
} wm_coupled_side;

// The two parts of the relative permittivity at the coupling's frequency. NULL leaves the material's own.
typedef struct wm_liquid_optics {
    wm_location where;
    const wm_expression *permittivity, *loss_factor;
} wm_liquid_optics;

typedef enum wm_heating_kind {
    WM_HEATING_NONE,
    WM_HEATING_AS_DRIVEN,
    WM_HEATING_SOURCE_POWER,
    WM_HEATING_ABSORBED_POWER
} wm_heating_kind;

// The fields have a point probe of the same name, whose trace holds the echo.
typedef struct wm_echo_probe {
    const char *name;
    wm_location where;
    wm_setting blanking;
} wm_echo_probe;

typedef struct wm_coupling_case {
    wm_location where;
    wm_coupled_side liquid, fields;
    bool shows_fill; // in the snapshots of the fields
    double interval;
    bool is_steady; // the sources are continuous
    wm_setting frequency, tolerance;
    const wm_liquid_optics *optics; // of each fluid
    wm_heating_kind heating;
    wm_location heating_where;
    const wm_expression *power; // that `heating` states, of t

    const wm_echo_probe *echoes;
    size_t echo_count;
    const char *const *heating_probes;
    size_t heating_probe_count;
} wm_coupling_case;

// Whether the liquid may take the place of this material.
static inline bool wm_optics_is_empty(const wm_optics *optics) {
    return wm_optics_is_clear(optics) && optics->pole_count == 0 && optics->permittivity == 1 &&
           optics->permeability == 1;
}

// The case as one model sees it, or a plain copy if it is not coupled. Do not free it.
wm_case wm_case_of_liquid(const wm_case *description);
wm_case wm_case_of_fields(const wm_case *description);

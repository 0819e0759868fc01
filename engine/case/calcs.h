// The properties and calcs that a case declares itself, in either model. Formulas stay text here, since only
// the model knows which names they may use.
#pragma once

#include "engine/case/case.h"
#include "engine/expression/parse.h"

// A scalar has only the first. Where the first is NULL, no value is given.
typedef struct wm_components {
    const wm_expression *along[3];
} wm_components;

typedef struct wm_property_case {
    const char *name;
    wm_location where;
    const char *unit; // in SI
    wm_dimension dimension;
    bool is_vector;
    const wm_components *initial; // of x, y and z: for each fluid, or one for a grid
    const wm_components *walls;   // of x, y, z and t: for each solid; NULL if no wall has a value
} wm_property_case;

typedef enum wm_calc_action { WM_ADDS_RATES, WM_SETS, WM_SETS_AFTER_STEP, WM_CALC_ACTIONS } wm_calc_action;

typedef struct wm_formula {
    const char *text;
    wm_location where;
} wm_formula;

typedef struct wm_assignment {
    const char *target;
    wm_location where;
    wm_formula formulas[3]; // one, or one for each component
    int formula_count;
} wm_assignment;

// It has assignments, or else a file, which then decides the action.
typedef struct wm_calc_case {
    const char *name;
    wm_location where;
    wm_calc_action action;
    const wm_assignment *assignments;
    size_t assignment_count;
    const char *file_path, *file_text;
} wm_calc_case;

// A point probe of a grid's property. Those of particles are among the model's own.
typedef struct wm_property_probe {
    const char *name;
    const wm_property_case *property;
    int axis; // -1 for the whole
    double point[3], every;
} wm_property_probe;

typedef struct wm_calcs_case {
    wm_scope parameters;
    const wm_property_case *properties;
    size_t property_count;
    const wm_calc_case *calcs;
    size_t calc_count;
    const wm_property_probe *probes;
    size_t probe_count;
} wm_calcs_case;

// Whether `name` is a declared property or a component of one, in any letter case. `user` may be NULL.
bool wm_calcs_declare(const wm_calcs_case *user, const char *name);
// That property, or NULL. `axis` becomes the component, or -1 for the whole.
const wm_property_case *wm_calcs_find_property(const wm_calcs_case *user, const char *name, int *axis);

// The elastic solids of an `sph` section. Each is also one of its bodies, after all the rigid ones.
#pragma once

#include "engine/case/bodies.h"

typedef struct wm_elastic_solid {
    const wm_material *material;      // has a density, a Young's modulus and a Poisson's ratio
    wm_setting spacing;               // of its cells
    const wm_expression *velocity[3]; // at the start, of x, y and z
    bool is_clamped;
    wm_shape clamp; // the region that is held
    wm_location clamp_where;
    size_t carrier; // the body that holds it, or WM_NO_BODY for the ground
    double damping, friction;
} wm_elastic_solid;

// The components of a stress, of which 2-D has the first four.
#define WM_STRESS_PARTS                                                                                      \
    { "xx", "yy", "zz", "xy", "yz", "xz" }

// What a probe reads of the solid that it rides on.
typedef enum wm_solid_field {
    WM_NO_SOLID_FIELD,
    WM_SOLID_DISPLACEMENT,
    WM_SOLID_VELOCITY,
    WM_SOLID_STRESS,
    WM_SOLID_VON_MISES
} wm_solid_field;

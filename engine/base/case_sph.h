// The `sph` section of a case, with the probes that belong to it.
#pragma once

#include "engine/base/case.h"

enum { WM_MAX_STAGES = 16 };

// `integrator: NAME`, or `integrator: {a: [[...], ...], b: [...]}` for an explicit Butcher tableau.
typedef struct wm_integrator_case {
    const char *name; // "symplectic" by default, "butcher" for a tableau; the application checks it
    wm_location where;
    int stages;
    double a[WM_MAX_STAGES][WM_MAX_STAGES]; // strictly lower triangular
    double b[WM_MAX_STAGES];                // sums to 1
} wm_integrator_case;

typedef enum wm_sph_kernel {
    WM_WENDLAND_C2,
    WM_WENDLAND_C4,
    WM_CUBIC_SPLINE,
    WM_QUINTIC_SPLINE
} wm_sph_kernel;

typedef enum wm_sph_scheme {
    WM_SCHEME_WEAKLY_COMPRESSIBLE,
    WM_SCHEME_TRANSPORT_VELOCITY,
    WM_SCHEME_EDAC,
    WM_SCHEME_GAS
} wm_sph_scheme;

typedef enum wm_sph_side_kind {
    WM_SIDE_WALL,
    WM_SIDE_NO_SLIP,
    WM_SIDE_PERIODIC,
    WM_SIDE_OPEN
} wm_sph_side_kind;

// A word, or `{no_slip: {velocity: [...]}}` for a wall that slides in its own plane.
typedef struct wm_sph_side {
    wm_sph_side_kind kind;
    wm_location where;
    const wm_expression *velocity[3]; // of x, y, z and t
} wm_sph_side;

typedef struct wm_sph_fluid {
    const char *name;
    wm_location where;
    const wm_material *material; // has a density
    wm_shape shape;
    const wm_expression *velocity[3]; // of x, y and z
    const wm_expression *pressure;    // of x, y and z; NULL for the hydrostatic start
} wm_sph_fluid;

typedef struct wm_sph_body {
    const char *name;
    wm_location where;
    wm_shape shape;
    bool no_slip;                             // `surface: wall | no_slip`
    const wm_expression *surface_velocity[3]; // of x, y, z and t: a no-slip surface that slides
} wm_sph_body;

typedef enum wm_sph_probe_kind {
    WM_PROBE_POINT,
    WM_PROBE_SURFACE_HEIGHT,
    WM_PROBE_FORCE,
    WM_PROBE_ENERGY, // `energy: all`, or `energy:` alone
    WM_PROBE_EXTENT  // `extent: all`: the fluid's bounding box
} wm_sph_probe_kind;

typedef enum wm_sph_field { WM_FIELD_PRESSURE, WM_FIELD_DENSITY, WM_FIELD_VELOCITY } wm_sph_field;

typedef struct wm_sph_probe {
    const char *name;
    wm_location where;
    wm_sph_probe_kind kind;
    double every;    // 0: each step
    double point[3]; // inside the domain; for a surface height, the horizontal coordinates
    wm_sph_field field;
    int component; // `velocity_x` is 0; -1 for the whole field
    size_t body;   // force: an index into the bodies
} wm_sph_probe;

typedef struct wm_sph_case {
    wm_location where;
    wm_setting spacing;
    wm_sph_scheme scheme;
    wm_sph_kernel kernel;         // `kernel: wendland_c2 | wendland_c4 | cubic_spline | quintic_spline`
    wm_setting smoothing_ratio;   // h / spacing, from 0.8 to 3; 1.5
    bool summation_density;       // `density: continuity | summation`
    wm_setting density_diffusion; // 0.1
    double artificial_viscosity;  // 0.01
    double shifting;              // `true` is 1; 0
    double background_pressure;   // 0
    wm_setting sound_speed;       // chosen by the model unless given
    wm_setting cfl;               // 0.2
    wm_integrator_case integrator;
    const wm_expression *gravity[3]; // of x, y, z and t
    wm_sph_side sides[3][2];         // walls by default; `periodic` always holds for both ends

    const wm_sph_fluid *fluids; // at least one; later ones replace earlier ones
    size_t fluid_count;
    const wm_sph_body *bodies;
    size_t body_count;
    const wm_sph_probe *probes;
    size_t probe_count;
} wm_sph_case;

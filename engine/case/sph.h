// The `sph` section of a case, with the probes that belong to it.
#pragma once

#include "engine/case/openings.h"
#include "engine/case/solids.h"

#include <string.h>

enum { WM_MAX_STAGES = 16 };

// `integrator: NAME`, or `integrator: {a: [[...], ...], b: [...]}` for an explicit Butcher tableau.
typedef struct wm_integrator_case {
    const char *name; // "butcher" for a tableau; the application checks it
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
    WM_SIDE_OPEN,
    WM_SIDE_INLET,
    WM_SIDE_OUTLET
} wm_sph_side_kind;

// A word, or a map: a wall that slides in its own plane, an inlet, or an outlet with a pressure.
typedef struct wm_sph_side {
    wm_sph_side_kind kind;
    wm_location where;
    const wm_expression *velocity[3]; // of a sliding wall, of x, y, z and t
    const wm_expression *pressure;    // of an outlet, of x, y, z and t; NULL for the default
    size_t fluid;                     // of an inlet: an index into the fluids
    wm_setting contact_angle;         // of a wall
} wm_sph_side;

static inline bool wm_sph_has_buffer(wm_sph_side_kind kind) {
    return kind == WM_SIDE_INLET || kind == WM_SIDE_OUTLET;
}

// Where a poured fluid may be, if it reaches there.
typedef struct wm_sph_pool {
    wm_shape confines;
    wm_bounds under_level;
} wm_sph_pool;

typedef struct wm_sph_fluid {
    const char *name;
    wm_location where;
    const wm_material *material; // has a density
    wm_shape shape;
    const wm_sph_pool *pool; // of a poured fluid that meets a body; its shape is then the cells of its sites
    const struct wm_particle_table *particles; // if given, it starts as those of them that are in the shape
    bool is_inlet;                    // then only the shape's condition counts, and the velocity may use t
    bool is_of_opening;               // an inlet that the lattice knows nothing of
    const wm_expression *velocity[3]; // of x, y and z
    const wm_expression *density;     // of a gas, of x, y and z; NULL for the material's
    const wm_expression *pressure;    // of x, y and z; NULL for the hydrostatic start
} wm_sph_fluid;

static inline double wm_sph_rest_density_at(const wm_sph_fluid *fluid, const double point[3]) {
    return fluid->density ? wm_expression_value(fluid->density, point, 0) : fluid->material->density.value;
}

// In spacings: what a body that is drawn without thickness has.
#define WM_SPH_SHEET_THICKNESS 0.002

typedef struct wm_sph_body {
    const char *name;
    wm_location where;
    wm_shape shape;
    bool no_slip;                             // `surface: wall | no_slip`
    const wm_expression *surface_velocity[3]; // of x, y, z and t: a no-slip surface that slides
    wm_body_motion motion;
    bool is_casing; // of an opening
    wm_setting contact_angle;
} wm_sph_body;

typedef enum wm_sph_probe_kind {
    WM_PROBE_POINT,
    WM_PROBE_SURFACE_HEIGHT,
    WM_PROBE_FORCE,
    WM_PROBE_ENERGY, // `energy: all`, or `energy:` alone
    WM_PROBE_EXTENT, // `extent: all`: the fluid's bounding box
    WM_PROBE_FLOW_RATE,
    WM_PROBE_FLOW_THROUGH,
    WM_PROBE_RUN_UP,
    WM_PROBE_MEAN,
    WM_PROBE_HEAT,
    WM_PROBE_HEAT_FLOW, // its `body` is a solid
    // Those of a body's motion come last.
    WM_PROBE_POSITION,
    WM_PROBE_BODY_VELOCITY,
    WM_PROBE_ATTITUDE,
    WM_PROBE_TORQUE,
    WM_PROBE_TENSION,
    WM_PROBE_TRAVEL,
    WM_PROBE_REACTION,
    WM_PROBE_POWER
} wm_sph_probe_kind;

typedef enum wm_sph_field {
    WM_FIELD_PRESSURE,
    WM_FIELD_DENSITY,
    WM_FIELD_VELOCITY,
    WM_FIELD_OTHER
} wm_sph_field;

typedef struct wm_sph_probe {
    const char *name;
    wm_location where;
    wm_sph_probe_kind kind;
    double every;       // 0: each step
    double point[3];    // inside the domain; for a surface height, the horizontal coordinates
    double landward[3]; // run-up: the end of the line that starts at `point`
    wm_setting level;   // and the height that it counts from
    wm_sph_field field;
    wm_solid_field solid_field; // of a point in an elastic solid, which is then its `body`
    const char *field_name;     // of any other field, as written; the model checks it
    wm_location field_where;
    double min[3], max[3]; // flow rate: a plane, flat along one axis and perhaps infinite along the others
    int component;         // `velocity_x` is 0; -1 for the whole field
    size_t body;           // an index into the bodies
    size_t link;           // tension: an index into the links
    size_t joint;          // an index into the joints
    size_t opening;        // an index into the openings
    bool rides;            // on the body
} wm_sph_probe;

static inline bool wm_sph_probe_is_of_motion(const wm_sph_probe *probe) {
    return probe->kind >= WM_PROBE_POSITION;
}

// A feature's number in the `sph` section, for wm_sph_setting. A table ends with `{0}`.
typedef struct wm_sph_key {
    const char *name, *help;
    const char *unit; // NULL for a pure number
    double fallback, low, high;
    bool above_low;     // `low` itself is refused
    double if_true;     // unless this is 0 the key may also be `true`, or `false` for 0
    unsigned schemes;   // a bit for each wm_sph_scheme that takes it; 0 for all
    bool is_corrective; // it is `true` by default in the corrected scheme
} wm_sph_key;

// The value of such a key.
typedef struct wm_sph_value {
    const char *key;
    double value;
} wm_sph_value;

enum { WM_SPH_MOST_INTERFACES = 8 };

// Two materials of the fluids, of which the first gives the tension between them.
typedef struct wm_sph_interface {
    const wm_material *materials[2];
    double tension;
} wm_sph_interface;

typedef struct wm_sph_case {
    wm_location where;
    wm_setting spacing;
    wm_sph_scheme scheme;
    wm_sph_kernel kernel;         // `kernel: wendland_c2 | wendland_c4 | cubic_spline | quintic_spline`
    wm_setting smoothing_ratio;   // h / spacing, from 0.8 to 3; 1.5
    bool neighbour_lists;         // where they fit; true
    bool summation_density;       // `density: continuity | summation`
    wm_setting density_diffusion; // 0.1
    double artificial_viscosity;
    double background_pressure; // 0
    wm_setting sound_speed;     // chosen by the model unless given
    wm_setting cfl;
    const wm_sph_value *values; // for all features, with their defaults
    size_t value_count;
    wm_integrator_case integrator;
    const wm_expression *gravity[3]; // of x, y, z and t
    wm_sph_side sides[3][2];         // walls by default; `periodic` always holds for both ends

    // Later ones replace earlier ones, and the inlets come last. Without any, a first one still has a
    // material.
    const wm_sph_fluid *fluids;
    size_t fluid_count;
    wm_sph_interface interfaces[WM_SPH_MOST_INTERFACES];
    size_t interface_count;
    const wm_sph_body *bodies;
    size_t body_count, elastic_count; // the last of the bodies are the elastic solids
    const wm_link *links;
    size_t link_count;
    const wm_joint *joints;
    size_t joint_count;
    wm_opening *openings;
    size_t opening_count;
    const wm_damping_zone *damping_zones;
    size_t damping_zone_count;
    const wm_sph_probe *probes;
    size_t probe_count;
    const struct wm_calcs_case *user; // `properties` and `calcs`; NULL without either
    const struct wm_heat_case *heat;  // NULL without `heat`
    double largest_step;              // that calcs and conduction allow; 0 for no limit
} wm_sph_case;

// The default scheme, which keeps a fit of each particle's neighbourhood.
static inline bool wm_sph_is_corrected(const wm_sph_case *sph) {
    return sph->scheme == WM_SCHEME_WEAKLY_COMPRESSIBLE && !sph->summation_density;
}

static inline bool wm_sph_has_pastes(const wm_sph_case *sph) {
    for (size_t index = 0; index < sph->fluid_count; index++)
        if (wm_material_is_paste(sph->fluids[index].material))
            return true;
    return false;
}

// Rigging is joints, and lines with mass.
static inline bool wm_sph_has_rigging(const wm_sph_case *sph) {
    bool has = sph->joint_count > 0;
    for (size_t index = 0; index < sph->link_count; index++)
        has |= sph->links[index].cable != NULL;
    return has;
}

static inline bool wm_sph_probe_is_of_rigging(const wm_sph_case *sph, const wm_sph_probe *probe) {
    return probe->kind == WM_PROBE_TENSION ? sph->links[probe->link].cable != NULL
                                           : probe->kind >= WM_PROBE_TRAVEL && probe->kind <= WM_PROBE_POWER;
}

static inline bool wm_sph_has_surface_tension(const wm_sph_case *sph) {
    for (size_t index = 0; index < sph->fluid_count; index++)
        if (sph->fluids[index].material->surface_tension > 0)
            return true;
    for (size_t index = 0; index < sph->interface_count; index++)
        if (sph->interfaces[index].tension > 0)
            return true;
    return false;
}

static inline double wm_sph_usual_cfl(const wm_sph_case *sph) {
    return strcmp(sph->integrator.name, "staggered") == 0 ? 0.8 : 0.2;
}

// 0 if no feature has this key.
static inline double wm_sph_setting(const wm_sph_case *sph, const char *key) {
    for (size_t index = 0; index < sph->value_count; index++)
        if (strcmp(sph->values[index].key, key) == 0)
            return sph->values[index].value;
    return 0;
}

// Bit 2 axis + end is set for each side of this kind.
static inline unsigned wm_sph_sides_of_kind(const wm_sph_case *sph, wm_sph_side_kind kind) {
    unsigned sides = 0;
    for (int side = 0; side < 6; side++)
        sides |= (unsigned)(sph->sides[side / 2][side % 2].kind == kind) << side;
    return sides;
}

static inline bool wm_sph_has_buffers(const wm_sph_case *sph) {
    return wm_sph_sides_of_kind(sph, WM_SIDE_INLET) || wm_sph_sides_of_kind(sph, WM_SIDE_OUTLET);
}

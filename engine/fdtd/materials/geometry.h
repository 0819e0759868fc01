// A scene as the grid sees it, and which of its bodies matter in a box. Within the absorbing layers it
// repeats the domain's surface, and beyond a periodic side the domain's other end.
#pragma once

#include "engine/fdtd/circuits/subcell.h"

#include <stdatomic.h>

// In cells: a face this near to a box's own counts as lying on it.
#define WM_FDTD_ROUNDING 1e-6
// In cells: how far a cut face or edge may depend on the solids.
enum { WM_FDTD_CUT_REACH = 9 };

typedef struct wm_fdtd_method {
    bool smoothing;
    // Conductors keep their true surfaces, good ones get a surface impedance, thin layers are traced, and
    // plasmonic metals are gathered.
    bool fitted;
    double frequency;   // at which a metal counts as good or as plasmonic; 0 if none is known
    bool is_of_old_run; // whose checkpoint has a state for each pole of up to 12 materials at a point
} wm_fdtd_method;

// A conducting wall that is thinner than a cell and lets some field through. It is laid as a perfect one, but
// the edges in it have two loads: one for their section with the wall, and one that all have alike.
typedef struct wm_fdtd_leak {
    double thickness;
    wm_fdtd_branch branches[3];
    wm_fdtd_load of_section, of_all;
} wm_fdtd_leak;

typedef struct wm_fdtd_solid {
    wm_shape shape;
    int material;
    const wm_fdtd_skin *skin;     // of a metal whose material is a perfect conductor in its place
    const wm_fdtd_leak *leak;     // likewise, or NULL
    atomic_bool seen;             // whether any cell has held some of it
    int first_part, part_count;   // of a mosaic, the solids that it stands for; else 0
    struct wm_fdtd_mosaic *cells; // where the grid's cells lie among a mosaic's voxels
} wm_fdtd_solid;

typedef struct wm_fdtd_material {
    const wm_optics *optics;
    int first_pole; // among those of all materials
    int along[3];   // the material that the components along each axis see: itself, unless it is anisotropic
    const wm_optics *metal; // that this perfect conductor stands for under a skin, or NULL
    bool is_plasmonic;      // its permittivity is negative
    bool is_design;         // it stands for the design's pixels
} wm_fdtd_material;

// Debye poles with one relaxation time differ only in strength, so at a point one state serves them all.
typedef struct wm_fdtd_like_pole {
    int first;    // the pole that has the state
    double ratio; // of this one's strength to that one's
} wm_fdtd_like_pole;

// What fills a box: solid `base`, under those that may have a surface there, in the scene's order.
typedef struct wm_fdtd_overlay {
    int base;
    int count;
    int *cutting;
} wm_fdtd_overlay;

// Solid 0 and material 0 are the background; solid i + 1 is the scene's body i. Mosaics follow them.
typedef struct wm_fdtd_geometry {
    const wm_fdtd_grid *grid;
    const wm_fdtd_scene *scene;
    wm_fdtd_method method;
    int excitation; // which of the ports that a source drives one by one is driven in this copy of the scene
    wm_fdtd_solid *solids;
    wm_fdtd_material *materials;
    wm_fdtd_like_pole *like_poles; // for each pole of the materials
    int solid_count, material_count, pole_count;
    int design_materials[2];
    // Which coefficients differ from those of vacuum anywhere: of curl H, of the old E, and of curl E.
    bool dielectric, lossy, magnetic;
    bool permeable;             // some material is magnetic itself
    const wm_optics *nonlinear; // the first such material, or NULL
    wm_fdtd_overlay everywhere;
    wm_fdtd_subcells subcells;
    wm_fdtd_skin *skins; // of solids and sheets
    int skin_count;
    bool leaks;                      // some solid does
    bool cuts_cells;                 // some conductor's surface lies between the nodes
    double cut_step;                 // the share of the grid's time step that this leaves
    bool gathers;                    // a plasmonic metal may have a curved or oblique surface
    struct wm_fdtd_answers *answers; // NULL if the conductors are staircases without loss
    wm_fdtd_damping damping;
} wm_fdtd_geometry;

wm_status wm_fdtd_geometry_plan(const wm_fdtd_grid *grid, const wm_fdtd_scene *scene, wm_fdtd_method method,
                                wm_arena *arena, wm_fdtd_geometry *geometry);
// `narrow->cutting` must have room for `wide->count` solids. Narrowing in steps gives what one step gives, if
// only the last is `final`.
void wm_fdtd_narrow(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *wide, const wm_bounds *bounds,
                    bool final, wm_fdtd_overlay *narrow);
// Narrows to the cells around all components at these indices, and to all else that those depend on.
void wm_fdtd_narrow_to_box(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *wide,
                           const wm_fdtd_box *box, wm_fdtd_overlay *narrow);
// The same for `reach` cells around them.
void wm_fdtd_narrow_around(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *wide,
                           const wm_fdtd_box *box, int reach, wm_fdtd_overlay *narrow);
// Whether a conductor's surface may change a component at these indices. `scratch` has room for the overlay.
bool wm_fdtd_is_near_conductor(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *overlay,
                               const wm_fdtd_box *box, int *scratch);
bool wm_fdtd_holds_conductor(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *overlay);
// Never a mosaic, but its part.
int wm_fdtd_solid_at(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *overlay, const double point[3]);

// The part of an interval that lies in the domain, or a thin slice of its surface.
static inline void wm_fdtd_clip(const wm_fdtd_axis *axis, double *low, double *high) {
    const double depth = WM_FDTD_SURFACE_DEPTH * axis->spacing;
    *low = WM_MIN(WM_MAX(*low, axis->min), axis->max - depth);
    *high = WM_MAX(WM_MIN(*high, axis->max), axis->min + depth);
}

static inline const wm_fdtd_material *wm_fdtd_material_along(const wm_fdtd_geometry *geometry, int material,
                                                             int component) {
    return &geometry->materials[geometry->materials[material].along[component % 3]];
}

static inline const wm_optics *wm_fdtd_optics_of(const wm_fdtd_geometry *geometry, int solid) {
    return geometry->materials[geometry->solids[solid].material].optics;
}

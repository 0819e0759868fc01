// A scene as the grid sees it, and which of its bodies matter in a box. Within the absorbing layers it
// repeats the domain's surface, and beyond a periodic side the domain's other end.
#pragma once

#include "engine/fdtd/materials/subcell.h"

#include <stdatomic.h>

typedef struct wm_fdtd_solid {
    wm_shape shape;
    int material;
    atomic_bool seen; // whether any cell has held some of it
} wm_fdtd_solid;

typedef struct wm_fdtd_material {
    const wm_optics *optics;
    int first_pole; // among those of all materials
    int along[3];   // the material that the components along each axis see: itself, unless it is anisotropic
} wm_fdtd_material;

// What fills a box: solid `base`, under those that may have a surface there, in the scene's order.
typedef struct wm_fdtd_overlay {
    int base;
    int count;
    int *cutting;
} wm_fdtd_overlay;

// Solid 0 and material 0 are the background; solid i + 1 is the scene's body i.
typedef struct wm_fdtd_geometry {
    const wm_fdtd_grid *grid;
    const wm_fdtd_scene *scene;
    bool smoothing;
    int excitation; // which of the ports that a source drives one by one is driven in this copy of the scene
    wm_fdtd_solid *solids;
    wm_fdtd_material *materials;
    int material_count, pole_count;
    // Which coefficients differ from those of vacuum anywhere: of curl H, of the old E, and of curl E.
    bool dielectric, lossy, magnetic;
    const wm_optics *nonlinear; // the first such material, or NULL
    wm_fdtd_overlay everywhere;
    wm_fdtd_subcells subcells;
} wm_fdtd_geometry;

wm_status wm_fdtd_geometry_plan(const wm_fdtd_grid *grid, const wm_fdtd_scene *scene, bool smoothing,
                                wm_arena *arena, wm_fdtd_geometry *geometry);
// `narrow->cutting` must have room for `wide->count` solids. Narrowing in steps gives what one step gives, if
// only the last is `final`.
void wm_fdtd_narrow(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *wide, const wm_bounds *bounds,
                    bool final, wm_fdtd_overlay *narrow);
// Narrows to the cells around all components at these indices.
void wm_fdtd_narrow_to_box(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *wide,
                           const wm_fdtd_box *box, wm_fdtd_overlay *narrow);
// The place in the domain whose material a position has.
double wm_fdtd_fold(const wm_fdtd_grid *grid, int direction, double position);
// The part of an interval that lies in the domain, or a thin slice of its surface.
void wm_fdtd_clip(const wm_fdtd_axis *axis, double *low, double *high);
int wm_fdtd_solid_at(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *overlay, const double point[3]);

static inline const wm_fdtd_material *wm_fdtd_material_along(const wm_fdtd_geometry *geometry, int material,
                                                             int component) {
    return &geometry->materials[geometry->materials[material].along[component % 3]];
}

static inline const wm_optics *wm_fdtd_optics_of(const wm_fdtd_geometry *geometry, int solid) {
    return geometry->materials[geometry->solids[solid].material].optics;
}

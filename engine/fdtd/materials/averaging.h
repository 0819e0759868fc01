// Subpixel averaging: how much of each material the cell around a component holds, and how its surfaces face.
#pragma once

#include "engine/fdtd/materials/geometry.h"

#include <math.h>

// Any further materials in one cell are left out.
enum { WM_FDTD_MOST_AVERAGED = 32, WM_FDTD_ONCE_AVERAGED = 12 };

typedef struct wm_fdtd_average {
    int count;
    int materials[WM_FDTD_MOST_AVERAGED];
    double fills[WM_FDTD_MOST_AVERAGED]; // they sum to 1
    double normal_share;                 // the square of the surface normal's part along the component
    // A plasmonic metal that fills the cell may have gathered this much more, in place of material
    // `displaced`.
    double surplus;
    int displaced;
    wm_fdtd_subcell subcell;
} wm_fdtd_average;

// `overlay` covers the cell, and `scratch` has room for its solids. A perfect conductor has all of a
// component or none; what it cuts off is in the subcell's `excess`. Marks the solids that it finds as seen.
void wm_fdtd_average_cell(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *overlay, int *scratch,
                          int component, const int index[3], wm_fdtd_average *average);
// The same, but a design stays one material.
void wm_fdtd_average_bodies(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *overlay, int *scratch,
                            int component, const int index[3], wm_fdtd_average *average);
void wm_fdtd_make_pure(const wm_fdtd_geometry *geometry, int solid, wm_fdtd_average *average);

static inline void wm_fdtd_mark_seen(const wm_fdtd_geometry *geometry, int solid) {
    atomic_bool *seen = &geometry->solids[solid].seen;
    if (!atomic_load_explicit(seen, memory_order_relaxed))
        atomic_store_explicit(seen, true, memory_order_relaxed);
}

static inline void wm_fdtd_add_fill_of(const wm_fdtd_geometry *geometry, int solid, double volume,
                                       wm_fdtd_average *average) {
    wm_fdtd_mark_seen(geometry, solid);
    const int material = geometry->solids[solid].material;
    int slot = 0;
    while (slot < average->count && average->materials[slot] != material)
        slot++;
    if (slot < average->count) {
        average->fills[slot] += volume;
    } else if (slot < (geometry->method.is_of_old_run ? WM_FDTD_ONCE_AVERAGED : WM_FDTD_MOST_AVERAGED)) {
        average->materials[average->count++] = material;
        average->fills[slot] = volume;
    }
}

// Sets the normal's share from the surfaces' areas as seen along each axis, and gives the scale of the cell
// that is then filled. A diagonal tensor misplaces an oblique surface by an amount that grows with the width
// it is smeared over. So the cell shrinks with the sine and cosine of the angle between the normal and the
// component.
static inline double wm_fdtd_face_surface(const double areas[3], int direction, wm_fdtd_average *average) {
    const double sharpening = 1.8, sum = areas[0] * areas[0] + areas[1] * areas[1] + areas[2] * areas[2],
                 share = average->normal_share = sum > 0 ? areas[direction] * areas[direction] / sum : 0;
    return 1 - sharpening * sqrt(share * (1 - share));
}

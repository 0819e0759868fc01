// The regions that both models use for fluids and bodies. In 2-D a shape is unbounded along z.
#pragma once

#include "engine/expression/expression.h"
#include "engine/geometry/space/placement.h"
#include "engine/util/arena.h"

typedef enum wm_shape_kind {
    WM_SHAPE_BOX,
    WM_SHAPE_SPHERE, // a circle in 2-D
    WM_SHAPE_CYLINDER,
    WM_SHAPE_POLYGON, // any outline, drawn out along an axis
    WM_SHAPE_WHERE,
    WM_SHAPE_MESH,
    WM_SHAPE_VOXELS,
    WM_SHAPE_SHELL, // a wall along the surface of another shape
    WM_SHAPE_PLACED // another shape, turned and shifted
} wm_shape_kind;

typedef struct wm_shape {
    wm_shape_kind kind;
    int dimensions;
    double min[3], max[3]; // the bounding box, which may be infinite; for a box, the box itself
    double center[3];      // sphere
    double radius;         // sphere, cylinder
    double from[3], to[3]; // cylinder: the centres of its ends
    // A polygon spans min[axis] to max[axis]. Its outline is in the other two coordinates, in their order.
    int axis;
    const struct wm_outline *outline;
    const struct wm_mesh *mesh;
    const struct wm_voxels *voxels;
    const struct wm_shape *inner;   // shell, placed
    double inward, outward;         // shell: how far the wall reaches from the inner shape's surface
    wm_placement to_inner;          // placed
    const wm_expression *condition; // of x, y and z; where given, it also trims any other kind
} wm_shape;

// A box holds its low faces and not its high ones, so that boxes that touch share no point.
bool wm_shape_contains(const wm_shape *shape, const double point[3]);

// Whether the shape holds all of a finite box or none of it. The answer may be "cut" for a box that only
// comes near the surface. If it is another, then every box within this one whose diagonal is at most
// `margin` gets the same answer, when asked with a margin of 0.
wm_cover wm_shape_cover(const wm_shape *shape, const wm_bounds *box, double margin);

// If the surface is nearly one plane within a small box, gives its outward normal and how far it lies from
// the box's centre along that. The plane may miss the box.
bool wm_shape_plane(const wm_shape *shape, const wm_bounds *box, double normal[3], double *depth);

// Whether all of its faces lie across the axes.
bool wm_shape_is_blocky(const wm_shape *shape);
// The next plane across an axis in which the shape may end or have a flat face; or infinity.
double wm_shape_next_face(const wm_shape *shape, int axis, double position);

// The shape, with its condition, in another place. It points to `shape`.
wm_shape wm_shape_placed(const wm_shape *shape, const wm_placement *placement);

// ---- For making shapes, which get their condition afterwards

void wm_shape_set_bounds(wm_shape *shape, wm_bounds bounds);
// Sets the bounds of a sphere, a cylinder, a mesh or voxels, and those of a polygon across its axis.
void wm_shape_find_bounds(wm_shape *shape);
// It keeps its kind where that can describe the result.
wm_status wm_shape_move(wm_arena *arena, const wm_placement *placement, wm_shape *shape);
// Not for voxels, which have no distance from their surface.
wm_status wm_shape_hollow(wm_arena *arena, double inward, double outward, wm_shape *shape);

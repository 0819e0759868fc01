// The regions that both models use for fluids and bodies. In 2-D a shape is unbounded along z.
#pragma once

#include "engine/expression/expression.h"
#include "engine/geometry/space/placement.h"
#include "engine/util/arena.h"

typedef struct wm_shape {
    const struct wm_shape_type *type;
    int dimensions;
    double min[3], max[3];          // the bounding box, which may be infinite
    const wm_expression *condition; // of x, y and z; where given, it trims the shape

    // What its users may rely on. Zero is sound for any solid.
    bool is_prism[3]; // it has one section along the axis, and ends wherever `min` and `max` are put
    bool is_blocky;   // but for its condition, all of its faces lie across the axes
    bool is_stepped;  // its faces may be far smaller than a cell, so that no plane fits them
    bool is_convex;   // but for its condition, and so is its distance as a function
    bool is_surface;  // it is open, and has a back and no inside
    double thinnest;  // the size of a part that its bounds do not show to be thin

    // The rest is for its type alone.
    double center[3], radius, from[3], to[3];
    double parameters[4];
    int axis;
    const struct wm_outline *outline;
    const struct wm_mesh *mesh;
    const struct wm_voxels *voxels;
    const struct wm_height_grid *heights;
    const struct wm_casing *casing;
    const struct wm_shape *inner;
    double inward, outward;
    wm_placement to_inner;
} wm_shape;

// A flat face across an axis.
typedef struct wm_face {
    double position, width;
    bool is_of_wall; // the inside of a hollow shape
} wm_face;

// A box holds its low faces and not its high ones, so that boxes that touch share no point.
bool wm_shape_contains(const wm_shape *shape, const double point[3]);
// The distance from the surface, negative inside, which ignores the condition. The surfaces at one distance
// may keep sharp edges. A size beyond `limit` may be given as any size from `limit` on.
double wm_shape_distance(const wm_shape *shape, const double point[3], double limit);

// Whether the shape holds all of a finite box or none of it. The answer may be "cut" for a box that only
// comes near the surface. If it is another, then every box within this one whose diagonal is at most
// `margin` gets the same answer, when asked with a margin of 0.
wm_cover wm_shape_cover(const wm_shape *shape, const wm_bounds *box, double margin);
// If the surface is nearly one plane within a small box, gives its outward normal and how far it lies from
// the box's centre along that. The plane may miss the box. A known radius of curvature must reach `least`.
bool wm_shape_plane(const wm_shape *shape, const wm_bounds *box, double least, double normal[3],
                    double *depth);

// The next plane across an axis in which the shape may end or have a flat face; or infinity.
double wm_shape_next_face(const wm_shape *shape, int axis, double position);
// Gives the faces across an axis that a graded grid should know besides the bounds, and false after the last.
bool wm_shape_inner_face(const wm_shape *shape, int axis, size_t index, wm_face *face);
// Whether all of its surface lies across the axis or along it.
bool wm_shape_is_square_to(const wm_shape *shape, int axis);

static inline bool wm_shape_fills_bounds(const wm_shape *shape) {
    return shape->is_prism[0] && shape->is_prism[1] && !shape->condition;
}

static inline wm_bounds wm_shape_bounds(const wm_shape *shape) {
    return wm_bounds_of(shape->min, shape->max);
}

// A straight bar, as the round one that has about its capacitance.
typedef struct wm_rod {
    double ends[2][3], radius;
} wm_rod;

// Gives false for a shape that is no such bar, however stout.
bool wm_shape_as_rod(const wm_shape *shape, wm_rod *rod);

double wm_shape_thinnest(const wm_shape *shape);
bool wm_shape_is_hollow(const wm_shape *shape);
// Near the wall of a hollow solid, placed or not, the distance from that solid's surface. Otherwise NaN.
double wm_shape_wall_level(const wm_shape *shape, const double point[3]);

// ---- For making shapes, which get their condition afterwards

wm_shape wm_box_shape(int dimensions, wm_bounds bounds);
wm_shape wm_sphere_shape(int dimensions, const double center[3], double radius);
wm_shape wm_cylinder_shape(int dimensions, const double from[3], const double to[3], double radius);
// An outline in the other two coordinates, in their order, drawn out along an axis between two ends.
wm_shape wm_polygon_shape(int dimensions, const struct wm_outline *outline, int axis, const double ends[2]);
wm_shape wm_mesh_shape(const struct wm_mesh *mesh);
wm_shape wm_voxel_shape(const struct wm_voxels *voxels);
// All that lies under the grid, along the last axis.
wm_shape wm_ground_shape(int dimensions, const struct wm_height_grid *grid);
// The shape, with its condition, in another place. It points to `shape`.
wm_shape wm_shape_placed(const wm_shape *shape, const wm_placement *placement);

void wm_shape_set_bounds(wm_shape *shape, wm_bounds bounds);
// It keeps its type where that can describe the result.
wm_status wm_shape_move(wm_arena *arena, const wm_placement *placement, wm_shape *shape);
// Makes it a wall that reaches so far from its surface.
wm_status wm_shape_hollow(wm_arena *arena, double inward, double outward, wm_shape *shape);

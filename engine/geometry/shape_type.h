// What one kind of shape does. Only `distance` is required.
#pragma once

#include "engine/geometry/shape.h"
#include "engine/geometry/space/vector.h"

// Each callback serves the wm_shape function of its name, which sees to the condition.
typedef struct wm_shape_type {
    // It must change no faster than the point moves.
    double (*distance)(const wm_shape *shape, const double point[3], double limit);
    // Of all whose distance is at most `margin`. By default, the shape's bounds grown by that.
    wm_bounds (*bounds)(const wm_shape *shape, double margin);
    // By default, these three follow from the distance. `cover` may ignore what the bounds cut off.
    bool (*contains)(const wm_shape *shape, const double point[3]);
    wm_cover (*cover)(const wm_shape *shape, const wm_bounds *box, double margin);
    bool (*plane)(const wm_shape *shape, const wm_bounds *box, double least, double normal[3], double *depth);
    // By default, only its bounds may be faces.
    double (*next_face)(const wm_shape *shape, int axis, double position);
    bool (*inner_face)(const wm_shape *shape, int axis, size_t index, wm_face *face);
    bool (*is_square_to)(const wm_shape *shape, int axis);
    // By default, wm_shape_place, with the bounds around its turned bounds.
    wm_status (*move)(wm_arena *arena, const wm_placement *placement, wm_shape *shape);
    wm_bounds (*placed_bounds)(const wm_shape *shape, const wm_placement *placement);
    bool (*as_rod)(const wm_shape *shape, wm_rod *rod);
} wm_shape_type;

// The shape with the bounds that its type gives.
wm_shape wm_shape_bounded(wm_shape shape);
// Replaces the shape with a placed copy.
wm_status wm_shape_place(wm_arena *arena, const wm_placement *placement, wm_shape *shape);
// The `move` of a shape that its `center`, `from` and `to` alone put in place.
wm_status wm_shape_move_points(wm_arena *arena, const wm_placement *placement, wm_shape *shape);
// The `plane` of a mantle of `radius` around the line between `from` and `to`, or else around `center`.
bool wm_round_plane(const wm_shape *shape, const wm_bounds *box, double least, double normal[3],
                    double *depth);
// Gives the centre of a box and half of each edge, in the plane for a 2-D shape, and half its diagonal.
double wm_shape_halve(const wm_shape *shape, const wm_bounds *box, double centre[3], double half[3]);

// A sharp test needs only a little of the margin, against rounding.
static inline wm_bounds wm_sharp_box(const wm_bounds *box, double margin) {
    return wm_bounds_grown(*box, 1e-7 * margin);
}

static inline bool wm_shape_bounds_hold(const wm_shape *shape, const double point[3]) {
    for (int axis = 0; axis < shape->dimensions; axis++)
        if (!(point[axis] >= shape->min[axis] && point[axis] < shape->max[axis]))
            return false;
    return true;
}

static inline double wm_slab_distance(const wm_shape *shape, int axis, const double point[3]) {
    return WM_MAX(shape->min[axis] - point[axis], point[axis] - shape->max[axis]);
}

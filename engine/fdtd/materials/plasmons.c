#include "engine/fdtd/materials/plasmons.h"

#include "engine/geometry/space/vector.h"

#include <math.h>

// In cells: a node this far outside still counts as the metal's. Further out it is a bump that resonates, and
// further in the surface is too low for the field across it.
static const double skin_of_nodes = 0.2;
// In cells: the step of the differences, the depth below which an edge gathers nothing, and the thinnest
// body.
static const double difference = 0.25, deepest = 2, thinnest = 3;
// Above this part of the normal along an axis a surface has no steps, and averaging is right for it.
static const double square = 1 - 1e-9;

typedef struct surface {
    const wm_fdtd_grid *grid;
    const wm_shape *shape;
    double inward, limit; // the first turns its distance into depth in the metal
} surface;

// In the grid's coordinates, with the normal into the metal.
typedef struct plane {
    double depth, normal[3];
} plane;

static double depth_at(const surface *metal, wm_point point) {
    return metal->inward *
           wm_shape_distance(metal->shape, wm_fdtd_position_of(metal->grid, point, point).at, metal->limit);
}

static plane plane_at(const surface *metal, wm_point point) {
    plane found = {.depth = depth_at(metal, point)};
    for (int axis = 0; axis < wm_fdtd_axis_count(metal->grid->dimensions); axis++)
        found.normal[axis] = (depth_at(metal, wm_fdtd_moved(point, axis, difference)) -
                              depth_at(metal, wm_fdtd_moved(point, axis, -difference))) /
                             (2 * difference);
    const double slope = fmax(sqrt(wm_dot(found.normal, found.normal)), 1e-9 * metal->limit);
    found.depth /= slope;
    for (int axis = 0; axis < 3; axis++)
        found.normal[axis] /= slope;
    return found;
}

static bool joins_metal(const surface *metal, int axis, wm_point centre) {
    return plane_at(metal, wm_fdtd_moved(centre, axis, -0.5)).depth > -skin_of_nodes &&
           plane_at(metal, wm_fdtd_moved(centre, axis, 0.5)).depth > -skin_of_nodes;
}

// The metal's share of the face that an edge pierces, which carries a current along the surface exactly.
static double section_of(const plane *own, int axis) {
    double spans[3] = {fabs(own->normal[0]), fabs(own->normal[1]), fabs(own->normal[2])};
    spans[axis] = 0;
    return wm_fdtd_share_under_plane(spans, own->depth);
}

// An edge that holds none hands its section inwards, to its two neighbours as the squares of the normal.
static double handed_on(const surface *metal, int axis, wm_point centre, int across, int sign) {
    const wm_point from = wm_fdtd_moved(centre, across, -sign);
    const plane giver = plane_at(metal, from);
    const double part = sign * giver.normal[across], other = giver.normal[3 - axis - across];
    if (part <= 0 || joins_metal(metal, axis, from))
        return 0;
    return section_of(&giver, axis) * part * part / (part * part + other * other) *
           wm_fdtd_width(metal->grid, across, from.at[across]) /
           wm_fdtd_width(metal->grid, across, centre.at[across]);
}

static bool is_oblique_plane(const surface *metal, wm_point centre, const plane *own, double widest) {
    const wm_point position = wm_fdtd_position_of(metal->grid, centre, centre);
    wm_bounds cell = wm_bounds_of(position.at, position.at);
    for (int axis = 0; axis < wm_fdtd_axis_count(metal->grid->dimensions); axis++) {
        if (fabs(own->normal[axis]) > square)
            return false;
        cell.min[axis] -= wm_fdtd_width(metal->grid, axis, centre.at[axis]) / 2;
        cell.max[axis] += wm_fdtd_width(metal->grid, axis, centre.at[axis]) / 2;
    }
    double normal[3], depth = 0;
    return wm_shape_thinnest(metal->shape) >= thinnest * widest &&
           wm_shape_plane(metal->shape, &cell, thinnest * widest / 2, normal, &depth);
}

double wm_fdtd_gathered_fill(const wm_fdtd_view *view, int axis, wm_point centre, int *metal) {
    const wm_fdtd_geometry *geometry = view->geometry;
    const wm_fdtd_grid *grid = geometry->grid;
    const int solid = view->overlay->cutting[0], base = view->overlay->base;
    const bool is_inside = geometry->materials[geometry->solids[solid].material].is_plasmonic;
    if (axis >= grid->dimensions ||
        is_inside == geometry->materials[geometry->solids[base].material].is_plasmonic ||
        wm_fdtd_is_opaque(view, solid) || wm_fdtd_is_opaque(view, base))
        return NAN;
    *metal = is_inside ? solid : base;
    double widest = 0;
    for (int along = 0; along < wm_fdtd_axis_count(grid->dimensions); along++)
        widest = fmax(widest, wm_fdtd_width(grid, along, centre.at[along]));
    const surface own = {grid, &geometry->solids[solid].shape, is_inside ? -1 : 1, 2 * deepest * widest};
    const plane here = plane_at(&own, centre);
    if (fabs(here.depth) > deepest || !is_oblique_plane(&own, centre, &here, widest))
        return NAN;
    if (!joins_metal(&own, axis, centre))
        return 0;
    double fill = section_of(&here, axis);
    for (int way = 0; way < 2 * grid->dimensions; way++)
        fill += way / 2 == axis ? 0 : handed_on(&own, axis, centre, way / 2, way % 2 ? 1 : -1);
    return fmin(fill, WM_FDTD_MOST_GATHERED);
}

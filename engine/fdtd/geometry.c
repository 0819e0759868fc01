#include "engine/fdtd/geometry.h"

#include "engine/base/log.h"

#include <math.h>

// In cells: a face this near to a box's own counts as lying on it, the depth of the domain's surface, and how
// far a conductor reaches beyond the nodes that it holds.
static const double tolerance = 1e-6, surface_depth = 1e-4, conductor_skin = 2e-3;

typedef enum cover { OUTSIDE, CUT, INSIDE } cover;

// A perfect conductor cannot be smoothed. A box of it ends on the nearest nodes, so a thin plate is a sheet.
static void snap_to_nodes(const wm_fdtd_grid *grid, wm_shape *shape) {
    for (int direction = 0; direction < grid->dimensions; direction++) {
        const double low = round(wm_fdtd_coordinate(grid, direction, shape->min[direction]) - tolerance);
        const double high = round(wm_fdtd_coordinate(grid, direction, shape->max[direction]) + tolerance);
        shape->min[direction] = wm_fdtd_position(grid, direction, low - conductor_skin);
        shape->max[direction] = wm_fdtd_position(grid, direction, high + conductor_skin);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): the materials along the axes are isotropic.
static int material_for(wm_fdtd_geometry *geometry, const wm_optics *optics) {
    for (int index = 0; index < geometry->material_count; index++)
        if (geometry->materials[index].optics == optics)
            return index;
    const int number = geometry->material_count++;
    geometry->materials[number] = (wm_fdtd_material){optics, geometry->pole_count, {number, number, number}};
    geometry->pole_count += (int)optics->pole_count;
    geometry->lossy |= optics->conductivity > 0;
    for (size_t pole = 0; pole < optics->pole_count; pole++)
        geometry->lossy |= optics->poles[pole].kind == WM_POLE_DEBYE;
    geometry->dielectric |= geometry->lossy || optics->permittivity != 1 || optics->perfect_conductor;
    geometry->magnetic |= optics->permeability != 1;
    for (int axis = 0; optics->axes && axis < 3; axis++)
        geometry->materials[number].along[axis] = material_for(geometry, &optics->axes[axis]);
    return number;
}

static bool material_reaches(const wm_fdtd_scene *scene, const wm_optics *optics, int axis, double position) {
    for (const wm_fdtd_body *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        if (body->optics == optics && body->shape.min[axis] <= position && body->shape.max[axis] >= position)
            return true;
    return false;
}

// The domain is what repeats, so a body that sticks out does not come in at the other end.
static void warn_of_overhang(const wm_fdtd_grid *grid, const wm_fdtd_scene *scene, const wm_fdtd_body *body) {
    for (int direction = 0; direction < grid->dimensions; direction++) {
        const wm_fdtd_axis *axis = &grid->axes[direction];
        const double half = axis->spacing / 2, low = body->shape.min[direction],
                     high = body->shape.max[direction];
        const bool below = low < axis->min - half && high > axis->min,
                   above = high > axis->max + half && low < axis->max;
        if (wm_fdtd_is_periodic(grid, direction) && below != above &&
            !material_reaches(scene, body->optics, direction, below ? axis->max - half : axis->min + half))
            wm_warn(
                body->where,
                "body '%s' is cut off at the periodic side on %c; to continue it, add a copy one period away",
                body->name, "xyz"[direction]);
    }
}

wm_status wm_fdtd_geometry_plan(const wm_fdtd_grid *grid, const wm_fdtd_scene *scene, bool smoothing,
                                wm_arena *arena, wm_fdtd_geometry *geometry) {
    *geometry = (wm_fdtd_geometry){.grid = grid, .scene = scene, .smoothing = smoothing};
    WM_TAKE(arena, geometry->solids, scene->body_count + 1);
    WM_TAKE(arena, geometry->materials, 4 * (scene->body_count + 1));
    WM_TAKE(arena, geometry->everywhere.cutting, scene->body_count);
    material_for(geometry, scene->background ? scene->background : &wm_vacuum_optics);
    for (size_t index = 0; index < scene->body_count; index++) {
        const wm_fdtd_body *body = &scene->bodies[index];
        wm_fdtd_solid *solid = &geometry->solids[index + 1];
        warn_of_overhang(grid, scene, body);
        solid->shape = body->shape;
        solid->material = material_for(geometry, body->optics);
        if (body->optics->perfect_conductor && body->shape.kind == WM_SHAPE_BOX)
            snap_to_nodes(grid, &solid->shape);
        if (geometry->pole_count > UINT16_MAX)
            return wm_refuse_at(body->where, "the materials have more than %d poles in all", UINT16_MAX);
        geometry->everywhere.cutting[geometry->everywhere.count++] = (int)index + 1;
    }
    wm_fdtd_fittings *fittings = &geometry->fittings;
    WM_TRY(wm_fdtd_fittings_plan(grid, &scene->circuit, arena, &geometry->pole_count, fittings));
    geometry->dielectric |= wm_fdtd_has_fittings(fittings);
    geometry->lossy |= fittings->load_count > 0;
    geometry->magnetic |= fittings->magnetic;
    return WM_OK;
}

static cover sphere_cover(const wm_shape *shape, const wm_fdtd_bounds *bounds) {
    double nearest = 0, farthest = 0;
    for (int axis = 0; axis < shape->dimensions; axis++) {
        const double below = shape->center[axis] - bounds->min[axis],
                     above = bounds->max[axis] - shape->center[axis];
        const double gap = WM_MIN(WM_MIN(below, above), 0), reach = WM_MAX(below, above);
        nearest += gap * gap;
        farthest += reach * reach;
    }
    const double square = shape->radius * shape->radius;
    return nearest >= square ? OUTSIDE : farthest < square ? INSIDE : CUT;
}

static cover cylinder_cover(const wm_shape *shape, const wm_fdtd_bounds *bounds, double margin) {
    double length = 0, along = 0, along_reach = 0, distance = 0, reach = 0;
    for (int axis = 0; axis < shape->dimensions; axis++) {
        const double step = shape->to[axis] - shape->from[axis],
                     half = (bounds->max[axis] - bounds->min[axis]) / 2;
        const double centre = bounds->min[axis] + half - shape->from[axis];
        length += step * step;
        along += step * centre;
        along_reach += fabs(step) * half;
        distance += centre * centre;
        reach += half * half;
    }
    distance = sqrt(fmax(distance - along * along / length, 0));
    reach = sqrt(reach) + margin;
    if (distance - reach > shape->radius || along + along_reach < 0 || along - along_reach > length)
        return OUTSIDE;
    return distance + reach < shape->radius && along - along_reach > 0 && along + along_reach < length
               ? INSIDE
               : CUT;
}

static cover polygon_cover(const wm_shape *shape, const wm_fdtd_bounds *bounds) {
    double centre[3] = {0}, half[2];
    for (int axis = 0; axis < 2; axis++) {
        half[axis] = (bounds->max[axis] - bounds->min[axis]) / 2;
        centre[axis] = bounds->min[axis] + half[axis];
    }
    for (size_t index = 0; index < shape->vertex_count; index++) {
        const double *from = shape->vertices[index], *to = shape->vertices[(index + 1) % shape->vertex_count];
        const double x = to[0] - from[0], y = to[1] - from[1];
        const double gap_x = centre[0] - from[0] - x / 2, gap_y = centre[1] - from[1] - y / 2;
        if (fabs(gap_x) <= half[0] + fabs(x) / 2 && fabs(gap_y) <= half[1] + fabs(y) / 2 &&
            fabs(gap_x * y - gap_y * x) <= half[0] * fabs(y) + half[1] * fabs(x))
            return CUT;
    }
    if (shape->dimensions == 3)
        centre[2] = (fmax(bounds->min[2], shape->min[2]) + fmin(bounds->max[2], shape->max[2])) / 2;
    wm_shape plain = *shape;
    plain.condition = NULL;
    return wm_shape_contains(&plain, centre) ? INSIDE : OUTSIDE;
}

static cover shape_cover(const wm_fdtd_grid *grid, const wm_shape *shape, const wm_fdtd_bounds *bounds,
                         bool final) {
    bool within = true;
    for (int axis = 0; axis < grid->dimensions; axis++) {
        const double slack = tolerance * grid->axes[axis].spacing;
        const double low = bounds->min[axis] + slack, high = bounds->max[axis] - slack;
        if (shape->max[axis] <= low || shape->min[axis] >= high)
            return OUTSIDE;
        within &= shape->min[axis] <= low && shape->max[axis] >= high;
    }
    // The test for a cylinder is not sharp, so it must leave room for that of any cell in the box.
    const double margin =
        grid->axes[0].spacing + grid->axes[1].spacing + (grid->dimensions == 3 ? grid->axes[2].spacing : 0);
    const cover result = shape->kind == WM_SHAPE_BOX      ? INSIDE
                         : shape->kind == WM_SHAPE_SPHERE ? sphere_cover(shape, bounds)
                         : shape->kind == WM_SHAPE_CYLINDER
                             ? cylinder_cover(shape, bounds, final ? 0 : margin)
                         : shape->kind == WM_SHAPE_POLYGON ? polygon_cover(shape, bounds)
                                                           : CUT;
    return result == INSIDE && (!within || shape->condition) ? CUT : result;
}

void wm_fdtd_narrow(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *wide,
                    const wm_fdtd_bounds *bounds, bool final, wm_fdtd_overlay *narrow) {
    narrow->base = wide->base;
    narrow->count = 0;
    for (int index = 0; index < wide->count; index++) {
        const int solid = wide->cutting[index];
        const cover result = shape_cover(geometry->grid, &geometry->solids[solid].shape, bounds, final);
        if (result == INSIDE) {
            narrow->base = solid;
            narrow->count = 0;
        } else if (result == CUT) {
            narrow->cutting[narrow->count++] = solid;
        }
    }
}

void wm_fdtd_clip(const wm_fdtd_axis *axis, double *low, double *high) {
    const double depth = surface_depth * axis->spacing;
    *low = WM_MIN(WM_MAX(*low, axis->min), axis->max - depth);
    *high = WM_MAX(WM_MIN(*high, axis->max), axis->min + depth);
}

void wm_fdtd_narrow_to_box(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *wide,
                           const wm_fdtd_box *box, wm_fdtd_overlay *narrow) {
    const wm_fdtd_grid *grid = geometry->grid;
    wm_fdtd_bounds bounds = {0};
    for (int axis = 0; axis < grid->dimensions; axis++) {
        const bool wraps = wm_fdtd_is_periodic(grid, axis) && box->first[axis] <= 0;
        bounds.min[axis] = wraps ? -INFINITY : wm_fdtd_position(grid, axis, box->first[axis] - 0.5);
        bounds.max[axis] = wraps ? INFINITY : wm_fdtd_position(grid, axis, box->end[axis]);
        wm_fdtd_clip(&grid->axes[axis], &bounds.min[axis], &bounds.max[axis]);
    }
    wm_fdtd_narrow(geometry, wide, &bounds, false, narrow);
}

double wm_fdtd_fold(const wm_fdtd_grid *grid, int direction, double position) {
    const wm_fdtd_axis *axis = &grid->axes[direction];
    const double depth = surface_depth * axis->spacing / 2;
    if (wm_fdtd_is_periodic(grid, direction) && position < axis->min - depth)
        position += axis->max - axis->min;
    return WM_MIN(WM_MAX(position, axis->min + depth), axis->max - depth);
}

int wm_fdtd_solid_at(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *overlay,
                     const double point[3]) {
    for (int index = overlay->count - 1; index >= 0; index--)
        if (wm_shape_contains(&geometry->solids[overlay->cutting[index]].shape, point))
            return overlay->cutting[index];
    return overlay->base;
}

#include "engine/fdtd/materials/geometry.h"

#include "engine/util/log.h"

#include <math.h>

// In cells: a face this near to a box's own counts as lying on it, the depth of the domain's surface, and how
// far a conductor reaches beyond the nodes that it holds.
static const double tolerance = 1e-6, surface_depth = 1e-4, conductor_skin = 2e-3;

// A perfect conductor cannot be smoothed. A box of it ends on the nearest nodes, so a thin plate is a sheet.
// So do the two ends of a prism.
static void snap_to_nodes(const wm_fdtd_grid *grid, wm_shape *shape) {
    for (int direction = 0; direction < grid->dimensions; direction++) {
        if (!shape->is_prism[direction] || isinf(shape->min[direction]))
            continue;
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
    if (optics->nonlinear && !geometry->nonlinear)
        geometry->nonlinear = optics;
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
        if (body->optics->perfect_conductor)
            snap_to_nodes(grid, &solid->shape);
        if (geometry->pole_count > UINT16_MAX)
            return wm_refuse_at(body->where, "the materials have more than %d poles in all", UINT16_MAX);
        geometry->everywhere.cutting[geometry->everywhere.count++] = (int)index + 1;
    }
    wm_fdtd_subcells *subcells = &geometry->subcells;
    WM_TRY(wm_fdtd_subcells_plan(grid, &scene->circuit, arena, &geometry->pole_count, subcells));
    geometry->dielectric |= wm_fdtd_has_subcells(subcells);
    geometry->lossy |= subcells->load_count > 0;
    geometry->magnetic |= subcells->magnetic;
    return WM_OK;
}

void wm_fdtd_narrow(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *wide, const wm_bounds *bounds,
                    bool final, wm_fdtd_overlay *narrow) {
    wm_bounds box = {0};
    double margin = 0;
    for (int axis = 0; axis < geometry->grid->dimensions; axis++) {
        const double slack = tolerance * geometry->grid->axes[axis].spacing;
        box.min[axis] = bounds->min[axis] + slack;
        box.max[axis] = bounds->max[axis] - slack;
        margin += final ? 0 : geometry->grid->axes[axis].widest;
    }
    narrow->base = wide->base;
    narrow->count = 0;
    for (int index = 0; index < wide->count; index++) {
        const int solid = wide->cutting[index];
        const wm_cover cover = wm_shape_cover(&geometry->solids[solid].shape, &box, margin);
        if (cover == WM_COVER_ALL) {
            narrow->base = solid;
            narrow->count = 0;
        } else if (cover == WM_COVER_CUT) {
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
    wm_bounds bounds = {0};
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

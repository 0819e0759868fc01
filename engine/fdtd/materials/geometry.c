#include "engine/fdtd/materials/geometry.h"

#include "engine/fdtd/materials/conductors.h"
#include "engine/fdtd/materials/cuts.h"
#include "engine/fdtd/materials/mosaic.h"
#include "engine/geometry/condition.h"
#include "engine/geometry/voxels.h"
#include "engine/util/log.h"

#include <math.h>
#include <string.h>

// In cells: how far a conductor reaches beyond the nodes that it holds.
static const double conductor_skin = 2e-3;

// In cells: a face borrows from the next, whose nodes move onto a wall that is half a cell away.
static const double cut_range = 1.5 + 2 * WM_FDTD_NUDGE;

// In 2-D a thin circle is a wire.
static bool misses_nodes(const wm_fdtd_grid *grid, const wm_shape *shape) {
    double node[3] = {0};
    for (int axis = 0; axis < 2; axis++)
        node[axis] = wm_fdtd_position(
            grid, axis, round(wm_fdtd_coordinate(grid, axis, (shape->min[axis] + shape->max[axis]) / 2)));
    return grid->dimensions == 2 && !shape->condition && !wm_shape_contains(shape, node);
}

// The ends of a conducting box or prism move to the nearest nodes. Where conductors are fitted, that is left
// for a bar which could slip between the edges of the grid.
static void snap_to_nodes(const wm_fdtd_grid *grid, bool fitted, wm_shape *shape) {
    int thin_axes = 0;
    for (int direction = 0; direction < grid->dimensions; direction++)
        thin_axes += wm_fdtd_is_thin_along(grid, shape, direction);
    if (fitted && thin_axes >= 2 && misses_nodes(grid, shape))
        *shape = wm_box_shape(grid->dimensions, wm_shape_bounds(shape));
    const double beyond = fitted ? WM_FDTD_NUDGE / 4 : conductor_skin;
    for (int direction = 0; direction < grid->dimensions; direction++) {
        // A flat prism needs an inside.
        if (fitted && shape->is_prism[direction] && shape->min[direction] == shape->max[direction]) {
            shape->min[direction] -= beyond * grid->axes[direction].spacing;
            shape->max[direction] += beyond * grid->axes[direction].spacing;
        }
        if (!shape->is_prism[direction] || isinf(shape->min[direction]) ||
            (fitted && (thin_axes < 2 || !wm_fdtd_is_thin_along(grid, shape, direction))))
            continue;
        const double low =
            round(wm_fdtd_coordinate(grid, direction, shape->min[direction]) - WM_FDTD_ROUNDING);
        const double high =
            round(wm_fdtd_coordinate(grid, direction, shape->max[direction]) + WM_FDTD_ROUNDING);
        shape->min[direction] = wm_fdtd_position(grid, direction, low - beyond);
        shape->max[direction] = wm_fdtd_position(grid, direction, high + beyond);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): the materials along the axes are isotropic.
static int material_for(wm_fdtd_geometry *geometry, const wm_optics *optics) {
    for (int index = 0; index < geometry->material_count; index++)
        if (geometry->materials[index].optics == optics)
            return index;
    const int number = geometry->material_count++;
    geometry->materials[number] =
        (wm_fdtd_material){optics,
                           geometry->pole_count,
                           {number, number, number},
                           NULL,
                           !optics->axes && geometry->method.frequency > 0 &&
                               creal(wm_optics_permittivity(optics, geometry->method.frequency)) < 0,
                           false};
    geometry->pole_count += (int)optics->pole_count;
    geometry->lossy |= optics->conductivity > 0;
    for (size_t pole = 0; pole < optics->pole_count; pole++)
        geometry->lossy |= optics->poles[pole].kind == WM_POLE_DEBYE;
    geometry->dielectric |=
        geometry->lossy || optics->permittivity != 1 || optics->pole_count > 0 || optics->perfect_conductor;
    geometry->permeable |= optics->permeability != 1;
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

// Like walls share a skin.
static wm_status keep_skin(wm_fdtd_geometry *geometry, wm_fdtd_skin skin, const wm_fdtd_skin **kept) {
    for (skin.number = 0; skin.number < geometry->skin_count; skin.number++) {
        const wm_fdtd_skin *known = *kept = &geometry->skins[skin.number];
        if (known->conductivity == skin.conductivity && known->permeability == skin.permeability &&
            known->thickness == skin.thickness && known->shared_lag == skin.shared_lag)
            return WM_OK;
    }
    if (geometry->skin_count > UINT16_MAX)
        return wm_refuse("the metals have more than %d thicknesses in all", UINT16_MAX);
    geometry->skins[geometry->skin_count] = skin;
    *kept = &geometry->skins[geometry->skin_count++];
    return WM_OK;
}

// Under its skin a metal is a perfect conductor, with the metal's name and band.
static wm_status fill_solid(wm_fdtd_geometry *geometry, int number, const wm_optics *optics, int *scratch,
                            wm_arena *arena) {
    wm_fdtd_solid *solid = &geometry->solids[number];
    wm_fdtd_skin skin;
    const wm_fdtd_wall_kind kind = wm_fdtd_find_wall(geometry, number, optics, scratch, &skin);
    if (kind == WM_FDTD_NO_WALL) {
        solid->material = material_for(geometry, optics);
        return WM_OK;
    }
    if (kind != WM_FDTD_OPAQUE_WALL) {
        wm_fdtd_leak *leak = NULL;
        WM_TAKE(arena, leak, 1);
        wm_fdtd_leak_plan(geometry->grid, &skin, leak);
        solid->leak = leak;
        geometry->leaks = geometry->lossy = true;
    }
    WM_TRY(kind == WM_FDTD_LEAKY_FILM ? WM_OK : keep_skin(geometry, skin, &solid->skin));
    for (solid->material = 0; solid->material < geometry->material_count; solid->material++)
        if (geometry->materials[solid->material].metal == optics)
            return WM_OK;
    wm_optics *core = NULL;
    WM_COPY(arena, core, &wm_vacuum_optics, 1);
    core->name = optics->name;
    core->perfect_conductor = true;
    memcpy(core->band, optics->band, sizeof core->band);
    geometry->materials[material_for(geometry, core)].metal = optics;
    return WM_OK;
}

// The solid itself leaves the domain.
static wm_status turn_into_wire(wm_fdtd_geometry *geometry, int solid, const wm_rod *rod, wm_arena *arena,
                                wm_fdtd_wire *wire) {
    const wm_fdtd_body *body = &geometry->scene->bodies[solid - 1];
    wm_rod *kept = NULL;
    WM_COPY(arena, kept, rod, 1);
    *wire = (wm_fdtd_wire){body->name,
                           body->where,
                           (const double(*)[3])kept->ends,
                           2,
                           {rod->radius, true, body->where},
                           body->optics->perfect_conductor ? NULL : body->optics};
    const double outside[3] = {2 * geometry->grid->axes[0].min - geometry->grid->axes[0].max};
    geometry->solids[solid].shape = wm_box_shape(3, wm_bounds_of(outside, outside));
    geometry->solids[solid].seen = true;
    return WM_OK;
}

// Its two bodies have been filled. A copy of the optics keeps the region apart from bodies of that material.
static wm_status mark_design(wm_fdtd_geometry *geometry, wm_arena *arena) {
    const wm_fdtd_design *design = geometry->scene->design;
    wm_fdtd_solid *solids = geometry->solids + geometry->scene->design_body;
    for (int end = 0; end < 2; end++) {
        geometry->design_materials[end] = solids[end].material;
        const wm_optics *laid = geometry->materials[solids[end].material].optics;
        if (laid != design->materials[end] || laid->perfect_conductor)
            return wm_refuse_at(design->where, "'%s' conducts too well to be mixed in a design", laid->name);
    }
    wm_optics *copy = NULL;
    WM_COPY(arena, copy, design->materials[1], 1);
    solids[0].seen = true;
    solids[1].material = material_for(geometry, copy);
    geometry->materials[solids[1].material].is_design = true;
    return WM_OK;
}

// `circuit` is the scene's, and gains the wires that were drawn as bodies.
static wm_status plan_solids(wm_fdtd_geometry *geometry, wm_arena *arena, wm_fdtd_circuit *circuit) {
    const wm_fdtd_scene *scene = geometry->scene;
    int *scratch = NULL;
    wm_fdtd_wire *wires = NULL;
    WM_TAKE(arena, scratch, scene->body_count);
    WM_TAKE(arena, wires, circuit->wire_count + scene->body_count);
    for (size_t index = 0; index < circuit->wire_count; index++)
        wires[index] = circuit->wires[index];
    circuit->wires = wires;
    for (size_t index = 0; index < scene->body_count; index++) {
        warn_of_overhang(geometry->grid, scene, &scene->bodies[index]);
        geometry->solids[index + 1].shape = scene->bodies[index].shape;
        geometry->everywhere.cutting[geometry->everywhere.count++] = (int)index + 1;
    }
    WM_TRY(
        fill_solid(geometry, 0, scene->background ? scene->background : &wm_vacuum_optics, scratch, arena));
    for (int solid = 1; solid <= geometry->everywhere.count; solid++) {
        const wm_fdtd_body *body = &scene->bodies[solid - 1];
        wm_rod rod;
        if (wm_fdtd_is_wire(geometry, solid, body->optics, &rod)) {
            WM_TRY(turn_into_wire(geometry, solid, &rod, arena, &wires[circuit->wire_count++]));
            continue;
        }
        WM_TRY(fill_solid(geometry, solid, body->optics, scratch, arena));
        if (wm_fdtd_optics_of(geometry, solid)->perfect_conductor)
            snap_to_nodes(geometry->grid, geometry->method.fitted, &geometry->solids[solid].shape);
        if (geometry->pole_count > UINT16_MAX)
            return wm_refuse_at(body->where, "the materials have more than %d poles in all", UINT16_MAX);
    }
    WM_TRY(scene->design ? mark_design(geometry, arena) : WM_OK);
    geometry->gathers = geometry->method.fitted && wm_fdtd_plasmons_are_curved(geometry);
    geometry->cuts_cells = geometry->leaks || (geometry->method.fitted &&
                                               wm_fdtd_conductors_cut_cells(geometry, WM_FDTD_NUDGE / 2));
    // A wall on the nodes may still be too thin to be found without tracing.
    return (geometry->method.fitted && wm_fdtd_conductors_cut_cells(geometry, WM_FDTD_ROUNDING / 100)) ||
                   geometry->skin_count > 0 || geometry->leaks
               ? wm_fdtd_answers_open(geometry->grid, arena, &geometry->answers)
               : WM_OK;
}

static wm_status find_like_poles(wm_fdtd_geometry *geometry, wm_arena *arena) {
    struct known {
        const wm_pole *pole;
        int number;
    } *known = NULL;
    WM_TAKE(arena, geometry->like_poles, geometry->pole_count);
    WM_TAKE(arena, known, geometry->pole_count);
    struct known *end = known;
    for (const wm_fdtd_material *material = geometry->materials;
         material < geometry->materials + geometry->material_count; material++)
        for (int index = 0; index < (int)material->optics->pole_count; index++) {
            const struct known own = {&material->optics->poles[index], material->first_pole + index};
            geometry->like_poles[own.number] = (wm_fdtd_like_pole){own.number, 1};
            if (own.pole->kind != WM_POLE_DEBYE || !(own.pole->strength > 0) ||
                geometry->method.is_of_old_run)
                continue;
            const struct known *like = known;
            while (like < end && like->pole->relaxation_time != own.pole->relaxation_time)
                like++;
            if (like == end)
                *end++ = own;
            geometry->like_poles[own.number] =
                (wm_fdtd_like_pole){like->number, own.pole->strength / like->pole->strength};
        }
    return WM_OK;
}

wm_status wm_fdtd_geometry_plan(const wm_fdtd_grid *grid, const wm_fdtd_scene *scene, wm_fdtd_method method,
                                wm_arena *arena, wm_fdtd_geometry *geometry) {
    *geometry = (wm_fdtd_geometry){
        .grid = grid, .scene = scene, .method = method, .solid_count = (int)scene->body_count + 1};
    WM_TAKE(arena, geometry->solids, 2 * scene->body_count + 1);
    WM_TAKE(arena, geometry->materials, 4 * (scene->body_count + 2));
    WM_TAKE(arena, geometry->skins, scene->body_count + 1 + scene->circuit.sheet_count);
    WM_TAKE(arena, geometry->everywhere.cutting, scene->body_count);
    // A metal is sounded before it has its material, and so is the background.
    geometry->materials[0].optics = &wm_vacuum_optics;
    wm_fdtd_circuit circuit = scene->circuit;
    WM_TRY(plan_solids(geometry, arena, &circuit));
    WM_TRY(method.is_of_old_run ? WM_OK : wm_fdtd_join_mosaics(geometry, arena));
    WM_TRY(find_like_poles(geometry, arena));
    wm_fdtd_subcells *subcells = &geometry->subcells;
    WM_TRY(wm_fdtd_subcells_plan(grid, &circuit, method.fitted ? method.frequency : 0, arena,
                                 &geometry->pole_count, subcells));
    for (wm_fdtd_laid_sheet *laid = subcells->sheets; laid < subcells->sheets + subcells->sheet_count; laid++)
        WM_TRY(laid->has_two_sides ? keep_skin(geometry, wm_fdtd_skin_of_sheet(laid->sheet), &laid->skin)
                                   : WM_OK);
    geometry->dielectric |= wm_fdtd_has_subcells(subcells);
    geometry->lossy |= subcells->load_count > 0;
    geometry->magnetic =
        geometry->permeable || subcells->magnetic || geometry->cuts_cells || geometry->skin_count > 0;
    return wm_fdtd_find_cut_step(geometry, &geometry->cut_step);
}

// Most of a large box is clear of a condition's surface too.
static wm_cover cover_of(const wm_fdtd_geometry *geometry, const wm_shape *shape, const wm_bounds *box,
                         double margin) {
    if (!shape->condition || !geometry->method.fitted)
        return wm_shape_cover(shape, box, margin);
    wm_shape outline = *shape;
    outline.condition = NULL;
    const wm_cover cover = wm_shape_cover(&outline, box, margin),
                   trimmed = cover == WM_COVER_NONE ? cover : wm_condition_cover(shape->condition, box);
    return trimmed == WM_COVER_ALL ? cover : trimmed;
}

void wm_fdtd_narrow(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *wide, const wm_bounds *bounds,
                    bool final, wm_fdtd_overlay *narrow) {
    wm_bounds box = {0};
    double margin = 0;
    for (int axis = 0; axis < geometry->grid->dimensions; axis++) {
        const double slack = WM_FDTD_ROUNDING * geometry->grid->axes[axis].spacing;
        box.min[axis] = bounds->min[axis] + slack;
        box.max[axis] = bounds->max[axis] - slack;
        margin += final ? 0 : geometry->grid->axes[axis].widest;
    }
    narrow->base = wide->base;
    narrow->count = 0;
    for (int index = 0; index < wide->count; index++) {
        const int solid = wide->cutting[index];
        const wm_fdtd_solid *own = &geometry->solids[solid];
        const int part = own->first_part > 0 ? wm_voxels_part_over(&own->shape, &box) : -1;
        const wm_cover cover = part >= 0 ? WM_COVER_ALL : cover_of(geometry, &own->shape, &box, margin);
        if (cover == WM_COVER_ALL && (part >= 0 || own->first_part == 0)) {
            narrow->base = part >= 0 ? own->first_part + part : solid;
            narrow->count = 0;
        } else if (cover != WM_COVER_NONE) {
            narrow->cutting[narrow->count++] = solid;
        }
    }
}

static wm_bounds bounds_around(const wm_fdtd_grid *grid, const wm_fdtd_box *box, double below, double above) {
    wm_bounds bounds = {0};
    for (int axis = 0; axis < grid->dimensions; axis++) {
        const bool wraps = wm_fdtd_is_periodic(grid, axis) &&
                           (box->first[axis] < below || box->end[axis] + above > grid->axes[axis].cells);
        bounds.min[axis] = wraps ? -INFINITY : wm_fdtd_position(grid, axis, box->first[axis] - below);
        bounds.max[axis] = wraps ? INFINITY : wm_fdtd_position(grid, axis, box->end[axis] + above);
        wm_fdtd_clip(&grid->axes[axis], &bounds.min[axis], &bounds.max[axis]);
    }
    return bounds;
}

void wm_fdtd_narrow_around(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *wide,
                           const wm_fdtd_box *box, int reach, wm_fdtd_overlay *narrow) {
    const wm_bounds bounds = bounds_around(geometry->grid, box, reach + 0.5, reach);
    wm_fdtd_narrow(geometry, wide, &bounds, false, narrow);
}

bool wm_fdtd_holds_conductor(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *overlay) {
    bool found = wm_fdtd_optics_of(geometry, overlay->base)->perfect_conductor;
    for (int index = 0; index < overlay->count; index++)
        found |= wm_fdtd_optics_of(geometry, overlay->cutting[index])->perfect_conductor;
    return found;
}

bool wm_fdtd_is_near_conductor(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *overlay,
                               const wm_fdtd_box *box, int *scratch) {
    if (!geometry->answers || overlay->count == 0 || !wm_fdtd_holds_conductor(geometry, overlay))
        return false;
    const wm_bounds bounds = bounds_around(geometry->grid, box, cut_range, cut_range);
    wm_fdtd_overlay near = {.cutting = scratch};
    wm_fdtd_narrow(geometry, overlay, &bounds, true, &near);
    return near.count > 0 && wm_fdtd_holds_conductor(geometry, &near);
}

void wm_fdtd_narrow_to_box(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *wide,
                           const wm_fdtd_box *box, wm_fdtd_overlay *narrow) {
    const bool is_near = wm_fdtd_is_near_conductor(geometry, wide, box, narrow->cutting);
    wm_fdtd_narrow_around(geometry, wide, box, is_near ? WM_FDTD_CUT_REACH : geometry->gathers, narrow);
}

int wm_fdtd_solid_at(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *overlay,
                     const double point[3]) {
    for (int index = overlay->count - 1; index >= 0; index--) {
        const wm_fdtd_solid *solid = &geometry->solids[overlay->cutting[index]];
        const int part = solid->first_part > 0 ? wm_voxels_part_at(&solid->shape, point) : -1;
        if (part >= 0)
            return solid->first_part + part;
        if (solid->first_part == 0 && wm_shape_contains(&solid->shape, point))
            return overlay->cutting[index];
    }
    return overlay->base;
}

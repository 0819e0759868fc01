#include "io/post/draw/scene.h"

#include "engine/base/case_fdtd.h"
#include "engine/base/case_sph.h"
#include "io/post/draw/canvas.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const wm_colour fluid_colours[] = {{110, 180, 232}, {240, 196, 110}, {130, 205, 170}, {205, 160, 215}};
static const wm_colour solid_colours[] = {{176, 182, 192}, {222, 184, 120}, {140, 178, 205},
                                          {160, 196, 150}, {205, 155, 160}, {176, 160, 205}};

static wm_status add_part(wm_scene *scene, wm_part_kind kind, const char *label, const wm_shape *shape) {
    wm_scene_part part = {kind, label, shape, WM_WHITE,
                          kind == WM_PART_HOLE ? 0 : (int)scene->parts.count + 1};
    size_t earlier_substances = 0;
    for (size_t index = 0; index < scene->parts.count; index++) {
        const wm_scene_part *other = &scene->parts.items[index];
        if (other->kind == kind && strcmp(other->label, label) == 0) {
            part = *other;
            part.shape = shape;
            WM_APPEND(&scene->parts, part);
            return WM_OK;
        }
        earlier_substances += other->kind == kind && other->substance == (int)index + 1;
    }
    if (kind == WM_PART_FLUID)
        part.colour = fluid_colours[earlier_substances % WM_COUNT(fluid_colours)];
    if (kind == WM_PART_SOLID)
        part.colour = strcmp(label, "gold") == 0
                          ? (wm_colour){232, 190, 70}
                          : solid_colours[earlier_substances % WM_COUNT(solid_colours)];
    WM_APPEND(&scene->parts, part);
    return WM_OK;
}

static wm_status add_mark(wm_scene *scene, const wm_case *description, wm_scene_mark mark,
                          const double min[3], const double max[3]) {
    for (int axis = 0; axis < description->dimensions; axis++) {
        mark.min[axis] = fmax(min[axis], description->domain_min[axis]);
        mark.max[axis] = fmin(max[axis], description->domain_max[axis]);
    }
    WM_APPEND(&scene->marks, mark);
    return WM_OK;
}

static wm_status add_sph_probe(wm_scene *scene, const wm_case *description, const wm_sph_probe *probe) {
    if (probe->kind != WM_PROBE_POINT && probe->kind != WM_PROBE_SURFACE_HEIGHT)
        return WM_OK;
    double min[3], max[3];
    for (int axis = 0; axis < 3; axis++) {
        const bool is_gauge = probe->kind == WM_PROBE_SURFACE_HEIGHT && axis == description->dimensions - 1;
        min[axis] = is_gauge ? -INFINITY : probe->point[axis];
        max[axis] = is_gauge ? INFINITY : probe->point[axis];
    }
    return add_mark(scene, description, (wm_scene_mark){.name = probe->name}, min, max);
}

static wm_status add_sph(wm_scene *scene, const wm_case *description, bool with_fluids) {
    const wm_scene_side sides[] = {[WM_SIDE_WALL] = {"wall", WM_LOOK_WALL, {70, 76, 86}},
                                   [WM_SIDE_NO_SLIP] = {"no-slip wall", WM_LOOK_WALL, {130, 78, 50}},
                                   [WM_SIDE_PERIODIC] = {"periodic", WM_LOOK_PERIODIC, {120, 80, 170}},
                                   [WM_SIDE_OPEN] = {"open", WM_LOOK_OPEN, {120, 126, 136}},
                                   [WM_SIDE_INLET] = {"inlet", WM_LOOK_OPEN, {30, 120, 200}},
                                   [WM_SIDE_OUTLET] = {"outlet", WM_LOOK_OPEN, {215, 110, 40}}};
    const wm_sph_case *sph = description->sph;
    for (int side = 0; side < 2 * description->dimensions; side++)
        scene->sides[side / 2][side % 2] = sides[sph->sides[side / 2][side % 2].kind];
    if (description->dimensions == 3 &&
        -wm_expression_value(sph->gravity[1], NULL, 0) > fabs(wm_expression_value(sph->gravity[2], NULL, 0)))
        scene->up_axis = 1;
    for (size_t index = 0; with_fluids && index < sph->fluid_count; index++)
        if (!sph->fluids[index].is_inlet)
            WM_TRY(
                add_part(scene, WM_PART_FLUID, sph->fluids[index].material->name, &sph->fluids[index].shape));
    for (size_t index = 0; index < sph->body_count; index++)
        WM_TRY(add_part(scene, WM_PART_SOLID, sph->bodies[index].name, &sph->bodies[index].shape));
    for (size_t index = 0; index < sph->probe_count; index++)
        WM_TRY(add_sph_probe(scene, description, &sph->probes[index]));
    return WM_OK;
}

static wm_status add_fdtd(wm_scene *scene, const wm_case *description) {
    const wm_scene_side sides[] = {[WM_FDTD_PML] = {"absorbing layer", WM_LOOK_ABSORBING, {120, 126, 136}},
                                   [WM_FDTD_PEC] = {"electric wall", WM_LOOK_WALL, {70, 76, 86}},
                                   [WM_FDTD_PMC] = {"magnetic wall", WM_LOOK_WALL, {130, 78, 50}},
                                   [WM_FDTD_PERIODIC] = {"periodic", WM_LOOK_PERIODIC, {120, 80, 170}}};
    const wm_fdtd_case *fdtd = description->fdtd;
    for (int side = 0; side < 2 * description->dimensions; side++)
        scene->sides[side / 2][side % 2] = sides[fdtd->sides[side / 2][side % 2]];
    scene->layer_thickness = fdtd->pml_cells * fdtd->spacing.value;
    for (const wm_fdtd_body *body = fdtd->scene.bodies; body < fdtd->scene.bodies + fdtd->scene.body_count;
         body++) {
        const bool is_hole = wm_optics_is_lossless(body->optics) && body->optics->permittivity == 1 &&
                             body->optics->permeability == 1;
        WM_TRY(add_part(scene, is_hole ? WM_PART_HOLE : WM_PART_SOLID, body->optics->name, &body->shape));
    }
    for (const wm_fdtd_source *source = fdtd->sources; source < fdtd->sources + fdtd->source_count;
         source++) {
        const wm_scene_mark mark = {.name = source->name,
                                    .is_source = true,
                                    .axis = source->axis,
                                    .direction =
                                        source->kind == WM_SOURCE_PLANE_WAVE ? source->direction : 0};
        WM_TRY(add_mark(scene, description, mark, source->region.min, source->region.max));
    }
    for (const wm_fdtd_probe *probe = fdtd->probes; probe < fdtd->probes + fdtd->probe_count; probe++)
        if (probe->kind != WM_FDTD_ENERGY)
            WM_TRY(add_mark(scene, description, (wm_scene_mark){.name = probe->name}, probe->region.min,
                            probe->region.max));
    return WM_OK;
}

wm_status wm_scene_make(const wm_case *description, bool with_fluids, wm_scene *scene) {
    *scene = (wm_scene){.up_axis = 2};
    if (description && description->sph)
        WM_TRY(add_sph(scene, description, with_fluids));
    return description && description->fdtd ? add_fdtd(scene, description) : WM_OK;
}

void wm_scene_free(wm_scene *scene) {
    free(scene->parts.items);
    free(scene->marks.items);
    *scene = (wm_scene){0};
}

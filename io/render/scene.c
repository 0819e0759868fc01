#include "io/render/scene.h"

#include "engine/case/coupling.h"
#include "engine/sph/physics/rigging/cable.h"
#include "io/canvas/canvas.h"
#include "io/render/glyphs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const wm_colour fluid_colours[] = {{110, 180, 232}, {240, 196, 110}, {130, 205, 170}, {205, 160, 215}};
static const wm_colour solid_colours[] = {{176, 182, 192}, {222, 184, 120}, {140, 178, 205},
                                          {160, 196, 150}, {205, 155, 160}, {176, 160, 205}};

static const struct {
    const char *label;
    wm_colour colour;
} metals[] = {{"gold", {232, 190, 70}}, {"sheet", {205, 127, 70}}, {"wire", {150, 82, 45}}};

bool wm_scene_part_contains(const wm_scene_part *part, const double point[3]) {
    const wm_bounds spot = wm_bounds_of(point, point);
    if ((part->within && !wm_bounds_meet(part->within, &spot)) || !wm_shape_contains(part->shape, point))
        return false;
    const wm_fdtd_sheet *sheet = part->sheet;
    double in_plane[3] = {point[0], point[1], point[2]};
    // The outline may begin or end in the sheet's plane.
    for (int side = -1; sheet && sheet->outline && side <= 1; side += 2) {
        const int axis = sheet->axis;
        in_plane[axis] =
            sheet->region.min[axis] + side * 1e-6 * (part->shape->max[axis] - part->shape->min[axis]);
        if (wm_shape_contains(sheet->outline, in_plane))
            return true;
    }
    return !sheet || !sheet->outline;
}

static wm_status add_part(wm_scene *scene, wm_part_kind kind, const char *label, const wm_shape *shape) {
    wm_scene_part part = {kind, label, shape, WM_WHITE,
                          .substance = kind == WM_PART_HOLE ? 0 : (int)scene->parts.count + 1};
    size_t earlier_substances = 0;
    for (size_t index = 0; index < scene->parts.count; index++) {
        const wm_scene_part *other = &scene->parts.items[index];
        if (other->kind == kind && strcmp(other->label, label) == 0) {
            part.colour = other->colour;
            part.substance = other->substance;
            WM_APPEND(&scene->parts, part);
            return WM_OK;
        }
        earlier_substances += other->kind == kind && other->substance == (int)index + 1;
    }
    if (kind == WM_PART_FLUID)
        part.colour = fluid_colours[earlier_substances % WM_COUNT(fluid_colours)];
    if (kind == WM_PART_SOLID)
        part.colour = solid_colours[earlier_substances % WM_COUNT(solid_colours)];
    for (size_t index = 0; kind == WM_PART_SOLID && index < WM_COUNT(metals); index++)
        part.colour = strcmp(label, metals[index].label) == 0 ? metals[index].colour : part.colour;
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

static wm_scene_domain *add_domain(wm_scene *scene, const wm_case *description) {
    wm_scene_domain *domain = &scene->domains[scene->domain_count++];
    domain->is_of_fields = description->fdtd != NULL;
    domain->bounds = wm_bounds_of(description->domain_min, description->domain_max);
    return domain;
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

static wm_status add_link(wm_scene *scene, const wm_case *description, const wm_link *link) {
    wm_cable_run cable = {0};
    if (link->cable)
        WM_TRY(wm_cable_lay(&scene->arena, description, link, &cable));
    double(*path)[3], middle[3];
    const size_t last = cable.count + 1;
    WM_TAKE(&scene->arena, path, last + 1);
    for (size_t index = 0; index <= last; index++)
        memcpy(path[index],
               index == 0 || index == last ? link->points[index > 0] : cable.nodes[index - 1].place,
               sizeof *path);
    for (int axis = 0; axis < 3; axis++)
        middle[axis] = (path[last / 2][axis] + path[last / 2 + 1][axis]) / 2;
    const wm_scene_mark mark = {link->name, .kind = link->goes_slack ? "line" : "spring", .is_rigging = true,
                                .path = (const double(*)[3])path, .path_count = last + 1};
    return add_mark(scene, description, mark, middle, middle);
}

static wm_status add_rigging(wm_scene *scene, const wm_case *description) {
    const wm_sph_case *sph = description->sph;
    for (size_t index = 0; index < sph->link_count; index++)
        WM_TRY(add_link(scene, description, &sph->links[index]));
    for (size_t index = 0; index < sph->joint_count; index++) {
        const wm_joint *joint = &sph->joints[index];
        WM_TRY(add_mark(scene, description, (wm_scene_mark){joint->name, .kind = "joint", .is_rigging = true},
                        joint->point, joint->point));
    }
    return WM_OK;
}

static wm_status add_sph(wm_scene *scene, const wm_case *description, bool with_fluids) {
    const wm_scene_side sides[] = {[WM_SIDE_WALL] = {"wall", WM_LOOK_WALL, {70, 76, 86}},
                                   [WM_SIDE_NO_SLIP] = {"no-slip wall", WM_LOOK_WALL, {130, 78, 50}},
                                   [WM_SIDE_PERIODIC] = {"periodic", WM_LOOK_PERIODIC, {120, 80, 170}},
                                   [WM_SIDE_OPEN] = {"open", WM_LOOK_OPEN, {120, 126, 136}},
                                   [WM_SIDE_INLET] = {"inlet", WM_LOOK_OPEN, {30, 120, 200}},
                                   [WM_SIDE_OUTLET] = {"outlet", WM_LOOK_OPEN, {215, 110, 40}}};
    const wm_sph_case *sph = description->sph;
    wm_scene_domain *domain = add_domain(scene, description);
    for (int side = 0; side < 2 * description->dimensions; side++)
        domain->sides[side / 2][side % 2] = sides[sph->sides[side / 2][side % 2].kind];
    if (description->dimensions == 3 &&
        -wm_expression_value(sph->gravity[1], NULL, 0) > fabs(wm_expression_value(sph->gravity[2], NULL, 0)))
        scene->up_axis = 1;
    for (const wm_sph_fluid *fluid = sph->fluids; with_fluids && fluid < sph->fluids + sph->fluid_count;
         fluid++) {
        const wm_shape *shape = NULL;
        WM_TRY(wm_glyph_of_fluid(description, fluid, &scene->arena, &shape));
        WM_TRY(fluid->is_inlet ? WM_OK : add_part(scene, WM_PART_FLUID, fluid->material->name, shape));
    }
    scene->first_body = scene->parts.count;
    // Like fluids, elastic solids have particles of their own in a snapshot.
    for (size_t index = 0; index < sph->body_count - (with_fluids ? 0 : sph->elastic_count); index++)
        WM_TRY(add_part(scene, WM_PART_SOLID, sph->bodies[index].name, &sph->bodies[index].shape));
    for (size_t index = 0; index < sph->probe_count; index++)
        WM_TRY(add_sph_probe(scene, description, &sph->probes[index]));
    return with_fluids ? add_rigging(scene, description) : WM_OK;
}

static bool is_everywhere(const wm_fdtd_region *region, int dimensions) {
    for (int axis = 0; axis < dimensions; axis++)
        if (isfinite(region->min[axis]))
            return false;
    return true;
}

static wm_status add_circuit(wm_scene *scene, const wm_case *description) {
    const wm_fdtd_circuit *circuit = &description->fdtd->scene.circuit;
    const wm_shape *shape = NULL;
    for (size_t index = 0; index < circuit->sheet_count; index++) {
        WM_TRY(wm_glyph_of_sheet(description, &circuit->sheets[index], &scene->arena, &shape));
        WM_TRY(add_part(scene, WM_PART_SOLID, "sheet", shape));
        scene->parts.items[scene->parts.count - 1].sheet = &circuit->sheets[index];
    }
    for (size_t index = 0; index < circuit->wire_count; index++)
        for (size_t piece = 0; piece == 0 || piece + 1 < circuit->wires[index].point_count; piece++) {
            WM_TRY(wm_glyph_of_wire(description, &circuit->wires[index], piece, &scene->arena, &shape));
            WM_TRY(add_part(scene, WM_PART_SOLID, "wire", shape));
        }
    for (size_t index = 0; index < circuit->element_count + circuit->port_count; index++) {
        const bool is_port = index < circuit->port_count;
        const wm_fdtd_region *region = is_port ? &circuit->ports[index].gap.region
                                               : &circuit->elements[index - circuit->port_count].gap.region;
        wm_scene_mark mark = {.name = is_port ? circuit->ports[index].name
                                              : circuit->elements[index - circuit->port_count].name,
                              .is_source = true,
                              .kind = is_port ? "port" : "element"};
        if (is_port && circuit->ports[index].is_wave)
            mark.travel[circuit->ports[index].gap.axis] = circuit->ports[index].gap.direction;
        WM_TRY(add_mark(scene, description, mark, region->min, region->max));
    }
    return WM_OK;
}

// A port is marked already.
static bool lies_on_port(const wm_fdtd_circuit *circuit, const wm_fdtd_region *region) {
    for (size_t index = 0; index < circuit->port_count; index++) {
        const wm_fdtd_region *gap = &circuit->ports[index].gap.region;
        bool is_same = true;
        for (int axis = 0; axis < 3; axis++)
            is_same &= gap->min[axis] == region->min[axis] && gap->max[axis] == region->max[axis];
        if (is_same)
            return true;
    }
    return false;
}

static wm_status add_fdtd(wm_scene *scene, const wm_case *description) {
    const wm_scene_side sides[] = {[WM_FDTD_PML] = {"absorbing layer", WM_LOOK_ABSORBING, {120, 126, 136}},
                                   [WM_FDTD_PEC] = {"electric wall", WM_LOOK_WALL, {70, 76, 86}},
                                   [WM_FDTD_PMC] = {"magnetic wall", WM_LOOK_WALL, {130, 78, 50}},
                                   [WM_FDTD_PERIODIC] = {"periodic", WM_LOOK_PERIODIC, {120, 80, 170}}};
    const wm_fdtd_case *fdtd = description->fdtd;
    wm_scene_domain *domain = add_domain(scene, description);
    for (int side = 0; side < 2 * description->dimensions; side++)
        domain->sides[side / 2][side % 2] = sides[fdtd->sides[side / 2][side % 2]];
    const wm_optics *background = fdtd->scene.background;
    for (const wm_fdtd_body *body = fdtd->scene.bodies; body < fdtd->scene.bodies + fdtd->scene.body_count;
         body++) {
        const wm_shape *shape = NULL;
        const bool is_hole = background && !wm_optics_is_empty(background) ? body->optics == background
                                                                           : wm_optics_is_empty(body->optics);
        const wm_fdtd_design *design =
            body == fdtd->scene.bodies + fdtd->scene.design_body ? fdtd->scene.design : NULL;
        const bool is_blank = design && !design->is_given;
        WM_TRY(design && !is_blank ? wm_glyph_of_design(description, &scene->arena, &shape)
                                   : wm_glyph_of_body(description, &body->shape, &scene->arena, &shape));
        WM_TRY(add_part(scene, is_hole && !is_blank ? WM_PART_HOLE : WM_PART_SOLID,
                        is_blank ? "design" : body->optics->name, shape));
    }
    WM_TRY(add_circuit(scene, description));
    for (const wm_fdtd_source_case *source = fdtd->sources; source < fdtd->sources + fdtd->source_count;
         source++) {
        wm_scene_mark mark = {.name = source->name, .is_source = true};
        for (int axis = 0; axis < 3 && wm_fdtd_source_is_wave(source); axis++)
            mark.travel[axis] = source->travel[axis];
        if (!lies_on_port(&fdtd->scene.circuit, &source->region))
            WM_TRY(add_mark(scene, description, mark, source->region.min, source->region.max));
    }
    for (const wm_fdtd_probe *probe = fdtd->probes; probe < fdtd->probes + fdtd->probe_count; probe++)
        if (probe->kind != WM_FDTD_ENERGY && !is_everywhere(&probe->region, description->dimensions))
            WM_TRY(add_mark(scene, description, (wm_scene_mark){.name = probe->name}, probe->region.min,
                            probe->region.max));
    return WM_OK;
}

static wm_status add_both(wm_scene *scene, const wm_case *description, bool with_fluids) {
    const wm_case liquid = wm_case_of_liquid(description), fields = wm_case_of_fields(description);
    WM_TRY(add_sph(scene, &liquid, with_fluids));
    const size_t of_particles = scene->parts.count;
    WM_TRY(add_fdtd(scene, &fields));
    for (size_t index = 0; index < scene->parts.count; index++) {
        scene->parts.items[index].is_of_particles = index < of_particles;
        scene->parts.items[index].within = &scene->domains[index >= of_particles].bounds;
    }
    return WM_OK;
}

wm_status wm_scene_make(const wm_case *description, bool with_fluids, wm_scene *scene) {
    *scene = (wm_scene){.up_axis = 2};
    if (description && description->coupling)
        return add_both(scene, description, with_fluids);
    if (description && description->sph)
        WM_TRY(add_sph(scene, description, with_fluids));
    return description && description->fdtd ? add_fdtd(scene, description) : WM_OK;
}

void wm_scene_free(wm_scene *scene) {
    free(scene->parts.items);
    free(scene->marks.items);
    wm_arena_free(&scene->arena);
    *scene = (wm_scene){0};
}

#include "engine/fdtd/materials/surroundings.h"

#include "engine/fdtd/materials/sampler.h"

#include <stdio.h>

// The damping of poles, over the loss of a layer that holds a surface, and of one that holds one material.
// Lossless films of one cell need half of the first.
static const double surface_damping = 3, bulk_damping = 0.3;

static void meet(wm_fdtd_surroundings *surroundings, const wm_optics *optics) {
    const wm_optics *medium = surroundings->medium, *other = NULL;
    if (optics == medium)
        return;
    const bool lossless = wm_optics_is_clear(optics);
    if (lossless && (!medium || wm_fdtd_index_of(optics, 0) < wm_fdtd_index_of(medium, 0))) {
        surroundings->medium = optics;
        other = medium;
    } else if (!lossless ||
               wm_optics_clear_permittivity(optics, 0) != wm_optics_clear_permittivity(medium, 0) ||
               optics->permeability != medium->permeability) {
        other = optics;
    }
    if (other)
        snprintf(surroundings->intruder, sizeof surroundings->intruder, "'%s'", other->name);
}

static void survey_bodies(wm_fdtd_sampler *sampler, int normal, int node, const wm_fdtd_box *cells,
                          wm_fdtd_surroundings *surroundings) {
    const wm_fdtd_geometry *geometry = sampler->geometry;
    const wm_fdtd_grid *grid = geometry->grid;
    wm_fdtd_sampler_narrow(sampler, cells);
    WM_FOR_EACH_INDEX(index, *cells) {
        double point[3] = {0};
        for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++) {
            const double middle = index[axis] + 0.5,
                         coordinate = axis == normal ? node + 0.98 * (middle - node) : middle;
            point[axis] = wm_fdtd_fold(grid, axis, wm_fdtd_position(grid, axis, coordinate));
        }
        meet(surroundings, wm_fdtd_optics_of(geometry, wm_fdtd_solid_at(geometry, &sampler->overlay, point)));
        if (sampler->overlay.count == 0)
            return;
    }
}

// Looks at the edges in the plane, its rim included, and at those that meet it.
static bool has_subcells(const wm_fdtd_subcells *subcells, int normal, const wm_fdtd_box *cells) {
    for (int component = WM_EX; component <= WM_EZ; component++) {
        wm_fdtd_box edges = *cells;
        edges.first[normal] += component != normal;
        for (int axis = 0; axis < subcells->grid->dimensions; axis++)
            edges.end[axis] += axis != normal && axis != component;
        WM_FOR_EACH_INDEX(index, edges) {
            wm_fdtd_subcell subcell;
            wm_fdtd_subcell_at(subcells, component, index, &subcell);
            if (subcell.shorted || subcell.load_count > 0)
                return true;
        }
    }
    return false;
}

wm_status wm_fdtd_survey_plane(const wm_fdtd_geometry *geometry, int normal, int node,
                               const wm_fdtd_box *cells, wm_fdtd_surroundings *surroundings) {
    wm_fdtd_box beside = *cells;
    beside.first[normal] = node - 1;
    beside.end[normal] = node + 1;
    if (wm_fdtd_has_subcells(&geometry->subcells) && has_subcells(&geometry->subcells, normal, &beside))
        snprintf(surroundings->intruder, sizeof surroundings->intruder, "a sheet, wire, element or port");
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_fdtd_sampler sampler;
    WM_TRY(wm_fdtd_sampler_open(geometry, &arena, &sampler));
    survey_bodies(&sampler, normal, node, &beside, surroundings);
    return WM_OK;
}

static bool has_poles(const wm_optics *optics) {
    bool found = false;
    for (int part = 0; part < wm_optics_part_count(optics); part++)
        for (size_t pole = 0; pole < wm_optics_part(optics, part)->pole_count; pole++)
            found |= wm_optics_part(optics, part)->poles[pole].kind != WM_POLE_DEBYE;
    return found;
}

// Gives the material if the layer holds one that is isotropic and nothing else.
static const wm_optics *survey_layer(const wm_fdtd_geometry *geometry, int direction, int end, int *scratch,
                                     bool *disperses) {
    const wm_fdtd_grid *grid = geometry->grid;
    wm_bounds face = {0};
    for (int axis = 0; axis < grid->dimensions; axis++) {
        face.min[axis] = axis == direction && end ? INFINITY : -INFINITY;
        face.max[axis] = axis == direction && !end ? -INFINITY : INFINITY;
        wm_fdtd_clip(&grid->axes[axis], &face.min[axis], &face.max[axis]);
    }
    wm_fdtd_overlay overlay = {.cutting = scratch};
    wm_fdtd_narrow(geometry, &geometry->everywhere, &face, true, &overlay);
    *disperses = has_poles(wm_fdtd_optics_of(geometry, overlay.base));
    for (int index = 0; index < overlay.count; index++) {
        const wm_fdtd_solid *solid = &geometry->solids[overlay.cutting[index]];
        *disperses |=
            solid->first_part == 0 && has_poles(wm_fdtd_optics_of(geometry, overlay.cutting[index]));
        for (int part = solid->first_part; part < solid->first_part + solid->part_count; part++)
            *disperses |= has_poles(wm_fdtd_optics_of(geometry, part)) &&
                          wm_shape_cover(&geometry->solids[part].shape, &face, 0) != WM_COVER_NONE;
    }
    bool is_plain = overlay.count == 0 && !wm_fdtd_optics_of(geometry, overlay.base)->axes;
    for (size_t index = 0; index < geometry->subcells.sheet_count; index++) {
        const wm_fdtd_box *cells = &geometry->subcells.sheets[index].cells;
        const wm_fdtd_axis *axis = &grid->axes[direction];
        is_plain &= end ? cells->end[direction] <= axis->cells - axis->layers[1]
                        : cells->first[direction] >= axis->layers[0];
    }
    return is_plain ? wm_fdtd_optics_of(geometry, overlay.base) : NULL;
}

// A layer of one material amplifies only the tails of waves that bodies trap. It is left exact without
// bodies, or if the domain is too narrow for a wave across it and the band's own waves travel in it.
wm_status wm_fdtd_survey_layers(wm_fdtd_geometry *geometry, double frequency, wm_arena *kept) {
    const wm_fdtd_grid *grid = geometry->grid;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    int *scratch = NULL;
    WM_TAKE(&arena, scratch, geometry->everywhere.count);
    for (int material = 0; material < geometry->material_count; material++) {
        const wm_optics *optics = geometry->materials[material].optics;
        geometry->damping.densest =
            fmax(geometry->damping.densest, wm_optics_clear_permittivity(optics, INFINITY));
    }
    geometry->damping.frequency = frequency;
    for (int side = 0; side < 2 * wm_fdtd_axis_count(grid->dimensions); side++) {
        const int direction = side / 2, thickness = grid->axes[direction].layers[side % 2];
        bool disperses = false;
        const wm_optics *plain =
            thickness > 0 ? survey_layer(geometry, direction, side % 2, scratch, &disperses) : NULL;
        const bool is_narrow = grid->axes[(direction + 1) % 3].cells <= thickness &&
                               grid->axes[(direction + 2) % 3].cells <= thickness;
        if (!disperses || (plain && (geometry->everywhere.count == 0 ||
                                     (is_narrow && wm_optics_travelling_index(plain, frequency) > 0))))
            continue;
        geometry->damping.shares[side / 2][side % 2] = plain ? bulk_damping : surface_damping;
        geometry->lossy = geometry->dielectric = true;
    }
    return wm_fdtd_damping_tabulate(grid, kept, &geometry->damping);
}

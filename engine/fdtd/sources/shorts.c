#include "engine/fdtd/sources/shorts.h"

#include "engine/fdtd/materials/sampler.h"

// In cells: a source this near to a surface lies on it.
static const double nudge = 1e-3;

// A metal counts if even the source's middle frequency dies within half a cell.
static bool conducts(const wm_optics *optics, const wm_fdtd_source *source, double cell) {
    const double frequency = wm_fdtd_middle_frequency(source->waveform);
    if (!optics || optics->perfect_conductor || frequency == 0)
        return optics && optics->perfect_conductor;
    const double extinction = cimag(csqrt(wm_optics_permittivity(optics, frequency) * optics->permeability));
    return 2 * WM_PI * frequency * fabs(extinction) / WM_LIGHT_SPEED * cell > 2;
}

// Names the conductor that holds all of the surroundings of the source's point nearest to a component.
static const char *enclosing_conductor(const wm_fdtd_source *source, const wm_fdtd_region *region,
                                       const wm_fdtd_sampler *sampler, const int index[3]) {
    const wm_fdtd_grid *grid = sampler->geometry->grid;
    const wm_fdtd_scene *scene = sampler->geometry->scene;
    const char *name = NULL;
    for (int corner = 0; corner < 1 << grid->dimensions; corner++) {
        double point[3] = {0}, cell = INFINITY;
        for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++) {
            const double coordinate = index[axis] + wm_fdtd_stagger(grid, sampler->component, axis),
                         width = wm_fdtd_width(grid, axis, coordinate),
                         nearest = fmin(fmax(wm_fdtd_position(grid, axis, coordinate), region->min[axis]),
                                        region->max[axis]);
            point[axis] = wm_fdtd_fold(grid, axis, nearest + (corner >> axis & 1 ? nudge : -nudge) * width);
            cell = fmin(cell, width);
        }
        const int solid = wm_fdtd_solid_at(sampler->geometry, &sampler->geometry->everywhere, point);
        if (!conducts(solid > 0 ? scene->bodies[solid - 1].optics : scene->background, source, cell))
            return NULL;
        name = solid > 0 ? scene->bodies[solid - 1].name : "background";
    }
    return name;
}

// Of a component that is shorted.
static const char *shorting_conductor(const wm_fdtd_sampler *sampler) {
    const wm_fdtd_overlay *overlay = &sampler->overlay;
    for (int place = overlay->count; place >= 0 && !sampler->average.subcell.shorted; place--) {
        const int solid = place > 0 ? overlay->cutting[place - 1] : overlay->base;
        if (solid > 0 && wm_fdtd_optics_of(sampler->geometry, solid)->perfect_conductor)
            return sampler->geometry->scene->bodies[solid - 1].name;
    }
    return NULL;
}

typedef struct finding {
    bool drives, is_shorted;
    const char *body; // NULL for a sheet or a wire
} finding;

// Stops at the first point that the source can drive.
static wm_status search_box(const wm_fdtd_source *source, wm_fdtd_visit visit, const wm_fdtd_box *box,
                            wm_fdtd_sampler *sampler, finding *found) {
    const wm_fdtd_source_case *spec = source->spec;
    const wm_fdtd_region *region =
        spec->kind == WM_SOURCE_PORT
            ? &source->plan->fdtd->scene.circuit.ports[spec->ports.numbers[visit.excitation]].gap.region
            : &spec->region;
    WM_FOR_EACH_INDEX(index, *box) {
        wm_fdtd_drive drive;
        drive.count = 0;
        WM_TRY(source->type->drive(source, visit, index, &drive));
        if (drive.count == 0)
            continue;
        wm_fdtd_sampler_narrow(sampler, &(wm_fdtd_box){{index[0], index[1], index[2]},
                                                       {index[0] + 1, index[1] + 1, index[2] + 1}});
        wm_fdtd_sampler_visit(sampler, visit.component, index);
        const char *body = enclosing_conductor(source, region, sampler, index);
        if (!body && !wm_fdtd_sampler_is_shorted(sampler)) {
            found->drives = true;
            return WM_OK;
        }
        *found = (finding){.is_shorted = true, .body = body ? body : shorting_conductor(sampler)};
    }
    return WM_OK;
}

wm_status wm_fdtd_check_not_shorted(const wm_fdtd_source *source) {
    const wm_fdtd_source_case *spec = source->spec;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_fdtd_sampler sampler;
    WM_TRY(wm_fdtd_sampler_open(&source->plan->scenes[WM_FDTD_MAIN], &arena, &sampler));
    for (int excitation = 0; excitation < WM_MAX((int)spec->ports.count, 1); excitation++) {
        finding found = {0};
        WM_FOR_COMPONENTS (component, source->plan->grid.components) {
            wm_fdtd_visit visit = {excitation, component, 0};
            for (wm_fdtd_box box; !found.drives && source->type->cover(source, component, visit.box, &box);
                 visit.box++)
                WM_TRY(search_box(source, visit, &box, &sampler, &found));
        }
        if (found.drives || (!found.is_shorted && spec->profile))
            continue;
        if (found.body)
            return wm_refuse_at(
                spec->where, "source '%s' lies in the conductor '%s', where it drives nothing; move it out",
                spec->name, found.body);
        return wm_refuse_at(spec->where, "source '%s' lies %s, which shorts it; move it clear%s", spec->name,
                            found.is_shorted ? "along a conducting sheet or wire" : "in a wall of the domain",
                            found.is_shorted ? ", or feed the conductor with a port" : "");
    }
    return WM_OK;
}

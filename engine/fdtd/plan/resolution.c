#include "engine/fdtd/plan/resolution.h"

#include "engine/fdtd/materials/conductors.h"
#include "engine/fdtd/materials/plasmons.h"
#include "engine/util/log.h"

#include <math.h>

static const double safety = 0.99, most_steps = 1e15;
static const double fewest_cells = 4, advised_cells = 10; // in a wavelength

// Runs `material` over those of both scenes.
#define FOR_EACH_MATERIAL(material, plan)                                                                    \
    for (const wm_fdtd_geometry *scene = (plan)->scenes; scene < (plan)->scenes + (plan)->scene_count;       \
         scene++)                                                                                            \
        for (const wm_fdtd_material *material = scene->materials; /* NOLINT(bugprone-macro-parentheses) */   \
             (material) < scene->materials + scene->material_count; (material)++)

// What the poles take from the permittivity at the highest frequency that the steps can hold.
static double nyquist_deficit(const wm_optics *optics, double time_step) {
    double sum = 0;
    for (const wm_pole *pole = optics->poles; pole < optics->poles + optics->pole_count; pole++) {
        const double half_turn = WM_PI * pole->frequency * time_step, square = half_turn * half_turn;
        if (pole->kind == WM_POLE_LORENTZ && square >= 1)
            return INFINITY;
        sum += pole->kind == WM_POLE_DRUDE     ? square
               : pole->kind == WM_POLE_LORENTZ ? pole->strength * square / (1 - square)
                                               : 0;
    }
    return sum;
}

// Von Neumann's condition: (step / grid_limit)^2 + deficit / permittivity stays below 1.
static double limit_with_poles(const wm_optics *optics, double grid_limit, double permittivity) {
    if (nyquist_deficit(optics, grid_limit) == 0)
        return grid_limit;
    double stable = 0, unstable = grid_limit;
    for (int round = 0; round < 200; round++) {
        const double step = (stable + unstable) / 2, ratio = step / grid_limit;
        *(ratio * ratio + nyquist_deficit(optics, step) / permittivity < 1 ? &stable : &unstable) = step;
    }
    return stable;
}

// `limiting` becomes the material whose poles set it, or NULL.
static double stability_limit(const wm_fdtd_plan *plan, bool fitted, const char **limiting) {
    // A cell at a surface may pair one material's poles with another's permittivity, so the least counts.
    double permittivity = 1, permeability = 1, share = 1;
    FOR_EACH_MATERIAL(material, plan) {
        permittivity = fmin(permittivity, material->optics->permittivity);
        permeability = fmin(permeability, material->optics->permeability);
        share = fitted ? fmin(scene->cut_step, share) : share;
    }
    const double grid_limit = share * wm_fdtd_grid_limit(&plan->grid, permittivity * permeability);
    double least = grid_limit;
    *limiting = NULL;
    FOR_EACH_MATERIAL(material, plan) {
        const double most = fitted && scene->gathers && material->is_plasmonic ? WM_FDTD_MOST_GATHERED : 1;
        const double limit = limit_with_poles(material->optics, grid_limit, permittivity / most);
        *limiting = limit < least ? material->optics->name : *limiting;
        least = fmin(limit, least);
    }
    return least;
}

bool wm_fdtd_step_forbids_fitting(const wm_fdtd_plan *plan) {
    const wm_setting *step = &plan->context.description->time.step;
    const char *limiting = NULL;
    const double limit = stability_limit(plan, true, &limiting);
    if (!step->given || step->value <= limit || step->value > stability_limit(plan, false, &limiting))
        return false;
    wm_warn(step->where,
            "with this time step metals are staircases, and thin ones may leak; set 'time.step' to at "
            "most %.4g s, or leave it out",
            safety * limit);
    return true;
}

wm_status wm_fdtd_choose_time_step(wm_fdtd_plan *plan) {
    const char *limiting = NULL;
    plan->stability_limit = stability_limit(plan, true, &limiting);
    const wm_time_case *time = &plan->context.description->time;
    const double step = plan->grid.time_step =
        time->step.given ? time->step.value : safety * plan->stability_limit;
    if (step > plan->stability_limit)
        return wm_refuse_at(time->step.where,
                            "the time step of %.4g s is unstable on this grid%s%s%s; set 'time.step' to at "
                            "most %.4g s, or leave it out",
                            step, limiting ? " with the poles of '" : "", limiting ? limiting : "",
                            limiting ? "'" : "", safety * plan->stability_limit);
    FOR_EACH_MATERIAL(material, plan) {
        const double gain = wm_optics_find_gain(material->optics, 0, step);
        if (gain > 0)
            return wm_refuse_at(
                time->step.where,
                "steps of %.4g s would give the poles of '%s' gain at %.4g Hz; set a smaller 'time.step'",
                step, material->optics->name, gain);
    }
    if (!(time->end.value / step < most_steps))
        return wm_refuse_at(time->end.where, "the run would take %.3g steps of %.3g s; shorten 'time.end'",
                            time->end.value / step, step);
    return WM_OK;
}

static wm_status check_material_band(const wm_optics *optics, const double band[2], wm_location where) {
    const double slack = 1e-9;
    if (optics->band[1] == 0 ||
        (band[0] >= optics->band[0] * (1 - slack) && band[1] <= optics->band[1] * (1 + slack)))
        return WM_OK;
    const double outside = band[0] < optics->band[0] ? band[0] : band[1];
    return wm_refuse_at(
        where,
        "the material '%s' holds from %.4g to %.4g Hz, and not at %.4g Hz (a wavelength of %.4g m); "
        "change the band, or define your own under 'materials'",
        optics->name, optics->band[0], optics->band[1], outside, WM_LIGHT_SPEED / outside);
}

static double widest_cell_in(const wm_fdtd_grid *grid, const double min[3], const double max[3]) {
    double widest = 0;
    for (int direction = 0; direction < wm_fdtd_axis_count(grid->dimensions); direction++) {
        const wm_fdtd_axis *axis = &grid->axes[direction];
        const double low = wm_fdtd_coordinate(grid, direction, fmax(min[direction], axis->min)),
                     high = wm_fdtd_coordinate(grid, direction, fmin(max[direction], axis->max));
        widest = fmax(widest, axis->nodes ? 0 : axis->spacing);
        // A body that only just reaches into a cell does not count there.
        for (int cell = (int)fmin(low + 0.25, axis->cells); axis->nodes && cell < high - 0.25; cell++)
            widest = fmax(widest, wm_fdtd_width(grid, direction, cell + 0.5));
    }
    return widest;
}

static bool is_part_of(const wm_optics *optics, const wm_optics *whole) {
    return optics == whole ||
           (whole->axes && (optics == whole->axes || optics == whole->axes + 1 || optics == whole->axes + 2));
}

// The background may be anywhere.
static double widest_cell_of(const wm_fdtd_geometry *geometry, const wm_optics *optics) {
    const wm_fdtd_scene *scene = geometry->scene;
    const bool everywhere = is_part_of(optics, geometry->materials->optics);
    double widest = 0;
    for (int axis = 0; everywhere && axis < geometry->grid->dimensions; axis++)
        widest = fmax(widest, geometry->grid->axes[axis].widest);
    for (size_t index = 0; !everywhere && index < scene->body_count; index++) {
        const wm_fdtd_body *body = &scene->bodies[index];
        if (is_part_of(optics, body->optics))
            widest = fmax(widest, widest_cell_in(geometry->grid, body->shape.min, body->shape.max));
    }
    return widest;
}

// Layers that are thinner than a cell slow a wave down only as their mean with the rest does.
static double index_as_laid(const wm_fdtd_geometry *geometry, const wm_optics *optics, double index,
                            int *scratch) {
    double fill = is_part_of(optics, geometry->materials->optics);
    for (int body = 0; body < (int)geometry->scene->body_count && fill < 1; body++)
        if (is_part_of(optics, geometry->scene->bodies[body].optics))
            fill += wm_fdtd_densest_fill(geometry, body + 1, scratch);
    return fill < 1 ? sqrt(1 + fill * (index * index - 1)) : index;
}

wm_status wm_fdtd_check_band(const wm_fdtd_plan *plan, const double band[2], wm_location where) {
    if (band[1] == 0)
        return WM_OK;
    double cells = INFINITY, wavelength = 0;
    const char *coarsest = "";
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    int *scratch = NULL;
    WM_TAKE(&arena, scratch, plan->fdtd->scene.body_count + plan->fdtd->reference.body_count);
    FOR_EACH_MATERIAL(material, plan) {
        WM_TRY(check_material_band(material->optics, band, where));
        const double widest = widest_cell_of(scene, material->optics);
        double index = wm_optics_travelling_index(material->optics, band[1]);
        if (WM_LIGHT_SPEED / (band[1] * index * widest) < advised_cells)
            index = index_as_laid(scene, material->optics, index, scratch);
        const double own = WM_LIGHT_SPEED / (band[1] * index), own_cells = own / widest;
        if (own_cells < cells) {
            cells = own_cells;
            wavelength = own;
            coarsest = material->optics->name;
        }
    }
    const bool graded = plan->grid.axes[0].nodes || plan->grid.axes[1].nodes || plan->grid.axes[2].nodes;
#define TOO_COARSE                                                                                           \
    "at %.4g Hz a wavelength in '%s' spans only %.1f cells; %s %.3g m or less, or lower the frequency",      \
        band[1], coarsest, cells, graded ? "make its cells, along every axis," : "set 'fdtd.spacing' to",    \
        0.995 * wavelength / advised_cells
    if (cells < fewest_cells)
        return wm_refuse_at(where, TOO_COARSE);
    if (cells < advised_cells * (1 - 1e-9))
        wm_warn(where, TOO_COARSE);
    return WM_OK;
}

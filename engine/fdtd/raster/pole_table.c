#include "engine/fdtd/raster/pole_table.h"

static const wm_pole *pole_of(const wm_fdtd_listed_pole *poles, int pole) {
    return &poles[pole].owner->optics->poles[pole - poles[pole].owner->first_pole];
}

wm_status wm_fdtd_list_poles(const wm_fdtd_geometry *geometry, wm_arena *arena, wm_fdtd_listed_pole **poles) {
    const double time_step = geometry->grid->time_step;
    WM_TAKE(arena, *poles, geometry->pole_count);
    wm_fdtd_listed_pole *all = *poles;
    for (const wm_fdtd_material *material = geometry->materials;
         material < geometry->materials + geometry->material_count; material++)
        for (int pole = material->first_pole; pole < material->first_pole + (int)material->optics->pole_count;
             pole++) {
            all[pole].owner = material;
            all[pole].recurrence = wm_fdtd_recurrence_of(pole_of(all, pole), time_step);
        }
    const wm_fdtd_subcells *subcells = &geometry->subcells;
    for (const wm_fdtd_load *load = subcells->loads; load < subcells->loads + subcells->load_count; load++)
        for (int branch = 0; load->first_pole >= 0 && branch < load->branch_count; branch++) {
            const wm_fdtd_branch_step step = wm_fdtd_branch_step_of(&load->branches[branch], time_step);
            for (int pole = 0; pole < WM_FDTD_BRANCH_POLES; pole++)
                all[load->first_pole + branch * WM_FDTD_BRANCH_POLES + pole].recurrence = step.poles[pole];
        }
    return WM_OK;
}

wm_fdtd_recurrence wm_fdtd_damped_recurrence(const wm_fdtd_geometry *geometry,
                                             const wm_fdtd_listed_pole *poles, int pole, int level) {
    const wm_optics *optics = poles[pole].owner->optics;
    const wm_fdtd_pole_damping damping =
        wm_fdtd_damping_of(geometry->grid, &geometry->damping, level, optics, pole_of(poles, pole));
    return wm_fdtd_damped_step_of(optics, pole_of(poles, pole), damping, geometry->grid->time_step).poles[0];
}

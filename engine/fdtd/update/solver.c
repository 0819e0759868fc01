#include "engine/fdtd/update/solver.h"

#include "engine/fdtd/update/bloch.h"
#include "engine/fdtd/update/currents.h"
#include "engine/fdtd/update/kerr.h"
#include "engine/fdtd/update/medium.h"
#include "engine/fdtd/update/temporal_blocking.h"
#include "engine/fdtd/update/update.h"
#include "engine/util/log.h"

#include <stdlib.h>

enum { MAGNETIC_GROUP = 1, ELECTRIC_GROUP = 2 };

// What a calc's `details` point to.
typedef struct operation {
    wm_status (*run)(wm_fdtd_solver *solver, int row);
} operation;

static wm_status add_magnetic_currents(wm_fdtd_solver *solver, int row) {
    WM_FOR_EACH_SUBDOMAIN(subdomain, solver) {
        WM_TRY(wm_fdtd_currents_add(subdomain, &subdomain->magnetic_currents, row));
    }
    return WM_OK;
}

// The two stencils run as one operation, fused or not. Each partition updates H in its low ghosts itself,
// which stands in for the exchange that the schedule puts between them.
static wm_status update_fields(wm_fdtd_solver *solver, int row) {
    (void)row;
    WM_FOR_EACH_SUBDOMAIN(subdomain, solver) {
        WM_TRY(wm_fdtd_update_interior(subdomain));
    }
    WM_TRY(wm_fdtd_halo_finish(&solver->halo));
    WM_FOR_EACH_SUBDOMAIN(subdomain, solver) {
        WM_TRY(wm_fdtd_update_shell(subdomain));
    }
    return WM_OK;
}

static wm_status add_electric_currents(wm_fdtd_solver *solver, int row) {
    WM_FOR_EACH_SUBDOMAIN(subdomain, solver) {
        WM_TRY(wm_fdtd_currents_add(subdomain, &subdomain->electric_currents, row));
    }
    return WM_OK;
}

static wm_status correct_kerr_media(wm_fdtd_solver *solver, int row) {
    (void)row;
    WM_FOR_EACH_SUBDOMAIN(subdomain, solver) {
        WM_TRY(wm_fdtd_kerr_prepare(subdomain));
    }
    if (wm_fdtd_holds(solver->plan->grid.components, WM_EX)) {
        WM_TRY(wm_fdtd_halo_start(&solver->halo));
        WM_TRY(wm_fdtd_halo_finish(&solver->halo));
    }
    WM_FOR_EACH_SUBDOMAIN(subdomain, solver) {
        WM_TRY(wm_fdtd_kerr_solve(subdomain));
    }
    return WM_OK;
}

static wm_status advance_poles(wm_fdtd_solver *solver, int row) {
    (void)row;
    WM_FOR_EACH_SUBDOMAIN(subdomain, solver) {
        WM_TRY(wm_fdtd_advance_poles(subdomain));
    }
    return WM_OK;
}

// The names of the properties of E or of H, with or without the CPML auxiliary fields.
static wm_status list_names(wm_fdtd_plan *plan, bool electric, bool memory, const char **names) {
    *names = "";
    for (int property = 0; property < plan->table.count; property++) {
        const wm_fdtd_array *array = &wm_fdtd_arrays[plan->array_of[property]];
        if ((array->component < WM_HX) == electric && (memory || array->layer_axis < 0))
            WM_TRY_MEMORY(*names = wm_arena_print(&plan->arena, "%s %s", *names, array->name));
    }
    return WM_OK;
}

wm_status wm_fdtd_solver_plan(wm_fdtd_plan *plan, int scene, wm_fdtd_solver *solver) {
    static const operation magnetic_currents = {add_magnetic_currents}, fields = {update_fields},
                           electric_currents = {add_electric_currents}, kerr = {correct_kerr_media},
                           poles = {advance_poles};
    *solver = (wm_fdtd_solver){.plan = plan, .scene = scene};
    const char *e = NULL, *h = NULL, *e_state = NULL, *h_state = NULL;
    WM_TRY(list_names(plan, true, false, &e));
    WM_TRY(list_names(plan, false, false, &h));
    WM_TRY(list_names(plan, true, true, &e_state));
    WM_TRY(list_names(plan, false, true, &h_state));
    bool drives[2] = {false, false};
    for (const wm_fdtd_source_case *source = plan->fdtd->sources;
         source < plan->fdtd->sources + plan->fdtd->source_count; source++)
        for (int electric = 0; electric < 2; electric++)
            drives[electric] |= wm_fdtd_source_is_wave(source) || (source->component < WM_HX) == electric;
    wm_calc *next = solver->calcs;
    if (drives[0])
        *next++ = (wm_calc){"magnetic_currents",     WM_POINTWISE,      0, h, {NULL}, h, false,
                            .group = MAGNETIC_GROUP, &magnetic_currents};
    *next++ = (wm_calc){"faraday", WM_STENCIL, 0, h_state, {e}, h_state, true, .group = MAGNETIC_GROUP, NULL};
    *next++ =
        (wm_calc){"ampere", WM_STENCIL, 0, e_state, {h}, e_state, true, .group = ELECTRIC_GROUP, &fields};
    if (drives[1])
        *next++ = (wm_calc){"electric_currents",     WM_POINTWISE,      0, NULL, {NULL}, e, true,
                            .group = ELECTRIC_GROUP, &electric_currents};
    if (wm_fdtd_largest_kerr(&plan->scenes[scene]) > 0)
        *next++ = (wm_calc){"kerr", WM_POINTWISE, 0, e, {NULL}, e, true, .group = ELECTRIC_GROUP, &kerr};
    if (plan->scenes[scene].pole_count > 0)
        *next++ = (wm_calc){"poles", WM_POINTWISE, 0, e, {NULL}, e, true, .group = ELECTRIC_GROUP, &poles};
    return wm_schedule_build(&plan->table, 1, solver->calcs, (int)(next - solver->calcs), &solver->schedule);
}

wm_property_mask wm_fdtd_solver_exchanged(const wm_fdtd_solver *solver) {
    // Beyond a Bloch side the rounding errors of H would add up, and drive a current that builds up charge.
    if (wm_fdtd_is_complex(&solver->plan->grid))
        return wm_property_select(&solver->plan->table, WM_PROPERTY_HALO);
    wm_property_mask read = 0;
    for (int pass = 0; pass < solver->schedule.pass_count; pass++)
        if (solver->schedule.passes[pass].group == MAGNETIC_GROUP)
            read |=
                solver->schedule.passes[pass].exchange[0] & solver->schedule.passes[pass].neighbour_reads[0];
    return read;
}

static bool reaches_below_mirror(const wm_fdtd_grid *grid, const wm_shape *shape) {
    bool below = false;
    for (int direction = 0; direction < 3; direction++) {
        const wm_fdtd_axis *axis = &grid->axes[direction];
        below |= axis->mirrored && shape->min[direction] < (axis->min + axis->max) / 2;
    }
    return below;
}

static wm_status warn_of_hidden_bodies(const wm_fdtd_solver *solver) {
    const wm_fdtd_geometry *geometry = &solver->plan->scenes[solver->scene];
    const size_t count = geometry->scene->body_count;
    int32_t *seen = calloc(count + 1, sizeof *seen);
    WM_TRY_MEMORY(seen);
    for (size_t body = 0; body < count; body++)
        seen[body] = geometry->solids[body + 1].seen;
    const wm_status status =
        wm_ranks_reduce(solver->plan->context.partitions->ranks, seen, count + 1, WM_I32, WM_MAXIMUM);
    for (size_t body = 0; status == WM_OK && body < count; body++)
        if (!seen[body] && !reaches_below_mirror(geometry->grid, &geometry->scene->bodies[body].shape))
            wm_warn(geometry->scene->bodies[body].where,
                    "body '%s' has no part in the grid: it is hidden by later bodies, outside the domain or "
                    "too small",
                    geometry->scene->bodies[body].name);
    free(seen);
    return status;
}

wm_status wm_fdtd_solver_open(wm_fdtd_solver *solver, const wm_fdtd_sources *sources) {
    const int count = solver->plan->context.partitions->local_count;
    const int total = wm_fdtd_is_complex(&solver->plan->grid) ? 2 * count : count;
    WM_TRY_MEMORY(solver->subdomains = calloc((size_t)total, sizeof *solver->subdomains));
    solver->local_count = count;
    solver->subdomain_count = total;
    WM_FOR_EACH_SUBDOMAIN(subdomain, solver) {
        WM_TRY(wm_fdtd_subdomain_open(solver->plan, solver->scene,
                                      (int)(subdomain - solver->subdomains) % count, subdomain));
        subdomain->imaginary = subdomain >= solver->subdomains + count;
        WM_TRY(wm_fdtd_medium_lay(subdomain));
        WM_TRY(wm_fdtd_kerr_place(subdomain));
        WM_TRY(wm_fdtd_currents_place(subdomain, sources));
    }
    WM_TRY(solver->plan->scenes[solver->scene].excitation == 0 ? warn_of_hidden_bodies(solver) : WM_OK);
    WM_TRY(wm_fdtd_halo_open(solver->subdomains, count, wm_fdtd_solver_exchanged(solver), &solver->halo));
    if (total > count)
        WM_TRY(wm_fdtd_halo_open(solver->subdomains + count, count, wm_fdtd_solver_exchanged(solver),
                                 &solver->imaginary_halo));
    for (int local = 0; local < total - count; local++)
        WM_TRY(wm_fdtd_bloch_open(&solver->subdomains[local]));
    return WM_OK;
}

wm_status wm_fdtd_solver_prepare(wm_fdtd_solver *solver) {
    WM_TRY(solver->watched ? WM_OK : wm_fdtd_backlog_open(solver->subdomains));
    // Nothing drives this step, so it changes nothing; but drivers finish compiling at a kernel's first
    // launch.
    WM_TRY(wm_fdtd_solver_step(solver, 0));
    return wm_fdtd_solver_settle(solver);
}

wm_status wm_fdtd_solver_settle(wm_fdtd_solver *solver) {
    WM_TRY(wm_fdtd_catch_up(solver->subdomains));
    return wm_fdtd_halo_finish(&solver->halo);
}

void wm_fdtd_solver_close(wm_fdtd_solver *solver) {
    wm_fdtd_halo_close(&solver->halo);
    wm_fdtd_halo_close(&solver->imaginary_halo);
    for (int local = 0; local < solver->subdomain_count; local++)
        wm_fdtd_subdomain_close(&solver->subdomains[local]);
    free(solver->subdomains);
    *solver = (wm_fdtd_solver){0};
}

wm_status wm_fdtd_solver_exchange(wm_fdtd_solver *solver) {
    WM_TRY(wm_fdtd_halo_start(&solver->halo));
    if (solver->subdomain_count == solver->local_count)
        return WM_OK;
    WM_TRY(wm_fdtd_halo_start(&solver->imaginary_halo));
    WM_TRY(wm_fdtd_halo_finish(&solver->halo));
    WM_TRY(wm_fdtd_halo_finish(&solver->imaginary_halo));
    for (int local = 0; local < solver->local_count; local++)
        WM_TRY(wm_fdtd_bloch_apply(&solver->subdomains[local],
                                   &solver->subdomains[solver->local_count + local]));
    return WM_OK;
}

wm_status wm_fdtd_solver_step(wm_fdtd_solver *solver, int row) {
    if (solver->subdomains->backlog)
        return wm_fdtd_backlog_add_step(solver->subdomains, row);
    const wm_scheme *scheme = solver->plan->context.scheme;
    const wm_schedule *schedule = &solver->schedule;
    for (const wm_stage *stage = scheme->stages; stage < scheme->stages + scheme->stage_count; stage++)
        for (const wm_pass *pass = schedule->passes; pass < schedule->passes + schedule->pass_count; pass++)
            for (int index = 0; pass->group == stage->group && index < pass->calc_count; index++) {
                const operation *action = pass->calcs[index]->details;
                if (action)
                    WM_TRY(action->run(solver, row));
            }
    WM_TRY(solver->polarise ? solver->polarise(solver->medium, solver) : WM_OK);
    return wm_fdtd_solver_exchange(solver);
}

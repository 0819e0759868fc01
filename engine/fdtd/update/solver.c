#include "engine/fdtd/update/solver.h"

#include "engine/fdtd/update/bloch.h"
#include "engine/fdtd/update/currents.h"
#include "engine/fdtd/update/recorder.h"
#include "engine/fdtd/update/tiles.h"
#include "engine/fdtd/update/update.h"
#include "engine/util/log.h"

#include <stdlib.h>

void wm_fdtd_solver_add_term(wm_fdtd_solver *solver, const wm_fdtd_term_type *type, void *context) {
    const wm_fdtd_geometry *geometry = &solver->plan->scenes[solver->scene];
    wm_fdtd_term term = {.type = type, .slot = solver->terms.count++, .context = context};
    for (int material = 0; material < geometry->material_count; material++)
        term.largest =
            fmax(term.largest, fabs(geometry->materials[material].optics->coefficients[term.slot]));
    term.acts = type->key.help ? term.largest > 0 : !type->acts_in || type->acts_in(geometry);
    solver->terms.items[term.slot] = term;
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
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    int32_t *seen = NULL;
    WM_TAKE(&arena, seen, count + 1);
    for (size_t body = 0; body < count; body++)
        seen[body] = geometry->solids[body + 1].seen;
    WM_TRY(wm_ranks_reduce(solver->plan->context.partitions->ranks, seen, count + 1, WM_I32, WM_MAXIMUM));
    for (size_t body = 0; body < count; body++)
        if (!seen[body] && !reaches_below_mirror(geometry->grid, &geometry->scene->bodies[body].shape))
            wm_warn(geometry->scene->bodies[body].where,
                    "body '%s' has no part in the grid: it is hidden by later bodies, outside the domain or "
                    "too small",
                    geometry->scene->bodies[body].name);
    return WM_OK;
}

wm_status wm_fdtd_solver_open(wm_fdtd_solver *solver) {
    const int count = solver->plan->context.partitions->local_count;
    const int total = wm_fdtd_is_complex(&solver->plan->grid) ? 2 * count : count;
    WM_TRY_MEMORY(solver->subdomains = calloc((size_t)total, sizeof *solver->subdomains));
    solver->local_count = count;
    solver->subdomain_count = total;
    for (int index = 0; index < total; index++) {
        wm_fdtd_subdomain *subdomain = &solver->subdomains[index];
        WM_TRY(wm_fdtd_subdomain_open(solver->plan, solver->scene, &solver->terms, index % count, subdomain));
        WM_TRY(subdomain->tuning->tiled ? wm_fdtd_tiles_start(subdomain) : WM_OK);
        subdomain->imaginary = index >= count;
        // The host paints while the device opens and compiles.
        WM_SCOPED(wm_fdtd_raster_free) wm_fdtd_raster raster = {0};
        WM_TRY(wm_fdtd_medium_paint(subdomain, &raster));
        WM_TRY(wm_fdtd_subdomain_allocate(subdomain));
        WM_TRY(wm_fdtd_currents_place(subdomain, solver->sources));
        WM_TRY(wm_fdtd_medium_lay(subdomain, &raster));
    }
    WM_TRY(solver->plan->scenes[solver->scene].excitation == 0 ? warn_of_hidden_bodies(solver) : WM_OK);
    for (int local = 0; local < total - count; local++)
        WM_TRY(wm_fdtd_bloch_open(&solver->subdomains[local]));
    return wm_fdtd_halo_open(solver->subdomains, total, &solver->halo);
}

static bool has_deep_halo(const wm_fdtd_solver *solver) {
    return solver->plan->halo_depth > 1;
}

void wm_fdtd_solver_close(wm_fdtd_solver *solver) {
    wm_fdtd_halo_close(&solver->halo);
    for (int local = 0; local < solver->subdomain_count; local++)
        wm_fdtd_subdomain_close(&solver->subdomains[local]);
    free(solver->subdomains);
    *solver = (wm_fdtd_solver){0};
}

wm_status wm_fdtd_solver_exchange(wm_fdtd_solver *solver) {
    solver->block_steps = has_deep_halo(solver) ? solver->plan->halo_depth : solver->block_steps;
    WM_TRY(wm_fdtd_halo_start(&solver->halo));
    if (solver->subdomain_count == solver->local_count)
        return WM_OK;
    WM_TRY(wm_fdtd_halo_finish(&solver->halo));
    for (int local = 0; local < solver->local_count; local++)
        WM_TRY(wm_fdtd_bloch_apply(&solver->subdomains[local],
                                   &solver->subdomains[solver->local_count + local]));
    return WM_OK;
}

static wm_status add_currents(const wm_fdtd_solver *solver, const wm_stage *stage, int row) {
    WM_FOR_EACH_SUBDOMAIN(subdomain, solver) {
        WM_TRY(wm_fdtd_currents_add(subdomain, stage->group == WM_FDTD_ELECTRIC_GROUP, row));
    }
    return WM_OK;
}

// Each partition updates H in its low ghosts itself, so no exchange lies between the two laws, and the
// interior need not wait for the one before them.
static wm_status update_fields(wm_fdtd_solver *solver) {
    WM_FOR_EACH_SUBDOMAIN(subdomain, solver) {
        WM_TRY(wm_fdtd_update_interior(subdomain));
    }
    WM_TRY(wm_fdtd_halo_finish(&solver->halo));
    WM_FOR_EACH_SUBDOMAIN(subdomain, solver) {
        WM_TRY(wm_fdtd_update_shell(subdomain));
    }
    return WM_OK;
}

static wm_status apply_terms(wm_fdtd_solver *solver, bool magnetic) {
    WM_FOR_EACH_TERM(term, &solver->terms) {
        WM_TRY(term->acts && term->type->magnetic == magnetic ? term->type->apply(term, solver) : WM_OK);
    }
    return WM_OK;
}

// The curls of both stages run together. So the currents of the first go to its old field, which is the same
// as adding them to its new one.
static wm_status take_step(wm_fdtd_solver *solver, int row) {
    const wm_stage *stages = solver->plan->context.scheme->stages;
    WM_TRY(has_deep_halo(solver) ? wm_fdtd_halo_finish(&solver->halo) : WM_OK);
    WM_TRY(apply_terms(solver, true));
    WM_TRY(add_currents(solver, &stages[0], row));
    WM_TRY(update_fields(solver));
    WM_TRY(add_currents(solver, &stages[1], row));
    WM_TRY(apply_terms(solver, false));
    return wm_fdtd_recorders_catch_up(solver, row);
}

static wm_status take_pass(wm_fdtd_solver *solver, int row, int steps) {
    WM_FOR_EACH_SUBDOMAIN(subdomain, solver) {
        WM_TRY(wm_fdtd_blocking_begin(subdomain, row, steps));
    }
    WM_TRY(wm_fdtd_halo_finish(&solver->halo));
    WM_FOR_EACH_SUBDOMAIN(subdomain, solver) {
        WM_TRY(wm_fdtd_blocking_finish(subdomain, row, steps));
    }
    return WM_OK;
}

// Ranks may divide a block differently. For one step the fused kernel is faster than tiles.
static wm_status take_block(wm_fdtd_solver *solver, int steps) {
    const int fewest = solver->subdomains->tuning->tiled ? 2 : 1;
    for (int count = 0; steps > 0; steps -= WM_MAX(count, 1)) {
        const int row = (int)(solver->step - solver->sources->first_step);
        count = WM_MIN(steps, solver->pass_steps);
        solver->step += WM_MAX(count, 1);
        WM_TRY(count >= fewest ? take_pass(solver, row, count) : take_step(solver, row));
    }
    return WM_OK;
}

wm_status wm_fdtd_advance(wm_fdtd_solver *solver, int steps) {
    for (int count = 0; steps > 0; steps -= count) {
        count = WM_MIN(steps, WM_MAX(solver->block_steps, 1));
        WM_TRY(take_block(solver, count));
        // A deep halo is kept while it can serve another such block.
        if (has_deep_halo(solver) && solver->block_steps >= 2 * count)
            solver->block_steps -= count;
        else
            WM_TRY(wm_fdtd_solver_exchange(solver));
    }
    return WM_OK;
}

wm_status wm_fdtd_solver_prepare(wm_fdtd_solver *solver) {
    solver->pass_steps = solver->watched ? 0 : WM_FDTD_MOST_BLOCK_STEPS;
    WM_FOR_EACH_SUBDOMAIN(subdomain, solver) {
        int most = 0;
        WM_TRY(solver->pass_steps > 0 ? wm_fdtd_blocking_open(subdomain, &most) : WM_OK);
        solver->pass_steps = WM_MIN(solver->pass_steps, most);
    }
    solver->block_steps = has_deep_halo(solver) ? solver->plan->halo_depth : solver->pass_steps;
    // Nothing drives this step, so it changes nothing; but drivers finish compiling at a kernel's first
    // launch.
    WM_TRY(take_block(solver, 1));
    solver->step = solver->plan->context.clock->step;
    WM_TRY(wm_fdtd_solver_exchange(solver));
    return wm_fdtd_halo_finish(&solver->halo);
}

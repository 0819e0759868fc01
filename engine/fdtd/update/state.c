#include "engine/fdtd/update/state.h"

#include "engine/fdtd/update/listed_state.h"

#include <stdio.h>
#include <stdlib.h>

// Indices of a partition along one axis that follow each other in the stored array, from `start` on.
typedef struct run {
    int first, end, start;
} run;

// The subdomains that hold the real or the imaginary part of a scene, and the group that stores them.
typedef struct stored_subdomains {
    const wm_fdtd_plan *plan;
    wm_fdtd_subdomain *subdomains;
    int local_count;
    const char *group;
} stored_subdomains;

// An array begins at the first kept index. That of a layer holds the low layer, unless a mirror hides it, and
// then the high one. The low ghosts beyond a Bloch side have auxiliary fields of their own, which follow the
// last index.
static int stored_length(const wm_fdtd_axis *axis, bool is_layer_axis) {
    if (is_layer_axis)
        return (axis->mirrored ? 0 : axis->layers[0]) + axis->layers[1];
    return axis->points - axis->first + (axis->wavenumber != 0);
}

// Gives the number of runs.
static int list_runs(const wm_fdtd_subdomain *subdomain, int direction, bool is_layer_axis, bool with_ghosts,
                     run runs[4]) {
    const wm_fdtd_axis *axis = &subdomain->plan->grid.axes[direction];
    const int own = subdomain->layout->own.first[direction], high = axis->cells - axis->layers[1];
    const bool on_bloch_side = axis->wavenumber != 0 && own == 0;
    const run held[2] = {
        {own, subdomain->layout->own.end[direction], own - axis->first},
        {with_ghosts || on_bloch_side ? subdomain->layout->updated.first[direction] : own, own,
         on_bloch_side ? axis->points
                       : wm_fdtd_wrap(&subdomain->plan->grid, direction, own - 1) - axis->first}};
    const run layers[2] = {{0, axis->layers[0], 0},
                           {high, axis->cells, stored_length(axis, true) - axis->layers[1]}};
    int count = 0;
    for (int piece = 0; piece < 2; piece++)
        for (int end = 0; end < (is_layer_axis ? 2 : 1); end++) {
            run next = held[piece];
            if (is_layer_axis) {
                next.first = WM_MAX(next.first, layers[end].first);
                next.end = WM_MIN(next.end, layers[end].end);
                next.start = layers[end].start + next.first - layers[end].first;
            }
            if (next.first < next.end)
                runs[count++] = next;
        }
    return count;
}

static wm_status list_windows(const stored_subdomains *stored, int array, bool with_ghosts,
                              wm_fdtd_windows *windows) {
    for (const wm_fdtd_subdomain *subdomain = stored->subdomains;
         subdomain < stored->subdomains + stored->local_count; subdomain++) {
        run runs[3][4];
        wm_fdtd_box choices = {0};
        for (int axis = 0; axis < 3; axis++)
            choices.end[axis] =
                list_runs(subdomain, axis, axis == wm_fdtd_arrays[array].layer_axis, with_ghosts, runs[axis]);
        WM_FOR_EACH_INDEX(choice, choices) {
            const run x = runs[0][choice[0]], y = runs[1][choice[1]], z = runs[2][choice[2]];
            const wm_fdtd_box cells = {{x.first, y.first, z.first}, {x.end, y.end, z.end}};
            WM_APPEND(windows, wm_fdtd_window_onto(subdomain, array, &cells,
                                                   (const int[]){x.start, y.start, z.start}));
        }
    }
    return WM_OK;
}

static wm_status archive_property(const wm_fdtd_archive *archive, const stored_subdomains *stored,
                                  int property) {
    const wm_fdtd_plan *plan = stored->plan;
    const int array = plan->array_of[property];
    int size[3];
    for (int axis = 0; axis < 3; axis++)
        size[axis] = stored_length(&plan->grid.axes[axis], axis == wm_fdtd_arrays[array].layer_axis);
    char path[WM_FDTD_PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s", stored->group, plan->table.properties[property].name);
    wm_fdtd_windows windows = {0};
    wm_status status = list_windows(stored, array, archive->reader != NULL, &windows);
    if (status == WM_OK)
        status = wm_fdtd_archive_array(archive, path, plan->table.properties[property], size, &windows);
    free(windows.items);
    return status;
}

static wm_status archive_points(const wm_fdtd_archive *archive, const stored_subdomains *stored, bool kerr,
                                wm_arena *arena) {
    wm_fdtd_listed_table table = {
        stored->group, kerr ? "kerr" : "poles", stored->plan->grid.precision, kerr ? 1 : 2,
        NULL,          stored->local_count};
    WM_TAKE(arena, table.subdomains, stored->local_count);
    for (int local = 0; local < stored->local_count; local++) {
        const wm_fdtd_subdomain *subdomain = &stored->subdomains[local];
        table.subdomains[local] =
            kerr ? (wm_fdtd_listed_state){subdomain->kerr.ids, subdomain->kerr.count, subdomain->kerr.states}
                 : (wm_fdtd_listed_state){subdomain->poles.ids, subdomain->poles.term_count,
                                          subdomain->poles.states};
    }
    return wm_fdtd_archive_listed(archive, &table);
}

static wm_status archive_subdomains(const wm_fdtd_archive *archive, const stored_subdomains *stored,
                                    wm_arena *arena) {
    const wm_property_mask state = wm_property_select(&stored->plan->table, WM_PROPERTY_STATE);
    for (int property = 0; property < stored->plan->table.count; property++)
        if (wm_property_in(state, property))
            WM_TRY(archive_property(archive, stored, property));
    WM_TRY(stored->subdomains->geometry->pole_count > 0 ? archive_points(archive, stored, false, arena)
                                                        : WM_OK);
    return stored->subdomains->kerr.largest > 0 ? archive_points(archive, stored, true, arena) : WM_OK;
}

static wm_status archive_scene(const wm_fdtd_archive *archive, const wm_fdtd_solver *solver,
                               wm_arena *arena) {
    const int excitation = solver->plan->scenes[solver->scene].excitation;
    stored_subdomains stored = {solver->plan, solver->subdomains, solver->local_count,
                                solver->scene == WM_FDTD_MAIN ? "fdtd/grid" : "fdtd/reference"};
    if (excitation > 0)
        WM_TRY_MEMORY(stored.group = wm_arena_print(arena, "fdtd/turn_%d", excitation));
    WM_TRY(archive_subdomains(archive, &stored, arena));
    if (solver->subdomain_count == solver->local_count)
        return WM_OK;
    stored.subdomains += solver->local_count;
    WM_TRY_MEMORY(stored.group = wm_arena_print(arena, "%s_imaginary", stored.group));
    return archive_subdomains(archive, &stored, arena);
}

wm_status wm_fdtd_archive_state(const wm_fdtd_archive *archive, wm_fdtd_solver *solver) {
    wm_arena arena = {0};
    const wm_status status = archive_scene(archive, solver, &arena);
    wm_arena_free(&arena);
    WM_TRY(status);
    if (archive->reader)
        WM_TRY(wm_fdtd_solver_exchange(solver));
    return wm_fdtd_halo_finish(&solver->halo);
}

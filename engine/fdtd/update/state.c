#include "engine/fdtd/update/state.h"

#include <stdio.h>
#include <string.h>

enum { GROUP_SIZE = 64 };

// Indices of a partition along one axis that follow each other in the stored array, from `start` on.
typedef struct run {
    int first, end, start;
} run;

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

static wm_status list_windows(const wm_fdtd_subdomain *subdomains, int array, bool with_ghosts,
                              wm_fdtd_windows *windows) {
    for (int local = 0; local < subdomains->plan->context.partitions->local_count; local++) {
        const wm_fdtd_subdomain *subdomain = &subdomains[local];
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

static wm_status archive_array(const wm_fdtd_archive *archive, const wm_fdtd_subdomain *subdomains,
                               const char *group, int array) {
    const wm_fdtd_plan *plan = subdomains->plan;
    const wm_property property = {wm_fdtd_arrays[array].name, plan->grid.precision, 1, "field_unit",
                                  WM_PROPERTY_STATE};
    int size[3];
    for (int axis = 0; axis < 3; axis++)
        size[axis] = stored_length(&plan->grid.axes[axis], axis == wm_fdtd_arrays[array].layer_axis);
    char path[WM_FDTD_PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s", group, property.name);
    WM_SCOPED(wm_list_free) wm_fdtd_windows windows = {0};
    WM_TRY(list_windows(subdomains, array, archive->reader && plan->halo_depth == 1, &windows));
    return wm_fdtd_archive_array(archive, path, property, size, &windows);
}

// `subdomains` hold the real or the imaginary part of a scene.
static wm_status archive_group(const wm_fdtd_archive *archive, const wm_fdtd_subdomain *subdomains,
                               const char *group) {
    for (int array = 0; array < WM_FDTD_ARRAYS; array++)
        if (wm_fdtd_has_array(&subdomains->plan->grid, array))
            WM_TRY(archive_array(archive, subdomains, group, array));
    WM_FOR_EACH_TERM(term, subdomains->terms) {
        if (term->acts && term->type->save)
            WM_TRY(term->type->save(term, subdomains, archive, group));
    }
    return WM_OK;
}

// Of the part of the scene that begins with the subdomain `first`.
static void name_group(const wm_fdtd_solver *solver, int first, char group[GROUP_SIZE]) {
    const int excitation = solver->plan->scenes[solver->scene].excitation;
    const char *suffix = first > 0 ? "_imaginary" : "";
    if (excitation > 0)
        snprintf(group, GROUP_SIZE, "fdtd/turn_%d%s", excitation, suffix);
    else
        snprintf(group, GROUP_SIZE, "fdtd/%s%s", solver->scene == WM_FDTD_MAIN ? "grid" : "reference",
                 suffix);
}

wm_status wm_fdtd_archive_state(const wm_fdtd_archive *archive, wm_fdtd_solver *solver) {
    for (int first = 0; first < solver->subdomain_count; first += solver->local_count) {
        char group[GROUP_SIZE];
        name_group(solver, first, group);
        WM_TRY(archive_group(archive, solver->subdomains + first, group));
    }
    if (archive->reader)
        WM_TRY(wm_fdtd_solver_exchange(solver));
    return wm_fdtd_halo_finish(&solver->halo);
}

wm_status wm_fdtd_restore_array(wm_reader *reader, const char *path, wm_fdtd_solver *solver) {
    for (int first = 0; first < solver->subdomain_count; first += solver->local_count)
        for (int array = 0; array < WM_FDTD_ARRAYS; array++) {
            char group[GROUP_SIZE], own[WM_FDTD_PATH_SIZE];
            name_group(solver, first, group);
            snprintf(own, sizeof own, "%s/%s", group, wm_fdtd_arrays[array].name);
            if (strcmp(own, path) != 0)
                continue;
            WM_TRY(archive_array(&(wm_fdtd_archive){.reader = reader}, solver->subdomains + first, group,
                                 array));
            WM_TRY(wm_fdtd_solver_exchange(solver));
        }
    return wm_fdtd_halo_finish(&solver->halo);
}

#include "engine/fdtd/state.h"

#include "engine/fdtd/reals.h"

#include <stdio.h>
#include <stdlib.h>

enum { POLE_ROWS = 1 << 16 };

// Indices of a partition along one axis that follow each other in the stored array, from `start` on.
typedef struct run {
    int first, end, start;
} run;

// The array of a layer holds the low layer and then the high one. Gives the number of runs.
static int list_runs(const wm_fdtd_part *part, int direction, bool is_layer_axis, bool with_ghosts,
                     run runs[4]) {
    const wm_fdtd_axis *axis = &part->plan->grid.axes[direction];
    const int own = part->layout->own.first[direction], high = axis->cells - axis->layers[1];
    const run held[2] = {{own, part->layout->own.end[direction], own},
                         {with_ghosts ? part->layout->updated.first[direction] : own, own,
                          wm_fdtd_wrap(&part->plan->grid, direction, own - 1)}};
    const run layers[2] = {{0, axis->layers[0], 0}, {high, axis->cells, axis->layers[0]}};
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

static wm_status list_windows(const wm_fdtd_solver *solver, int array, bool with_ghosts,
                              wm_fdtd_windows *windows) {
    WM_FOR_EACH_PART(part, solver) {
        run runs[3][4];
        wm_fdtd_box choices = {0};
        for (int axis = 0; axis < 3; axis++)
            choices.end[axis] =
                list_runs(part, axis, axis == wm_fdtd_arrays[array].layer_axis, with_ghosts, runs[axis]);
        WM_FOR_EACH_INDEX(choice, choices) {
            const run x = runs[0][choice[0]], y = runs[1][choice[1]], z = runs[2][choice[2]];
            const wm_fdtd_box cells = {{x.first, y.first, z.first}, {x.end, y.end, z.end}};
            WM_APPEND(windows,
                      wm_fdtd_window_onto(part, array, &cells, (const int[]){x.start, y.start, z.start}));
        }
    }
    return WM_OK;
}

static wm_status archive_property(const wm_fdtd_archive *archive, const wm_fdtd_solver *solver,
                                  const char *group, int property) {
    const wm_fdtd_plan *plan = solver->plan;
    const int array = plan->array_of[property];
    int size[3];
    for (int direction = 0; direction < 3; direction++) {
        const wm_fdtd_axis *axis = &plan->grid.axes[direction];
        size[direction] =
            direction == wm_fdtd_arrays[array].layer_axis ? axis->layers[0] + axis->layers[1] : axis->points;
    }
    char path[WM_FDTD_PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s", group, plan->table.properties[property].name);
    wm_fdtd_windows windows = {0};
    wm_status status = list_windows(solver, array, archive->reader != NULL, &windows);
    if (status == WM_OK)
        status = wm_fdtd_archive_array(archive, path, plan->table.properties[property], size, &windows);
    free(windows.items);
    return status;
}

static wm_status read_pole_rows(void *context, int column, size_t first, size_t count, void *values) {
    const wm_fdtd_poles *poles = context;
    for (size_t row = 0; column == 0 && row < count; row++)
        ((uint64_t *)values)[row] = poles->ids[first + row];
    if (column == 0 || count == 0)
        return WM_OK;
    WM_TRY(wm_buffer_read(poles->states, 2 * first, 2 * count, values));
    wm_reals_unsign_zeros(wm_buffer_type(poles->states), values, 2 * count);
    return WM_OK;
}

static wm_status save_poles(wm_writer *writer, const wm_fdtd_solver *solver, const char *path,
                            const wm_property columns[2], wm_arena *arena) {
    wm_row_source *sources = NULL;
    WM_TAKE(arena, sources, solver->part_count);
    WM_FOR_EACH_PART(part, solver) {
        sources[part - solver->parts] = (wm_row_source){part->poles.term_count, &part->poles, read_pole_rows};
    }
    return writer->rows(writer, path, &(wm_rows){columns, 2, sources, (size_t)solver->part_count});
}

// The first of `length` stored rows whose id is not below `id`.
static wm_status find_row(wm_reader *reader, const char *path, const wm_property *column, uint64_t length,
                          uint64_t id, uint64_t *row) {
    for (*row = 0; *row < length;) {
        const uint64_t middle = (*row + length) / 2;
        uint64_t found = 0;
        WM_TRY(reader->rows(reader, path, column, middle, 1, &found));
        if (found < id)
            *row = middle + 1;
        else
            length = middle;
    }
    return WM_OK;
}

// Other partitions' rows may lie between this one's.
static wm_status restore_poles(wm_reader *reader, const wm_fdtd_poles *poles, const char *path,
                               const wm_property columns[2], uint64_t length, wm_arena *arena) {
    const wm_type type = columns[1].type;
    uint64_t row = 0, *ids = NULL;
    double *states = NULL;
    WM_TAKE(arena, ids, POLE_ROWS);
    WM_TAKE(arena, states, 2 * POLE_ROWS);
    for (size_t done = 0; done < poles->term_count;) {
        WM_TRY(find_row(reader, path, &columns[0], length, poles->ids[done], &row));
        const size_t count = WM_MIN(length - row, POLE_ROWS);
        size_t kept = 0;
        if (count > 0) {
            WM_TRY(reader->rows(reader, path, &columns[0], row, count, ids));
            WM_TRY(reader->rows(reader, path, &columns[1], row, count, states));
        }
        for (size_t index = 0; index < count && done + kept < poles->term_count; index++)
            if (ids[index] == poles->ids[done + kept]) {
                wm_real_set(type, states, 2 * kept, wm_real_get(type, states, 2 * index));
                wm_real_set(type, states, 2 * kept++ + 1, wm_real_get(type, states, 2 * index + 1));
            }
        if (kept == 0)
            return wm_refuse("the stored poles lie elsewhere than those of the case");
        WM_TRY(wm_buffer_write(poles->states, 2 * done, 2 * kept, states));
        done += kept;
    }
    return WM_OK;
}

static wm_status archive_poles(const wm_fdtd_archive *archive, const wm_fdtd_solver *solver,
                               const char *group, wm_arena *arena) {
    const wm_property columns[2] = {
        {"id", WM_U64, 1, "", WM_PROPERTY_STATE},
        {"state", solver->plan->grid.precision, 2, "field_unit", WM_PROPERTY_STATE}};
    const char *path = wm_arena_print(arena, "%s/poles", group),
               *id_path = wm_arena_print(arena, "%s/poles/id", group);
    WM_TRY_MEMORY(path);
    WM_TRY_MEMORY(id_path);
    if (archive->writer)
        return save_poles(archive->writer, solver, path, columns, arena);
    uint64_t length = 0;
    WM_TRY(archive->reader->length(archive->reader, id_path, &length));
    WM_FOR_EACH_PART(part, solver) {
        WM_TRY(restore_poles(archive->reader, &part->poles, path, columns, length, arena));
    }
    return WM_OK;
}

wm_status wm_fdtd_archive_state(const wm_fdtd_archive *archive, wm_fdtd_solver *solver) {
    const int turn = solver->plan->scenes[solver->scene].turn;
    char group[64];
    if (turn > 0)
        snprintf(group, sizeof group, "fdtd/turn_%d", turn);
    else
        snprintf(group, sizeof group, "fdtd/%s", solver->scene == WM_FDTD_MAIN ? "grid" : "reference");
    const wm_property_mask state = wm_property_select(&solver->plan->table, WM_PROPERTY_STATE);
    for (int property = 0; property < solver->plan->table.count; property++)
        if (wm_property_in(state, property))
            WM_TRY(archive_property(archive, solver, group, property));
    wm_arena arena = {0};
    const wm_status status = solver->plan->scenes[solver->scene].pole_count > 0
                                 ? archive_poles(archive, solver, group, &arena)
                                 : WM_OK;
    wm_arena_free(&arena);
    WM_TRY(status);
    if (archive->reader)
        WM_TRY(wm_fdtd_halo_start(&solver->halo));
    return wm_fdtd_halo_finish(&solver->halo);
}

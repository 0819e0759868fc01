// Point probes of a grid's own properties, interpolated linearly between the nodes.
#include "engine/fdtd/user/state.h"

#include <math.h>

enum { CORNERS = 8 };

typedef struct wm_fdtd_user_probe {
    const wm_property_probe *probe;
    wm_probe_table *table;
    int first_array, array_count;
    int nodes[CORNERS][3];
    double weights[CORNERS];
    wm_buffer **offsets, **samples; // of each subdomain
    double times[WM_FDTD_USER_ROWS];
    int pending;
    double *totals, *incoming; // of all rows
} wm_fdtd_user_probe;

#define FOR_PROBES(own, user)                                                                                \
    for (wm_fdtd_user_probe * (own) = (user)->probes;                                                        \
         (own) < (user)->probes + (user)->context.user->probe_count; (own)++)

// The last node before an electric wall stands in for that on it, which is not stored.
static void find_corners(const wm_fdtd_grid *grid, wm_fdtd_user_probe *own) {
    for (int corner = 0; corner < CORNERS; corner++) {
        own->weights[corner] = 1;
        for (int axis = 0; axis < 3; axis++) {
            const double coordinate = axis < grid->dimensions
                                          ? fmax(wm_fdtd_coordinate(grid, axis, own->probe->point[axis]), 0)
                                          : 0;
            const int side = corner >> axis & 1, node = wm_fdtd_wrap(grid, axis, (int)coordinate + side);
            own->nodes[corner][axis] = WM_MIN(node, grid->axes[axis].points - 1);
            own->weights[corner] *=
                side ? coordinate - floor(coordinate) : 1 - (coordinate - floor(coordinate));
        }
    }
}

wm_status wm_fdtd_user_probes_plan(wm_fdtd_user *user) {
    const wm_calcs_case *declared = user->context.user;
    WM_TAKE(&user->plan->arena, user->probes, declared->probe_count);
    FOR_PROBES(own, user) {
        own->probe = &declared->probes[own - user->probes];
        wm_probe_column columns[4] = {{"time", "s"}};
        for (int index = user->array_count - 1; index >= 0; index--) {
            const wm_fdtd_user_array *array = &user->arrays[index];
            const int axis = own->probe->axis;
            if (&declared->properties[array->property] != own->probe->property ||
                (axis >= 0 && axis != array->axis))
                continue;
            own->first_array = index;
            own->array_count++;
            columns[1 + (axis < 0 ? array->axis : 0)] =
                (wm_probe_column){array->name, own->probe->property->unit};
        }
        find_corners(&user->plan->grid, own);
        WM_TRY(wm_probe_tables_add(user->plan->context.probes, own->probe->name, columns,
                                   1 + (size_t)own->array_count, &own->table));
    }
    return WM_OK;
}

wm_status wm_fdtd_user_probes_open(wm_fdtd_user *user) {
    wm_arena *arena = &user->plan->arena;
    FOR_PROBES(own, user) {
        const size_t values = (size_t)own->array_count * WM_FDTD_USER_ROWS * CORNERS;
        WM_TRY_MEMORY(own->offsets =
                          wm_arena_take(arena, (size_t)user->solver->local_count, sizeof(wm_buffer *)));
        WM_TRY_MEMORY(own->samples =
                          wm_arena_take(arena, (size_t)user->solver->local_count, sizeof(wm_buffer *)));
        WM_TAKE(arena, own->totals, values);
        WM_TAKE(arena, own->incoming, values);
        for (int local = 0; local < user->solver->local_count; local++) {
            wm_fdtd_subdomain *subdomain = &user->solver->subdomains[local];
            int64_t offsets[CORNERS];
            for (int corner = 0; corner < CORNERS; corner++)
                offsets[corner] = own->weights[corner] != 0 &&
                                          wm_fdtd_box_holds(&subdomain->layout->own, own->nodes[corner])
                                      ? (int64_t)wm_fdtd_offset(subdomain->layout, -1, own->nodes[corner])
                                      : -1;
            WM_TRY(
                wm_fdtd_upload(subdomain, "probe addresses", WM_I64, CORNERS, offsets, &own->offsets[local]));
            WM_TRY(wm_fdtd_upload(subdomain, "probe samples", user->plan->grid.precision, values, NULL,
                                  &own->samples[local]));
        }
    }
    return WM_OK;
}

// Each value has one owner and is 0 elsewhere, so adding the bits hands it to all ranks unchanged.
static wm_status flush(const wm_fdtd_user *user, wm_fdtd_user_probe *own) {
    const int rows = own->pending;
    const size_t count = (size_t)rows * (size_t)own->array_count * CORNERS;
    own->pending = 0;
    for (int local = 0; local < user->solver->local_count; local++) {
        WM_TRY(wm_fdtd_read_reals(own->samples[local], 0, count, own->incoming));
        for (size_t index = 0; index < count; index++)
            own->totals[index] = (local > 0 ? own->totals[index] : 0) + own->incoming[index];
    }
    WM_TRY(wm_ranks_reduce(user->plan->context.partitions->ranks, own->totals, count, WM_I64, WM_SUM));
    const double *value = own->totals;
    for (int row = 0; row < rows; row++) {
        double cells[4] = {own->times[row]};
        for (int column = 1; column <= own->array_count; column++)
            for (int corner = 0; corner < CORNERS; corner++)
                cells[column] += own->weights[corner] * *value++;
        WM_TRY(wm_probe_table_append(own->table, cells));
    }
    return WM_OK;
}

wm_status wm_fdtd_user_probes_sample(wm_fdtd_user *user) {
    const wm_clock *clock = user->plan->context.clock;
    FOR_PROBES(own, user) {
        if (!wm_clock_is_due(clock, own->probe->every))
            continue;
        for (int local = 0; local < user->solver->local_count; local++) {
            wm_kernel *kernel = NULL;
            WM_TRY(wm_program_kernel(user->subdomains[local].program, "sample_property", &kernel));
            for (int column = 0; column < own->array_count; column++)
                WM_TRY(WM_LAUNCH(
                    kernel, wm_range_of(CORNERS),
                    WM_BUFFER("values", user->subdomains[local].arrays[0][own->first_array + column]),
                    WM_BUFFER("offsets", own->offsets[local]), WM_BUFFER("samples", own->samples[local]),
                    WM_UNSIGNED("first", (own->pending * own->array_count + column) * CORNERS)));
        }
        own->times[own->pending++] = clock->time;
        if (own->pending == WM_FDTD_USER_ROWS)
            WM_TRY(flush(user, own));
    }
    return WM_OK;
}

wm_status wm_fdtd_user_probes_flush(wm_fdtd_user *user) {
    FOR_PROBES(own, user) {
        if (own->pending > 0)
            WM_TRY(flush(user, own));
    }
    return WM_OK;
}

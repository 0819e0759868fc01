// Point probes of a grid's own properties, interpolated linearly between the nodes.
#include "engine/fdtd/update/recorder.h"
#include "engine/fdtd/user/state.h"

#include <math.h>
#include <string.h>

enum { CORNERS = 8 };

typedef struct wm_fdtd_user_probe {
    const wm_property_probe *probe;
    wm_probe_table *table;
    int recorder, first_array;
    wm_fdtd_tap taps[3 * CORNERS]; // a tap's component counts the arrays
    size_t ends[3];
    wm_fdtd_readings readings;
    double times[WM_FDTD_BATCH_STEPS];
    int pending;
} wm_fdtd_user_probe;

#define FOR_PROBES(own, user)                                                                                \
    for (wm_fdtd_user_probe * (own) = (user)->probes;                                                        \
         (own) < (user)->probes + (user)->context.user->probe_count; (own)++)

// The last node before an electric wall stands in for that on it, which is not stored.
static void add_reading(const wm_fdtd_grid *grid, wm_fdtd_user_probe *own) {
    for (int corner = 0; corner < CORNERS; corner++) {
        wm_fdtd_tap tap = {.component = (int)own->readings.ends.count, .weight = 1};
        for (int axis = 0; axis < 3; axis++) {
            const double coordinate = axis < grid->dimensions
                                          ? fmax(wm_fdtd_coordinate(grid, axis, own->probe->point[axis]), 0)
                                          : 0;
            const int side = corner >> axis & 1, node = wm_fdtd_wrap(grid, axis, (int)coordinate + side);
            tap.index[axis] = WM_MIN(node, grid->axes[axis].points - 1);
            tap.weight *= side ? coordinate - floor(coordinate) : 1 - (coordinate - floor(coordinate));
        }
        if (tap.weight != 0)
            own->taps[own->readings.taps.count++] = tap;
    }
    own->ends[own->readings.ends.count++] = own->readings.taps.count;
}

wm_status wm_fdtd_user_probes_plan(wm_fdtd_user *user) {
    const wm_calcs_case *declared = user->context.user;
    WM_TAKE(&user->plan->arena, user->probes, declared->probe_count);
    FOR_PROBES(own, user) {
        own->probe = &declared->probes[own - user->probes];
        own->recorder = WM_FDTD_RECORDERS + (int)(own - user->probes);
        own->readings = (wm_fdtd_readings){.taps.items = own->taps, .ends.items = own->ends};
        wm_probe_column columns[4] = {{"time", "s"}};
        for (int index = user->array_count - 1; index >= 0; index--) {
            const wm_fdtd_user_array *array = &user->arrays[index];
            const int axis = own->probe->axis;
            if (&declared->properties[array->property] != own->probe->property ||
                (axis >= 0 && axis != array->axis))
                continue;
            own->first_array = index;
            add_reading(&user->plan->grid, own);
            columns[1 + (axis < 0 ? array->axis : 0)] =
                (wm_probe_column){array->name, own->probe->property->unit};
        }
        WM_TRY(wm_probe_tables_add(user->plan->context.probes, own->probe->name, columns,
                                   1 + own->readings.ends.count, &own->table));
    }
    return WM_OK;
}

wm_status wm_fdtd_user_probes_open(wm_fdtd_user *user) {
    FOR_PROBES(own, user) {
        WM_TRY(wm_fdtd_recorder_open(user->solver, own->recorder, &own->readings, &user->plan->arena));
    }
    return WM_OK;
}

static wm_status sample(const wm_fdtd_user *user, const wm_fdtd_user_probe *own, int local) {
    const wm_fdtd_recorded *points = &user->solver->subdomains[local].recorders[own->recorder];
    wm_buffer *values[3] = {NULL};
    for (size_t column = 0; column < own->readings.ends.count; column++)
        values[column] = user->arrays[own->first_array + column].values->buffers[local];
    wm_kernel *kernel = NULL;
    WM_TRY(wm_program_kernel(user->subdomains[local].program, "sample_property", &kernel));
    return WM_LAUNCH(kernel, wm_range_of(points->count), WM_BUFFER("x", values[0]), WM_BUFFER("y", values[1]),
                     WM_BUFFER("z", values[2]), WM_BUFFER("addresses", points->addresses),
                     WM_UNSIGNED("count", points->count), WM_BUFFER("samples", points->samples),
                     WM_UNSIGNED("row", own->pending));
}

wm_status wm_fdtd_user_probes_sample(wm_fdtd_user *user) {
    const wm_clock *clock = user->plan->context.clock;
    FOR_PROBES(own, user) {
        if (!wm_clock_is_due(clock, own->probe->every))
            continue;
        for (int local = 0; local < user->solver->local_count; local++)
            WM_TRY(sample(user, own, local));
        own->times[own->pending++] = clock->time;
    }
    return WM_OK;
}

wm_status wm_fdtd_user_flush(wm_fdtd_user *user) {
    if (!user)
        return WM_OK;
    FOR_PROBES(own, user) {
        const size_t rows = (size_t)own->pending, width = own->readings.ends.count;
        WM_SCOPED(wm_list_free) wm_numbers sums = {0};
        own->pending = 0;
        WM_TRY(wm_fdtd_recorder_gather(user->solver, own->recorder, &own->readings, rows, 1, &sums));
        for (size_t row = 0; row < rows; row++) {
            double cells[4] = {own->times[row]};
            memcpy(cells + 1, sums.items + row * width, width * sizeof *cells);
            WM_TRY(wm_probe_table_append(own->table, cells));
        }
    }
    return WM_OK;
}

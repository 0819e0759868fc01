#include "engine/fdtd/update/recorder.h"

#include <stdlib.h>

typedef struct located {
    uint64_t address, tap;
} located;

void wm_fdtd_readings_free(wm_fdtd_readings *readings) {
    free(readings->taps.items);
    free(readings->ends.items);
}

wm_status wm_fdtd_recorder_open(const wm_fdtd_solver *solver, int kind, const wm_fdtd_readings *readings,
                                wm_arena *arena) {
    const wm_fdtd_tap *taps = readings->taps.items;
    const size_t count = readings->taps.count;
    located *points = NULL;
    uint64_t *addresses = NULL;
    WM_TAKE(arena, points, count);
    WM_TAKE(arena, addresses, count);
    WM_FOR_EACH_SUBDOMAIN(subdomain, solver) {
        wm_fdtd_recorded *own = &subdomain->recorders[kind];
        const wm_fdtd_layout *layout = subdomain->layout;
        for (const wm_fdtd_tap *tap = taps; tap < taps + count; tap++)
            if (tap->imaginary == subdomain->imaginary && wm_fdtd_box_holds(&layout->own, tap->index))
                points[own->count++] =
                    (located){wm_fdtd_address(layout, tap->component, tap->index), tap - taps};
        qsort(points, own->count, sizeof *points, wm_fdtd_by_address);
        WM_TAKE(arena, own->taps, own->count);
        for (size_t point = 0; point < own->count; point++) {
            addresses[point] = points[point].address;
            own->taps[point] = points[point].tap;
        }
        WM_TRY(wm_fdtd_upload(subdomain, "probe addresses", WM_U64, own->count, addresses, &own->addresses));
        WM_TRY(wm_fdtd_upload_reals(subdomain, "probe samples", own->count * WM_FDTD_BATCH_STEPS, NULL,
                                    &own->samples));
    }
    return WM_OK;
}

static wm_status sample_now(const wm_fdtd_subdomain *subdomain, const wm_fdtd_recorded *own, int row) {
    return WM_FDTD_LAUNCH(subdomain, "sample_points", wm_range_of(own->count),
                          WM_BUFFER("addresses", own->addresses), WM_UNSIGNED("count", own->count),
                          WM_BUFFER("samples", own->samples), WM_UNSIGNED("row", (size_t)row * own->count));
}

wm_status wm_fdtd_recorder_sample(const wm_fdtd_solver *solver, int kind, int row) {
    WM_FOR_EACH_SUBDOMAIN(subdomain, solver) {
        wm_fdtd_recorded *own = &subdomain->recorders[kind];
        if (wm_fdtd_lag(solver) > 0)
            own->wanted[solver->plan->context.clock->step - 1 - solver->sources->first_step] = row + 1;
        else
            WM_TRY(sample_now(subdomain, own, row));
    }
    return WM_OK;
}

wm_status wm_fdtd_recorders_catch_up(const wm_fdtd_solver *solver, int step) {
    WM_FOR_EACH_SUBDOMAIN(subdomain, solver) {
        for (wm_fdtd_recorded *own = subdomain->recorders; own < subdomain->recorders + WM_FDTD_RECORDERS;
             own++) {
            WM_TRY(own->wanted[step] > 0 ? sample_now(subdomain, own, own->wanted[step] - 1) : WM_OK);
            own->wanted[step] = 0;
        }
    }
    return WM_OK;
}

// `values` is 0, and has room for twice the samples of all taps.
static wm_status merge(const wm_fdtd_solver *solver, int kind, size_t rows, size_t width, double *values) {
    double *incoming = values + rows * width;
    WM_FOR_EACH_SUBDOMAIN(subdomain, solver) {
        const wm_fdtd_recorded *own = &subdomain->recorders[kind];
        WM_TRY(own->count > 0 ? wm_fdtd_read_reals(own->samples, 0, rows * own->count, incoming) : WM_OK);
        for (size_t place = 0; place < rows * own->count; place++)
            values[place / own->count * width + own->taps[place % own->count]] = incoming[place];
    }
    return wm_ranks_merge(solver->plan->context.partitions->ranks, values, rows * width);
}

// All ranks add the taps in one order.
wm_status wm_fdtd_recorder_gather(const wm_fdtd_solver *solver, int kind, const wm_fdtd_readings *readings,
                                  size_t rows, double unit, wm_numbers *sums) {
    const size_t width = readings->taps.count;
    WM_RESERVE(sums, sums->count + rows * readings->ends.count);
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    double *values = NULL;
    WM_TAKE(&arena, values, 2 * rows * width);
    WM_TRY(rows * width > 0 ? merge(solver, kind, rows, width, values) : WM_OK);
    for (size_t row = 0; row < rows; row++)
        for (size_t reading = 0, tap = 0; reading < readings->ends.count; reading++) {
            double sum = 0;
            for (; tap < readings->ends.items[reading]; tap++)
                sum += readings->taps.items[tap].weight * values[row * width + tap];
            sums->items[sums->count++] = sum * unit;
        }
    return WM_OK;
}

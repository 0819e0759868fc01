#include "engine/fdtd/update/recorder.h"

#include <stdlib.h>

typedef struct recorded {
    uint64_t address;
    size_t tap;
} recorded;

static int by_address(const void *first, const void *second) {
    const recorded *a = first, *b = second;
    return (a->address > b->address) - (a->address < b->address);
}

wm_status wm_fdtd_recorder_open(const wm_fdtd_solver *solver, int kind, const wm_fdtd_tap *taps, size_t count,
                                wm_arena *arena) {
    recorded *points = NULL;
    uint64_t *addresses = NULL;
    WM_TAKE(arena, points, count);
    WM_TAKE(arena, addresses, count);
    WM_FOR_EACH_SUBDOMAIN(subdomain, solver) {
        wm_fdtd_recorder *own = &subdomain->recorders[kind];
        const wm_fdtd_layout *layout = subdomain->layout;
        for (const wm_fdtd_tap *tap = taps; tap < taps + count; tap++)
            if (tap->imaginary == subdomain->imaginary && wm_fdtd_box_holds(&layout->own, tap->index))
                points[own->count++] =
                    (recorded){wm_fdtd_address(layout, tap->component, tap->index), tap - taps};
        qsort(points, own->count, sizeof *points, by_address);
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

wm_status wm_fdtd_recorder_sample(const wm_fdtd_solver *solver, int kind, int row) {
    WM_FOR_EACH_SUBDOMAIN(subdomain, solver) {
        wm_fdtd_recorder *own = &subdomain->recorders[kind];
        if (wm_fdtd_lag(solver) > 0)
            own->wanted[solver->plan->context.clock->step - 1 - solver->sources->first_step] = row + 1;
        else
            WM_TRY(WM_FDTD_LAUNCH(subdomain, "sample_points", wm_range_of(own->count),
                                  WM_BUFFER("addresses", own->addresses), WM_UNSIGNED("count", own->count),
                                  WM_BUFFER("samples", own->samples),
                                  WM_UNSIGNED("row", (size_t)row * own->count)));
    }
    return WM_OK;
}

static wm_status read_samples(const wm_fdtd_recorder *recorder, size_t rows, size_t width, double *values) {
    double *own = calloc(rows * recorder->count, sizeof *own);
    WM_TRY_MEMORY(own);
    const wm_status status = wm_fdtd_read_reals(recorder->samples, 0, rows * recorder->count, own);
    for (size_t row = 0; row < rows; row++)
        for (size_t point = 0; point < recorder->count; point++)
            values[row * width + recorder->taps[point]] = own[row * recorder->count + point];
    free(own);
    return status;
}

wm_status wm_fdtd_recorder_gather(const wm_fdtd_solver *solver, int kind, size_t rows, size_t width,
                                  double *values) {
    if (rows * width == 0)
        return WM_OK;
    WM_FOR_EACH_SUBDOMAIN(subdomain, solver) {
        if (subdomain->recorders[kind].count > 0)
            WM_TRY(read_samples(&subdomain->recorders[kind], rows, width, values));
    }
    return wm_ranks_merge(solver->plan->context.partitions->ranks, values, rows * width);
}

#include "engine/fdtd/update/recorder.h"

#include "engine/fdtd/update/temporal_blocking.h"

#include <stdlib.h>

static int by_address(const void *first, const void *second) {
    const wm_fdtd_recorded *a = first, *b = second;
    return (a->address > b->address) - (a->address < b->address);
}

wm_status wm_fdtd_recorder_open(wm_fdtd_subdomain *subdomain, int kind, wm_fdtd_recorded *points,
                                size_t count, size_t rows) {
    if (count == 0)
        return WM_OK;
    wm_fdtd_recorder *recorder = &subdomain->recorders[kind];
    qsort(points, count, sizeof *points, by_address);
    WM_TRY_MEMORY(recorder->taps = calloc(count, sizeof *recorder->taps));
    uint64_t *addresses = calloc(count, sizeof *addresses);
    WM_TRY_MEMORY(addresses);
    recorder->count = count;
    for (size_t point = 0; point < count; point++) {
        addresses[point] = points[point].address;
        recorder->taps[point] = points[point].tap;
    }
    const wm_status status =
        wm_fdtd_upload(subdomain, "probe addresses", WM_U64, count, addresses, &recorder->addresses);
    free(addresses);
    WM_TRY(status);
    return wm_fdtd_upload(subdomain, "probe samples", subdomain->plan->grid.precision, count * rows, NULL,
                          &recorder->samples);
}

wm_status wm_fdtd_recorder_sample(const wm_fdtd_solver *solver, int kind, int row) {
    WM_FOR_EACH_SUBDOMAIN(subdomain, solver) {
        const wm_fdtd_recorder *recorder = &subdomain->recorders[kind];
        if (!wm_fdtd_backlog_add_sample(subdomain, kind, row))
            WM_TRY(WM_FDTD_LAUNCH(
                subdomain, "sample_points", wm_range_of(recorder->count),
                WM_BUFFER("addresses", recorder->addresses), WM_UNSIGNED("count", recorder->count),
                WM_BUFFER("samples", recorder->samples), WM_UNSIGNED("row", (size_t)row * recorder->count)));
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
        WM_TRY(wm_fdtd_catch_up(subdomain));
        if (subdomain->recorders[kind].count > 0)
            WM_TRY(read_samples(&subdomain->recorders[kind], rows, width, values));
    }
    return wm_ranks_merge(solver->plan->context.partitions->ranks, values, rows * width);
}

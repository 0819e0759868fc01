#include "engine/fdtd/plan/memory.h"

#include "engine/util/resident.h"

#include <math.h>

// Those of the update and of the energy.
enum { PROFILES = 8 };
// The loaded kernels, the writers' libraries and their buffers.
static const double later_bytes = 20e6;

// The plan has counted the media with poles, which have a say in its kernels.
static wm_status add_share(const wm_fdtd_plan *plan, const wm_fdtd_share *share, double *device, double *kept,
                           double *passing) {
    const int parts = wm_fdtd_is_complex(&plan->grid) ? 2 : 1;
    *device +=
        share->bytes + (double)(PROFILES * share->layout.shape.profile_length * plan->scene_count * parts) *
                           (double)wm_type_size(plan->grid.precision);
    for (int scene = 0; scene < plan->scene_count && plan->scenes[scene].excitation == 0; scene++) {
        const wm_fdtd_geometry *geometry = &plan->scenes[scene];
        const int copies =
            parts * (1 + (scene == WM_FDTD_MAIN ? plan->fdtd->scene.circuit.extra_excitations : 0));
        wm_fdtd_medium_bytes own = {0};
        if (geometry->dielectric || geometry->magnetic || geometry->pole_count > 0 || geometry->nonlinear)
            WM_TRY(wm_fdtd_estimate_medium(geometry, &share->layout, &own));
        *device += copies * ((geometry->pole_count > 0 ? 0 : own.blocks) + own.listed);
        *kept += copies * own.kept_on_host;
        *passing = fmax(*passing, own.while_laid);
    }
    return WM_OK;
}

wm_status wm_fdtd_predict_memory(const wm_fdtd_plan *plan, double spectra, double maps,
                                 wm_fdtd_memory *memory) {
    const wm_partitions *partitions = plan->context.partitions;
    const double now = wm_resident_bytes(), peak = wm_peak_resident_bytes();
    double grid = 0, host = now + later_bytes, passing = 0;
    wm_status status = WM_OK;
    for (int local = 0; local < partitions->local_count && status == WM_OK; local++) {
        double own = 0;
        status = add_share(plan, &plan->shares[local], &own, &host, &passing);
        grid += own;
        host += wm_device_describe(partitions->devices[local])->shares_host_memory
                    ? own + spectra / partitions->local_count
                    : 0;
    }
    WM_TRY(wm_ranks_agree(partitions->ranks, status));
    int64_t sums[] = {(int64_t)grid, (int64_t)spectra, (int64_t)fmax(host + fmax(passing, maps), peak)};
    WM_TRY(wm_ranks_reduce(partitions->ranks, sums, WM_COUNT(sums), WM_I64, WM_SUM));
    *memory = (wm_fdtd_memory){(double)sums[0], (double)sums[1], (double)sums[2]};
    return WM_OK;
}

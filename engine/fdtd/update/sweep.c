#include "engine/fdtd/update/sweep.h"

#include <string.h>

// A slab has at least this many sites, to be worth a thread. What a strip works on at once should fit a
// thread's share of the caches; narrower strips than that allows are slower.
enum {
    FEWEST_SLAB_SITES = 1024,
    STRIP_BYTES = 2 << 20,
    ONE_STEP_STRIP_BYTES = 384 << 10,
    FEWEST_STRIP_ROWS = 4
};

static int choose_strip(const wm_fdtd_subdomain *subdomain, int steps) {
    const size_t row_bytes =
        (size_t)subdomain->layout->strides[1] * WM_COMPONENTS * wm_type_size(subdomain->plan->grid.precision);
    const size_t bytes = steps > 1 ? STRIP_BYTES : ONE_STEP_STRIP_BYTES;
    const size_t usual = WM_MAX(bytes / (row_bytes * (size_t)(steps + 2)), FEWEST_STRIP_ROWS);
    return WM_MIN(subdomain->tuning->strip > 0 ? subdomain->tuning->strip : (int)usual,
                  subdomain->layout->sites[1] + steps);
}

wm_fdtd_sweep_plan wm_fdtd_sweep_over(const wm_fdtd_subdomain *subdomain, const wm_fdtd_box *sites,
                                      int steps) {
    const int outer = subdomain->plan->grid.dimensions - 1, planes = sites->end[outer] - sites->first[outer];
    const size_t threads = wm_device_describe(subdomain->device)->compute_units;
    const int usual = (int)WM_MIN(threads, wm_fdtd_box_count(sites) / FEWEST_SLAB_SITES);
    const int slabs =
        WM_MAX(WM_MIN(subdomain->tuning->slabs > 0 ? subdomain->tuning->slabs : usual, planes), 1);
    // The wedges at the two ends of a slab must not meet.
    const int room = slabs == 1 ? steps : WM_MAX(planes / (2 * slabs), 1);
    steps = WM_MIN(WM_MIN(steps, room), WM_FDTD_MOST_BLOCK_STEPS);
    return (wm_fdtd_sweep_plan){
        .sites = *sites, .slabs = slabs, .strip = choose_strip(subdomain, steps), .block.steps = steps};
}

wm_status wm_fdtd_sweep_launch(const wm_fdtd_subdomain *subdomain, const char *kernel,
                               const wm_fdtd_sweep_plan *plan, wm_argument *arguments, size_t count) {
    const wm_range range = {.items = {(size_t)plan->slabs}, .group = {1}};
    arguments[0] = WM_VALUE("plan", plan, sizeof *plan);
    arguments[1] = WM_SIGNED("slope", plan->slabs > 1);
    WM_TRY(wm_fdtd_launch(subdomain, kernel, range, arguments, count));
    arguments[1] = WM_SIGNED("slope", -1);
    return plan->slabs > 1 ? wm_fdtd_launch(subdomain, kernel, range, arguments, count) : WM_OK;
}

wm_status wm_fdtd_sweep(const wm_fdtd_subdomain *subdomain, const wm_fdtd_box *magnetic,
                        const wm_fdtd_box *electric) {
    if (wm_fdtd_box_count(magnetic) == 0)
        return WM_OK;
    wm_fdtd_sweep_plan plan = wm_fdtd_sweep_over(subdomain, magnetic, 1);
    memcpy(plan.electric_first, electric->first, sizeof plan.electric_first);
    wm_argument arguments[2];
    return wm_fdtd_sweep_launch(subdomain, "update_sweep", &plan, arguments, WM_COUNT(arguments));
}

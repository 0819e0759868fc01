#include "engine/fdtd/update/update.h"

#include "engine/fdtd/update/sweep.h"

// For a GPU. It prefetches about a quarter as many sites ahead as it works on at once.
enum { GROUP_SIZE = 128, WIDEST_GROUP = 32, SITES_AHEAD = 1 << 14 };

// H needs the E of the next site, and E the H of the one before: so it stays `depth` from a low cut, counting
// the ghost itself, and 1 from a high cut. A single step does not overlap the exchange of a deep halo.
static wm_fdtd_box interior_sites(const wm_fdtd_layout *layout, int depth) {
    wm_fdtd_box box = wm_fdtd_all_sites(layout);
    for (int axis = 0; layout->depth == 1 && axis < 3; axis++) {
        box.end[axis] -= layout->remote[axis][1];
        box.first[axis] = WM_MIN(layout->remote[axis][0] ? depth : 0, box.end[axis]);
    }
    return box;
}

static wm_range range_over(const wm_fdtd_subdomain *subdomain, const wm_fdtd_box *sites) {
    wm_range range = {.group = {1, 1, 1}};
    for (int axis = 0; axis < 3; axis++)
        range.items[axis] = (size_t)(sites->end[axis] - sites->first[axis]);
    if (subdomain->tuning->whole_rows) {
        range.items[0] = 1;
    } else if (subdomain->tuning->group[0] > 0) {
        for (int axis = 0; axis < 3; axis++)
            range.group[axis] = (size_t)subdomain->tuning->group[axis];
    } else {
        // A group takes one cache line of many long rows, or else an even share of a few short ones.
        range.group[0] = range.items[0] >= (subdomain->tuning->fused ? WM_FDTD_LONG_ROW : WIDEST_GROUP)
                             ? WM_FDTD_LINE_SITES
                             : wm_divide_up(range.items[0], wm_divide_up(range.items[0], WIDEST_GROUP));
        range.group[1] = WM_MIN(GROUP_SIZE / range.group[0], range.items[1]);
        range.group[2] =
            WM_MIN(GROUP_SIZE / WM_MAX(range.group[0] * range.group[1], 1), WM_MIN(range.items[2], 64));
    }
    return range;
}

static wm_status update(const wm_fdtd_subdomain *subdomain, const char *kernel, const wm_fdtd_box *sites) {
    if (wm_fdtd_box_count(sites) == 0)
        return WM_OK;
    const int *all = subdomain->layout->sites;
    const int ahead =
        subdomain->tuning->ahead >= 0 ? subdomain->tuning->ahead : WM_MIN(SITES_AHEAD / all[0], all[1] / 4);
    // Only the fused kernel prefetches.
    const wm_argument arguments[] = {WM_VALUE("sites", sites, sizeof *sites),
                                     WM_SIGNED("rows_ahead", WM_MIN(ahead, all[1] - 1))};
    return wm_fdtd_launch(subdomain, kernel, range_over(subdomain, sites), arguments,
                          1 + subdomain->tuning->fused);
}

wm_status wm_fdtd_update_interior(const wm_fdtd_subdomain *subdomain) {
    const wm_fdtd_box magnetic = interior_sites(subdomain->layout, 1),
                      electric = interior_sites(subdomain->layout, 2);
    if (subdomain->tuning->fused)
        return update(subdomain, "update_fused", &electric);
    if (wm_fdtd_sweeps(subdomain->tuning))
        return wm_fdtd_sweep(subdomain, &magnetic, &electric);
    WM_TRY(update(subdomain, "update_magnetic", &magnetic));
    return update(subdomain, "update_electric", &electric);
}

static wm_status update_around(const wm_fdtd_subdomain *subdomain, int depth, const char *kernel) {
    const wm_fdtd_box interior = interior_sites(subdomain->layout, depth);
    wm_fdtd_box rest = wm_fdtd_all_sites(subdomain->layout);
    for (int axis = 2; axis >= 0; axis--) {
        wm_fdtd_box low = rest, high = rest;
        low.end[axis] = rest.first[axis] = interior.first[axis];
        high.first[axis] = rest.end[axis] = interior.end[axis];
        WM_TRY(update(subdomain, kernel, &low));
        WM_TRY(update(subdomain, kernel, &high));
    }
    return WM_OK;
}

wm_status wm_fdtd_update_shell(wm_fdtd_subdomain *subdomain) {
    if (!subdomain->tuning->fused) {
        WM_TRY(update_around(subdomain, 1, "update_magnetic"));
        return update_around(subdomain, 2, "update_electric");
    }
    WM_TRY(update_around(subdomain, 2, "update_fused"));
    wm_fdtd_swap_arrays(subdomain, false);
    return WM_OK;
}

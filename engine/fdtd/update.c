#include "engine/fdtd/update.h"

// For a GPU. It prefetches about a quarter as many sites ahead as it works on at once.
enum { GROUP_SIZE = 128, WIDEST_GROUP = 32, SITES_AHEAD = 1 << 14 };
// A slab of a sweep has at least this many sites, to be worth a thread; a strip's planes should fit the
// cache.
enum { FEWEST_SLAB_SITES = 1024, SLABS_PER_THREAD = 2, STRIP_BYTES = 128 << 10 };

static wm_fdtd_box all_sites(const wm_fdtd_layout *layout) {
    return (wm_fdtd_box){.end = {layout->sites[0], layout->sites[1], layout->sites[2]}};
}

// H needs the E of the next site, and E the H of the one before: so it stays `depth` from a low cut, counting
// the ghost itself, and 1 from a high cut.
static wm_fdtd_box interior_sites(const wm_fdtd_layout *layout, int depth) {
    wm_fdtd_box box = all_sites(layout);
    for (int axis = 0; axis < 3; axis++) {
        box.end[axis] -= layout->remote[axis][1];
        box.first[axis] = WM_MIN(layout->remote[axis][0] ? depth : 0, box.end[axis]);
    }
    return box;
}

static wm_range range_over(const wm_fdtd_part *part, const wm_fdtd_box *sites) {
    wm_range range = {.group = {1, 1, 1}};
    if (wm_fdtd_box_count(sites) == 0)
        return range;
    for (int axis = 0; axis < 3; axis++)
        range.items[axis] = (size_t)(sites->end[axis] - sites->first[axis]);
    if (part->tuning->whole_rows) {
        range.items[0] = 1;
    } else if (part->tuning->group[0] > 0) {
        for (int axis = 0; axis < 3; axis++)
            range.group[axis] = (size_t)part->tuning->group[axis];
    } else {
        // A group takes one cache line of many long rows, or else an even share of a few short ones.
        range.group[0] = range.items[0] >= WM_FDTD_LONG_ROW
                             ? WM_FDTD_LINE_SITES
                             : wm_divide_up(range.items[0], wm_divide_up(range.items[0], WIDEST_GROUP));
        range.group[1] = WM_MIN(GROUP_SIZE / range.group[0], range.items[1]);
        range.group[2] =
            WM_MIN(GROUP_SIZE / WM_MAX(range.group[0] * range.group[1], 1), WM_MIN(range.items[2], 64));
    }
    return range;
}

static wm_status update_fused(const wm_fdtd_part *part, const wm_fdtd_box *sites) {
    const int *all = part->layout->sites;
    const int ahead =
        part->tuning->ahead >= 0 ? part->tuning->ahead : WM_MIN(SITES_AHEAD / all[0], all[1] / 4);
    return WM_FDTD_LAUNCH(part, "update_fused", range_over(part, sites),
                          WM_VALUE("sites", sites, sizeof *sites),
                          WM_SIGNED("rows_ahead", WM_MIN(ahead, all[1] - 1)));
}

static wm_status update_electric(const wm_fdtd_part *part, const wm_fdtd_box *sites) {
    return WM_FDTD_LAUNCH(part, "update_electric", range_over(part, sites),
                          WM_VALUE("sites", sites, sizeof *sites));
}

static wm_status update_magnetic_planes(const wm_fdtd_part *part, const wm_fdtd_box *sites, int stride) {
    wm_range range = range_over(part, sites);
    const int outer = part->plan->grid.dimensions - 1;
    range.items[outer] = wm_divide_up(range.items[outer], (size_t)stride);
    return WM_FDTD_LAUNCH(part, "update_magnetic", range, WM_VALUE("sites", sites, sizeof *sites),
                          WM_SIGNED("stride", stride));
}

static wm_status update_magnetic(const wm_fdtd_part *part, const wm_fdtd_box *sites) {
    return update_magnetic_planes(part, sites, 1);
}

static wm_status sweep(const wm_fdtd_part *part, const wm_fdtd_box *magnetic, const wm_fdtd_box *electric) {
    const size_t count = wm_fdtd_box_count(magnetic);
    if (count == 0)
        return WM_OK;
    const int outer = part->plan->grid.dimensions - 1;
    const size_t planes = (size_t)(magnetic->end[outer] - magnetic->first[outer]);
    const size_t threads = wm_device_describe(part->device)->compute_units;
    const size_t slabs =
        WM_MAX(WM_MIN(threads > 1 ? SLABS_PER_THREAD * threads : 1, count / FEWEST_SLAB_SITES), 1);
    const int thickness = (int)wm_divide_up(planes, slabs);
    wm_fdtd_box seams = *magnetic;
    seams.first[outer] += thickness - 1;
    seams.end[outer]--;
    WM_TRY(update_magnetic_planes(part, &seams, thickness));

    const size_t row_bytes = (size_t)(part->layout->shape.cells.row * part->layout->lanes) * WM_COMPONENTS *
                             wm_type_size(part->plan->grid.precision);
    const size_t strip =
        part->tuning->strip > 0 ? (size_t)part->tuning->strip : WM_MAX(STRIP_BYTES / row_bytes, 4);
    const int electric_first[4] = {electric->first[0], electric->first[1], electric->first[2]};
    const wm_range range = {.items = {wm_divide_up(planes, (size_t)thickness)}, .group = {1}};
    return WM_FDTD_LAUNCH(part, "update_sweep", range, WM_VALUE("sites", magnetic, sizeof *magnetic),
                          WM_VALUE("electric_first", electric_first, sizeof electric_first),
                          WM_SIGNED("thickness", thickness), WM_UNSIGNED("strip", strip));
}

wm_status wm_fdtd_update_interior(const wm_fdtd_part *part) {
    const wm_fdtd_box magnetic = interior_sites(part->layout, 1), electric = interior_sites(part->layout, 2);
    if (part->tuning->fused)
        return update_fused(part, &electric);
    if (part->tuning->whole_rows && part->tuning->strip >= 0)
        return sweep(part, &magnetic, &electric);
    WM_TRY(update_magnetic(part, &magnetic));
    return update_electric(part, &electric);
}

static wm_status update_around(const wm_fdtd_part *part, int depth,
                               wm_status (*update)(const wm_fdtd_part *, const wm_fdtd_box *)) {
    const wm_fdtd_box interior = interior_sites(part->layout, depth);
    wm_fdtd_box rest = all_sites(part->layout);
    for (int axis = 2; axis >= 0; axis--) {
        wm_fdtd_box low = rest, high = rest;
        low.end[axis] = rest.first[axis] = interior.first[axis];
        high.first[axis] = rest.end[axis] = interior.end[axis];
        if (wm_fdtd_box_count(&low) > 0)
            WM_TRY(update(part, &low));
        if (wm_fdtd_box_count(&high) > 0)
            WM_TRY(update(part, &high));
    }
    return WM_OK;
}

wm_status wm_fdtd_update_shell(wm_fdtd_part *part) {
    if (!part->tuning->fused) {
        WM_TRY(update_around(part, 1, update_magnetic));
        return update_around(part, 2, update_electric);
    }
    WM_TRY(update_around(part, 2, update_fused));
    for (int index = 0; index < WM_FDTD_ARRAYS; index++)
        if (part->new_arrays[index]) {
            wm_buffer *old = part->arrays[index];
            part->arrays[index] = part->new_arrays[index];
            part->new_arrays[index] = old;
        }
    return WM_OK;
}

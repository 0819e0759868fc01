#include "engine/fdtd/monitors/waves/side.h"

#include "engine/fdtd/monitors/waves/plane.h"

// A body's bounds show a layer that is too thin for the survey, and the survey a surface that has no bounds.
static wm_status is_empty(const wm_fdtd_spectrum *spectrum, int normal, int from, int to, bool *empty) {
    const wm_fdtd_plan *plan = spectrum->plan;
    const wm_fdtd_geometry *scene = &plan->scenes[WM_FDTD_MAIN];
    const int first = WM_MIN(from, to), last = WM_MAX(from, to);
    const double low = wm_fdtd_position(&plan->grid, normal, first),
                 high = wm_fdtd_position(&plan->grid, normal, last);
    *empty = true;
    for (const wm_fdtd_solid *solid = scene->solids + 1; solid < scene->solids + scene->solid_count; solid++)
        *empty &= !(solid->shape.min[normal] > low && solid->shape.max[normal] < high);
    wm_fdtd_surroundings found = {0};
    for (int node = first + 1; *empty && node <= last; node += 2) {
        WM_TRY(wm_fdtd_plane_survey(plan, &spectrum->surfaces[WM_FDTD_OWN].span, normal,
                                    WM_MAX(WM_MIN(node, last - 1), 1), &found));
        *empty = !found.intruder[0];
    }
    return WM_OK;
}

wm_status wm_fdtd_leaving_way(const wm_fdtd_spectrum *spectrum, int normal, int *way) {
    const wm_fdtd_source *source = spectrum->sources->items;
    const wm_fdtd_axis *axis = &spectrum->plan->grid.axes[normal];
    const int node = (int)spectrum->surfaces[WM_FDTD_OWN].span.low[normal];
    const bool is_wave = wm_fdtd_source_is_wave(source->spec);
    const double start =
        (is_wave && source->spec->direction < 0 ? source->lit.high : source->lit.low)[normal];
    if (source->spec->kind == WM_SOURCE_PORT || !isfinite(start))
        return wm_refuse_at(spectrum->probe->region.where,
                            "'%s' needs a 'direction', +%c or -%c, in which its orders travel",
                            spectrum->probe->name, "xyz"[normal], "xyz"[normal]);
    *way = node > start ? 1 : -1;
    if (is_wave && *way != source->spec->direction)
        return WM_OK;
    const int end = *way > 0;
    bool empty_before = false, empty_beyond = axis->sides[end] == WM_FDTD_PML;
    WM_TRY(is_empty(spectrum, normal, (int)lround(start), node, &empty_before));
    if (empty_before && empty_beyond)
        WM_TRY(is_empty(spectrum, normal, node, end ? axis->cells - axis->layers[1] : axis->layers[0],
                        &empty_beyond));
    *way *= empty_before && !empty_beyond ? -1 : 1;
    return WM_OK;
}

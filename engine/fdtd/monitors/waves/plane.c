#include "engine/fdtd/monitors/waves/plane.h"

#include <stdio.h>

// On a wave's first node, H is the mean of a total and a scattered field.
static wm_status check_clear_of_waves(const wm_fdtd_spectrum *spectrum, int normal, int node) {
    const wm_fdtd_source *items = spectrum->sources->items;
    for (const wm_fdtd_source *source = items; source < items + spectrum->plan->fdtd->source_count; source++)
        if (wm_fdtd_source_is_wave(source->spec) &&
            (source->lit.low[normal] == node || source->lit.high[normal] == node))
            return wm_refuse_at(spectrum->probe->region.where,
                                "'%s' lies on the start of '%s'; move it at least 2 cells away",
                                spectrum->probe->name, source->spec->name);
    return WM_OK;
}

wm_status wm_fdtd_plane_lay(wm_fdtd_spectrum *spectrum, int normal) {
    wm_fdtd_plan *plan = spectrum->plan;
    const wm_fdtd_probe *probe = spectrum->probe;
    const wm_fdtd_axis *axis = &plan->grid.axes[normal];
    if (wm_fdtd_repeats(plan, normal))
        return wm_refuse_at(probe->region.where, "'%s' cannot lie across the periodic axis %c", probe->name,
                            "xyz"[normal]);
    const int lowest = axis->layers[0] + 1, highest = axis->cells - axis->layers[1] - 1;
    if (highest < lowest)
        return wm_refuse_at(probe->region.where, "'%s' needs a domain of at least 2 cells along %c",
                            probe->name, "xyz"[normal]);
    wm_fdtd_span span = wm_fdtd_span_of(&plan->grid, &probe->region, false);
    const int node = WM_MIN(WM_MAX((int)lround(span.low[normal]), lowest), highest);
    span.low[normal] = span.high[normal] = node;
    WM_TRY(check_clear_of_waves(spectrum, normal, node));
    return wm_fdtd_surface_lay(plan, probe, &span, normal, &spectrum->surfaces[WM_FDTD_OWN]);
}

wm_status wm_fdtd_plane_survey(const wm_fdtd_plan *plan, const wm_fdtd_span *span, int normal, int node,
                               wm_fdtd_surroundings *found) {
    wm_fdtd_box cells;
    for (int axis = 0; axis < 3; axis++) {
        cells.first[axis] = (int)span->low[axis];
        cells.end[axis] = WM_MAX((int)ceil(span->high[axis]), cells.first[axis] + 1);
    }
    WM_TRY(wm_fdtd_survey_plane(&plan->scenes[WM_FDTD_MAIN], normal, node, &cells, found));
    // The survey takes a design for its second material.
    const wm_fdtd_design *design = plan->fdtd->scene.design;
    bool meets = design != NULL;
    for (int axis = 0; meets && axis < wm_fdtd_axis_count(plan->grid.dimensions); axis++)
        meets = design->min[axis] <
                    wm_fdtd_position(&plan->grid, axis, axis == normal ? node + 0.49 : cells.end[axis]) &&
                design->max[axis] >
                    wm_fdtd_position(&plan->grid, axis, axis == normal ? node - 0.49 : cells.first[axis]);
    if (meets)
        snprintf(found->intruder, sizeof found->intruder, "the design '%s'", design->name);
    return WM_OK;
}

// The power that the sources put in, against which an antenna's gain is counted.
#include "engine/fdtd/monitors/field_map.h"
#include "engine/util/log.h"

// Each is an array of the checkpoint.
enum { MOST_CURRENTS = 1024 };

// A box has no face on a wall, so there a current may touch it.
static bool is_enclosed(const wm_fdtd_source *source, const wm_fdtd_spectrum *spectrum) {
    const wm_fdtd_grid *grid = &spectrum->plan->grid;
    const wm_fdtd_span *box = &spectrum->surfaces[WM_FDTD_OWN].span;
    bool within = true;
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++)
        within &=
            (box->low[axis] == 0 || source->lit.low[axis] >= box->low[axis] + 1) &&
            (box->high[axis] == grid->axes[axis].cells || source->lit.high[axis] <= box->high[axis] - 1);
    return within;
}

wm_status wm_fdtd_accepted_plan(wm_fdtd_spectrum *spectrum, bool *known) {
    wm_fdtd_plan *plan = spectrum->plan;
    const wm_fdtd_source *items = spectrum->sources->items;
    const size_t count = plan->fdtd->source_count;
    bool ports = true, currents = count <= MOST_CURRENTS;
    for (const wm_fdtd_source *source = items; source < items + count; source++) {
        ports &= source->spec->kind == WM_SOURCE_PORT;
        const bool is_current = source->type == &wm_fdtd_current_source,
                   within = is_current && is_enclosed(source, spectrum);
        if (is_current && !within)
            wm_warn(spectrum->probe->region.where,
                    "'%s' does not lie a cell or more within the box of '%s', which misses some or all of "
                    "its own radiation",
                    source->spec->name, spectrum->probe->name);
        currents &= within;
    }
    *known = ports || currents || wm_fdtd_only_source(spectrum, WM_SOURCE_MODE);
    if (!currents)
        return WM_OK;
    wm_fdtd_transform *transform = &spectrum->surfaces[WM_FDTD_AT_SOURCES].transform;
    WM_TRY(wm_fdtd_transform_plan(plan, spectrum->probe, transform));
    WM_TAKE(&plan->arena, transform->patches, count);
    for (const wm_fdtd_source *source = items; source < items + count; source++) {
        const int component = (int)source->spec->component;
        transform->patches[transform->patch_count++] =
            (wm_fdtd_patch){component, -1, wm_fdtd_cover(&plan->grid, component, &source->lit)};
    }
    return WM_OK;
}

// A current does the work -Re(E J*) / 2 in each unit of volume, and a magnetic one likewise.
static wm_status add_work(const wm_fdtd_spectrum *spectrum, size_t number, wm_arena *arena, double *watts) {
    const wm_fdtd_plan *plan = spectrum->plan;
    const wm_fdtd_grid *grid = &plan->grid;
    const wm_fdtd_probe *probe = spectrum->probe;
    const wm_fdtd_source *source = &spectrum->sources->items[number];
    const wm_fdtd_transform *transform = &spectrum->surfaces[WM_FDTD_AT_SOURCES].transform;
    const wm_fdtd_patch *patch = &transform->patches[number];
    double complex *values = NULL, *sums = NULL;
    WM_TRY(wm_fdtd_patch_gather(transform, number, arena, &values));
    WM_TAKE(arena, sums, probe->frequency_count);
    WM_FOR_EACH_INDEX(index, patch->box) {
        wm_fdtd_drive drive = {0};
        WM_TRY(source->type->drive(source, (wm_fdtd_visit){.component = patch->component}, index, &drive));
        double moment = drive.weights[0] * wm_fdtd_share_in_grid(grid, patch->component, index);
        for (int axis = 0; axis < 3; axis++)
            moment *= wm_fdtd_cell_width(grid, patch->component, axis, index[axis]);
        for (size_t frequency = 0; frequency < probe->frequency_count; frequency++)
            sums[frequency] += moment * *values++;
    }
    const double unit = wm_fdtd_unit_of(plan, patch->component) * (double)transform->stride * source->scale /
                        wm_fdtd_current_scale(grid, patch->component);
    for (size_t frequency = 0; frequency < probe->frequency_count; frequency++)
        watts[frequency] -=
            unit / 2 *
            creal(sums[frequency] * conj(wm_fdtd_waveform_spectrum(
                                        source->waveform, probe->frequencies[frequency], grid->time_step,
                                        patch->component < WM_HX ? 0.5 : 0, plan->context.clock->step)));
    return WM_OK;
}

wm_status wm_fdtd_accepted_power(const wm_fdtd_spectrum *spectrum, const double complex *drive,
                                 wm_arena *arena, double *watts) {
    const wm_fdtd_probe *probe = spectrum->probe;
    const wm_fdtd_sources *sources = spectrum->sources;
    const wm_fdtd_source *mode = wm_fdtd_only_source(spectrum, WM_SOURCE_MODE);
    for (size_t number = 0; number < spectrum->surfaces[WM_FDTD_AT_SOURCES].transform.patch_count; number++)
        WM_TRY(add_work(spectrum, number, arena, watts));
    if (sources->items->spec->kind == WM_SOURCE_PORT && sources->accepted_power)
        WM_TRY(sources->accepted_power(sources->accepted_context, probe->frequencies, probe->frequency_count,
                                       watts));
    for (size_t index = 0; index < probe->frequency_count; index++)
        watts[index] = mode ? mode->type->power(mode, probe->frequencies[index])
                            : watts[index] / wm_fdtd_squared(drive[index]);
    return WM_OK;
}

// Dipoles and sheets: currents that follow one signal. Column 0 drives H, and column 1 drives E.
#include "engine/fdtd/sources/source.h"

#include <math.h>

static bool is_flat(const wm_fdtd_source_case *spec, int axis) {
    return spec->region.min[axis] == spec->region.max[axis];
}

// A current is spread over one cell along each axis on which it is flat.
static wm_status plan_current(wm_fdtd_plan *plan, wm_fdtd_source *source) {
    const wm_fdtd_grid *grid = &plan->grid;
    source->column_count = 2;
    source->lit = wm_fdtd_span_of(grid, &source->spec->region, true);
    source->scale = wm_fdtd_current_scale(grid, (int)source->spec->component);
    for (int axis = 0; axis < grid->dimensions; axis++)
        source->scale /= is_flat(source->spec, axis) ? grid->axes[axis].spacing : 1;
    return WM_OK;
}

static bool cover_current(const wm_fdtd_source *source, int component, size_t number, wm_fdtd_box *box) {
    *box = wm_fdtd_cover(&source->plan->grid, component, &source->lit);
    return number == 0 && component == (int)source->spec->component;
}

static wm_status drive_current(const wm_fdtd_source *source, wm_fdtd_visit visit, const int index[3],
                               wm_fdtd_drive *drive) {
    const int component = visit.component;
    const wm_fdtd_grid *grid = &source->plan->grid;
    const wm_fdtd_source_case *spec = source->spec;
    double density = wm_fdtd_span_weight(grid, component, index, &source->lit), point[3] = {0};
    if (density == 0)
        return WM_OK;
    density /= wm_fdtd_share_in_grid(grid, component, index);
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++) {
        const double coordinate = index[axis] + wm_fdtd_stagger(grid, component, axis);
        point[axis] = wm_fdtd_position(grid, axis,
                                       fmin(fmax(coordinate, source->lit.low[axis]), source->lit.high[axis]));
        if (is_flat(spec, axis))
            density *= grid->axes[axis].spacing / wm_fdtd_width(grid, axis, coordinate);
    }
    density *= spec->profile ? wm_expression_value(spec->profile, point, 0) : 1;
    if (!isfinite(density))
        return wm_refuse_at(spec->where, "the profile of '%s' is not a finite number at (%g, %g, %g) m",
                            spec->name, point[0], point[1], point[2]);
    wm_fdtd_drive_add(drive, component < WM_HX, density);
    return WM_OK;
}

static void fill_current(const wm_fdtd_source *source, int64_t step, double scale, double *columns) {
    const int electric = source->spec->component < WM_HX;
    columns[electric] = scale * wm_fdtd_waveform_value(source->waveform, ((double)step + 0.5 * electric) *
                                                                             source->plan->grid.time_step);
}

const wm_fdtd_source_type wm_fdtd_current_source = {
    .plan = plan_current, .cover = cover_current, .drive = drive_current, .fill = fill_current};

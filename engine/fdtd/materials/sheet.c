// Which edges of the grid a sheet holds.
#include "engine/fdtd/materials/geometry.h"
#include "engine/util/log.h"

#include <math.h>

// In cells: how far beside an edge a perfect conductor is looked for, and the middle of a lossy half cell.
static const double nudge = 1e-3, quarter = 0.25;

// A shape may begin or end in the sheet's plane.
static bool is_in_outline(const wm_fdtd_grid *grid, const wm_fdtd_sheet *sheet, const double coordinates[3]) {
    double point[3] = {0};
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++)
        point[axis] = wm_fdtd_fold(grid, axis, wm_fdtd_position(grid, axis, coordinates[axis]));
    for (int side = -1; side <= 1; side += 2) {
        point[sheet->axis] = sheet->region.min[sheet->axis] + side * 1e-6 * grid->axes[sheet->axis].spacing;
        if (wm_shape_contains(sheet->outline, point))
            return true;
    }
    return false;
}

double wm_fdtd_sheet_share(const wm_fdtd_grid *grid, const wm_fdtd_laid_sheet *laid, int component,
                           const int index[3], int side) {
    const wm_fdtd_sheet *sheet = laid->sheet;
    const int normal = sheet->axis, across = 3 - normal - component;
    if (component == normal)
        return 0;
    double at[3] = {index[0], index[1], index[2]}, part = 0.5;
    at[component] += wm_fdtd_stagger(grid, component, component);
    if (across < grid->dimensions) {
        const int cells = grid->axes[across].cells;
        at[across] += (side ? 1 : -1) * (sheet->conductance > 0 ? quarter : nudge);
        at[across] += at[across] < 0 && wm_fdtd_is_periodic(grid, across) ? cells : 0;
        if (at[across] < 0 || at[across] > cells)
            return 0;
        part = wm_fdtd_width(grid, across, floor(at[across]) + 0.5) / 2 /
               wm_fdtd_node_width(grid, across, index[across]);
    }
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++)
        if (axis != normal &&
            (at[axis] < laid->low[axis] - 2 * nudge || at[axis] > laid->high[axis] + 2 * nudge))
            return 0;
    if (sheet->outline && !is_in_outline(grid, sheet, at))
        return 0;
    return part / wm_fdtd_node_width(grid, normal, index[normal]);
}

static bool holds_an_edge(const wm_fdtd_grid *grid, const wm_fdtd_laid_sheet *laid) {
    WM_FOR_EACH_INDEX(index, laid->cells) {
        for (int choice = 0; choice < 6; choice++)
            if (wm_fdtd_sheet_share(grid, laid, choice / 2, index, choice % 2) > 0)
                return true;
    }
    return false;
}

void wm_fdtd_sheet_lay(const wm_fdtd_grid *grid, const wm_fdtd_sheet *sheet, wm_fdtd_laid_sheet *laid) {
    *laid = (wm_fdtd_laid_sheet){.sheet = sheet};
    for (int axis = 0; axis < 3; axis++) {
        const bool in_plane = axis != sheet->axis;
        int first = laid->low[axis] = wm_fdtd_nearest_node(grid, axis, sheet->region.min[axis], in_plane);
        int last = laid->high[axis] = wm_fdtd_nearest_node(grid, axis, sheet->region.max[axis], in_plane);
        if (in_plane && sheet->outline) {
            first = WM_MAX(first, wm_fdtd_nearest_node(grid, axis, sheet->outline->min[axis], true) - 1);
            last = WM_MIN(last, wm_fdtd_nearest_node(grid, axis, sheet->outline->max[axis], true) + 1);
        }
        if (wm_fdtd_is_periodic(grid, axis) && last == grid->axes[axis].cells) {
            first = 0;
            last = in_plane ? last : 0;
        }
        laid->cells.first[axis] = first;
        laid->cells.end[axis] = last + 1;
    }
    if (!holds_an_edge(grid, laid))
        wm_warn(sheet->where,
                "sheet '%s' has no part in the grid: it misses its plane, or is smaller than a cell",
                sheet->name);
}

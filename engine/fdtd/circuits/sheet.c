// Which edges of the grid a sheet holds.
#include "engine/fdtd/circuits/subcell.h"
#include "engine/util/log.h"

#include <math.h>

// In cells: how far beside an edge a perfect conductor is looked for, and the middle of a lossy half cell.
static const double nudge = WM_FDTD_NUDGE, quarter = 0.25;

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
    if (component == normal || index[normal] != wm_fdtd_wrap(grid, normal, laid->low[normal]))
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

wm_fdtd_skin wm_fdtd_skin_of_sheet(const wm_fdtd_sheet *sheet) {
    return (wm_fdtd_skin){sheet->thickness > 0 ? sheet->conductance / sheet->thickness : 0,
                          sheet->permeability, sheet->thickness, WM_FDTD_SHEET_LAG, 0};
}

// A face in the sheet's plane that lies beyond a rim has the end of the sheet, between two corners.
static double rim_density(const wm_fdtd_grid *grid, const wm_fdtd_laid_sheet *laid, const int index[3]) {
    const int normal = laid->sheet->axis;
    double density = 0;
    for (int side = 0; side < 4; side++) {
        const int along = (normal + 1 + side / 2) % 3, across = 3 - normal - along, far = side % 2;
        int edge[3] = {index[0], index[1], index[2]};
        edge[across] = wm_fdtd_wrap(grid, across, index[across] + far);
        if (across >= grid->dimensions || wm_fdtd_sheet_share(grid, laid, along, edge, far) == 0 ||
            wm_fdtd_sheet_share(grid, laid, along, edge, !far) > 0)
            continue;
        const double width = wm_fdtd_width(grid, across, index[across] + 0.5),
                     height = wm_fdtd_width(grid, normal, index[normal]);
        density += (1 + 2 * WM_FDTD_RIM_WEIGHT) / width +
                   wm_fdtd_rim_density(1, width, height, fmin(laid->sheet->thickness, height / 2));
    }
    return density;
}

wm_fdtd_lining wm_fdtd_sheet_wall(const wm_fdtd_grid *grid, const wm_fdtd_laid_sheet *laid, int component,
                                  const int index[3]) {
    const int normal = laid->sheet->axis, along = 3 - normal - component % 3;
    double density = component % 3 == normal ? rim_density(grid, laid, index) : 0;
    for (int step = 0; component % 3 != normal && step < 2; step++) {
        int edge[3] = {index[0], index[1], index[2]};
        edge[normal] = wm_fdtd_wrap(grid, normal, index[normal] + step);
        const int across = component % 3;
        const bool low = wm_fdtd_sheet_share(grid, laid, along, edge, 0) > 0,
                   high = wm_fdtd_sheet_share(grid, laid, along, edge, 1) > 0,
                   is_rim = low != high && (wm_fdtd_is_periodic(grid, across) ||
                                            (edge[across] > 0 && edge[across] < grid->axes[across].cells));
        if (low || high)
            density += (1 + is_rim * WM_FDTD_RIM_WEIGHT) / wm_fdtd_width(grid, normal, index[normal] + 0.5);
    }
    return (wm_fdtd_lining){density > 0 ? laid->skin : NULL, density};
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
        first -= sheet->thickness > 0;
        if (wm_fdtd_is_periodic(grid, axis) && (first < 0 || last == grid->axes[axis].cells)) {
            first = 0;
            last = in_plane || sheet->thickness > 0 ? grid->axes[axis].cells : 0;
        }
        laid->cells.first[axis] = first;
        laid->cells.end[axis] = last + 1;
    }
    if (!holds_an_edge(grid, laid))
        wm_warn(sheet->where,
                "sheet '%s' has no part in the grid: it misses its plane, or is smaller than a cell",
                sheet->name);
}

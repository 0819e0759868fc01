#include "engine/fdtd/materials/trace.h"

#include "engine/geometry/chord.h"

#include <math.h>
#include <string.h>

// So many stretches of a line are kept for conductors.
enum { RESERVED_STRETCHES = 6 };
static const double shortest = 1e-12;

void wm_fdtd_split_at(wm_fdtd_splits *list, double place) {
    int slot = 0;
    while (slot < list->count && list->at[slot] < place - list->slack)
        slot++;
    if (slot == 0 || slot == list->count || list->at[slot] < place + list->slack ||
        list->count == WM_FDTD_MOST_SPLITS)
        return;
    memmove(list->at + slot + 1, list->at + slot, (size_t)(list->count++ - slot) * sizeof(double));
    list->at[slot] = place;
}

wm_point wm_fdtd_position_of(const wm_fdtd_grid *grid, wm_point point, wm_point anchor) {
    wm_point position = {0};
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++) {
        const double cells = grid->axes[axis].cells,
                     periods = wm_fdtd_is_periodic(grid, axis) ? floor(anchor.at[axis] / cells) : 0;
        position.at[axis] =
            wm_fdtd_fold(grid, axis, wm_fdtd_position(grid, axis, point.at[axis] - periods * cells));
    }
    return position;
}

int wm_fdtd_solid_in(const wm_fdtd_view *view, wm_point point) {
    return wm_fdtd_solid_at(view->geometry, view->overlay,
                            wm_fdtd_position_of(view->geometry->grid, point, point).at);
}

static wm_bounds bounds_around(const wm_fdtd_grid *grid, wm_point centre, double reach) {
    wm_bounds cell = {0};
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++) {
        const double low = centre.at[axis] - reach, high = centre.at[axis] + reach;
        const bool wraps = wm_fdtd_is_periodic(grid, axis) && (low < 0 || high > grid->axes[axis].cells);
        cell.min[axis] = wraps ? -INFINITY : wm_fdtd_position(grid, axis, low);
        cell.max[axis] = wraps ? INFINITY : wm_fdtd_position(grid, axis, high);
        wm_fdtd_clip(&grid->axes[axis], &cell.min[axis], &cell.max[axis]);
    }
    return cell;
}

void wm_fdtd_narrow_to_point(const wm_fdtd_view *view, wm_point centre, double reach,
                             wm_fdtd_overlay *narrow) {
    const wm_bounds cell = bounds_around(view->geometry->grid, centre, reach);
    wm_fdtd_narrow(view->geometry, view->overlay, &cell, true, narrow);
}

int wm_fdtd_only_solid(const wm_fdtd_view *view, wm_point centre, double reach) {
    const wm_bounds cell = bounds_around(view->geometry->grid, centre, reach);
    for (int index = view->overlay->count - 1; index >= 0; index--) {
        const int solid = view->overlay->cutting[index];
        const wm_cover cover = wm_shape_trimmed_cover(&view->geometry->solids[solid].shape, &cell);
        if (cover != WM_COVER_NONE)
            return cover == WM_COVER_ALL && view->geometry->solids[solid].first_part == 0 ? solid : -1;
    }
    return view->overlay->base;
}

// Positions are linear between the domain's ends, and on a graded axis between the nodes.
static void split_where_bent(const wm_fdtd_grid *grid, wm_point start, wm_point end, wm_fdtd_splits *list) {
    for (int direction = 0; direction < wm_fdtd_axis_count(grid->dimensions); direction++) {
        const wm_fdtd_axis *axis = &grid->axes[direction];
        const double from = start.at[direction], to = end.at[direction];
        if (from == to)
            continue;
        wm_fdtd_split_at(list, (wm_fdtd_coordinate(grid, direction, axis->min) - from) / (to - from));
        wm_fdtd_split_at(list, (wm_fdtd_coordinate(grid, direction, axis->max) - from) / (to - from));
        for (int node = (int)ceil(fmin(from, to)); node < fmax(from, to); node++)
            if (axis->nodes || (wm_fdtd_is_periodic(grid, direction) && node % axis->cells == 0))
                wm_fdtd_split_at(list, (node - from) / (to - from));
    }
}

static void extend(const wm_fdtd_view *view, wm_fdtd_trace *trace, int solid, double to) {
    const int last = trace->count - 1;
    if (last < 0 ||
        (trace->stretches[last].solid != solid && trace->count < WM_FDTD_MOST_STRETCHES &&
         (trace->count < WM_FDTD_MOST_STRETCHES - RESERVED_STRETCHES ||
          wm_fdtd_is_opaque(view, solid) != wm_fdtd_is_opaque(view, trace->stretches[last].solid))))
        trace->stretches[trace->count++] =
            (struct wm_fdtd_stretch){last < 0 ? 0 : trace->stretches[last].to, to, solid};
    trace->stretches[trace->count - 1].to = to;
}

static void split_at_surface(const wm_shape *shape, const double from[3], const double to[3], bool finds_all,
                             wm_fdtd_splits *list) {
    if (!shape->is_blocky || shape->condition) {
        double shares[WM_MOST_CROSSINGS];
        for (int count = wm_shape_crossings(shape, from, to, finds_all, shares); count > 0; count--)
            wm_fdtd_split_at(list, shares[count - 1]);
        return;
    }
    for (int axis = 0; axis < shape->dimensions; axis++) {
        const double end = fmax(from[axis], to[axis]);
        for (double face = fmin(from[axis], to[axis]);
             face < end && (face = wm_shape_next_face(shape, axis, face)) < end;)
            wm_fdtd_split_at(list, (face - from[axis]) / (to[axis] - from[axis]));
    }
}

void wm_fdtd_trace_line(const wm_fdtd_view *view, wm_point start, wm_point end, wm_fdtd_trace *trace) {
    const wm_fdtd_geometry *geometry = view->geometry;
    // A wall that is missed would leak.
    const bool shields = wm_fdtd_holds_conductor(geometry, view->overlay);
    wm_fdtd_splits pieces, surfaces;
    wm_fdtd_splits_open(0, 1, shortest, &pieces);
    split_where_bent(geometry->grid, start, end, &pieces);
    trace->count = 0;
    for (const double *piece = pieces.at; piece + 1 < pieces.at + pieces.count; piece++) {
        const wm_point middle = wm_point_between(start.at, end.at, (piece[0] + piece[1]) / 2),
                       from = wm_fdtd_position_of(geometry->grid,
                                                  wm_point_between(start.at, end.at, piece[0]), middle),
                       to = wm_fdtd_position_of(geometry->grid, wm_point_between(start.at, end.at, piece[1]),
                                                middle);
        wm_fdtd_splits_open(0, 1, shortest, &surfaces);
        for (int index = view->overlay->count - 1; index >= 0; index--)
            split_at_surface(&geometry->solids[view->overlay->cutting[index]].shape, from.at, to.at, shields,
                             &surfaces);
        for (const double *part = surfaces.at; part + 1 < surfaces.at + surfaces.count; part++)
            extend(view, trace,
                   wm_fdtd_solid_at(geometry, view->overlay,
                                    wm_point_between(from.at, to.at, (part[0] + part[1]) / 2).at),
                   piece[0] + part[1] * (piece[1] - piece[0]));
    }
}

wm_fdtd_obstacle wm_fdtd_obstacle_between(const wm_fdtd_view *view, wm_point start, wm_point end) {
    wm_fdtd_obstacle obstacle = {1, 0, -1};
    wm_fdtd_trace trace;
    wm_fdtd_trace_line(view, start, end, &trace);
    WM_FOR_EACH_STRETCH(stretch, &trace) {
        if (!wm_fdtd_is_opaque(view, stretch->solid))
            continue;
        if (obstacle.solid < 0)
            obstacle = (wm_fdtd_obstacle){stretch->from, 0, stretch->solid};
        obstacle.to = stretch->to;
    }
    return obstacle;
}

// What the lines hold varies smoothly, except where a surface crosses one of the two sides that they join.
void wm_fdtd_face_lines_of(const wm_fdtd_view *view, wm_point corner, int along, int across,
                           wm_fdtd_face_lines *lines) {
    lines->count = 1;
    lines->places[0] = 0.5;
    lines->weights[0] = 1;
    if (across >= view->geometry->grid->dimensions)
        return;
    wm_fdtd_splits parts;
    wm_fdtd_splits_open(0, 1, shortest, &parts);
    for (int side = 0; side < 2; side++) {
        const wm_point start = wm_fdtd_moved(corner, along, side ? 1 - 2 * WM_FDTD_NUDGE : 2 * WM_FDTD_NUDGE);
        wm_fdtd_trace trace;
        wm_fdtd_trace_line(view, start, wm_fdtd_moved(start, across, 1), &trace);
        WM_FOR_EACH_STRETCH(stretch, &trace) {
            wm_fdtd_split_at(&parts, stretch->to);
        }
    }
    lines->count = 2 * (parts.count - 1);
    for (int line = 0; line < lines->count; line++) {
        const double from = parts.at[line / 2], half = (parts.at[line / 2 + 1] - from) / 2;
        lines->places[line] = from + half * (1 + (line % 2 ? 1 : -1) / sqrt(3));
        lines->weights[line] = half;
    }
}

double wm_fdtd_share_under_plane(const double spans[3], double depth) {
    const double longest = fmax(spans[0], fmax(spans[1], spans[2]));
    double kept[3], reach = 0, scale = 1, sum = 0;
    int count = 0;
    for (int axis = 0; axis < 3; axis++)
        if (spans[axis] > 1e-4 * longest) {
            kept[count++] = spans[axis];
            reach += spans[axis] / 2;
            scale *= spans[axis] * count;
        }
    if (fabs(depth) >= reach)
        return depth > 0;
    // The corners under the plane cut off simplices, which count with alternating signs.
    for (int corner = 0; corner < 1 << count; corner++) {
        double height = depth + reach, term = 1;
        for (int axis = 0; axis < count; axis++)
            if (corner >> axis & 1) {
                height -= kept[axis];
                term = -term;
            }
        for (int power = 0; power < count; power++)
            term *= WM_MAX(height, 0);
        sum += term;
    }
    return fmin(fmax(sum / scale, 0), 1);
}

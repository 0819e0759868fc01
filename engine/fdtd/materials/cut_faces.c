// How much of each face conductors leave open, how much wall it has, and what keeps small faces stable.
#include "engine/fdtd/materials/cuts.h"

#include <math.h>

// In cells: the offset and the reach of the lines that find a wall's slope.
static const double slope_offset = 0.01, slope_reach = 0.25;

typedef struct survey {
    const wm_fdtd_view *view;
    int normal;
    wm_point corner;
    wm_fdtd_node nodes[2][2]; // by their steps along the next axis and the previous one
    bool has_moved_node, may_have_rim;
    int directions; // along which lines run: in 2-D those along z would only repeat the others
    double area;
    wm_fdtd_lining wall;
} survey;

// The line enters a conductor at `hit`, going along `axis` with `sign`. Gives how fast that place changes
// sideways. Of the two sides the flatter counts, so that a corner beside it does not.
static double slope_of(const wm_fdtd_view *view, wm_point hit, int axis, int sign, int aside) {
    const wm_fdtd_grid *grid = view->geometry->grid;
    if (aside >= grid->dimensions)
        return 0;
    double least = slope_reach;
    for (int side = -1; side <= 1; side += 2) {
        const wm_point beside = wm_fdtd_moved(hit, aside, side * slope_offset);
        wm_fdtd_trace trace;
        wm_fdtd_trace_line(view, wm_fdtd_moved(beside, axis, -sign * slope_reach),
                           wm_fdtd_moved(beside, axis, sign * slope_reach), &trace);
        WM_FOR_EACH_STRETCH(stretch, &trace) {
            if (stretch > trace.stretches && wm_fdtd_is_opaque(view, stretch->solid) &&
                !wm_fdtd_is_opaque(view, stretch[-1].solid))
                least = fmin(least, fabs(2 * stretch->from - 1) * slope_reach);
        }
    }
    return least / slope_offset * wm_fdtd_width(grid, axis, floor(hit.at[axis]) + 0.5) /
           wm_fdtd_width(grid, aside, floor(hit.at[aside]) + 0.5);
}

// How far the conductor at a point goes on along an axis, in cells; infinite beyond `reach`.
static double run_from(const wm_fdtd_view *view, wm_point point, int axis, double reach) {
    wm_fdtd_trace trace;
    wm_fdtd_trace_line(view, point, wm_fdtd_moved(point, axis, reach), &trace);
    WM_FOR_EACH_STRETCH(stretch, &trace) {
        if (!wm_fdtd_is_opaque(view, stretch->solid))
            return stretch->from * fabs(reach);
    }
    return INFINITY;
}

// Where a wall across the face ends sharply within a cell, or belongs to a thin plate.
static double corner_density(const survey *face, wm_point hit, int along, int sign, double open) {
    const wm_fdtd_view *view = face->view;
    const wm_fdtd_grid *grid = view->geometry->grid;
    const int normal = face->normal;
    const double inset = fmin(run_from(view, wm_fdtd_moved(hit, along, sign * 1e-6), along, sign) / 3,
                              WM_FDTD_NUDGE),
                 width = wm_fdtd_width(grid, along, face->corner.at[along] + 0.5),
                 node = round(hit.at[normal]), height = wm_fdtd_width(grid, normal, node);
    double density = 0, thickness = 0;
    for (int way = -1; way <= 1; way += 2) {
        const double reach = way * fmin(fmax(1.1, width / height), WM_FDTD_OVERHANG),
                     run = run_from(view, wm_fdtd_moved(hit, along, sign * inset), normal, reach),
                     deeper = run_from(view, wm_fdtd_moved(hit, along, 2 * sign * inset), normal, reach),
                     end = run + way * (hit.at[normal] - node);
        const bool is_sharp = deeper - run < inset;
        thickness += is_sharp ? way * wm_fdtd_length(grid, normal, node, node + way * end) : INFINITY;
        density += is_sharp && end < 1 - WM_FDTD_NUDGE ? wm_fdtd_corner_weight(open, end) / width : 0;
    }
    return density +
           (thickness > 0 && thickness < width ? wm_fdtd_rim_density(open, width, height, thickness) : 0);
}

// Lines along both axes of the face meet the same wall, and share it as the squares of its normal. Gives this
// line's share. A lossy wall counts with its area in the cell-thick slab around the face.
static double meet_wall(survey *face, wm_point hit, int along, int sign, int solid, double weight) {
    const wm_fdtd_grid *grid = face->view->geometry->grid;
    const double within = slope_of(face->view, hit, along, sign, 3 - along - face->normal),
                 share = 1 / (1 + within * within);
    const wm_fdtd_skin *skin = face->view->geometry->solids[solid].skin;
    if (skin) {
        const double out = slope_of(face->view, hit, along, sign, face->normal),
                     start = face->corner.at[along],
                     open = fmin(sign > 0 ? hit.at[along] - start : start + 1 - hit.at[along], 1);
        double density = sqrt(1 + within * within + out * out) / wm_fdtd_width(grid, along, start + 0.5);
        if (out < slope_offset && face->normal < grid->dimensions)
            density += sqrt(1 + within * within) * corner_density(face, hit, along, sign, open);
        wm_fdtd_lining_add(&face->wall, (wm_fdtd_lining){skin, weight * share * density});
    }
    return share;
}

// A wall on the face's side belongs to it, as do the nodes there.
static void follow_line(survey *face, wm_point start, int along, double weight) {
    const wm_fdtd_view *view = face->view;
    const double length = 1 + 2 * WM_FDTD_NUDGE;
    start.at[along] -= WM_FDTD_NUDGE;
    wm_fdtd_trace trace;
    wm_fdtd_trace_line(view, start, wm_fdtd_moved(start, along, length), &trace);
    WM_FOR_EACH_STRETCH(stretch, &trace) {
        const double ends[2] = {stretch->from * length - WM_FDTD_NUDGE, stretch->to * length - WM_FDTD_NUDGE};
        if (wm_fdtd_is_opaque(view, stretch->solid) || ends[1] < WM_FDTD_NUDGE || ends[0] > 1 - WM_FDTD_NUDGE)
            continue;
        face->area += weight * (fmin(ends[1], 1) - fmax(ends[0], 0)) / face->directions;
        for (int sign = -1; sign <= 1; sign += 2) {
            const ptrdiff_t next = stretch - trace.stretches + sign;
            if (next >= 0 && next < trace.count && view->geometry->solids[stretch[sign].solid].skin)
                meet_wall(face, wm_fdtd_moved(start, along, ends[sign > 0] + WM_FDTD_NUDGE), along, sign,
                          stretch[sign].solid, weight);
        }
    }
}

static bool is_free(const survey *face, int along, int step, int step_across) {
    const bool is_next = along == (face->normal + 1) % 3;
    return face->nodes[is_next ? step : step_across][is_next ? step_across : step].conductor < 0;
}

// Whether a free node sees this place on the side where the lines begin, or on that where they end.
static bool is_served(const survey *face, int along, int side, double place) {
    const int across = 3 - along - face->normal;
    const wm_point first = wm_fdtd_moved(face->corner, along, side);
    for (int end = 0; end < 2; end++)
        if (is_free(face, along, side, end) &&
            wm_fdtd_obstacle_between(face->view, wm_fdtd_moved(first, across, end),
                                     wm_fdtd_moved(first, across, place))
                    .solid < 0)
            return true;
    return false;
}

// Beside a thin wall a face has only the side of its free nodes. The last such face in a row also has what
// lies between it and the wall, so that no area is lost.
static void follow_line_to_wall(survey *face, int along, double place, double weight) {
    const wm_fdtd_grid *grid = face->view->geometry->grid;
    double open = 0;
    for (int side = 0; side < 2; side++) {
        if (!is_served(face, along, side, place))
            continue;
        const int sign = side ? -1 : 1;
        const bool is_last = !is_free(face, along, !side, 0) && !is_free(face, along, !side, 1);
        const double reach = 1 + (is_last ? WM_FDTD_OVERHANG : 0);
        const wm_point start =
            wm_fdtd_moved(wm_fdtd_moved(face->corner, along, side), 3 - along - face->normal, place);
        const wm_fdtd_obstacle wall =
            wm_fdtd_obstacle_between(face->view, start, wm_fdtd_moved(start, along, sign * reach));
        const double cells = wall.from * reach, from = start.at[along];
        open += fmin(cells, 1);
        const bool grazes =
            is_last && is_free(face, along, side, 0) && is_free(face, along, side, 1) && !face->may_have_rim;
        if (wall.solid < 0 && !grazes)
            continue;
        const double share = wall.solid < 0 ? 1
                                            : meet_wall(face, wm_fdtd_moved(start, along, sign * cells),
                                                        along, sign, wall.solid, weight);
        face->area += weight * share *
                      wm_fdtd_length(grid, along, from + sign, from + sign * fmax(cells, 1)) /
                      wm_fdtd_length(grid, along, from, from + sign);
    }
    face->area += weight * fmin(open, 1) / face->directions;
}

static void measure(survey *face) {
    const int dimensions = face->view->geometry->grid->dimensions;
    face->directions = dimensions - (face->normal < dimensions);
    for (int turn = 1; turn <= 2; turn++) {
        const int along = (face->normal + turn) % 3, across = 3 - along - face->normal;
        if (along >= dimensions)
            continue;
        wm_fdtd_face_lines lines;
        wm_fdtd_face_lines_of(face->view, face->corner, along, across, &lines);
        for (int line = 0; line < lines.count; line++)
            if (face->has_moved_node)
                follow_line_to_wall(face, along, lines.places[line], lines.weights[line]);
            else
                follow_line(face, wm_fdtd_moved(face->corner, across, lines.places[line]), along,
                            lines.weights[line]);
    }
}

// Edges 0 and 1 of a face lie along the next axis, and 2 and 3 along the previous one.
static int axis_of_edge(int normal, int edge) {
    return (normal + 1 + edge / 2) % 3;
}

// The leapfrog is stable if the magnetic energy that any E makes in a step is below four times its own. Share
// each edge's energy among its four faces, as the inverse squares of their widths from it. By Cauchy and
// Schwarz it is then enough that each face's area is at least the sum of this times its edges' open lengths.
// That sum is at most 2 WM_FDTD_CUT_STEP^2 for whole edges, so a whole face always has enough.
static double area_needed(const wm_fdtd_grid *grid, int axis, const int index[3]) {
    double around = 0, fastest = 0;
    for (int other = 0; other < wm_fdtd_axis_count(grid->dimensions); other++) {
        fastest += 1 / (grid->axes[other].spacing * grid->axes[other].spacing);
        if (other != axis)
            around += 2 / (wm_fdtd_width(grid, other, index[other] - 0.5) *
                           wm_fdtd_width(grid, other, index[other] + 0.5));
    }
    return WM_FDTD_CUT_STEP * WM_FDTD_CUT_STEP * around / (4 * fastest);
}

static void find_corners(survey *face, const int index[3]) {
    int side = 0;
    for (int corner = 0; corner < 4; corner++) {
        const wm_fdtd_index next = wm_fdtd_stepped(index, (face->normal + 1) % 3, corner / 2);
        const wm_fdtd_node node = face->nodes[corner / 2][corner % 2] =
            wm_fdtd_node_at(face->view, wm_fdtd_stepped(next.at, (face->normal + 2) % 3, corner % 2).at);
        face->has_moved_node |= node.is_moved;
        face->may_have_rim |= node.is_moved && node.may_be_rim;
        side += node.side[face->normal];
    }
    face->corner =
        wm_fdtd_moved(wm_fdtd_point_of(index), face->normal, WM_FDTD_NUDGE * ((side > 0) - (side < 0)));
}

// A face between a wall and a parallel edge is best kept stable by that edge. E is nearly 0 there, so the
// edge may count as shorter with an error of third order.
static void shorten_long_edge(const double lengths[4], const double needs[4], wm_fdtd_answer *face) {
    for (int edge = 0; edge < 4 && face->needed > face->cut.share; edge++) {
        const double others = face->needed - needs[edge];
        if (lengths[edge] != 1 || lengths[edge ^ 1] != 0 || others >= face->cut.share ||
            fabs(lengths[edge ^ 2] - lengths[edge ^ 3]) > WM_FDTD_NUDGE)
            continue;
        face->long_edge = edge;
        face->most_length = (face->cut.share - others) / needs[edge];
        face->needed = face->cut.share;
    }
}

static wm_fdtd_answer find_face(const wm_fdtd_view *view, int normal, const int index[3]) {
    const wm_fdtd_grid *grid = view->geometry->grid;
    wm_fdtd_answer answer = {.cut = {.share = 1}, .long_edge = -1};
    double lengths[4], needs[4], rim = 0;
    bool is_whole = true;
    for (int edge = 0; edge < 4; edge++) {
        const int axis = axis_of_edge(normal, edge), across = 3 - normal - axis;
        const wm_fdtd_index start = wm_fdtd_stepped(index, across, edge % 2);
        const double length = wm_fdtd_open_edge(view, axis, start.at).share;
        is_whole &= length == 1;
        rim += lengths[edge] = across < grid->dimensions ? length : 0;
        answer.needed += needs[edge] = lengths[edge] * area_needed(grid, axis, start.at);
    }
    survey face = {.view = view, .normal = normal};
    find_corners(&face, index);
    if (rim == 0 || (is_whole && !face.has_moved_node))
        return answer;
    measure(&face);
    answer.cut.share = fabs(face.area - 1) < 2 * WM_FDTD_NUDGE ? 1 : face.area;
    answer.cut.wall = face.wall;
    shorten_long_edge(lengths, needs, &answer);
    for (int edge = 0; edge < 4; edge++)
        answer.asked[edge] = fmax(answer.needed - answer.cut.share, 0) * lengths[edge] / rim;
    return answer;
}

static bool has_face(const wm_fdtd_grid *grid, int across, int index) {
    return across < grid->dimensions &&
           (wm_fdtd_is_periodic(grid, across) || (index >= 0 && index < grid->axes[across].cells));
}

wm_fdtd_cut wm_fdtd_cut_edge(const wm_fdtd_view *view, int axis, const int index[3]) {
    wm_fdtd_cut cut = wm_fdtd_open_edge(view, axis, index);
    for (int side = 0, count = cut.share == 1 ? 4 : 0; side < count; side++) {
        const int across = (axis + 1 + side / 2) % 3, normal = 3 - axis - across;
        const wm_fdtd_index start = wm_fdtd_stepped(index, across, -(side % 2));
        if (!has_face(view->geometry->grid, across, start.at[across]))
            continue;
        const wm_fdtd_answer face = wm_fdtd_ask(view, WM_HX + normal, start.at, find_face);
        if (face.long_edge == 2 * (axis_of_edge(normal, 0) != axis) + side % 2)
            cut.share = fmin(cut.share, face.most_length);
    }
    return cut;
}

// Any other face that is too small borrows from those beyond its open edges. They have nearly the same H, so
// the energy stays right to second order, which it would not if the face merely grew.
wm_fdtd_cut wm_fdtd_cut_face(const wm_fdtd_view *view, int axis, const int index[3]) {
    const wm_fdtd_grid *grid = view->geometry->grid;
    wm_fdtd_answer own = wm_fdtd_ask(view, WM_HX + axis, index, find_face);
    for (int edge = 0; edge < 4; edge++) {
        const int across = 3 - axis - axis_of_edge(axis, edge);
        const wm_fdtd_index next = wm_fdtd_stepped(index, across, edge % 2 ? 1 : -1);
        if (has_face(grid, across, next.at[across]))
            own.cut.share -= wm_fdtd_ask(view, WM_HX + axis, next.at, find_face).asked[edge ^ 1] *
                             wm_fdtd_width(grid, across, next.at[across] + 0.5) /
                             wm_fdtd_width(grid, across, index[across] + 0.5);
    }
    own.cut.share = fmax(own.cut.share, own.needed);
    return own.cut;
}

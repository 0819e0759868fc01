// Which nodes conductors ground, and how much of each edge they leave open.
#include "engine/fdtd/materials/cuts.h"

#include "engine/fdtd/materials/conductors.h"
#include "engine/fdtd/materials/layers.h"

#include <math.h>
#include <string.h>

// The cells are laid plane by plane, so a few planes' answers are kept, within these numbers.
enum { ANSWERS_BY_CELL = 8, FEWEST_ANSWERS = 1 << 14, MOST_ANSWERS = 1 << 19 };
// In cells: what counts as a tie.
static const double tie = 1e-6;
// A way round an obstacle keeps this share of its length aside, which clears a square corner.
static const double clearance = 0.6;

struct wm_fdtd_answers {
    size_t count;
    struct kept_answer {
        atomic_bool is_busy;
        int key[4]; // the index, and 1 more than the question
        wm_fdtd_answer answer;
    } * kept;
};

wm_status wm_fdtd_answers_open(const wm_fdtd_grid *grid, wm_arena *arena, struct wm_fdtd_answers **answers) {
    WM_TAKE(arena, *answers, 1);
    const size_t wanted =
        ANSWERS_BY_CELL * (size_t)grid->axes[0].cells * (grid->dimensions == 3 ? grid->axes[1].cells : 1);
    (*answers)->count = (size_t)1 << wm_bits_for(WM_MIN(WM_MAX(wanted, FEWEST_ANSWERS), MOST_ANSWERS) - 1);
    WM_TAKE(arena, (*answers)->kept, (*answers)->count);
    return WM_OK;
}

// A thread that finds a slot busy does without it.
wm_fdtd_answer wm_fdtd_ask(const wm_fdtd_view *view, int question, const int index[3],
                           wm_fdtd_answerer *find) {
    const wm_fdtd_grid *grid = view->geometry->grid;
    int key[4] = {[3] = question + 1};
    uint64_t hash = 1;
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++) {
        key[axis] = wm_fdtd_wrap(grid, axis, index[axis]);
        hash = (hash + (uint64_t)(key[axis] >> (axis == 0 ? 2 : 0))) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32;
    }
    // Neighbours lie together, for the processor's caches.
    hash += (uint64_t)(key[0] & 3) * (WM_FDTD_NODE_QUESTION + 1) + (uint64_t)question;
    struct kept_answer *slot = &view->geometry->answers->kept[hash & (view->geometry->answers->count - 1)];
    wm_fdtd_answer answer;
    if (!atomic_exchange_explicit(&slot->is_busy, true, memory_order_acquire)) {
        const bool is_known = memcmp(slot->key, key, sizeof key) == 0;
        answer = slot->answer;
        atomic_store_explicit(&slot->is_busy, false, memory_order_release);
        if (is_known)
            return answer;
    }
    answer = find(view, question % 3, key);
    if (!atomic_exchange_explicit(&slot->is_busy, true, memory_order_acquire)) {
        memcpy(slot->key, key, sizeof key);
        slot->answer = answer;
        atomic_store_explicit(&slot->is_busy, false, memory_order_release);
    }
    return answer;
}

static bool leaks(const wm_fdtd_view *view, int solid) {
    return solid >= 0 && view->geometry->solids[solid].leak;
}

// Of two conductors a tight one counts, or else the later.
static int dominant(const wm_fdtd_view *view, int first, int second) {
    return first < 0 || second < 0 || leaks(view, first) == leaks(view, second) ? WM_MAX(first, second)
           : leaks(view, first)                                                 ? second
                                                                                : first;
}

// A point on a conductor's surface belongs to it, whichever side that is. It does not look along `fixed`.
static wm_fdtd_node look_around(const wm_fdtd_view *view, wm_point point, int fixed) {
    const int axes = wm_fdtd_axis_count(view->geometry->grid->dimensions),
              own = wm_fdtd_solid_in(view, point);
    wm_fdtd_node node = {.conductor = wm_fdtd_is_opaque(view, own) ? own : -1};
    for (int corner = 0; corner < 1 << axes; corner++) {
        wm_point near = point;
        for (int axis = 0; axis < axes; axis++)
            near.at[axis] += axis == fixed ? 0 : corner >> axis & 1 ? WM_FDTD_NUDGE : -WM_FDTD_NUDGE;
        const int solid = wm_fdtd_solid_in(view, near);
        for (int axis = 0; axis < axes && wm_fdtd_is_opaque(view, solid); axis++) {
            node.side[axis] += corner >> axis & 1 ? 1 : -1;
            node.conductor = dominant(view, node.conductor, solid);
        }
    }
    return node;
}

static bool is_clear(const wm_fdtd_view *view, wm_point start, wm_point end) {
    return wm_fdtd_obstacle_between(view, start, end).solid < 0;
}

// Along the axes, in either order.
static bool has_path(const wm_fdtd_view *view, wm_point start, wm_point end) {
    for (int first = 0; first < 3; first++) {
        const wm_point bend = wm_fdtd_moved(start, first, end.at[first] - start.at[first]);
        if (end.at[first] != start.at[first] && is_clear(view, start, bend) && is_clear(view, bend, end))
            return true;
    }
    return false;
}

// A bulge, a corner or a rim has a way round it. A wall has none.
static bool has_way_round(const wm_fdtd_view *view, wm_point start, wm_point end, double aside) {
    if (has_path(view, start, end))
        return true;
    for (int way = 0; way < 2 * view->geometry->grid->dimensions; way++) {
        const double shift = way % 2 ? aside : -aside;
        const wm_point from = wm_fdtd_moved(start, way / 2, shift), to = wm_fdtd_moved(end, way / 2, shift);
        if (start.at[way / 2] == end.at[way / 2] && is_clear(view, start, from) && is_clear(view, end, to) &&
            has_path(view, from, to))
            return true;
    }
    return false;
}

// A face has one field, so it cannot serve both sides of a wall. Of any two of its nodes that a wall parts,
// the nearer is therefore moved onto the wall. Gives that wall, or -1.
static int find_thin_wall(const wm_fdtd_view *view, wm_point node) {
    const int depth = view->geometry->grid->dimensions == 3;
    const wm_fdtd_box around = {{-1, -1, -depth}, {2, 2, 1 + depth}};
    WM_FOR_EACH_INDEX(step, around) {
        const int axes = (step[0] != 0) + (step[1] != 0) + (step[2] != 0);
        const wm_point other = {{node.at[0] + step[0], node.at[1] + step[1], node.at[2] + step[2]}};
        const wm_point halfway = {
            {node.at[0] + 0.51 * step[0], node.at[1] + 0.51 * step[1], node.at[2] + 0.51 * step[2]}};
        if (axes == 0 || axes == 3 || wm_fdtd_is_opaque(view, wm_fdtd_solid_in(view, other)) ||
            is_clear(view, node, halfway))
            continue;
        const wm_fdtd_obstacle wall = wm_fdtd_obstacle_between(view, node, other);
        if (wall.solid >= 0 && wall.from < 1 - wall.to + tie && look_around(view, other, -1).conductor < 0 &&
            !has_way_round(view, node, other, clearance * (wall.to - wall.from)))
            return wall.solid;
    }
    return -1;
}

// The current of a leaky wall needs all the nodes whose cells it passes. Gives that wall, or -1.
static int find_leaky_wall(const wm_fdtd_view *view, wm_point node, bool *may_be_rim) {
    const int depth = view->geometry->grid->dimensions == 3;
    const wm_fdtd_box around = {{-1, -1, -depth}, {2, 2, 1 + depth}};
    int found = -1;
    WM_FOR_EACH_INDEX(step, around) {
        const wm_point other = {{node.at[0] + step[0], node.at[1] + step[1], node.at[2] + step[2]}};
        if (step[0] == 0 && step[1] == 0 && step[2] == 0)
            continue;
        const wm_fdtd_obstacle wall = wm_fdtd_obstacle_between(view, node, other);
        if (!leaks(view, wall.solid) || wall.from > 0.5 + tie)
            continue;
        found = wall.solid;
        *may_be_rim = wall.to < 1 && has_way_round(view, node, other, clearance * (wall.to - wall.from));
        if (!*may_be_rim)
            break;
    }
    return found;
}

// A plate across an axis also takes the nearest nodes on its very rim, without which a narrow strip has none.
static wm_fdtd_node find_plate(const wm_fdtd_view *view, wm_point node) {
    const wm_fdtd_grid *grid = view->geometry->grid;
    for (int index = 0; index < view->overlay->count; index++) {
        const int solid = view->overlay->cutting[index];
        const wm_shape *shape = &view->geometry->solids[solid].shape;
        for (int axis = 0; wm_fdtd_is_opaque(view, solid) && axis < wm_fdtd_axis_count(grid->dimensions);
             axis++) {
            if (!shape->is_prism[axis] || !wm_fdtd_is_thin_along(grid, shape, axis))
                continue;
            const double way =
                wm_fdtd_coordinate(grid, axis, (shape->min[axis] + shape->max[axis]) / 2) - node.at[axis];
            if (fabs(way) > 0.5 + tie)
                continue;
            wm_fdtd_node lifted = look_around(view, wm_fdtd_moved(node, axis, way), axis);
            lifted.is_moved = lifted.may_be_rim = true;
            lifted.lift[axis] = way;
            if (lifted.conductor == solid)
                return lifted;
        }
    }
    return (wm_fdtd_node){.conductor = -1};
}

static bool holds_part(const wm_fdtd_view *view, int axis, const int index[3], bool or_short) {
    wm_fdtd_subcell subcell;
    wm_fdtd_subcell_at(&view->geometry->subcells, axis, index, &subcell);
    return subcell.load_count > 0 || (or_short && subcell.shorted);
}

// A port, an element, a wire or a sheet that ends on a conductor ends on the nearest node, which may lie
// short of it. Gives that conductor, or -1.
static int find_contact(const wm_fdtd_view *view, const int index[3]) {
    const wm_point node = wm_fdtd_point_of(index);
    for (int way = 0; way < 2 * view->geometry->grid->dimensions; way++) {
        const int axis = way / 2, sign = way % 2 ? 1 : -1;
        if (!holds_part(view, axis, wm_fdtd_stepped(index, axis, -(sign > 0)).at, true) ||
            holds_part(view, axis, wm_fdtd_stepped(index, axis, -(sign < 0)).at, true))
            continue;
        const int solid =
            wm_fdtd_obstacle_between(view, node, wm_fdtd_moved(node, axis, sign * (0.5 + WM_FDTD_NUDGE)))
                .solid;
        if (solid >= 0)
            return solid;
    }
    return -1;
}

static wm_fdtd_answer find_node(const wm_fdtd_view *view, int axis, const int index[3]) {
    (void)axis;
    const int only = wm_fdtd_only_solid(view, wm_fdtd_point_of(index), 1);
    if (only >= 0)
        return (wm_fdtd_answer){.node = {.conductor = wm_fdtd_is_opaque(view, only) ? only : -1}};
    const wm_point point = wm_fdtd_point_of(index);
    wm_fdtd_node node = look_around(view, point, -1);
    node = node.conductor >= 0 ? node : find_plate(view, point);
    if (node.conductor >= 0)
        return (wm_fdtd_answer){.node = node};
    node.conductor = find_thin_wall(view, point);
    if (node.conductor < 0) {
        node.conductor = find_contact(view, index);
        node.may_be_rim = true;
    }
    if (node.conductor < 0 && view->geometry->leaks)
        node.conductor = find_leaky_wall(view, point, &node.may_be_rim);
    node.is_moved = node.conductor >= 0;
    return (wm_fdtd_answer){.node = node};
}

wm_fdtd_node wm_fdtd_node_at(const wm_fdtd_view *view, const int index[3]) {
    return wm_fdtd_ask(view, WM_FDTD_NODE_QUESTION, index, find_node).node;
}

// An edge with both ends in conductors crosses a gap, unless it only runs along a surface, or dips out of a
// thin wall on the side that its faces do not serve.
static bool crosses_gap(const wm_fdtd_view *view, int axis, const int index[3], double share) {
    const wm_point middle = wm_fdtd_moved(wm_fdtd_point_of(index), axis, share);
    if (look_around(view, middle, -1).conductor >= 0)
        return false;
    for (int corner = 0; corner < 8; corner++) {
        const int aside = (axis + 1 + corner / 4) % 3, sign = corner & 2 ? 1 : -1;
        const wm_fdtd_index node = wm_fdtd_stepped(wm_fdtd_stepped(index, axis, corner & 1).at, aside, sign);
        const wm_point bend = wm_fdtd_moved(middle, aside, sign);
        if (wm_fdtd_node_at(view, node.at).conductor < 0 &&
            !(is_clear(view, middle, bend) && is_clear(view, bend, wm_fdtd_point_of(node.at))))
            return false;
    }
    return true;
}

// The edge goes on to where its line meets the wall, as in the ghost fluid method.
static double length_to_wall(const wm_fdtd_view *view, int axis, wm_point free, int sign, bool may_be_rim) {
    const wm_fdtd_grid *grid = view->geometry->grid;
    const double reach = 1 + WM_FDTD_OVERHANG, start = free.at[axis];
    const wm_fdtd_obstacle wall =
        wm_fdtd_obstacle_between(view, free, wm_fdtd_moved(free, axis, sign * reach));
    return wall.solid < 0 && may_be_rim
               ? 1
               : wm_fdtd_length(grid, axis, start, start + sign * reach * wall.from) /
                     wm_fdtd_length(grid, axis, start, start + sign);
}

// An edge that crosses the wall squarely only ties two rows of its nodes.
static wm_fdtd_cut leaky_edge(const wm_fdtd_view *view, int axis, const int index[3], int solid) {
    const wm_fdtd_grid *grid = view->geometry->grid;
    const wm_point centre = wm_fdtd_moved(wm_fdtd_point_of(index), axis, axis < grid->dimensions ? 0.5 : 0);
    wm_fdtd_cut cut = {.solid = solid,
                       .section = wm_fdtd_leaky_section(view, axis, centre) /
                                  view->geometry->solids[solid].leak->thickness};
    if (cut.section == 0 && axis < grid->dimensions &&
        !is_clear(view, wm_fdtd_moved(centre, axis, -0.1), wm_fdtd_moved(centre, axis, 0.1)))
        return cut;
    for (int across = 0; across < wm_fdtd_axis_count(grid->dimensions); across++)
        cut.breadth = fmax(cut.breadth, across == axis ? 0 : 1 / wm_fdtd_width(grid, across, index[across]));
    return cut;
}

static wm_fdtd_answer find_edge(const wm_fdtd_view *view, int axis, const int index[3]) {
    const wm_fdtd_node ends[2] = {wm_fdtd_node_at(view, index),
                                  wm_fdtd_node_at(view, wm_fdtd_stepped(index, axis, 1).at)};
    const int leaky = ends[leaks(view, ends[1].conductor)].conductor;
    if (ends[0].conductor >= 0 && ends[1].conductor >= 0 && leaks(view, leaky) &&
        !holds_part(view, axis, index, false))
        return (wm_fdtd_answer){.cut = leaky_edge(view, axis, index, leaky)};
    wm_point start = wm_fdtd_point_of(index);
    for (int aside = 0; aside < 3; aside++) {
        const int side = ends[0].side[aside] + ends[1].side[aside];
        start.at[aside] += aside == axis ? 0
                                         : WM_FDTD_NUDGE * ((side > 0) - (side < 0)) +
                                               ends[ends[0].lift[aside] == 0].lift[aside];
    }
    wm_fdtd_trace trace;
    wm_fdtd_trace_line(view, start, wm_fdtd_moved(start, axis, 1), &trace);
    struct wm_fdtd_stretch longest = {0};
    wm_fdtd_cut cut = {0};
    WM_FOR_EACH_STRETCH(stretch, &trace) {
        const double length = wm_fdtd_is_opaque(view, stretch->solid) ? 0 : stretch->to - stretch->from;
        cut.share += length;
        longest = length > longest.to - longest.from ? *stretch : longest;
    }
    cut.solid = longest.solid;
    const int grounded = (ends[0].conductor >= 0) + (ends[1].conductor >= 0), last = ends[1].conductor >= 0;
    if (grounded == 1 && ends[last].is_moved)
        cut.share = length_to_wall(view, axis, wm_fdtd_moved(start, axis, !last), last ? 1 : -1,
                                   ends[last].may_be_rim);
    else if (grounded == 1)
        cut.share = wm_fdtd_obstacle_between(view, wm_fdtd_moved(start, axis, !last),
                                             wm_fdtd_moved(start, axis, last))
                        .from;
    else if (grounded == 2 && (ends[0].is_moved || ends[1].is_moved))
        cut.share *= holds_part(view, axis, index, false);
    else if (grounded == 2 && cut.share > 0)
        cut.share *= crosses_gap(view, axis, index, (longest.from + longest.to) / 2);
    cut.share = fabs(cut.share - 1) < 2 * WM_FDTD_NUDGE ? 1 : cut.share;
    if (cut.share < WM_FDTD_NUDGE / 2)
        cut = (wm_fdtd_cut){.solid = grounded > 0 ? WM_MAX(ends[0].conductor, ends[1].conductor)
                                                  : wm_fdtd_solid_in(view, wm_fdtd_moved(start, axis, 0.5))};
    return (wm_fdtd_answer){.cut = cut};
}

wm_fdtd_cut wm_fdtd_open_edge(const wm_fdtd_view *view, int axis, const int index[3]) {
    return wm_fdtd_ask(view, axis, index, find_edge).cut;
}

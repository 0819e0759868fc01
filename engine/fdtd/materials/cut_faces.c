// The area and the wall that each face has, and what keeps small faces stable.
#include "engine/fdtd/materials/cuts.h"

#include <math.h>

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

// What an edge in a leaky wall has in place of an open length: 1 over its least permittivity.
static double give_of(const wm_fdtd_view *view, const wm_fdtd_cut *edge) {
    if (edge->breadth == 0)
        return 0;
    const double elastance = view->geometry->solids[edge->solid].leak->of_all.branches->elastance;
    return 1 / (1 + edge->breadth / (elastance * WM_VACUUM_PERMITTIVITY));
}

// Whether a face has a node that was moved onto a thin wall.
static bool is_beside_thin_wall(const wm_fdtd_view *view, int normal, const int index[3]) {
    bool is = false;
    for (int corner = 0; corner < 4 && !is; corner++)
        is = wm_fdtd_node_at(view, wm_fdtd_in_plane(index, normal, corner / 2, corner % 2).at).is_moved;
    return is;
}

// Adds what the face that is these steps away leaves to this one.
static void take_portion(const wm_fdtd_view *view, int normal, const int index[3], const int steps[2],
                         wm_fdtd_cut *cut) {
    const wm_fdtd_grid *grid = view->geometry->grid;
    const wm_fdtd_index giver = wm_fdtd_in_plane(index, normal, steps[0], steps[1]);
    double scale = 1;
    for (int turn = 0; turn < 2; turn++) {
        const int axis = (normal + 1 + turn) % 3;
        if (steps[turn] != 0 && !wm_fdtd_has_face(grid, axis, giver.at[axis]))
            return;
        scale *=
            wm_fdtd_width(grid, axis, giver.at[axis] + 0.5) / wm_fdtd_width(grid, axis, index[axis] + 0.5);
    }
    if ((steps[0] != 0 || steps[1] != 0) && !is_beside_thin_wall(view, normal, giver.at))
        return;
    const wm_fdtd_survey survey = wm_fdtd_survey_face(view, normal, giver.at);
    for (const struct wm_fdtd_portion *portion = survey.portions; portion < survey.portions + survey.count;
         portion++) {
        if (portion->steps[0] != -steps[0] || portion->steps[1] != -steps[1])
            continue;
        cut->share += scale * portion->area;
        if (portion->solid >= 0)
            wm_fdtd_lining_add(&cut->wall, (wm_fdtd_lining){view->geometry->solids[portion->solid].skin,
                                                            scale * portion->density});
    }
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
        const wm_fdtd_cut cut = wm_fdtd_open_edge(view, axis, start.at);
        const double length = cut.share;
        is_whole &= length == 1;
        rim += lengths[edge] = across < grid->dimensions ? length : 0;
        answer.needed += needs[edge] = (across < grid->dimensions ? length + give_of(view, &cut) : 0) *
                                       area_needed(grid, axis, start.at);
    }
    // A face within a leaky wall has no area of its own.
    for (int edge = 0; edge < 4 && rim == 0 && answer.needed > 0; edge++) {
        answer.cut.share = 0;
        answer.asked[edge] = needs[edge];
    }
    const int reach = rim > 0 && is_beside_thin_wall(view, normal, index) ? WM_FDTD_PORTION_REACH : 0;
    if (rim == 0 || (is_whole && reach == 0))
        return answer;
    answer.cut.share = 0;
    for (int next = -reach; next <= reach; next++)
        for (int previous = -reach; previous <= reach; previous++)
            take_portion(view, normal, index, (const int[]){next, previous}, &answer.cut);
    answer.cut.share = fabs(answer.cut.share - 1) < 2 * WM_FDTD_NUDGE ? 1 : answer.cut.share;
    shorten_long_edge(lengths, needs, &answer);
    for (int edge = 0; edge < 4; edge++)
        answer.asked[edge] = fmax(answer.needed - answer.cut.share, 0) * lengths[edge] / rim;
    return answer;
}

wm_fdtd_cut wm_fdtd_cut_edge(const wm_fdtd_view *view, int axis, const int index[3]) {
    wm_fdtd_cut cut = wm_fdtd_open_edge(view, axis, index);
    for (int side = 0, count = cut.share == 1 ? 4 : 0; side < count; side++) {
        const int across = (axis + 1 + side / 2) % 3, normal = 3 - axis - across;
        const wm_fdtd_index start = wm_fdtd_stepped(index, across, -(side % 2));
        if (!wm_fdtd_has_face(view->geometry->grid, across, start.at[across]))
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
        if (wm_fdtd_has_face(grid, across, next.at[across]))
            own.cut.share -= wm_fdtd_ask(view, WM_HX + axis, next.at, find_face).asked[edge ^ 1] *
                             wm_fdtd_width(grid, across, next.at[across] + 0.5) /
                             wm_fdtd_width(grid, across, index[across] + 0.5);
    }
    own.cut.share = fmax(own.cut.share, own.needed);
    return own.cut;
}

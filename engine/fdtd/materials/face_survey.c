// How much of a face conductors leave open, how much wall it has, and which faces serve those parts.
#include "engine/fdtd/materials/cuts.h"

#include <math.h>

// In cells: the offset and the reach of the lines that find a wall's slope.
static const double slope_offset = 0.01, slope_reach = 0.25;
// Along each axis, the nodes that may serve a part of the face.
enum { NEARBY = 2 * WM_FDTD_PORTION_REACH + 2 };

typedef struct survey {
    const wm_fdtd_view *view;
    int normal;
    const int *index;
    wm_point corner;
    double lift; // onto a plate that has taken its nodes
    bool has_moved_node;
    bool runs_along_plate; // so it is no part of what lies beyond the rim
    int directions;        // along which lines run: in 2-D those along z would only repeat the others
    int free_count;        // -1 until they are needed
    signed char free_nodes[NEARBY * NEARBY][2]; // by their steps from the corner
    wm_fdtd_survey *result;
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
                 node = face->index[normal] + face->lift, height = wm_fdtd_width(grid, normal, node);
    double density = 0, thickness = 0, ends[2];
    int corners = 0;
    for (int way = -1; way <= 1; way += 2) {
        const double reach = way * fmin(fmax(1.1, width / height), WM_FDTD_OVERHANG),
                     run = run_from(view, wm_fdtd_moved(hit, along, sign * inset), normal, reach),
                     deeper = run_from(view, wm_fdtd_moved(hit, along, 2 * sign * inset), normal, reach),
                     end = run + way * (hit.at[normal] - node);
        // Behind another wall that it meets, the end is none of this side's.
        const wm_point before = wm_fdtd_moved(hit, along, -sign * 2 * WM_FDTD_NUDGE);
        const bool is_sharp =
            deeper - run < inset &&
            wm_fdtd_obstacle_between(view, before, wm_fdtd_moved(before, normal, way * run)).solid < 0;
        thickness += is_sharp ? way * wm_fdtd_length(grid, normal, node, node + way * end) : INFINITY;
        if (is_sharp && end < 1 - WM_FDTD_NUDGE)
            ends[corners++] = end;
    }
    for (int corner = 0; corner < corners; corner++)
        density += wm_fdtd_corner_weight(open, ends[corner], corners == 2) / width;
    // Midway between two planes of nodes, a plate takes both, and its field is less singular.
    return (fabs(face->lift) > 0.5 - WM_FDTD_NUDGE ? 0.75 : 1) *
           (density +
            (thickness > 0 && thickness < width ? wm_fdtd_rim_density(open, width, height, thickness) : 0));
}

// Lines along both axes of the face meet the same wall, and share it as the squares of its normal. A lossy
// wall counts with its area in the cell-thick slab around the face. The share `open` of the line lies before
// it.
static double wall_density(const survey *face, wm_point hit, int along, int sign, double open) {
    const wm_fdtd_grid *grid = face->view->geometry->grid;
    const double within = slope_of(face->view, hit, along, sign, 3 - along - face->normal),
                 out = slope_of(face->view, hit, along, sign, face->normal);
    double density =
        sqrt(1 + within * within + out * out) / wm_fdtd_width(grid, along, face->corner.at[along] + 0.5);
    if (out < slope_offset && face->normal < grid->dimensions)
        density += sqrt(1 + within * within) * corner_density(face, hit, along, sign, open);
    return density / (1 + within * within);
}

// The step to the face at a node that lies towards the surveyed one.
static int face_towards(int node) {
    return node - (node > 0);
}

static void list_free_nodes(survey *face) {
    const wm_fdtd_grid *grid = face->view->geometry->grid;
    face->free_count = 0;
    for (int node = 0; node < NEARBY * NEARBY; node++) {
        const int steps[2] = {node / NEARBY - WM_FDTD_PORTION_REACH, node % NEARBY - WM_FDTD_PORTION_REACH};
        bool exists = true;
        for (int turn = 0; turn < 2; turn++) {
            const int axis = (face->normal + 1 + turn) % 3;
            exists &= axis < grid->dimensions
                          ? wm_fdtd_has_face(grid, axis, face->index[axis] + face_towards(steps[turn]))
                          : steps[turn] == 0;
        }
        if (!exists ||
            wm_fdtd_node_at(face->view, wm_fdtd_in_plane(face->index, face->normal, steps[0], steps[1]).at)
                    .conductor >= 0)
            continue;
        face->free_nodes[face->free_count][0] = (signed char)steps[0];
        face->free_nodes[face->free_count++][1] = (signed char)steps[1];
    }
}

// NULL if there is no room for another.
static struct wm_fdtd_portion *portion_for(wm_fdtd_survey *result, int next, int previous) {
    struct wm_fdtd_portion *portion = result->portions, *end = portion + result->count;
    while (portion < end && (portion->steps[0] != next || portion->steps[1] != previous))
        portion++;
    if (portion == result->portions + WM_FDTD_MOST_PORTIONS)
        return NULL;
    if (portion == end)
        result->portions[result->count++] =
            (struct wm_fdtd_portion){{(signed char)next, (signed char)previous}, .solid = -1};
    return portion;
}

// Beside a thin wall a face has only the side of its free nodes. The rest goes to the face at the nearest
// free node that sees it, so that neither area nor wall is lost, also in a corner.
static struct wm_fdtd_portion *find_portion(survey *face, wm_point place) {
    if (!face->has_moved_node)
        return portion_for(face->result, 0, 0);
    if (face->free_count < 0)
        list_free_nodes(face);
    const int axes[2] = {(face->normal + 1) % 3, (face->normal + 2) % 3};
    for (uint64_t tried = 0;;) {
        int nearest = -1;
        double least = INFINITY;
        for (int node = 0; node < face->free_count; node++) {
            const signed char *steps = face->free_nodes[node];
            const bool is_own = face_towards(steps[0]) == 0 && face_towards(steps[1]) == 0;
            double square = is_own ? -2 : 0;
            for (int turn = 0; turn < 2; turn++)
                square += axes[turn] < face->view->geometry->grid->dimensions
                              ? pow(face->corner.at[axes[turn]] + steps[turn] - place.at[axes[turn]], 2)
                              : 0;
            if (!(tried >> node & 1) && square < least && (is_own || !face->runs_along_plate)) {
                least = square;
                nearest = node;
            }
        }
        if (nearest < 0)
            return NULL;
        tried |= UINT64_C(1) << nearest;
        const signed char *steps = face->free_nodes[nearest];
        const wm_point node =
            wm_fdtd_moved(wm_fdtd_moved(face->corner, axes[0], steps[0]), axes[1], steps[1]);
        struct wm_fdtd_portion *portion =
            wm_fdtd_obstacle_between(face->view, node, place).solid < 0
                ? portion_for(face->result, face_towards(steps[0]), face_towards(steps[1]))
                : NULL;
        if (portion)
            return portion;
    }
}

static void add_wall(const wm_fdtd_geometry *geometry, int solid, double density,
                     struct wm_fdtd_portion *portion) {
    portion->solid = portion->solid < 0 ? solid : portion->solid;
    wm_fdtd_lining sum = {geometry->solids[portion->solid].skin, portion->density};
    wm_fdtd_lining_add(&sum, (wm_fdtd_lining){geometry->solids[solid].skin, density});
    portion->density = (float)sum.density;
}

// A wall on the face's side belongs to it, as do the nodes there.
static void follow_line(survey *face, wm_point start, int along, double weight) {
    const wm_fdtd_view *view = face->view;
    const double length = 1 + 2 * WM_FDTD_NUDGE;
    const wm_point before = wm_fdtd_moved(start, along, -WM_FDTD_NUDGE);
    wm_fdtd_trace trace;
    wm_fdtd_trace_line(view, before, wm_fdtd_moved(before, along, length), &trace);
    for (const struct wm_fdtd_stretch *first = trace.stretches, *end = first + trace.count, *last = first;
         first < end; first = ++last) {
        if (wm_fdtd_is_opaque(view, first->solid))
            continue;
        while (last + 1 < end && !wm_fdtd_is_opaque(view, last[1].solid))
            last++;
        const double ends[2] = {first->from * length - WM_FDTD_NUDGE, last->to * length - WM_FDTD_NUDGE};
        const int walls[2] = {first > trace.stretches ? first[-1].solid : -1,
                              last + 1 < end ? last[1].solid : -1};
        struct wm_fdtd_portion *portion =
            ends[1] < WM_FDTD_NUDGE || ends[0] > 1 - WM_FDTD_NUDGE
                ? NULL
                : find_portion(face, wm_fdtd_moved(start, along, (ends[0] + ends[1]) / 2));
        if (!portion)
            continue;
        portion->area += (float)(weight * (fmin(ends[1], 1) - fmax(ends[0], 0)) / face->directions);
        for (int side = 0; side < 2; side++) {
            const double open =
                portion->steps[0] || portion->steps[1] ? 1 : fmin(side ? ends[1] : 1 - ends[0], 1);
            if (walls[side] >= 0 && view->geometry->solids[walls[side]].skin)
                add_wall(view->geometry, walls[side],
                         weight * wall_density(face, wm_fdtd_moved(start, along, ends[side]), along,
                                               2 * side - 1, open),
                         portion);
        }
    }
}

static wm_fdtd_answer find_survey(const wm_fdtd_view *view, int normal, const int index[3]) {
    const int dimensions = view->geometry->grid->dimensions;
    wm_fdtd_answer answer = {.survey = {0}};
    survey face = {view,
                   normal,
                   index,
                   .directions = dimensions - (normal < dimensions),
                   .free_count = -1,
                   .result = &answer.survey};
    int side = 0;
    for (int corner = 0; corner < 4; corner++) {
        const wm_fdtd_node node =
            wm_fdtd_node_at(view, wm_fdtd_in_plane(index, normal, corner / 2, corner % 2).at);
        face.has_moved_node |= node.is_moved;
        face.runs_along_plate |= node.is_moved && node.may_be_rim;
        face.lift = node.lift[normal] != 0 ? node.lift[normal] : face.lift;
        side += node.side[normal];
    }
    face.corner =
        wm_fdtd_moved(wm_fdtd_point_of(index), normal, face.lift + WM_FDTD_NUDGE * ((side > 0) - (side < 0)));
    for (int diagonal = 0; diagonal < 2 && face.runs_along_plate; diagonal++) {
        const wm_point start = wm_fdtd_moved(face.corner, (normal + 1) % 3, diagonal),
                       end = wm_fdtd_moved(wm_fdtd_moved(face.corner, (normal + 1) % 3, 1 - diagonal),
                                           (normal + 2) % 3, 1);
        face.runs_along_plate = wm_fdtd_obstacle_between(view, start, end).solid < 0;
    }
    for (int turn = 1; turn <= 2; turn++) {
        const int along = (normal + turn) % 3, across = 3 - along - normal;
        if (along >= dimensions)
            continue;
        wm_fdtd_face_lines lines;
        wm_fdtd_face_lines_of(view, face.corner, along, across, &lines);
        for (int line = 0; line < lines.count; line++)
            follow_line(&face, wm_fdtd_moved(face.corner, across, lines.places[line]), along,
                        lines.weights[line]);
    }
    return answer;
}

wm_fdtd_survey wm_fdtd_survey_face(const wm_fdtd_view *view, int normal, const int index[3]) {
    return wm_fdtd_ask(view, WM_FDTD_SURVEY_QUESTION + normal, index, find_survey).survey;
}

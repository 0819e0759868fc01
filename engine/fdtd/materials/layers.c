#include "engine/fdtd/materials/layers.h"

#include "engine/geometry/space/vector.h"

#include <math.h>

// In cells: how far a layer is looked for, and how far beside that it must be about as thick.
static const double reach = 2, beside = 0.25;
// Above these squares of the normal's part, a component crosses a layer squarely, or nearly so.
static const double square = 1 - 1e-6, nearly_square = 0.9;

// The shortest stretch that begins and ends on a line. Its length is infinite if there is none.
static double chord_at(const wm_fdtd_view *view, wm_point centre, int axis, wm_point *middle) {
    wm_fdtd_trace trace;
    wm_fdtd_trace_line(view, wm_fdtd_moved(centre, axis, -reach), wm_fdtd_moved(centre, axis, reach), &trace);
    double shortest = INFINITY;
    for (int index = 1; index + 1 < trace.count; index++) {
        const struct wm_fdtd_stretch *own = &trace.stretches[index];
        if (2 * reach * (own->to - own->from) < shortest && !wm_fdtd_is_opaque(view, own->solid)) {
            shortest = 2 * reach * (own->to - own->from);
            *middle = wm_fdtd_moved(centre, axis, reach * (own->from + own->to - 1));
        }
    }
    return shortest;
}

// Gives the square of the layer's normal along `axis`, or NaN without a layer. A corner has no even
// thickness.
static double find_layer(const wm_fdtd_view *view, int axis, wm_point centre) {
    const int axes = wm_fdtd_axis_count(view->geometry->grid->dimensions);
    double thinnest = INFINITY, slopes[3] = {0};
    wm_point middle = centre, other = centre;
    int steepest = 0;
    for (int along = 0; along < axes; along++) {
        const double chord = chord_at(view, centre, along, &other);
        if (chord < thinnest) {
            thinnest = chord;
            middle = other;
            steepest = along;
        }
    }
    if (thinnest > 1)
        return NAN;
    slopes[steepest] = 1;
    for (int way = 0; way < 2 * axes; way++) {
        if (way / 2 == steepest)
            continue;
        const double chord =
            chord_at(view, wm_fdtd_moved(middle, way / 2, way % 2 ? beside : -beside), steepest, &other);
        if (!(fabs(chord - thinnest) < beside * thinnest))
            return NAN;
        slopes[way / 2] += fabs(other.at[steepest] - middle.at[steepest]) / (2 * beside);
    }
    return slopes[axis] * slopes[axis] / wm_dot(slopes, slopes);
}

static void add_line(const wm_fdtd_trace *trace, double weight, wm_fdtd_add_fill *add, void *context) {
    WM_FOR_EACH_STRETCH(stretch, trace) {
        add(context, stretch->solid, weight * (stretch->to - stretch->from));
    }
}

// Gives whether any line meets two solids.
static bool add_section(const wm_fdtd_view *view, int axis, wm_point centre, wm_fdtd_add_fill *add,
                        void *context) {
    const wm_point corner = wm_fdtd_moved(wm_fdtd_moved(centre, (axis + 1) % 3, -0.5), (axis + 2) % 3, -0.5);
    bool is_mixed = false;
    for (int turn = 1; turn <= 2; turn++) {
        const int along = (axis + turn) % 3, across = 3 - axis - along;
        if (along >= view->geometry->grid->dimensions)
            continue;
        wm_fdtd_face_lines lines;
        wm_fdtd_face_lines_of(view, corner, along, across, &lines);
        for (int line = 0; line < lines.count; line++) {
            const wm_point start = wm_fdtd_moved(corner, across, lines.places[line]);
            wm_fdtd_trace trace;
            wm_fdtd_trace_line(view, start, wm_fdtd_moved(start, along, 1), &trace);
            is_mixed |= trace.count > 1;
            add_line(&trace, lines.weights[line], add, context);
        }
    }
    return is_mixed;
}

typedef struct section {
    const wm_fdtd_geometry *geometry;
    double wall, whole;
} section;

static void add_to_section(void *context, int solid, double fill) {
    section *sum = context;
    sum->wall += sum->geometry->solids[solid].leak ? fill : 0;
    sum->whole += fill;
}

double wm_fdtd_leaky_section(const wm_fdtd_view *view, int axis, wm_point centre) {
    section sum = {.geometry = view->geometry};
    add_section(view, axis, centre, add_to_section, &sum);
    return sum.wall / sum.whole;
}

// A component takes the layer's section with the face that it pierces. Then a uniform current along the layer
// passes from edge to edge with none left over, at any angle.
bool wm_fdtd_measure_layer(const wm_fdtd_view *view, int axis, wm_point centre, wm_fdtd_add_fill *add,
                           void *context, bool *in_series) {
    const double normal = find_layer(view, axis, centre);
    if (isnan(normal))
        return false;
    *in_series = normal > square ||
                 (normal > nearly_square &&
                  !add_section(view, axis, centre, add_to_section, &(section){.geometry = view->geometry}));
    if (*in_series) {
        wm_fdtd_trace trace;
        wm_fdtd_trace_line(view, wm_fdtd_moved(centre, axis, -0.5), wm_fdtd_moved(centre, axis, 0.5), &trace);
        add_line(&trace, 1, add, context);
    } else {
        add_section(view, axis, centre, add, context);
    }
    return true;
}

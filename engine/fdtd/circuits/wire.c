// A shorted edge acts as a wire of a certain radius. For another radius, the radial E beside it gets the
// capacitance of the ring between the two radii, and the H that circles it the inductance, as in Noda and
// Yokoyama's thin wire. Of the two one falls, which would make waves faster than the time step allows. So all
// components that it is coupled to rise by the same factor, which leaves the stability limit as it was.
#include "engine/fdtd/circuits/subcell.h"

#include "engine/geometry/space/vector.h"
#include "engine/util/log.h"

#include <math.h>

// That radius over the diagonal of the cells, from the lattice's Green's function: exp(-Euler's gamma) / 4.
static const double natural_radius = 0.14036487;

typedef struct winder {
    const wm_fdtd_grid *grid;
    const wm_fdtd_wire *wire;
    int load;
    wm_fdtd_changes *changes;
} winder;

// The component lies `steps` along `axis` from the index.
static wm_status scale(const winder *work, int component, const int index[3], int axis, int steps,
                       double factor) {
    int moved[3] = {index[0], index[1], index[2]};
    moved[axis] += steps;
    return wm_fdtd_change_add(work->grid, component, moved,
                              (wm_fdtd_change){.kind = WM_CHANGE_SCALE, .value = factor}, work->changes);
}

// The face that has the wire's edge at `index` on one of its sides, and reaches `side` along `outward`.
static wm_status scale_face(const winder *work, const int index[3], int along, int outward, int side) {
    const wm_fdtd_grid *grid = work->grid;
    const int around = 3 - along - outward;
    const double depth = wm_fdtd_width(grid, outward, index[outward]),
                 width = wm_fdtd_width(grid, around, index[around]);
    const double radius = work->wire->radius.value, largest = fmin(depth, width) / 2;
    if (radius > largest * (1 + 1e-9))
        return wm_refuse_at(work->wire->radius.where,
                            "the radius of '%s' is more than half a cell (%.4g m); make it a cylinder of pec "
                            "under 'bodies', or use larger cells",
                            work->wire->name, largest);
    // The ring's impedance over that of the face, which carries the flux of the angle that it spans.
    const double ring = log(natural_radius * hypot(depth, width) / radius) / (2 * atan(width / depth)) *
                        width / wm_fdtd_width(grid, outward, index[outward] + 0.5 * side);
    const double factor = fmax(1 + ring, 0.1);
    int face[3] = {index[0], index[1], index[2]};
    face[outward] -= side < 0;
    WM_TRY(scale(work, WM_HX + around, face, along, 0, factor));
    if (factor < 1)
        WM_TRY(scale(work, along, index, outward, side, 1 / factor));
    for (int end = 0; end < 2; end++, face[along]++) {
        WM_TRY(scale(work, outward, face, along, 0, 1 / factor));
        for (int before = -1; factor > 1 && before <= 0; before++) {
            WM_TRY(scale(work, WM_HX + around, face, along, before, factor));
            WM_TRY(scale(work, WM_HX + along, face, around, before, factor));
        }
    }
    return WM_OK;
}

// A staircase is `detour` times as long as the wire, but has its resistance.
static wm_status lay_edge(const winder *work, const int index[3], int along, double detour) {
    wm_fdtd_change change = {
        .kind = work->load < 0 ? WM_CHANGE_SHORT : WM_CHANGE_METAL, .load = work->load, .value = detour};
    for (int axis = 0; axis < 3; axis++)
        change.value /= axis == along ? 1 : wm_fdtd_width(work->grid, axis, index[axis]);
    WM_TRY(wm_fdtd_change_add(work->grid, along, index, change, work->changes));
    for (int face = 0; work->wire->radius.given && face < 4; face++)
        WM_TRY(scale_face(work, index, along, (along + 1 + face / 2) % 3, face % 2 ? 1 : -1));
    return WM_OK;
}

// Each step takes the axis whose next edge has its middle nearest to the start, as a share of the whole way.
static wm_status lay_segment(const winder *work, const int from[3], const int to[3]) {
    double spans[3];
    for (int axis = 0; axis < 3; axis++)
        spans[axis] = fabs(wm_fdtd_length(work->grid, axis, from[axis], to[axis]));
    for (int node[3] = {from[0], from[1], from[2]};;) {
        int along = -1;
        double earliest = INFINITY;
        for (int axis = 0; axis < 3; axis++) {
            if (node[axis] == to[axis])
                continue;
            const double share = wm_fdtd_length(work->grid, axis, from[axis],
                                                node[axis] + (to[axis] > from[axis] ? 0.5 : -0.5)) /
                                 wm_fdtd_length(work->grid, axis, from[axis], to[axis]);
            along = share < earliest - 1e-9 ? axis : along;
            earliest = along == axis ? share : earliest;
        }
        if (along < 0)
            return WM_OK;
        const bool rising = to[along] > from[along];
        node[along] -= !rising;
        WM_TRY(lay_edge(work, node, along, (spans[0] + spans[1] + spans[2]) / sqrt(wm_dot(spans, spans))));
        node[along] += rising;
    }
}

wm_status wm_fdtd_wire_lay(const wm_fdtd_grid *grid, const wm_fdtd_wire *wire, int load,
                           wm_fdtd_changes *changes) {
    const winder work = {grid, wire, load, changes};
    int most_axes = 0;
    for (size_t point = 1; point < wire->point_count; point++) {
        int ends[2][3], axes = 0;
        for (int axis = 0; axis < 3; axis++) {
            for (size_t end = 0; end < 2; end++)
                ends[end][axis] =
                    wm_fdtd_nearest_node(grid, axis, wire->points[point - 1 + end][axis], false);
            axes += ends[0][axis] != ends[1][axis];
        }
        // An end that meets an absorbing layer squarely continues through it.
        for (int axis = 0; axes == 1 && axis < 3; axis++) {
            const bool is_along = ends[0][axis] != ends[1][axis];
            if (is_along && point == 1)
                ends[0][axis] = wm_fdtd_nearest_node(grid, axis, wire->points[0][axis], true);
            if (is_along && point + 1 == wire->point_count)
                ends[1][axis] = wm_fdtd_nearest_node(grid, axis, wire->points[point][axis], true);
        }
        most_axes = WM_MAX(most_axes, axes);
        WM_TRY(lay_segment(&work, ends[0], ends[1]));
    }
    if (most_axes == 0)
        wm_warn(wire->where, "wire '%s' has no part in the grid: it is shorter than a cell", wire->name);
    if (most_axes > 1)
        wm_warn(wire->where,
                "wire '%s' is oblique to the grid, so it is a staircase, which resonates about 8%% too low "
                "at 45 deg",
                wire->name);
    return WM_OK;
}

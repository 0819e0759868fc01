// The whole Yee grid. Along an axis, node 0 is the outer face of the low absorbing layer, and coordinates
// count cells from there. Index i holds the components on node i and those half a cell further on.
#pragma once

#include "engine/case/fdtd.h"
#include "engine/util/scoped.h"

typedef struct wm_fdtd_axis {
    int cells;  // absorbing layers included
    int points; // one more than the cells where the last node holds fields, as on a PMC
    int layers[2];
    int stretched[2]; // the first cells of each layer, which only stretch
    double most_stretch[2];
    wm_fdtd_side sides[2];
    double spacing;      // on a graded axis the narrowest cell, good only for tolerances
    double widest;       // the widest cell
    double origin;       // the position of node 0
    const double *nodes; // the positions of all nodes; NULL on a uniform axis
    double min, max;     // the case's domain
    // With a mirror in the middle, partitions keep only the indices from `first` on; otherwise that is 0.
    bool mirrored;
    wm_fdtd_side mirror;
    int first;
    double wavenumber; // of the Bloch wave
} wm_fdtd_axis;

// A 2-D grid has one cell of 1 m along z.
typedef struct wm_fdtd_grid {
    int dimensions;
    wm_fdtd_axis axes[3];
    unsigned components; // bit c stands for component c
    wm_type precision;
    double time_step;
    double layer_shift; // the frequency shift of the absorbing layers, in 1/s
} wm_fdtd_grid;

enum { WM_FDTD_ELECTRIC_MASK = (1 << WM_HX) - 1 };

// Indices from `first` up to `end`.
typedef struct wm_fdtd_box {
    int first[3], end[3];
} wm_fdtd_box;

// A region in the grid's coordinates.
typedef struct wm_fdtd_span {
    double low[3], high[3];
} wm_fdtd_span;

// The two values that interpolate linearly. On a periodic axis an index may lie one beyond either end.
typedef struct wm_fdtd_taps {
    int index[2];
    double weight[2];
} wm_fdtd_taps;

// A stored value that a probe interpolates from.
typedef struct wm_fdtd_tap {
    int component, index[3];
    double weight;
    double angle;   // across a Bloch side, the stored complex value is turned by this
    bool imaginary; // a recorder takes the imaginary part of that
} wm_fdtd_tap;

// Leaves the time step and the layers' shift to the caller.
wm_status wm_fdtd_grid_plan(const wm_case *description, wm_arena *arena, wm_fdtd_grid *grid);

// In a form that tells analysers the bound.
static inline int wm_fdtd_axis_count(int dimensions) {
    return dimensions == 2 ? 2 : 3;
}

// The indices of the whole grid, whatever a mirror leaves of them.
static inline wm_fdtd_box wm_fdtd_all_points(const wm_fdtd_grid *grid) {
    return (wm_fdtd_box){.end = {grid->axes[0].points, grid->axes[1].points, grid->axes[2].points}};
}

static inline bool wm_fdtd_holds(unsigned components, int component) {
    return (components >> component & 1) != 0;
}

// The first component in the mask from this one on, or WM_COMPONENTS.
static inline int wm_fdtd_next_held(unsigned components, int component) {
    return __builtin_ctz((components | 1U << WM_COMPONENTS) >> component << component);
}

#define WM_FOR_COMPONENTS(component, mask)                                                                   \
    for (int component = wm_fdtd_next_held(mask, 0); (component) < WM_COMPONENTS; /* NOLINT */               \
         (component) = wm_fdtd_next_held(mask, (component) + 1))

static inline bool wm_fdtd_is_periodic(const wm_fdtd_grid *grid, int axis) {
    return axis < grid->dimensions && grid->axes[axis].sides[0] == WM_FDTD_PERIODIC;
}

// Whether the fields have an imaginary part.
static inline bool wm_fdtd_is_complex(const wm_fdtd_grid *grid) {
    return grid->axes[0].wavenumber != 0 || grid->axes[1].wavenumber != 0 || grid->axes[2].wavenumber != 0;
}

// The phase that a Bloch wave gains in one period.
static inline double wm_fdtd_period_angle(const wm_fdtd_axis *axis) {
    return axis->wavenumber * (axis->max - axis->min);
}

// 0.5 for a component between the nodes of this axis, and 0 for one on them.
static inline double wm_fdtd_stagger(const wm_fdtd_grid *grid, int component, int axis) {
    return axis < grid->dimensions && (component % 3 == axis) == (component < WM_HX) ? 0.5 : 0;
}

// Positions are linear in the coordinate within a cell. Beyond the grid its end cells repeat.
static inline double wm_fdtd_position(const wm_fdtd_grid *grid, int direction, double coordinate) {
    const wm_fdtd_axis *axis = &grid->axes[direction];
    if (!axis->nodes)
        return axis->origin + coordinate * axis->spacing;
    const int cell = (int)WM_MIN(WM_MAX(coordinate, 0), axis->cells - 1);
    return axis->nodes[cell] + (coordinate - cell) * (axis->nodes[cell + 1] - axis->nodes[cell]);
}

// In cells: a point this near to a conductor lies on it, and the depth of the domain's surface.
#define WM_FDTD_NUDGE 1e-3
#define WM_FDTD_SURFACE_DEPTH 1e-4

// The place in the domain whose material a position has.
static inline double wm_fdtd_fold(const wm_fdtd_grid *grid, int direction, double position) {
    const wm_fdtd_axis *axis = &grid->axes[direction];
    const double depth = WM_FDTD_SURFACE_DEPTH * axis->spacing / 2;
    if (wm_fdtd_is_periodic(grid, direction) && position < axis->min - depth)
        position += axis->max - axis->min;
    return WM_MIN(WM_MAX(position, axis->min + depth), axis->max - depth);
}

// The inverse of wm_fdtd_position: neither rounded nor held within the grid.
double wm_fdtd_coordinate(const wm_fdtd_grid *grid, int direction, double position);
// The length of the cell around a coordinate: at i + 0.5 from node i to the next, and at i between the
// middles of the cells on either side.
double wm_fdtd_width(const wm_fdtd_grid *grid, int direction, double coordinate);
// The distance from one coordinate to another.
double wm_fdtd_length(const wm_fdtd_grid *grid, int direction, double from, double to);

// The length along an axis of the cell around a component.
static inline double wm_fdtd_cell_width(const wm_fdtd_grid *grid, int component, int axis, int index) {
    return wm_fdtd_width(grid, axis, index + wm_fdtd_stagger(grid, component, axis));
}

// The distance that light covers in a step, in cells as wide as that around the coordinate.
static inline double wm_fdtd_courant_at(const wm_fdtd_grid *grid, int axis, double coordinate) {
    return WM_LIGHT_SPEED * grid->time_step / wm_fdtd_width(grid, axis, coordinate);
}

// The longest stable step where permittivity times permeability is `slowness`, without poles and cut faces.
double wm_fdtd_grid_limit(const wm_fdtd_grid *grid, double slowness);

// Turns the index into the one that partitions keep, across periodic sides and mirrors. Gives the factor
// from the kept value to the wanted one.
double wm_fdtd_kept(const wm_fdtd_grid *grid, int component, int index[3]);

static inline int wm_fdtd_wrap(const wm_fdtd_grid *grid, int axis, int index) {
    const int cells = grid->axes[axis].cells;
    return wm_fdtd_is_periodic(grid, axis) ? (index % cells + cells) % cells : index;
}

// Those that are kept.
int64_t wm_fdtd_cell_count(const wm_fdtd_grid *grid);
// An axis that the region leaves out spans the domain, or with `through_layers` the whole grid.
wm_fdtd_span wm_fdtd_span_of(const wm_fdtd_grid *grid, const wm_fdtd_region *region, bool through_layers);
wm_fdtd_span wm_fdtd_domain_span(const wm_fdtd_grid *grid);
wm_fdtd_taps wm_fdtd_taps_at(const wm_fdtd_grid *grid, int component, int direction, double coordinate);
// The stored values that interpolate to a point. Gives their number.
int wm_fdtd_taps_around(const wm_fdtd_grid *grid, int component, const double coordinates[3],
                        wm_fdtd_tap taps[8]);
// The weight of an index in an integral from `low` to `high`, or in an interpolation if the two are equal.
// In an integral it is a share of the component's cell: times wm_fdtd_cell_width it is a length.
double wm_fdtd_weight(const wm_fdtd_grid *grid, int component, int direction, int index, double low,
                      double high);
// The product of those weights over the axes.
double wm_fdtd_span_weight(const wm_fdtd_grid *grid, int component, const int index[3],
                           const wm_fdtd_span *span);
// The part of the component's cell that lies in the grid: half of it on a wall.
double wm_fdtd_share_in_grid(const wm_fdtd_grid *grid, int component, const int index[3]);
// Holds every index that has a weight in the span, or that interpolation anywhere in it reads.
wm_fdtd_box wm_fdtd_cover(const wm_fdtd_grid *grid, int component, const wm_fdtd_span *span);

wm_fdtd_box wm_fdtd_box_overlap(const wm_fdtd_box *a, const wm_fdtd_box *b);
size_t wm_fdtd_box_count(const wm_fdtd_box *box);
bool wm_fdtd_box_holds(const wm_fdtd_box *box, const int index[3]);
// The index with this place in the box, where x varies fastest, and the reverse.
void wm_fdtd_box_index(const wm_fdtd_box *box, size_t place, int index[3]);
size_t wm_fdtd_box_place(const wm_fdtd_box *box, const int index[3]);

// Declares `int index[3]` and runs over the box, x fastest.
#define WM_FOR_EACH_INDEX(index, box)                                                                        \
    for (int index[3] = {0, 0, (box).first[2]}; (index)[2] < (box).end[2]; (index)[2]++) /* NOLINT */        \
        for ((index)[1] = (box).first[1]; (index)[1] < (box).end[1]; (index)[1]++)                           \
            for ((index)[0] = (box).first[0]; (index)[0] < (box).end[0]; (index)[0]++)

#include "engine/fdtd/grid/grid.h"

#include "engine/fdtd/grid/absorber.h"
#include "engine/fdtd/grid/grading.h"

#include <math.h>

enum { MOST_CELLS_ALONG_AXIS = 1 << 28 };
static const double most_cells = 1e13, rounding = 1e-6;

// Walls and periods keep their distance, so the spacing gives way. Beside an absorbing layer the length does.
static wm_status divide_evenly(const wm_fdtd_case *fdtd, int direction, wm_fdtd_axis *axis) {
    const double length = axis->max - axis->min, wanted = length / fdtd->spacing.value;
    if (wanted > MOST_CELLS_ALONG_AXIS)
        return wm_refuse_at(fdtd->spacing.where,
                            "the grid would have %.3g cells along %c; use a larger 'spacing'", wanted,
                            "xyz"[direction]);
    if (wanted < 0.5)
        return wm_refuse_at(fdtd->spacing.where,
                            "'spacing' (%g m) is larger than the domain along %c (%g m); use a smaller one",
                            fdtd->spacing.value, "xyz"[direction], length);
    const int open_ends = (axis->layers[0] > 0) + (axis->layers[1] > 0);
    const int inner = (int)(open_ends > 0 ? ceil(wanted - rounding) : round(wanted));
    axis->spacing = axis->widest = open_ends > 0 ? fdtd->spacing.value : length / inner;
    const double excess = axis->layers[0] > 0 ? (inner * axis->spacing - length) / open_ends : 0;
    axis->origin = axis->min - excess - axis->layers[0] * axis->spacing;
    axis->cells = inner + axis->layers[0] + axis->layers[1];
    return WM_OK;
}

// A field that is periodic and symmetric about the middle is symmetric about the ends too, which makes them
// walls.
static wm_status plan_mirror(const wm_fdtd_mirror *mirror, int direction, wm_fdtd_axis *axis) {
    if (axis->cells < 2)
        return wm_refuse_at(mirror->where, "a mirror needs at least 2 cells along %c", "xyz"[direction]);
    for (int node = 0; axis->nodes && node <= axis->cells; node++)
        if (fabs(axis->nodes[node] + axis->nodes[axis->cells - node] - axis->min - axis->max) >
            1e3 * rounding * axis->spacing)
            return wm_refuse_at(mirror->where,
                                "the grid is not symmetric about the mirror at %c = %g m; give 'lines' and "
                                "'refine' on both sides of it",
                                "xyz"[direction], (axis->min + axis->max) / 2);
    axis->mirrored = true;
    axis->mirror = mirror->kind;
    axis->first = axis->cells / 2;
    if (axis->sides[0] == WM_FDTD_PERIODIC)
        axis->sides[0] = axis->sides[1] = mirror->kind;
    return WM_OK;
}

static wm_status divide(const wm_case *description, int direction, wm_arena *arena, wm_fdtd_axis *axis) {
    return wm_fdtd_is_graded(description->fdtd, direction)
               ? wm_fdtd_grade_axis(description, direction, arena, axis)
               : divide_evenly(description->fdtd, direction, axis);
}

static wm_status plan_axis(const wm_case *description, int direction, wm_arena *arena, wm_fdtd_grid *grid) {
    wm_fdtd_axis *axis = &grid->axes[direction];
    const wm_fdtd_case *fdtd = description->fdtd;
    *axis = (wm_fdtd_axis){.min = description->domain_min[direction],
                           .max = description->domain_max[direction],
                           .wavenumber = fdtd->bloch.wavevector[direction]};
    for (int end = 0; end < 2; end++) {
        axis->sides[end] = fdtd->sides[direction][end];
        axis->layers[end] = axis->sides[end] == WM_FDTD_PML ? fdtd->pml_cells : 0;
    }
    WM_TRY(divide(description, direction, arena, axis));
    WM_TRY(wm_fdtd_plan_stretch(description, grid, direction));
    for (int end = 0; end < 2; end++)
        axis->layers[end] += axis->stretched[end];
    WM_TRY(axis->stretched[0] + axis->stretched[1] > 0 ? divide(description, direction, arena, axis) : WM_OK);
    WM_TRY(fdtd->mirrors[direction].given ? plan_mirror(&fdtd->mirrors[direction], direction, axis) : WM_OK);
    axis->points = axis->cells + (axis->sides[1] == WM_FDTD_PMC);
    return WM_OK;
}

static unsigned excited_components(const wm_case *description) {
    const unsigned all = (1U << WM_COMPONENTS) - 1, with_ez = 1U << WM_EZ | 1U << WM_HX | 1U << WM_HY;
    unsigned components = description->dimensions == 3 ? all : 0;
    for (size_t index = 0; index < description->fdtd->source_count; index++)
        components |=
            wm_fdtd_holds(with_ez, description->fdtd->sources[index].component) ? with_ez : all & ~with_ez;
    return components;
}

wm_status wm_fdtd_grid_plan(const wm_case *description, wm_arena *arena, wm_fdtd_grid *grid) {
    *grid = (wm_fdtd_grid){.dimensions = description->dimensions,
                           .components = excited_components(description),
                           .precision = description->precision};
    grid->axes[2] = (wm_fdtd_axis){
        .cells = 1, .points = 1, .sides = {WM_FDTD_PEC, WM_FDTD_PEC}, .spacing = 1, .widest = 1};
    double cells = 1;
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++) {
        WM_TRY(plan_axis(description, axis, arena, grid));
        cells *= grid->axes[axis].cells;
    }
    if (cells > most_cells)
        return wm_refuse_at(description->fdtd->spacing.where,
                            "the grid would have %.3g cells; use a larger 'spacing'", cells);
    return WM_OK;
}

int64_t wm_fdtd_cell_count(const wm_fdtd_grid *grid) {
    int64_t count = 1;
    for (int axis = 0; axis < 3; axis++)
        count *= grid->axes[axis].cells - grid->axes[axis].first;
    return count;
}

double wm_fdtd_coordinate(const wm_fdtd_grid *grid, int direction, double position) {
    const wm_fdtd_axis *axis = &grid->axes[direction];
    if (!axis->nodes)
        return (position - axis->origin) / axis->spacing;
    int low = 0, high = axis->cells;
    while (high - low > 1) {
        const int middle = low + (high - low) / 2;
        *(axis->nodes[middle] <= position ? &low : &high) = middle;
    }
    return low + (position - axis->nodes[low]) / (axis->nodes[high] - axis->nodes[low]);
}

static double width_of_cell(const wm_fdtd_grid *grid, int direction, int index) {
    const wm_fdtd_axis *axis = &grid->axes[direction];
    const int cell = WM_MIN(WM_MAX(wm_fdtd_wrap(grid, direction, index), 0), axis->cells - 1);
    return axis->nodes[cell + 1] - axis->nodes[cell];
}

double wm_fdtd_width(const wm_fdtd_grid *grid, int direction, double coordinate) {
    if (!grid->axes[direction].nodes)
        return grid->axes[direction].spacing;
    const double first = floor(coordinate - 0.5), share = coordinate - 0.5 - first;
    return (1 - share) * width_of_cell(grid, direction, (int)first) +
           share * width_of_cell(grid, direction, (int)first + 1);
}

double wm_fdtd_length(const wm_fdtd_grid *grid, int direction, double from, double to) {
    if (!grid->axes[direction].nodes)
        return (to - from) * grid->axes[direction].spacing;
    return wm_fdtd_position(grid, direction, to) - wm_fdtd_position(grid, direction, from);
}

// What lies on a node or midway must not leave its neighbour a weight made of rounding errors.
static double coordinate_of(const wm_fdtd_grid *grid, int direction, double position) {
    const wm_fdtd_axis *axis = &grid->axes[direction];
    const double coordinate = wm_fdtd_coordinate(grid, direction, position),
                 nearest = round(2 * coordinate) / 2;
    return fmin(fmax(fabs(coordinate - nearest) < rounding ? nearest : coordinate, 0), axis->cells);
}

wm_fdtd_span wm_fdtd_span_of(const wm_fdtd_grid *grid, const wm_fdtd_region *region, bool through_layers) {
    wm_fdtd_span span = {0};
    for (int direction = 0; direction < wm_fdtd_axis_count(grid->dimensions); direction++) {
        const wm_fdtd_axis *axis = &grid->axes[direction];
        const bool bounded = isfinite(region->min[direction]) || through_layers;
        span.low[direction] = coordinate_of(grid, direction, bounded ? region->min[direction] : axis->min);
        span.high[direction] = coordinate_of(grid, direction, bounded ? region->max[direction] : axis->max);
    }
    return span;
}

wm_fdtd_span wm_fdtd_domain_span(const wm_fdtd_grid *grid) {
    const wm_fdtd_region everywhere = {.min = {-INFINITY, -INFINITY, -INFINITY}};
    return wm_fdtd_span_of(grid, &everywhere, false);
}

// Turns a share of the way from the middle of a cell to that of the next from coordinates into length.
static double share_of_length(const wm_fdtd_grid *grid, int direction, int cell, double share) {
    const double own = width_of_cell(grid, direction, cell), next = width_of_cell(grid, direction, cell + 1);
    return 2 * (fmin(share, 0.5) * own + fmax(share - 0.5, 0) * next) / (own + next);
}

wm_fdtd_taps wm_fdtd_taps_at(const wm_fdtd_grid *grid, int component, int direction, double coordinate) {
    const wm_fdtd_axis *axis = &grid->axes[direction];
    const double stagger = wm_fdtd_stagger(grid, component, direction), below = floor(coordinate - stagger);
    double beyond = coordinate - stagger - below;
    if (axis->nodes && stagger > 0)
        beyond = share_of_length(grid, direction, (int)below, beyond);
    wm_fdtd_taps taps = {{(int)below, (int)below + (beyond > 0)}, {1 - beyond, beyond}};
    if (direction >= grid->dimensions || wm_fdtd_is_periodic(grid, direction))
        return taps;
    for (int tap = 0; tap < 2; tap++) {
        const int index = taps.index[tap], end = index > 0;
        const bool magnetic_wall = axis->sides[end] == WM_FDTD_PMC;
        if (stagger > 0 && (index < 0 || index >= axis->cells)) {
            // Between the nodes lie the normal E and the tangential H: even about a PEC, odd about a PMC.
            taps.index[tap] = end ? axis->cells - 1 : 0;
            taps.weight[tap] *= magnetic_wall ? -1 : 1;
        } else if (stagger == 0 && (index == 0 || index == axis->cells) && !magnetic_wall) {
            taps.index[tap] = WM_MIN(index, axis->cells - 1);
            taps.weight[tap] = 0;
        }
    }
    return taps;
}

int wm_fdtd_taps_around(const wm_fdtd_grid *grid, int component, const double coordinates[3],
                        wm_fdtd_tap taps[8]) {
    wm_fdtd_taps along[3];
    for (int axis = 0; axis < 3; axis++)
        along[axis] = wm_fdtd_taps_at(grid, component, axis, coordinates[axis]);
    int count = 0;
    for (int corner = 0; corner < 8; corner++) {
        wm_fdtd_tap tap = {.component = component, .weight = 1};
        for (int axis = 0; axis < 3; axis++) {
            const int index = along[axis].index[corner >> axis & 1];
            tap.index[axis] = wm_fdtd_wrap(grid, axis, index);
            tap.angle +=
                wm_fdtd_period_angle(&grid->axes[axis]) * (index - tap.index[axis]) / grid->axes[axis].cells;
            tap.weight *= along[axis].weight[corner >> axis & 1];
        }
        if (tap.weight != 0)
            taps[count++] = tap;
    }
    return count;
}

// The share of the cell around `centre` that lies from `low` to `high`.
static double overlap(const wm_fdtd_grid *grid, int direction, double centre, double low, double high) {
    const double from = fmax(centre - 0.5, low), to = fmin(centre + 0.5, high);
    if (!grid->axes[direction].nodes || to <= from)
        return fmax(0, to - from);
    return to - from == 1
               ? 1
               : wm_fdtd_length(grid, direction, from, to) / wm_fdtd_width(grid, direction, centre);
}

double wm_fdtd_weight(const wm_fdtd_grid *grid, int component, int direction, int index, double low,
                      double high) {
    if (low == high) {
        const wm_fdtd_taps taps = wm_fdtd_taps_at(grid, component, direction, low);
        double sum = 0;
        for (int tap = 0; tap < 2; tap++)
            sum += wm_fdtd_wrap(grid, direction, taps.index[tap]) == index ? taps.weight[tap] : 0;
        return sum;
    }
    const wm_fdtd_axis *axis = &grid->axes[direction];
    const double centre = index + wm_fdtd_stagger(grid, component, direction);
    if (wm_fdtd_is_periodic(grid, direction))
        return overlap(grid, direction, centre, low, high) +
               overlap(grid, direction, centre + axis->cells, low, high);
    return centre == 0 && axis->sides[0] != WM_FDTD_PMC ? 0 : overlap(grid, direction, centre, low, high);
}

double wm_fdtd_span_weight(const wm_fdtd_grid *grid, int component, const int index[3],
                           const wm_fdtd_span *span) {
    double product = 1;
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++)
        product *= wm_fdtd_weight(grid, component, axis, index[axis], span->low[axis], span->high[axis]);
    return product;
}

double wm_fdtd_share_in_grid(const wm_fdtd_grid *grid, int component, const int index[3]) {
    const wm_fdtd_span whole = {.high = {grid->axes[0].cells, grid->axes[1].cells, grid->axes[2].cells}};
    return wm_fdtd_span_weight(grid, component, index, &whole);
}

wm_fdtd_box wm_fdtd_cover(const wm_fdtd_grid *grid, int component, const wm_fdtd_span *span) {
    wm_fdtd_box box;
    for (int axis = 0; axis < 3; axis++) {
        const double stagger = wm_fdtd_stagger(grid, component, axis);
        const int first = (int)floor(span->low[axis] - stagger),
                  end = (int)ceil(span->high[axis] - stagger) + 1;
        const int points = grid->axes[axis].points;
        const bool wraps = wm_fdtd_is_periodic(grid, axis) && (first < 0 || end > points);
        box.first[axis] = wraps ? 0 : WM_MIN(WM_MAX(first, 0), points - 1);
        box.end[axis] = wraps ? points : WM_MIN(end, points);
    }
    return box;
}

wm_fdtd_box wm_fdtd_box_overlap(const wm_fdtd_box *a, const wm_fdtd_box *b) {
    wm_fdtd_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.first[axis] = WM_MAX(a->first[axis], b->first[axis]);
        box.end[axis] = WM_MAX(box.first[axis], WM_MIN(a->end[axis], b->end[axis]));
    }
    return box;
}

size_t wm_fdtd_box_count(const wm_fdtd_box *box) {
    size_t count = 1;
    for (int axis = 0; axis < 3; axis++)
        count *= (size_t)WM_MAX(box->end[axis] - box->first[axis], 0);
    return count;
}

bool wm_fdtd_box_holds(const wm_fdtd_box *box, const int index[3]) {
    for (int axis = 0; axis < 3; axis++)
        if (index[axis] < box->first[axis] || index[axis] >= box->end[axis])
            return false;
    return true;
}

void wm_fdtd_box_index(const wm_fdtd_box *box, size_t place, int index[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const size_t length = (size_t)(box->end[axis] - box->first[axis]);
        index[axis] = box->first[axis] + (int)(place % length);
        place /= length;
    }
}

size_t wm_fdtd_box_place(const wm_fdtd_box *box, const int index[3]) {
    size_t place = 0;
    for (int axis = 2; axis >= 0; axis--)
        place =
            place * (size_t)(box->end[axis] - box->first[axis]) + (size_t)(index[axis] - box->first[axis]);
    return place;
}

double wm_fdtd_grid_limit(const wm_fdtd_grid *grid, double slowness) {
    double sum = 0;
    for (int axis = 0; axis < grid->dimensions; axis++)
        sum += 1 / (grid->axes[axis].spacing * grid->axes[axis].spacing);
    return sqrt(slowness / sum) / WM_LIGHT_SPEED;
}

#include "engine/fdtd/monitors/snapshot.h"

#include "engine/case/calcs.h"
#include "engine/fdtd/grid/mirror.h"
#include "engine/fdtd/grid/reals.h"

#include <math.h>
#include <strings.h>

// A graded axis has at most this many points for each of its cells, in 2-D and in 3-D.
static const double most_per_cell[2] = {4, 2};
static const double most_points = 1e13, most_along_axis = 1 << 28;

// The points along one axis. `on_nodes` says that they are the nodes of the domain.
typedef struct lattice {
    double origin, spacing, count;
    bool on_nodes;
} lattice;

// How a point is interpolated along one axis. The partition that owns index `owner` holds both values.
typedef struct reading {
    wm_fdtd_taps taps;
    int owner;
} reading;

typedef struct picture {
    const wm_fdtd_subdomain *subdomain;
    wm_buffer *buffer;
    double unit;
    const reading *readings[3];
} picture;

// The last node of a periodic axis is the first.
static lattice lattice_along(const wm_fdtd_plan *plan, int direction) {
    const wm_fdtd_grid *grid = &plan->grid;
    const wm_fdtd_axis *axis = &grid->axes[direction];
    const wm_setting *wanted = &plan->fdtd->snapshot_spacing;
    if (direction >= grid->dimensions)
        return (lattice){0, grid->axes[0].spacing, 1, true};
    const int first = axis->layers[0], cells = axis->cells - axis->layers[1] - first;
    const double length = wm_fdtd_length(grid, direction, first, first + cells);
    lattice points = {wm_fdtd_position(grid, direction, first), axis->spacing, cells,
                      !axis->nodes && !wanted->given};
    if (!points.on_nodes) {
        points.count =
            wanted->given ? fmax(round(length / wanted->value), 2)
                          : fmin(round(length / axis->spacing), cells * most_per_cell[grid->dimensions == 3]);
        points.spacing = length / points.count;
    }
    points.count += plan->fdtd->sides[direction][0] != WM_FDTD_PERIODIC;
    return points;
}

static wm_status check_lattice(const wm_fdtd_plan *plan) {
    double total = 1, longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        total *= lattice_along(plan, axis).count;
        longest = fmax(longest, lattice_along(plan, axis).count);
    }
    if (plan->fdtd->snapshot_spacing.given && (total > most_points || longest > most_along_axis))
        return wm_refuse_at(plan->fdtd->snapshot_spacing.where,
                            "a snapshot would have %.3g points; use a larger 'snapshot_spacing'", total);
    return WM_OK;
}

wm_status wm_fdtd_snapshot_components(const wm_fdtd_plan *plan, unsigned *components) {
    const wm_snapshot_case *snapshots = &plan->context.description->snapshots;
    *components = snapshots->field_count == 0 ? plan->grid.components : 0;
    for (size_t index = 0; index < snapshots->field_count; index++) {
        const char *name = snapshots->fields[index];
        if (wm_calcs_declare(plan->fdtd->user, name))
            continue;
        unsigned named = 0;
        WM_SCOPED(wm_text_free) wm_text known = {0};
        WM_FOR_COMPONENTS (component, plan->grid.components) {
            const char *own = wm_component_name(component);
            named |=
                (unsigned)(strcasecmp(name, own) == 0 || strcasecmp(name, component < WM_HX ? "E" : "H") == 0)
                << component;
            wm_text_print(&known, "%s, ", own);
        }
        if (!named)
            return wm_refuse_at(snapshots->field_places[index],
                                "this run has no field '%.80s'; it has %sE and H", name,
                                wm_text_string(&known));
        *components |= named;
    }
    return check_lattice(plan);
}

static double coordinate_of(const wm_fdtd_grid *grid, int direction, const lattice *points, int point) {
    if (points->on_nodes)
        return grid->axes[direction].layers[0] + point;
    const double coordinate = wm_fdtd_coordinate(grid, direction, points->origin + point * points->spacing);
    return fmin(fmax(coordinate, 0), grid->axes[direction].cells);
}

// The lower value may lie in a low ghost. A high ghost is read only beyond a Bloch side, where it holds all
// fields.
static reading field_reading(const wm_fdtd_grid *grid, int component, int direction, double coordinate) {
    const wm_fdtd_axis *axis = &grid->axes[direction];
    wm_fdtd_taps taps = wm_fdtd_taps_at(grid, component, direction, coordinate);
    const int upper = taps.index[1];
    for (int tap = 0; tap < 2; tap++) {
        taps.index[tap] += axis->wavenumber == 0 ? wm_fdtd_wrap(grid, direction, upper) - upper : 0;
        taps.weight[tap] *=
            wm_fdtd_reflect(grid, (wm_fdtd_samples){component, -1}, direction, &taps.index[tap]);
    }
    return (reading){taps, WM_MIN(WM_MAX(taps.index[0], taps.index[1]), axis->points - 1)};
}

static reading nearest_reading(const wm_fdtd_grid *grid, int direction, double coordinate) {
    const int node =
        WM_MIN(wm_fdtd_wrap(grid, direction, (int)round(coordinate)), grid->axes[direction].points - 1);
    return (reading){{{node, node}, {1, 0}}, node};
}

static wm_fdtd_box cells_read(const picture *view, const wm_fdtd_box *points) {
    wm_fdtd_box cells = {{INT32_MAX, INT32_MAX, INT32_MAX}, {0, 0, 0}};
    for (int axis = 0; axis < 3; axis++)
        for (int point = points->first[axis]; point < points->end[axis]; point++) {
            const int *index = view->readings[axis][point].taps.index;
            cells.first[axis] = WM_MIN(cells.first[axis], WM_MIN(index[0], index[1]));
            cells.end[axis] = WM_MAX(cells.end[axis], WM_MAX(index[0], index[1]) + 1);
        }
    return cells;
}

static wm_status interpolate(const picture *view, const wm_fdtd_box *points, void *values) {
    const wm_type precision = view->subdomain->plan->grid.precision;
    const wm_fdtd_box cells = cells_read(view, points);
    wm_fdtd_window window = wm_fdtd_window_onto(view->subdomain, WM_EX, &cells, (const int[3]){0});
    window.buffer = view->buffer;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    void *stored = wm_arena_take(&arena, wm_fdtd_box_count(&cells), wm_type_size(precision));
    WM_TRY_MEMORY(stored);
    WM_TRY(wm_fdtd_window_read(&window, &window.region, stored));
    const size_t row = window.region.size[0], plane = row * window.region.size[1];
    size_t place = 0;
    WM_FOR_EACH_INDEX(point, *points) {
        const wm_fdtd_taps *x = &view->readings[0][point[0]].taps, *y = &view->readings[1][point[1]].taps,
                           *z = &view->readings[2][point[2]].taps;
        double sum = 0;
        for (int corner = 0; corner < 8; corner++) {
            const int i = corner & 1, j = corner >> 1 & 1, k = corner >> 2;
            const double weight = x->weight[i] * y->weight[j] * z->weight[k];
            if (weight != 0)
                sum += weight * wm_real_get(precision, stored,
                                            (size_t)(x->index[i] - cells.first[0]) +
                                                (size_t)(y->index[j] - cells.first[1]) * row +
                                                (size_t)(z->index[k] - cells.first[2]) * plane);
        }
        wm_real_set(precision, values, place++, sum * view->unit);
    }
    return WM_OK;
}

// Points that are far sparser than the cells are read plane by plane, to bound the memory.
static wm_status read_piece(void *context, const wm_region *piece, void *values) {
    const picture *view = context;
    wm_fdtd_box points;
    for (int axis = 0; axis < 3; axis++) {
        points.first[axis] = (int)piece->start[axis];
        points.end[axis] = (int)(piece->start[axis] + piece->size[axis]);
    }
    const wm_fdtd_box cells = cells_read(view, &points);
    const int end = points.end[2],
              planes = wm_fdtd_box_count(&cells) > 8 * wm_fdtd_box_count(&points) ? 1 : (int)piece->size[2];
    for (char *next = values; points.first[2] < end; points.first[2] += planes) {
        points.end[2] = points.first[2] + planes;
        WM_TRY(interpolate(view, &points, next));
        next += wm_fdtd_box_count(&points) * wm_type_size(view->subdomain->plan->grid.precision);
    }
    return WM_OK;
}

// A partition owns a run of points, and a second one in a mirror or round a periodic side.
enum { MOST_RUNS = 2, MOST_BLOCKS = MOST_RUNS * MOST_RUNS * MOST_RUNS };

static int find_runs(const reading *readings, int count, int first, int end, int runs[MOST_RUNS][2]) {
    int found = 0;
    for (int point = 0; point < count; point++) {
        if (readings[point].owner < first || readings[point].owner >= end)
            continue;
        if (found == 0 || (runs[found - 1][1] < point && found < MOST_RUNS))
            runs[found++][0] = point;
        runs[found - 1][1] = point + 1;
    }
    return found;
}

static void add_blocks(picture *view, wm_block *blocks, wm_array *array) {
    const wm_fdtd_box *own = &view->subdomain->layout->own;
    int runs[3][MOST_RUNS][2];
    wm_fdtd_box choices = {0};
    for (int axis = 0; axis < 3; axis++)
        choices.end[axis] = find_runs(view->readings[axis], (int)array->size[axis], own->first[axis],
                                      own->end[axis], runs[axis]);
    WM_FOR_EACH_INDEX(choice, choices) {
        wm_block *block = &blocks[array->block_count++];
        *block = (wm_block){.context = view, .read = read_piece};
        for (int axis = 0; axis < 3; axis++) {
            block->region.start[axis] = (uint64_t)runs[axis][choice[axis]][0];
            block->region.size[axis] = (uint64_t)runs[axis][choice[axis]][1] - block->region.start[axis];
        }
    }
}

// Takes a component, or else `extra`.
static wm_status list_blocks(const wm_fdtd_solver *solver, int component, const wm_fdtd_node_array *extra,
                             wm_arena *arena, wm_array *array) {
    const wm_fdtd_grid *grid = &solver->plan->grid;
    picture *pictures = NULL;
    wm_block *blocks = NULL;
    reading *readings[3];
    WM_TAKE(arena, pictures, solver->local_count);
    WM_TAKE(arena, blocks, MOST_BLOCKS * solver->local_count);
    *array = (wm_array){.property = {extra ? extra->name : wm_component_name(component), grid->precision, 1,
                                     extra ? extra->unit : wm_fdtd_unit_name(component), 0},
                        .blocks = blocks};
    for (int axis = 0; axis < 3; axis++) {
        const lattice points = lattice_along(solver->plan, axis);
        array->size[axis] = (uint64_t)points.count;
        WM_TAKE(arena, readings[axis], points.count);
        for (int point = 0; point < (int)points.count; point++) {
            const double coordinate = coordinate_of(grid, axis, &points, point);
            readings[axis][point] = extra ? nearest_reading(grid, axis, coordinate)
                                          : field_reading(grid, component, axis, coordinate);
        }
    }
    for (int local = 0; local < solver->local_count; local++) {
        const wm_fdtd_subdomain *subdomain = &solver->subdomains[local];
        pictures[local] = (picture){subdomain,
                                    extra ? extra->buffers[local] : subdomain->arrays[component],
                                    extra ? 1 : wm_fdtd_unit_of(solver->plan, component),
                                    {readings[0], readings[1], readings[2]}};
        add_blocks(&pictures[local], blocks, array);
    }
    return WM_OK;
}

wm_status wm_fdtd_snapshot(const wm_fdtd_solver *solver, unsigned components,
                           const wm_fdtd_node_array *extras, size_t extra_count, wm_snapshot_writer *writer) {
    double origin[3], spacing[3];
    for (int axis = 0; axis < 3; axis++) {
        const lattice points = lattice_along(solver->plan, axis);
        origin[axis] = points.origin;
        spacing[axis] = points.spacing;
    }
    wm_array *fields = NULL;
    size_t count = 0;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    WM_TAKE(&arena, fields, WM_COMPONENTS + extra_count);
    WM_FOR_COMPONENTS (component, components)
        WM_TRY(list_blocks(solver, component, NULL, &arena, &fields[count++]));
    for (size_t extra = 0; extra < extra_count; extra++)
        WM_TRY(list_blocks(solver, WM_EX, &extras[extra], &arena, &fields[count++]));
    return writer->image(writer, "fields", origin, spacing, fields, count);
}

#include "engine/fdtd/update/tiling.h"

#include <math.h>

// A multiprocessor has registers for so many work items.
enum { RESIDENT_ITEMS = 384, TRIALS = 1024 };
// In sites, what each row of a tile wastes of the cache lines at its ends.
static const double row_cost = 2;
// What a plane of a tile takes longer in the absorbing layers across each axis.
static const double layer_costs[3] = {0.35, 0.55, 0.6};
// The last tiles leave the device partly idle, for about this share of the time that one takes.
static const double tail = 0.6;

// Tiles side by side along one axis, each with a rim towards its neighbours. They are cut between `unit`s of
// sites. Those at the ends own `spare` more, in place of a rim.
typedef struct row_of_tiles {
    int sites, rim, unit, spare, count;
} row_of_tiles;

// The tiles that lie behind each other, as one box, and the time of a plane outside the layers across them.
typedef struct column {
    wm_fdtd_box sites;
    double cost;
} column;

typedef WM_LIST(column) columns;

static int divide_up(int value, int divisor) {
    return (value + divisor - 1) / divisor;
}

static int shared_units(row_of_tiles row) {
    return divide_up(WM_MAX(row.sites - 2 * row.spare, 0), row.unit);
}

static int cut_before(row_of_tiles row, int tile) {
    if (tile == 0 || tile == row.count)
        return tile == 0 ? 0 : row.sites;
    return row.spare + row.unit * (int)((int64_t)shared_units(row) * tile / row.count);
}

// Of a tile with its rims.
static int widest(row_of_tiles row) {
    const int rims = row.count > 2 || row.spare > 0 ? 2 : 1;
    return row.count == 1 ? row.sites : row.unit * divide_up(shared_units(row), row.count) + rims * row.rim;
}

// Along x the cuts keep a GPU's sectors of 32 bytes whole. Of equal choices it takes the widest.
static void divide_plane(const wm_fdtd_subdomain *subdomain, row_of_tiles best[2]) {
    const wm_fdtd_tuning *tuning = subdomain->tuning;
    const bool solid = subdomain->plan->grid.dimensions == 3;
    row_of_tiles along_x = {subdomain->layout->sites[0], 1, 2, 0, 0},
                 along_y = {solid ? subdomain->layout->sites[1] : 1, tuning->steps, 1, tuning->steps, 0};
    double least = INFINITY;
    best[0] = best[1] = along_y;
    for (along_x.count = WM_MAX(WM_MIN(tuning->tiles[0], shared_units(along_x)), 1);
         along_x.count <= shared_units(along_x); along_x.count++) {
        const int rows = tuning->items / widest(along_x);
        if (rows < WM_MIN(along_y.sites, 2 * along_y.rim + 1))
            continue;
        along_y.count = rows >= along_y.sites ? 1 : divide_up(shared_units(along_y), rows - 2 * along_y.rim);
        along_y.count = WM_MAX(along_y.count, WM_MIN(tuning->tiles[1], shared_units(along_y)));
        const double cost = (double)along_x.count * along_y.count * (1 + row_cost / widest(along_x));
        if (cost < least) {
            least = tuning->tiles[0] > 0 ? 0 : cost;
            best[0] = along_x;
            best[1] = along_y;
        }
    }
}

static wm_status list_columns(const wm_fdtd_subdomain *subdomain, columns *all) {
    const wm_fdtd_shape *shape = &subdomain->layout->shape;
    row_of_tiles rows[2];
    divide_plane(subdomain, rows);
    const wm_fdtd_box places = {.end = {rows[0].count, rows[1].count, 1}};
    WM_FOR_EACH_INDEX(place, places) {
        column own = {wm_fdtd_all_sites(subdomain->layout), 1};
        for (int axis = 0; axis < wm_fdtd_axis_count(subdomain->plan->grid.dimensions) - 1; axis++) {
            const int first = own.sites.first[axis] = cut_before(rows[axis], place[axis]),
                      end = own.sites.end[axis] = cut_before(rows[axis], place[axis] + 1);
            own.cost += first < shape->low_end[axis] || end > shape->high_start[axis] ? layer_costs[axis] : 0;
        }
        WM_APPEND(all, own);
    }
    return WM_OK;
}

// The planes of a column: those in the low layer, between the layers, and in the high one.
typedef struct stack {
    double low, inner, high, layer_cost;
    double start; // the planes' time that a slice takes to start
} stack;

static double time_through(const stack *planes, const column *own) {
    return own->cost * (planes->low + planes->inner + planes->high) +
           planes->layer_cost * (planes->low + planes->high);
}

// So many slices of a column each take at most `time`, if any can.
static int slices_within(const stack *planes, const column *own, double time) {
    const double useful = fmax(time - own->cost * planes->start, own->cost);
    return (int)fmin(ceil(time_through(planes, own) / useful - 1e-9),
                     planes->low + planes->inner + planes->high);
}

// Short slices spend more on starting, and long ones leave multiprocessors idle.
static double choose_slice_time(const wm_fdtd_subdomain *subdomain, const columns *all, const stack *planes) {
    const double resident = wm_device_describe(subdomain->device)->compute_units *
                            fmax(floor((double)RESIDENT_ITEMS / subdomain->tuning->items), 1);
    const double longest = 2 * (time_through(planes, all->items) + planes->start);
    double best = longest, least = INFINITY;
    for (int trial = 0; trial < TRIALS; trial++) {
        const double time = longest * pow(0.99, trial);
        double count = 0, total = 0, slowest = 0;
        for (const column *own = all->items; own < all->items + all->count; own++) {
            const int slices = slices_within(planes, own, time);
            const double each = time_through(planes, own) / slices + own->cost * planes->start;
            count += slices;
            total += slices * each;
            slowest = fmax(slowest, each);
        }
        const double whole =
            count <= resident ? slowest : fmax(total / resident + tail * slowest, 2 * total / count);
        best = whole < least ? time : best;
        least = fmin(least, whole);
    }
    return best;
}

// The first plane of a slice. Those in the layers are thinner, to take as long as the others.
static int plane_before(const stack *planes, const column *own, int slice, int slices) {
    const double time = time_through(planes, own) * slice / slices, in_layer = own->cost + planes->layer_cost,
                 inner = fmin(fmax((time - in_layer * planes->low) / own->cost, 0), planes->inner);
    return (int)round(inner + (time - own->cost * inner) / in_layer);
}

// Neighbours in a plane run together, and so may find their rims in cache.
wm_status wm_fdtd_list_tiles(const wm_fdtd_subdomain *subdomain, wm_fdtd_boxes *tiles) {
    const wm_fdtd_layout *layout = subdomain->layout;
    const int outer = wm_fdtd_axis_count(subdomain->plan->grid.dimensions) - 1,
              wanted = subdomain->tuning->tiles[outer], low = layout->shape.low_end[outer],
              high = layout->shape.high_start[outer];
    const stack planes = {low, high - low, layout->sites[outer] - high, layer_costs[outer],
                          subdomain->tuning->steps + 1};
    WM_SCOPED(wm_list_free) columns all = {0};
    WM_TRY(list_columns(subdomain, &all));
    const double time = all.count > 0 ? choose_slice_time(subdomain, &all, &planes) : 0;
    for (int slice = 0, most = 1; slice < most; slice++)
        for (const column *own = all.items; own < all.items + all.count; own++) {
            const int slices =
                wanted > 0 ? WM_MIN(wanted, layout->sites[outer]) : slices_within(&planes, own, time);
            wm_fdtd_box tile = own->sites;
            tile.first[outer] = plane_before(&planes, own, WM_MIN(slice, slices), slices);
            tile.end[outer] = plane_before(&planes, own, WM_MIN(slice + 1, slices), slices);
            if (tile.first[outer] < tile.end[outer])
                WM_APPEND(tiles, tile);
            most = WM_MAX(most, slices);
        }
    return WM_OK;
}

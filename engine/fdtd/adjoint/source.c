#include "engine/fdtd/adjoint/source.h"

#include <stdlib.h>

// A signal has four columns: its real and imaginary parts, for H and half a step later for E.
enum { COLUMNS = 4, SIGNALS_IN_DRIVE = WM_FDTD_MOST_DRIVES / 2 };

typedef struct listed {
    const uint64_t *keys;
    size_t count;
    const wm_fdtd_adjoint_signals *signals;
    double complex *values;
    wm_fdtd_source_case spec;
    wm_fdtd_box *runs[WM_COMPONENTS]; // of points along x
    size_t run_counts[WM_COMPONENTS];
} listed;

uint64_t wm_fdtd_point_key(const wm_fdtd_grid *grid, int component, const int index[3]) {
    const wm_fdtd_box all = wm_fdtd_all_points(grid);
    return (uint64_t)component * wm_fdtd_box_count(&all) + wm_fdtd_box_place(&all, index);
}

int wm_fdtd_point_of_key(const wm_fdtd_grid *grid, uint64_t key, int index[3]) {
    const wm_fdtd_box all = wm_fdtd_all_points(grid);
    wm_fdtd_box_index(&all, key % wm_fdtd_box_count(&all), index);
    return (int)(key / wm_fdtd_box_count(&all));
}

// The runs come again for each group of signals.
static bool cover(const wm_fdtd_source *source, int component, size_t number, wm_fdtd_box *box) {
    const listed *own = source->details;
    const size_t runs = own->run_counts[component];
    if (number >= runs * wm_divide_up(own->signals->count, SIGNALS_IN_DRIVE))
        return false;
    *box = own->runs[component][number % runs];
    return true;
}

static int compare_keys(const void *first, const void *second) {
    const uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static wm_status drive(const wm_fdtd_source *source, wm_fdtd_visit visit, const int index[3],
                       wm_fdtd_drive *drive) {
    const listed *own = source->details;
    const uint64_t key = wm_fdtd_point_key(&source->plan->grid, visit.component, index),
                   *found = bsearch(&key, own->keys, own->count, sizeof key, compare_keys);
    const size_t first = visit.box / own->run_counts[visit.component] * SIGNALS_IN_DRIVE;
    for (size_t signal = first; found && signal < WM_MIN(first + SIGNALS_IN_DRIVE, own->signals->count);
         signal++) {
        const double complex weight =
            own->signals->weights[signal * own->count + (size_t)(found - own->keys)];
        const int column = COLUMNS * (int)signal + 2 * (visit.component < WM_HX);
        wm_fdtd_drive_add(drive, column, creal(weight));
        wm_fdtd_drive_add(drive, column + 1, -cimag(weight));
    }
    return WM_OK;
}

static void fill(const wm_fdtd_source *source, int64_t step, double scale, double *columns) {
    const listed *own = source->details;
    for (size_t half = 0; half < 2; half++) {
        wm_fdtd_adjoint_signals_at(
            own->signals, ((double)step + (double)half / 2) * source->plan->grid.time_step, own->values);
        for (size_t signal = 0; signal < own->signals->count; signal++) {
            columns[COLUMNS * signal + 2 * half] = scale * creal(own->values[signal]);
            columns[COLUMNS * signal + 2 * half + 1] = scale * cimag(own->values[signal]);
        }
    }
}

static const wm_fdtd_source_type adjoint_source = {.cover = cover, .drive = drive, .fill = fill};

wm_status wm_fdtd_adjoint_source_plan(wm_fdtd_plan *plan, const uint64_t *keys, size_t count,
                                      const wm_fdtd_adjoint_signals *signals, wm_fdtd_sources *sources) {
    listed *own = NULL;
    wm_fdtd_box *next = NULL;
    WM_COPY(&plan->arena, own, (&(listed){.keys = keys, .count = count, .signals = signals}), 1);
    WM_TAKE(&plan->arena, own->values, signals->count);
    WM_TAKE(&plan->arena, next, count);
    for (size_t point = 0; point < count; point++) {
        int index[3];
        const int component = wm_fdtd_point_of_key(&plan->grid, keys[point], index);
        if (point == 0 || index[0] == 0 || keys[point] != keys[point - 1] + 1) {
            own->runs[component] = own->run_counts[component]++ > 0 ? own->runs[component] : next;
            *next++ = (wm_fdtd_box){{index[0], index[1], index[2]}, {index[0], index[1] + 1, index[2] + 1}};
        }
        next[-1].end[0]++;
    }
    // Between Bloch sides a point takes its phase from the middle of the region, and here none has any.
    // So all points, from the first node to the middle of the last cell, lie within half a period of it.
    for (int axis = 0; axis < 3; axis++)
        own->spec.region.min[axis] = own->spec.region.max[axis] =
            wm_fdtd_position(&plan->grid, axis, plan->grid.axes[axis].cells / 2.0 - 0.25);
    *sources = (wm_fdtd_sources){.plan = plan, .count = 1, .column_count = COLUMNS * signals->count};
    WM_TAKE(&plan->arena, sources->items, 1);
    *sources->items = (wm_fdtd_source){
        &adjoint_source,           plan,          &own->spec, .column_count = sources->column_count,
        .scale = plan->field_unit, .details = own};
    WM_TAKE(&plan->arena, sources->rows, sources->column_count * WM_FDTD_BATCH_STEPS);
    return WM_OK;
}

// The widest cell allowed is a function of position with a bounded slope, so that cells grow geometrically
// away from each demand. Between two fixed lines, every cell takes an equal share of the integral of 1 /
// width.
#include "engine/fdtd/grid/lines.h"

#include "engine/util/numbers.h"
#include "engine/util/scoped.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Whole cells are narrower than allowed, and their neighbours must follow; that settles in a few passes.
enum { PASSES = 4 };
// As shares of the axis, and of a cell.
static const double same_place = 1e-9, rounding = 1e-6;

// The allowed width is linear between knots.
typedef struct knot {
    double position, width;
} knot;

typedef struct worksheet {
    wm_fdtd_division *task;
    double slack;
    wm_numbers fixed;
    wm_numbers breaks; // the fixed lines and the demands' ends
    wm_numbers caps;   // between breaks
    wm_numbers widths; // at the breaks
    WM_LIST(knot) knots;
} worksheet;

static void release(worksheet *sheet) {
    free(sheet->fixed.items);
    free(sheet->breaks.items);
    free(sheet->caps.items);
    free(sheet->widths.items);
    free(sheet->knots.items);
}

// The first entry that is not below `value`.
static size_t place_in(const wm_numbers *sorted, double value) {
    size_t low = 0, high = sorted->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (sorted->items[middle] < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static wm_status insert_unless_near(wm_numbers *sorted, double value, double distance) {
    const size_t place = place_in(sorted, value - distance);
    if (place < sorted->count && sorted->items[place] <= value + distance)
        return WM_OK;
    WM_RESERVE(sorted, sorted->count + 1);
    memmove(sorted->items + place + 1, sorted->items + place, (sorted->count++ - place) * sizeof value);
    sorted->items[place] = value;
    return WM_OK;
}

static int by_rank_then_outermost(const void *first, const void *second, void *middle) {
    const wm_fdtd_wish *a = first, *b = second;
    const double reach_a = fabs(a->position - *(double *)middle),
                 reach_b = fabs(b->position - *(double *)middle);
    if (a->rank != b->rank)
        return a->rank - b->rank;
    // Those that crowd out no other come from left to right, so that each is inserted at the end.
    return reach_a != reach_b && (a->clearance > 0 || b->clearance > 0)
               ? (reach_a < reach_b ? 1 : -1)
               : (a->position > b->position) - (a->position < b->position);
}

static bool is_wished(const wm_fdtd_division *task, double position, double slack) {
    for (size_t index = 0; index < task->wishes.count; index++)
        if (fabs(task->wishes.items[index].position - position) <= slack)
            return true;
    return false;
}

static wm_status fix_lines(worksheet *sheet) {
    wm_fdtd_division *task = sheet->task;
    double middle = (task->min + task->max) / 2;
    WM_APPEND(&sheet->fixed, task->min);
    WM_APPEND(&sheet->fixed, task->max);
    if (task->wishes.count > 1)
        qsort_r(task->wishes.items, task->wishes.count, sizeof(wm_fdtd_wish), by_rank_then_outermost,
                &middle);
    for (size_t index = 0; index < task->wishes.count; index++) {
        const wm_fdtd_wish *wish = &task->wishes.items[index];
        const double distance = fmax(wish->clearance * (1 - rounding), sheet->slack);
        // Two images that are too close to each other meet in the middle.
        const bool meets_image = 2 * fabs(wish->position - middle) < distance &&
                                 is_wished(task, 2 * middle - wish->position, sheet->slack);
        if (wish->position > task->min && wish->position < task->max)
            WM_TRY(insert_unless_near(&sheet->fixed, meets_image ? middle : wish->position, distance));
    }
    return WM_OK;
}

static wm_status list_breaks(worksheet *sheet) {
    const wm_fdtd_division *task = sheet->task;
    for (size_t line = 0; line < sheet->fixed.count; line++)
        WM_APPEND(&sheet->breaks, sheet->fixed.items[line]);
    for (size_t index = 0; index < 2 * task->demands.count; index++) {
        const wm_fdtd_demand *demand = &task->demands.items[index / 2];
        const double end = index % 2 ? demand->high : demand->low;
        WM_TRY(insert_unless_near(&sheet->breaks, fmin(fmax(end, task->min), task->max), sheet->slack));
    }
    for (size_t index = 0; index < sheet->breaks.count; index++) {
        WM_APPEND(&sheet->caps, task->widest);
        WM_APPEND(&sheet->widths, task->widest);
    }
    return WM_OK;
}

static void impose(worksheet *sheet, const wm_fdtd_demand *demand) {
    const wm_numbers *breaks = &sheet->breaks;
    const size_t first = place_in(breaks, demand->low - sheet->slack),
                 end = place_in(breaks, demand->high + sheet->slack);
    for (size_t index = first; index < end; index++) {
        sheet->widths.items[index] = fmin(sheet->widths.items[index], demand->width);
        if (index + 1 < end)
            sheet->caps.items[index] = fmin(sheet->caps.items[index], demand->width);
    }
}

// Bounds the slope from both sides, twice round a periodic axis.
static void spread(worksheet *sheet, double slope) {
    const double *at = sheet->breaks.items;
    double *widths = sheet->widths.items;
    const size_t last = sheet->breaks.count - 1;
    for (int turn = 0; turn < 2; turn++) {
        for (size_t index = 1; index <= last; index++)
            widths[index] = fmin(widths[index], widths[index - 1] + slope * (at[index] - at[index - 1]));
        for (size_t index = last; index > 0; index--)
            widths[index - 1] = fmin(widths[index - 1], widths[index] + slope * (at[index] - at[index - 1]));
        if (sheet->task->periodic)
            widths[0] = widths[last] = fmin(widths[0], widths[last]);
    }
}

// Between two breaks the width rises, stays at its cap, and falls.
static wm_status list_knots(worksheet *sheet, size_t gap, double slope) {
    const double *at = sheet->breaks.items, *widths = sheet->widths.items;
    size_t index = place_in(&sheet->breaks, sheet->fixed.items[gap]);
    sheet->knots.count = 0;
    WM_APPEND(&sheet->knots, (knot){at[index], widths[index]});
    for (; at[index] < sheet->fixed.items[gap + 1]; index++) {
        const double peak = (widths[index] + widths[index + 1] + slope * (at[index + 1] - at[index])) / 2;
        const double top = fmin(peak, sheet->caps.items[index]);
        WM_APPEND(&sheet->knots, (knot){at[index] + (top - widths[index]) / slope, top});
        WM_APPEND(&sheet->knots, (knot){at[index + 1] - (top - widths[index + 1]) / slope, top});
        WM_APPEND(&sheet->knots, (knot){at[index + 1], widths[index + 1]});
    }
    return WM_OK;
}

static double cells_after(const knot *from) {
    const double rise = from[1].width / from->width - 1, length = fmax(from[1].position - from->position, 0);
    return length / from->width * (fabs(rise) < 1e-12 ? 1 : log1p(rise) / rise);
}

// Where so many cells of the allowed width end.
static double position_after(const worksheet *sheet, double cells) {
    const knot *from = sheet->knots.items;
    for (; from + 2 < sheet->knots.items + sheet->knots.count && cells >= cells_after(from); from++)
        cells -= cells_after(from);
    const double length = from[1].position - from->position;
    const double slope = length > 0 ? (from[1].width - from->width) / length : 0;
    return from->position + from->width * (fabs(slope) < 1e-12 ? cells : expm1(slope * cells) / slope);
}

typedef struct gap_cells {
    double count, share; // each takes `share` of an allowed width
    double ends[2];      // the widths of the first and the last
} gap_cells;

// A gap between given lines stays whole unless it is wider than a demand on it.
static bool stays_whole(const worksheet *sheet, size_t gap) {
    const double low = sheet->fixed.items[gap], high = sheet->fixed.items[gap + 1];
    const wm_numbers *undivided = &sheet->task->undivided;
    if (place_in(undivided, low) < place_in(undivided, high))
        return true;
    bool whole = sheet->task->keeps_gaps;
    for (size_t index = place_in(&sheet->breaks, low); whole && sheet->breaks.items[index] < high; index++)
        whole = high - low <= sheet->caps.items[index] * (1 + rounding);
    return whole;
}

static wm_status measure_gap(worksheet *sheet, size_t gap, double slope, gap_cells *cells) {
    WM_TRY(list_knots(sheet, gap, slope));
    double integral = 0;
    for (size_t index = 0; index + 1 < sheet->knots.count; index++)
        integral += cells_after(&sheet->knots.items[index]);
    cells->count = stays_whole(sheet, gap) ? 1 : fmax(ceil(integral - rounding), 1);
    cells->share = integral / cells->count;
    cells->ends[0] = position_after(sheet, cells->share) - sheet->fixed.items[gap];
    cells->ends[1] = sheet->fixed.items[gap + 1] - position_after(sheet, integral - cells->share);
    return WM_OK;
}

// Where the cells on the two sides of a fixed line differ too much, the narrower one sets the width there.
static void join_gaps(worksheet *sheet, const gap_cells *gaps) {
    const size_t count = sheet->fixed.count - 1;
    const double growth = sheet->task->growth;
    for (size_t line = sheet->task->periodic ? 0 : 1; line < count; line++) {
        const double before = gaps[(line + count - 1) % count].ends[1], after = gaps[line].ends[0];
        const double position = sheet->fixed.items[line], narrower = fmin(before, after);
        // A cell that starts with this width is `growth` times the narrower one.
        if (fmax(before, after) > growth * narrower * (1 + rounding))
            impose(sheet,
                   &(wm_fdtd_demand){position, position, narrower * growth * log(growth) / (growth - 1)});
    }
}

static wm_status place_nodes(worksheet *sheet, const gap_cells *gaps, double slope, double *nodes) {
    for (size_t gap = 0; gap + 1 < sheet->fixed.count; gap++) {
        WM_TRY(list_knots(sheet, gap, slope));
        *nodes++ = sheet->fixed.items[gap];
        for (int cell = 1; cell < (int)gaps[gap].count; cell++)
            *nodes++ = position_after(sheet, cell * gaps[gap].share);
    }
    *nodes = sheet->task->max;
    return WM_OK;
}

wm_status wm_fdtd_divide(wm_fdtd_division *division, int before, int after, double most, wm_arena *arena,
                         double **nodes, double *cells) {
    *nodes = NULL;
    const double slope = log(division->growth);
    WM_SCOPED(release)
    worksheet sheet = {.task = division, .slack = same_place * (division->max - division->min)};
    if (division->undivided.count > 1)
        qsort(division->undivided.items, division->undivided.count, sizeof(double), wm_ascending_doubles);
    WM_TRY(fix_lines(&sheet));
    WM_TRY(list_breaks(&sheet));
    for (size_t index = 0; index < division->demands.count; index++)
        impose(&sheet, &division->demands.items[index]);
    gap_cells *gaps = NULL;
    WM_TAKE(arena, gaps, sheet.fixed.count);
    for (int pass = 0; pass < PASSES; pass++) {
        if (pass > 0)
            join_gaps(&sheet, gaps);
        spread(&sheet, slope);
        *cells = 0;
        for (size_t gap = 0; gap + 1 < sheet.fixed.count; gap++) {
            WM_TRY(measure_gap(&sheet, gap, slope, &gaps[gap]));
            *cells += gaps[gap].count;
        }
    }
    if (!(*cells <= most))
        return WM_OK;
    WM_TAKE(arena, *nodes, (size_t)*cells + 1 + (size_t)before + (size_t)after);
    return place_nodes(&sheet, gaps, slope, *nodes + before);
}

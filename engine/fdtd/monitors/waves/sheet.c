#include "engine/fdtd/monitors/waves/sheet.h"

#include <math.h>

// A tile has so many points along an axis beyond those that its phase needs, for an error near 1e-5.
enum { SPARE_POINTS = 4 };
// A tile is far from what lies this many of its half lengths away. Wider ones than the phase are split, since
// moving a current costs a term for each point along an axis.
static const double separation = 1.5, widest_phase = 40;

typedef struct walk {
    const wm_fdtd_space *space;
    const wm_fdtd_current_sheet *sheet;
    bool back;
    double *terms; // if not NULL, they are only counted
} walk;

// Along one axis of a tile: the points that stand for its own.
typedef struct rule {
    int first, length, count;
    double middle, half;
    const double *points;
    double *shares; // of each point in each own one; NULL if they are the own ones
} rule;

static rule rule_of(const walk *job, const wm_fdtd_box *tile, int axis) {
    const double *own = job->sheet->positions[axis] + tile->first[axis];
    const int length = tile->end[axis] - tile->first[axis];
    const double half = fabs(own[length - 1] - own[0]) / 2, phase = job->space->wavenumber * half;
    return (rule){.first = tile->first[axis],
                  .length = length,
                  .count = (int)fmin(length, ceil(phase + 2.5 * cbrt(phase)) + SPARE_POINTS),
                  .middle = (own[0] + own[length - 1]) / 2,
                  .half = half,
                  .points = own};
}

// Lagrange's weights, in barycentric form.
static wm_status lay_rule(rule *along, wm_arena *arena) {
    if (along->count == along->length)
        return WM_OK;
    double *points = NULL, *weights = NULL;
    WM_TAKE(arena, points, along->count);
    WM_TAKE(arena, weights, along->count);
    WM_TAKE(arena, along->shares, along->count * along->length);
    for (int point = 0; point < along->count; point++) {
        const double angle = WM_PI * (point + 0.5) / along->count;
        points[point] = along->middle + along->half * cos(angle);
        weights[point] = (point % 2 ? -1 : 1) * sin(angle);
    }
    for (int index = 0; index < along->length; index++) {
        double *shares = along->shares + index * along->count, sum = 0;
        for (int point = 0; point < along->count; point++) {
            const double gap = along->points[index] - points[point];
            sum += shares[point] = weights[point] / (gap != 0 ? gap : 1e-100);
        }
        for (int point = 0; point < along->count; point++)
            shares[point] /= sum;
    }
    along->points = points;
    return WM_OK;
}

// `fine` has the own points along the axis, and `coarse` those of the rule. `inner` values lie between two
// neighbours along it, and there are `outer` such rows.
static void transfer(const rule *along, size_t inner, size_t outer, bool back, double complex *fine,
                     double complex *coarse) {
    for (size_t row = 0; row < outer; row++)
        for (int index = 0; index < along->length; index++, fine += inner)
            for (int point = 0; point < along->count; point++) {
                const double share = along->shares[index * along->count + point];
                double complex *there = coarse + (row * along->count + point) * inner;
                double complex *to = back ? fine : there;
                const double complex *from = back ? there : fine;
                for (size_t place = 0; place < inner; place++)
                    to[place] += share * from[place];
            }
}

static void exchange(const walk *job, const rule rules[3], double complex *currents,
                     wm_fdtd_observer *observer) {
    const wm_fdtd_box points = {.end = {rules[0].count, rules[1].count, rules[2].count}};
    WM_FOR_EACH_INDEX(index, points) {
        double offset[3];
        double complex fields[WM_COMPONENTS];
        for (int axis = 0; axis < 3; axis++)
            offset[axis] = observer->position[axis] - rules[axis].points[index[axis]];
        wm_fdtd_green(job->space, job->sheet->component, offset, fields);
        for (int component = 0; component < WM_COMPONENTS; component++)
            if (job->back)
                *currents += observer->fields[component] * fields[component];
            else
                observer->fields[component] += *currents * fields[component];
        currents++;
    }
}

static void copy_tile(const walk *job, const wm_fdtd_box *tile, double complex *own) {
    WM_FOR_EACH_INDEX(index, *tile) {
        double complex *current = job->sheet->currents + wm_fdtd_box_place(&job->sheet->box, index);
        if (job->back)
            *current += *own++;
        else
            *own++ = *current;
    }
}

// Stage n has the rules' points along the first n axes.
static wm_status serve(const walk *job, const wm_fdtd_box *tile, const rule given[3],
                       wm_fdtd_observer *observers, size_t count) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    rule rules[3] = {given[0], given[1], given[2]};
    double complex *stages[4] = {0};
    size_t inner[4] = {1}, outer[4] = {wm_fdtd_box_count(tile)};
    WM_TAKE(&arena, stages[0], outer[0]);
    for (int axis = 0; axis < 3; axis++) {
        WM_TRY(lay_rule(&rules[axis], &arena));
        inner[axis + 1] = inner[axis] * (size_t)rules[axis].count;
        outer[axis + 1] = outer[axis] / (size_t)rules[axis].length;
        stages[axis + 1] = stages[axis];
        if (rules[axis].shares)
            WM_TAKE(&arena, stages[axis + 1], inner[axis + 1] * outer[axis + 1]);
    }
    if (!job->back)
        copy_tile(job, tile, stages[0]);
    for (int axis = 0; axis < 3 && !job->back; axis++)
        if (rules[axis].shares)
            transfer(&rules[axis], inner[axis], outer[axis + 1], false, stages[axis], stages[axis + 1]);
    for (size_t index = 0; index < count; index++)
        exchange(job, rules, stages[3], &observers[index]);
    for (int axis = 2; axis >= 0 && job->back; axis--)
        if (rules[axis].shares)
            transfer(&rules[axis], inner[axis], outer[axis + 1], true, stages[axis], stages[axis + 1]);
    if (job->back)
        copy_tile(job, tile, stages[0]);
    return WM_OK;
}

// Moves the observers that are at least this far from the tile to the front, and gives their number.
static size_t sort_out(const rule rules[3], double least, wm_fdtd_observer *observers, size_t count) {
    size_t far = 0;
    for (size_t index = 0; index < count; index++) {
        double square = 0;
        for (int axis = 0; axis < 3; axis++) {
            const double gap = fabs(observers[index].position[axis] - rules[axis].middle) - rules[axis].half;
            square += gap > 0 ? gap * gap : 0;
        }
        if (square < least * least)
            continue;
        const wm_fdtd_observer moved = observers[index];
        observers[index] = observers[far];
        observers[far++] = moved;
    }
    return far;
}

// Each call halves the tile, so the depth stays small.
// NOLINTNEXTLINE(misc-no-recursion)
static wm_status visit(const walk *job, const wm_fdtd_box *tile, wm_fdtd_observer *observers, size_t count) {
    rule rules[3];
    int longest = 0; // among the axes whose points are replaced
    double half = 0;
    for (int axis = 0; axis < 3; axis++) {
        rules[axis] = rule_of(job, tile, axis);
        if (rules[axis].count < rules[axis].length && rules[axis].half > half)
            half = rules[longest = axis].half;
    }
    const size_t far = job->space->wavenumber * half > widest_phase
                           ? 0
                           : sort_out(rules, separation * half, observers, count);
    if (job->terms)
        *job->terms += (double)far * rules[0].count * rules[1].count * rules[2].count;
    else if (far > 0)
        WM_TRY(serve(job, tile, rules, observers, far));
    for (int end = 0; end < 2 && far < count; end++) {
        wm_fdtd_box part = *tile;
        (end ? part.first : part.end)[longest] = rules[longest].first + rules[longest].length / 2;
        WM_TRY(visit(job, &part, observers + far, count - far));
    }
    return WM_OK;
}

wm_status wm_fdtd_sheet_radiate(const wm_fdtd_space *space, const wm_fdtd_current_sheet *sheet,
                                wm_fdtd_observer *observers, size_t count) {
    return visit(&(walk){space, sheet, false, NULL}, &sheet->box, observers, count);
}

wm_status wm_fdtd_sheet_receive(const wm_fdtd_space *space, const wm_fdtd_current_sheet *sheet,
                                wm_fdtd_observer *observers, size_t count) {
    return visit(&(walk){space, sheet, true, NULL}, &sheet->box, observers, count);
}

wm_status wm_fdtd_sheet_count_terms(const wm_fdtd_space *space, const wm_fdtd_current_sheet *sheet,
                                    wm_fdtd_observer *observers, size_t count, double *terms) {
    return visit(&(walk){space, sheet, false, terms}, &sheet->box, observers, count);
}

#include "engine/geometry/outlines/loop_clipping.h"

#include "engine/geometry/outlines/sweep_cost.h"

#include <stdlib.h>

wm_status wm_loops_add(wm_loops *loops, const wm_segment *segments, size_t count, double step) {
    for (size_t index = 0; index < count; index++) {
        if (index == 0 || segments[index].starts_group)
            WM_APPEND(loops,
                      (wm_loop){&segments[index], 0, {INFINITY, INFINITY}, {-INFINITY, -INFINITY}, false});
        wm_loop *last = &loops->items[loops->count - 1];
        last->count++;
        for (int axis = 0; axis < 2; axis++) {
            last->min[axis] = WM_MIN(last->min[axis], segments[index].from[axis] - step);
            last->max[axis] = WM_MAX(last->max[axis], segments[index].from[axis] + step);
        }
    }
    return WM_OK;
}

// Loops on their way to or from the library.
typedef struct traffic {
    wm_clipping *clipping;
    wm_segments *segments; // in metres
    bool is_turned;        // the library has them a quarter turn clockwise
    double length;
    wm_status status;
} traffic;

static wm_status add_whole_loop(traffic *self, const int64_t (*points)[2], size_t count) {
    const double step = self->clipping->step;
    for (size_t index = 0; index < count; index++) {
        wm_segment segment = {.starts_group = index == 0};
        for (int end = 0; end < 2; end++) {
            const int64_t *point = points[(index + end) % count];
            double *place = end ? segment.to : segment.from;
            place[0] = step * (double)(self->is_turned ? -point[1] : point[0]);
            place[1] = step * (double)(self->is_turned ? point[0] : point[1]);
        }
        const double x = segment.to[0] - segment.from[0], y = segment.to[1] - segment.from[1];
        self->length += sqrt(x * x + y * y);
        WM_APPEND(self->segments, segment);
    }
    return WM_OK;
}

static wm_status give_loop(traffic *self, const wm_loop *loop, bool is_turned, bool is_of_second) {
    wm_clipping *clipping = self->clipping;
    for (const wm_segment *segment = loop->segments; segment < loop->segments + loop->count; segment++) {
        const int64_t x = llround(segment->from[0] / clipping->step),
                      y = llround(segment->from[1] / clipping->step);
        WM_APPEND(&clipping->points, (wm_whole_point){{is_turned ? y : x, is_turned ? -x : y}});
    }
    WM_APPEND(&clipping->given, (wm_clipper_loop){clipping->points.count, is_of_second});
    return add_whole_loop(self,
                          (const int64_t(*)[2])clipping->points.items + clipping->points.count - loop->count,
                          loop->count);
}

static bool take_loop(void *context, const int64_t (*points)[2], size_t count) {
    traffic *self = context;
    self->status = add_whole_loop(self, points, count);
    return self->status == WM_OK;
}

static wm_status clip(wm_clipping *self, wm_loops *loops, size_t first, size_t second, bool is_turned) {
    traffic given = {.clipping = self, .segments = &self->edges},
            taken = {.clipping = self, .segments = &self->result, .is_turned = is_turned};
    self->points.count = self->given.count = self->edges.count = self->result.count = 0;
    for (size_t index = first; index < loops->count; index++)
        WM_TRY(give_loop(&given, &loops->items[index], is_turned, index >= second));
    WM_TRY(wm_charge_sweep(&self->edges, &self->work));
    if (self->work > 0 && !wm_clipper_unite((const int64_t(*)[2])self->points.items, self->given.items,
                                            self->given.count, take_loop, &taken))
        self->work = 0;
    if (self->work <= 0 || fabs(taken.length - given.length) <= 1e-11 * given.length)
        return taken.status;
    const wm_segment *kept = NULL;
    WM_COPY(&self->arena, kept, self->result.items, self->result.count);
    self->has_changed = true;
    loops->count = first;
    return wm_loops_add(loops, kept, self->result.count, self->step);
}

static int by_row_and_start(const void *first, const void *second) {
    const double *a = ((const wm_segment *)first)->from, *b = ((const wm_segment *)second)->from;
    return a[1] != b[1] ? wm_ascending_doubles(a + 1, b + 1) : wm_ascending_doubles(a, b);
}

// Whether two edges along x lie on each other. The segments are spoilt.
static bool has_slit(wm_segments *segments) {
    size_t count = 0;
    for (size_t index = 0; index < segments->count; index++) {
        wm_segment segment = segments->items[index];
        if (segment.from[0] > segment.to[0])
            wm_segment_reverse(&segment);
        if (segment.from[1] == segment.to[1])
            segments->items[count++] = segment;
    }
    if (count > 1)
        qsort(segments->items, count, sizeof *segments->items, by_row_and_start);
    for (const wm_segment *segment = segments->items + 1; segment < segments->items + count; segment++)
        if (segment->from[1] == segment[-1].from[1] && segment->from[0] < segment[-1].to[0])
            return true;
    return false;
}

// The library now and then leaves a slit where edges along x abut. Turned, it closes that too.
wm_status wm_loops_clip(wm_clipping *clipping, wm_loops *loops, size_t first, size_t second) {
    WM_TRY(clip(clipping, loops, first, second, false));
    return clipping->work > 0 && has_slit(&clipping->result) ? clip(clipping, loops, first, first, true)
                                                             : WM_OK;
}

void wm_clipping_free(wm_clipping *clipping) {
    wm_arena_free(&clipping->arena);
    free(clipping->points.items);
    free(clipping->given.items);
    free(clipping->edges.items);
    free(clipping->result.items);
}

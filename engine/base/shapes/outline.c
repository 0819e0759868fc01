#include "engine/base/shapes/outline.h"

#include <string.h>

void wm_segment_reverse(wm_segment *segment) {
    *segment = (wm_segment){
        {segment->to[0], segment->to[1]}, {segment->from[0], segment->from[1]}, segment->starts_group};
}

wm_status wm_segments_add_loop(wm_segments *segments, const double (*points)[2], size_t count) {
    for (size_t index = 0; index < count; index++) {
        const double *from = points[index], *to = points[(index + 1) % count];
        WM_APPEND(segments, (wm_segment){{from[0], from[1]}, {to[0], to[1]}, index == 0});
    }
    return WM_OK;
}

static wm_bounds segment_bounds(const void *context, size_t item) {
    const wm_segment *segment = &((const wm_outline *)context)->segments[item];
    return (wm_bounds){{WM_MIN(segment->from[0], segment->to[0]), WM_MIN(segment->from[1], segment->to[1])},
                       {WM_MAX(segment->from[0], segment->to[0]), WM_MAX(segment->from[1], segment->to[1])}};
}

static wm_bounds shadow_bounds(const void *context, size_t item) {
    wm_bounds bounds = segment_bounds(context, item);
    bounds.min[0] = ((const wm_outline *)context)->left_ends[item];
    return bounds;
}

wm_status wm_outline_make(wm_arena *arena, const wm_segments *segments, wm_fill_rule rule,
                          const wm_outline **outline) {
    const size_t count = segments->count;
    wm_outline *made = NULL;
    wm_segment *kept = NULL;
    double *left_ends = NULL;
    WM_TAKE(arena, made, 1);
    WM_TAKE(arena, kept, count);
    WM_TAKE(arena, left_ends, count);
    memcpy(kept, segments->items, count * sizeof *kept);
    for (size_t first = 0, end = 0; first < count; first = end) {
        double left = INFINITY;
        for (; end < count && (end == first || !kept[end].starts_group); end++)
            left = fmin(left, fmin(kept[end].from[0], kept[end].to[0]));
        for (size_t index = first; index < end; index++)
            left_ends[index] = left;
    }
    *made = (wm_outline){.segments = kept, .count = count, .rule = rule, .left_ends = left_ends};
    WM_TRY(wm_box_tree_build(arena, count, segment_bounds, made, &made->tree));
    WM_TRY(wm_box_tree_build(arena, count, shadow_bounds, made, &made->shadows));
    made->bounds = made->tree.nodes[0].bounds;
    *outline = made;
    return WM_OK;
}

typedef struct ray {
    const wm_segment *segments;
    const double *left_ends, *start;
    int winding;
} ray;

// The ray runs towards +x.
static bool count_crossing(void *context, uint32_t item) {
    ray *self = context;
    const wm_segment *segment = &self->segments[item];
    // Taken upwards, an edge that two polygons share rounds alike in both.
    const bool rises = segment->from[1] < segment->to[1];
    const double *low = rises ? segment->from : segment->to, *high = rises ? segment->to : segment->from;
    const double *point = self->start;
    if (point[1] >= low[1] && point[1] < high[1] && point[0] >= self->left_ends[item] &&
        (point[0] - low[0]) * (high[1] - low[1]) < (point[1] - low[1]) * (high[0] - low[0]))
        self->winding += rises ? 1 : -1;
    return false;
}

bool wm_outline_contains(const wm_outline *outline, const double point[3]) {
    ray cast = {outline->segments, outline->left_ends, point, 0};
    const wm_bounds at = wm_bounds_of(point, point);
    wm_box_tree_find(&outline->shadows, &at, count_crossing, &cast);
    return outline->rule == WM_FILL_ODD ? cast.winding % 2 != 0
                                        : outline->rule == WM_FILL_WOUND && cast.winding != 0;
}

typedef struct window {
    const wm_segment *segments;
    double centre[3], half[3];
} window;

static bool meets_window(void *context, uint32_t item) {
    const window *box = context;
    const double *from = box->segments[item].from, *to = box->segments[item].to;
    const double x = to[0] - from[0], y = to[1] - from[1];
    const double gap_x = box->centre[0] - from[0] - x / 2, gap_y = box->centre[1] - from[1] - y / 2;
    return fabs(gap_x) <= box->half[0] + fabs(x) / 2 && fabs(gap_y) <= box->half[1] + fabs(y) / 2 &&
           fabs(gap_x * y - gap_y * x) <= box->half[0] * fabs(y) + box->half[1] * fabs(x);
}

wm_cover wm_outline_cover(const wm_outline *outline, const wm_bounds *box) {
    window seen = {.segments = outline->segments};
    wm_bounds_halve(box, seen.centre, seen.half);
    if (wm_box_tree_find(&outline->tree, box, meets_window, &seen))
        return WM_COVER_CUT;
    return wm_outline_contains(outline, seen.centre) ? WM_COVER_ALL : WM_COVER_NONE;
}

static wm_gap segment_gap(const void *context, size_t item, const double point[3], double most) {
    (void)most;
    const wm_segment *segment = &((const wm_outline *)context)->segments[item];
    const double x = segment->to[0] - segment->from[0], y = segment->to[1] - segment->from[1];
    const double offset[2] = {point[0] - segment->from[0], point[1] - segment->from[1]};
    const double length = sqrt(x * x + y * y);
    if (length == 0)
        return (wm_gap){offset[0] * offset[0] + offset[1] * offset[1], 0};
    const double along = (offset[0] * x + offset[1] * y) / length,
                 height = (offset[0] * y - offset[1] * x) / length;
    const double beyond = WM_MAX(WM_MAX(-along, along - length), 0);
    return (wm_gap){beyond * beyond + height * height, height};
}

double wm_outline_distance(const wm_outline *outline, const double point[3], double limit) {
    const double distance = wm_box_tree_distance(&outline->tree, point, limit, segment_gap, outline);
    if (outline->rule == WM_FILL_NOTHING)
        return distance;
    return wm_outline_contains(outline, point) ? -fabs(distance) : fabs(distance);
}

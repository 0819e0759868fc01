#include "engine/geometry/outlines/outline.h"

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

wm_bounds wm_bounds_of_segment(const void *segments, size_t item) {
    const wm_segment *segment = (const wm_segment *)segments + item;
    return (wm_bounds){{WM_MIN(segment->from[0], segment->to[0]), WM_MIN(segment->from[1], segment->to[1])},
                       {WM_MAX(segment->from[0], segment->to[0]), WM_MAX(segment->from[1], segment->to[1])}};
}

static wm_bounds shadow_bounds(const void *context, size_t item) {
    wm_bounds bounds = wm_bounds_of_segment(((const wm_outline *)context)->segments, item);
    bounds.min[0] = ((const wm_outline *)context)->left_ends[item];
    return bounds;
}

static wm_status index_segments(wm_arena *arena, wm_outline *outline) {
    const wm_segment *segments = outline->segments;
    double *left_ends = NULL;
    WM_TAKE(arena, left_ends, outline->count);
    for (size_t first = 0, end = 0; first < outline->count; first = end) {
        double left = INFINITY;
        for (; end < outline->count && (end == first || !segments[end].starts_group); end++)
            left = fmin(left, fmin(segments[end].from[0], segments[end].to[0]));
        for (size_t index = first; index < end; index++)
            left_ends[index] = left;
    }
    outline->left_ends = left_ends;
    WM_TRY(wm_box_tree_build(arena, outline->count, wm_bounds_of_segment, segments, &outline->tree));
    return wm_box_tree_build(arena, outline->count, shadow_bounds, outline, &outline->shadows);
}

wm_status wm_outline_make(wm_arena *arena, const wm_segments *segments, wm_fill_rule rule,
                          const wm_outline *border, const wm_outline **outline) {
    wm_outline *made = NULL;
    WM_TAKE(arena, made, 1);
    *made = (wm_outline){.count = segments->count, .rule = rule, .border = border};
    WM_COPY(arena, made->segments, segments->items, segments->count);
    WM_TRY(index_segments(arena, made));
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

static bool encloses(const wm_outline *outline, const double point[3]) {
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

static bool meets_edge(const wm_outline *outline, const wm_bounds *box) {
    window seen = {.segments = outline->segments};
    wm_bounds_halve(box, seen.centre, seen.half);
    return wm_box_tree_find(&outline->tree, box, meets_window, &seen);
}

// Rounding may leave a crack between loops that touch. So a point on a hidden edge is judged from beside it.
bool wm_outline_contains(const wm_outline *outline, const double point[3]) {
    if (outline->border) {
        const double seam = wm_bounds_seam(&outline->bounds);
        const wm_bounds near = wm_bounds_grown(wm_bounds_of(point, point), seam / 4),
                        around = wm_bounds_grown(near, 2 * seam);
        if (meets_edge(outline, &near) && !meets_edge(outline->border, &around)) {
            wm_point beside = wm_point_beside(point, seam);
            beside.at[2] = 0;
            return encloses(outline, beside.at);
        }
    }
    return encloses(outline, point);
}

wm_cover wm_outline_cover(const wm_outline *outline, const wm_bounds *box) {
    if (meets_edge(outline->border ? outline->border : outline, box))
        return WM_COVER_CUT;
    double centre[3], half[3];
    wm_bounds_halve(box, centre, half);
    return wm_outline_contains(outline, centre) ? WM_COVER_ALL : WM_COVER_NONE;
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
    const wm_outline *edges = outline->border ? outline->border : outline;
    const double distance = wm_box_tree_distance(&edges->tree, point, limit, segment_gap, edges);
    if (outline->rule == WM_FILL_NOTHING)
        return distance;
    return wm_outline_contains(outline, point) ? -fabs(distance) : fabs(distance);
}

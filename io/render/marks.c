#include "io/render/marks.h"

#include "engine/util/scoped.h"

#include <math.h>

// In ems.
static const double name_size = 0.9, longest_name = 10, path_width = 0.12;

typedef WM_LIST(wm_area) areas;

static wm_colour colour_of(const wm_scene_mark *mark) {
    if (mark->is_rigging)
        return (wm_colour){90, 45, 120};
    return mark->is_source ? (wm_colour){200, 50, 30} : (wm_colour){0, 115, 85};
}

static void draw_point(const wm_viewport *viewport, wm_spot spot, const wm_scene_mark *mark,
                       wm_canvas *canvas) {
    const bool is_source = mark->is_source;
    for (int pass = 0; pass < 2; pass++) {
        const double size = viewport->em * ((is_source ? 0.44 : 0.22) + (pass == 0 ? 0.09 : 0));
        const wm_spot diamond[] = {{spot.x - size, spot.y},
                                   {spot.x, spot.y - size},
                                   {spot.x + size, spot.y},
                                   {spot.x, spot.y + size}};
        if (is_source)
            wm_canvas_polygon(canvas, diamond, 4);
        else
            wm_canvas_line(canvas, spot, spot, 2 * size);
        wm_canvas_paint(canvas, pass == 0 ? WM_WHITE : colour_of(mark), 1);
    }
    if (mark->is_rigging) {
        wm_canvas_line(canvas, spot, spot, 0.2 * viewport->em);
        wm_canvas_paint(canvas, WM_WHITE, 1);
    }
}

static void draw_arrow(const wm_viewport *viewport, const wm_scene_mark *mark, wm_canvas *canvas) {
    double across = 0, down = 0, back = INFINITY, foot[3];
    for (int axis = 0; axis < 3; axis++) {
        across += viewport->right[axis] * mark->travel[axis];
        down += viewport->down[axis] * mark->travel[axis];
        if (mark->travel[axis] != 0)
            back = fmin(back, (mark->max[axis] - mark->min[axis]) / 2 / fabs(mark->travel[axis]));
    }
    const double pixels = hypot(across, down);
    if (pixels == 0)
        return;
    across *= viewport->em / pixels;
    down *= viewport->em / pixels;
    // It starts where the line through the middle enters the region.
    for (int axis = 0; axis < 3; axis++)
        foot[axis] = (mark->min[axis] + mark->max[axis]) / 2 - back * mark->travel[axis];
    const wm_spot from = wm_viewport_project(viewport, foot, NULL),
                  neck = {from.x + 1.4 * across, from.y + 1.4 * down};
    wm_canvas_line(canvas, from, neck, 0.12 * viewport->em);
    wm_canvas_polygon(canvas,
                      (wm_spot[]){{neck.x + 0.7 * across, neck.y + 0.7 * down},
                                  {neck.x - 0.3 * down, neck.y + 0.3 * across},
                                  {neck.x + 0.3 * down, neck.y - 0.3 * across}},
                      3);
}

static bool is_point(const wm_viewport *viewport, const wm_scene_mark *mark) {
    for (int axis = 0; axis < 3; axis++)
        if ((mark->max[axis] - mark->min[axis]) * hypot(viewport->right[axis], viewport->down[axis]) > 1)
            return false;
    return true;
}

static void draw_edge(const wm_viewport *viewport, const wm_scene_mark *mark, wm_spot from, wm_spot to,
                      wm_canvas *canvas) {
    wm_canvas_dashes(canvas, from, to, 0.1 * viewport->em, 0.45 * viewport->em,
                     mark->is_source ? 0 : 0.35 * viewport->em);
}

void wm_draw_mark_key(const wm_viewport *viewport, const wm_scene_mark *mark, wm_spot from, wm_spot to,
                      wm_canvas *canvas) {
    if (mark->path)
        wm_canvas_line(canvas, from, to, path_width * viewport->em);
    else if (is_point(viewport, mark))
        draw_point(viewport, wm_spot_between(from, to, 0.5), mark, canvas);
    else
        draw_edge(viewport, mark, from, to, canvas);
    wm_canvas_paint(canvas, colour_of(mark), 1);
}

static void draw_region(const wm_viewport *viewport, const wm_scene_mark *mark, wm_canvas *canvas) {
    int flat_axes = 0;
    for (int axis = 0; axis < 3; axis++) {
        const bool is_flat = mark->min[axis] == mark->max[axis];
        flat_axes |= (is_flat || (viewport->is_flat && axis == viewport->normal)) << axis;
        if (is_flat && !viewport->is_flat)
            wm_viewport_face(viewport, canvas, mark->min, mark->max, axis, 0);
    }
    wm_canvas_paint(canvas, colour_of(mark), 0.1);
    for (int edge = 0; edge < 24; edge++) {
        const int corner = edge / 3, along = 1 << edge % 3;
        if (!(corner & (along | flat_axes)) && !(along & flat_axes))
            draw_edge(viewport, mark, wm_viewport_corner(viewport, mark->min, mark->max, corner),
                      wm_viewport_corner(viewport, mark->min, mark->max, corner | along), canvas);
    }
    draw_arrow(viewport, mark, canvas);
    wm_canvas_paint(canvas, colour_of(mark), 1);
}

// A corner at the mark's top.
static wm_spot anchor_of(const wm_viewport *viewport, const wm_scene_mark *mark) {
    double point[3];
    for (int axis = 0; axis < 3; axis++)
        point[axis] = axis == viewport->up ? mark->max[axis] : mark->min[axis];
    return wm_viewport_project(viewport, point, NULL);
}

static bool is_free(const wm_viewport *viewport, const areas *taken, wm_area wanted) {
    for (const wm_area *other = taken->items; other < taken->items + taken->count; other++)
        if (wanted.left < other->right && other->left < wanted.right && wanted.top < other->bottom &&
            other->top < wanted.bottom)
            return false;
    return wanted.left >= viewport->area.left && wanted.right <= viewport->area.right &&
           wanted.top >= viewport->area.top && wanted.bottom <= viewport->area.bottom;
}

// A name goes to the first free place around its mark, and is left out if there is none.
static wm_status draw_name(const wm_viewport *viewport, const wm_scene_mark *mark, areas *taken,
                           wm_canvas *canvas) {
    static const double rows[] = {0, 1, -1, 2, -2};
    const double em = viewport->em,
                 width = fmin(wm_lettering_width(mark->name, name_size * em), longest_name * em);
    const wm_spot anchor = anchor_of(viewport, mark);
    for (size_t attempt = is_point(viewport, mark) ? 0 : 2; attempt < 2 * WM_COUNT(rows); attempt++) {
        const wm_spot start = {attempt % 2 ? anchor.x - 0.65 * em - width : anchor.x + 0.65 * em,
                               anchor.y + 1.05 * em * rows[attempt / 2]};
        const wm_area wanted = {(int)start.x, (int)(start.y - 0.5 * em), (int)(start.x + width),
                                (int)(start.y + 0.5 * em)};
        if (!is_free(viewport, taken, wanted))
            continue;
        const wm_lettering style = {.size = name_size * em, .longest = longest_name * em};
        for (int turn = 0; turn < 12; turn++)
            wm_canvas_text(canvas,
                           (wm_spot){start.x + 0.1 * em * cos(turn * WM_PI / 6),
                                     start.y + 0.1 * em * sin(turn * WM_PI / 6)},
                           style, mark->name);
        wm_canvas_paint(canvas, WM_WHITE, 0.8);
        wm_canvas_text(canvas, start, style, mark->name);
        wm_canvas_paint(canvas, colour_of(mark), 1);
        WM_APPEND(taken, wanted);
        break;
    }
    return WM_OK;
}

// Cuts the mark to the viewport's box, and gives false if nothing is left. A slice shows marks off its plane
// too.
static bool trim(const wm_viewport *viewport, const wm_scene_mark *whole, wm_scene_mark *mark) {
    *mark = *whole;
    for (int axis = 0; axis < 3; axis++) {
        mark->min[axis] = fmax(mark->min[axis], viewport->min[axis]);
        mark->max[axis] = fmin(mark->max[axis], viewport->max[axis]);
        if (mark->min[axis] > mark->max[axis])
            return false;
    }
    return true;
}

// As far as it lies in the viewport's box, or before and behind a slice.
static void draw_path(const wm_viewport *viewport, const wm_scene_mark *mark, wm_canvas *canvas) {
    for (size_t index = 1; index < mark->path_count; index++) {
        const double *from = mark->path[index - 1], *to = mark->path[index];
        double low = 0, high = 1;
        for (int axis = 0; axis < 3; axis++) {
            if (viewport->is_flat && axis == viewport->normal)
                continue;
            const double room = 0.02 * (viewport->max[axis] - viewport->min[axis]),
                         run = to[axis] - from[axis];
            const double first = (viewport->min[axis] - room - from[axis]) / run,
                         second = (viewport->max[axis] + room - from[axis]) / run;
            low = fmax(low, fmin(first, second));
            high = fmin(high, fmax(first, second));
        }
        const wm_spot ends[] = {wm_viewport_project(viewport, from, NULL),
                                wm_viewport_project(viewport, to, NULL)};
        if (low < high)
            wm_canvas_line(canvas, wm_spot_between(ends[0], ends[1], low),
                           wm_spot_between(ends[0], ends[1], high), path_width * viewport->em);
    }
}

void wm_draw_paths(const wm_scene *scene, const wm_viewport *viewport, wm_colour colour, wm_canvas *canvas) {
    for (size_t index = 0; index < scene->marks.count; index++)
        draw_path(viewport, &scene->marks.items[index], canvas);
    wm_canvas_paint(canvas, colour, 1);
}

wm_status wm_draw_marks(const wm_scene *scene, const wm_viewport *viewport, wm_canvas *canvas) {
    WM_SCOPED(wm_list_free) areas taken = {0};
    const wm_scene_mark *first = scene->marks.items, *end = first + scene->marks.count;
    wm_scene_mark mark;
    wm_draw_paths(scene, viewport, colour_of(&(wm_scene_mark){.is_rigging = true}), canvas);
    for (const wm_scene_mark *whole = first; whole < end; whole++)
        if (!whole->path && trim(viewport, whole, &mark) && !is_point(viewport, &mark))
            draw_region(viewport, &mark, canvas);
    for (const wm_scene_mark *whole = first; whole < end; whole++) {
        if (whole->path || !trim(viewport, whole, &mark) || !is_point(viewport, &mark))
            continue;
        const wm_spot spot = anchor_of(viewport, &mark);
        const int reach = (int)(0.25 * viewport->em);
        draw_point(viewport, spot, &mark, canvas);
        WM_APPEND(&taken, (wm_area){(int)spot.x - reach, (int)spot.y - reach, (int)spot.x + reach,
                                    (int)spot.y + reach});
    }
    for (const wm_scene_mark *whole = first; whole < end; whole++)
        if (trim(viewport, whole, &mark))
            WM_TRY(draw_name(viewport, &mark, &taken, canvas));
    return WM_OK;
}

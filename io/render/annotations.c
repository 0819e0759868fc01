#include "io/render/annotations.h"

#include <math.h>

static const double tick_length = 0.35, small_text = 0.9; // in ems
static const wm_colour pane_colour = {244, 246, 248};

wm_path wm_reading_print(const char *name, double value, const char *unit, double magnitude) {
    const wm_shown_unit shown = wm_unit_to_show(unit, magnitude);
    const double largest = fabs(magnitude) / shown.size;
    const int decimals = largest >= 100 ? 1 : largest >= 10 ? 2 : 3;
    return wm_path_print("%s = %s%.*f %s", name, value < -1e-5 * fabs(magnitude) ? "−" : "", decimals,
                         fabs(value) / shown.size, shown.text);
}

static double reach_of(const wm_viewport *viewport) {
    double reach = 0;
    for (int axis = 0; axis < 3; axis++)
        reach = fmax(reach, fmax(fabs(viewport->min[axis]), fabs(viewport->max[axis])));
    return reach;
}

wm_path wm_heading_print(const wm_viewport *viewport, int dimensions, const char *title) {
    const bool has_title = title && title[0];
    if (dimensions == 2 || !viewport->is_flat)
        return wm_path_print("%s", has_title ? title : "");
    const wm_shown_unit unit = wm_unit_to_show("m", reach_of(viewport));
    const double place = round(viewport->centre[viewport->normal] / unit.size * 1e6) / 1e6;
    return wm_path_print("%s%s%c = %s%g %s", has_title ? title : "", has_title ? ", at " : "",
                         "xyz"[viewport->normal], place < 0 ? "−" : "", fabs(place), unit.text);
}

typedef struct ruler {
    wm_ticks ticks;
    wm_shown_unit unit;
    double widest;
} ruler;

// As many ticks as have room for their labels.
static ruler plan_ruler(const wm_viewport *viewport, int axis) {
    ruler result = {.unit = wm_unit_to_show("m", reach_of(viewport))};
    const double length = viewport->max[axis] - viewport->min[axis], across = fabs(viewport->right[axis]),
                 down = fabs(viewport->down[axis]);
    for (int most = wm_clamp(hypot(across, down) * length / (2.8 * viewport->em), 3, 9);; most--) {
        result.ticks = wm_ticks_choose(viewport->min[axis], viewport->max[axis], most, result.unit.size);
        result.widest = wm_ticks_width(&result.ticks, small_text * viewport->em);
        const double step =
            result.ticks.count > 1 ? result.ticks.values[1] - result.ticks.values[0] : INFINITY;
        if (step * across > result.widest + 0.7 * viewport->em || step * down > 1.1 * viewport->em ||
            result.ticks.count < 2)
            return result;
        if (most <= 2) {
            result.ticks.count = 1;
            return result;
        }
    }
}

// Level and upright lines are moved onto whole pixels.
static void sharp_line(const wm_viewport *viewport, wm_canvas *canvas, wm_spot from, wm_spot to) {
    const double width = wm_viewport_hairline(viewport);
    if (fabs(from.x - to.x) < 1e-6)
        from.x = to.x = round(from.x - width / 2) + width / 2;
    if (fabs(from.y - to.y) < 1e-6)
        from.y = to.y = round(from.y - width / 2) + width / 2;
    wm_canvas_line(canvas, from, to, width);
}

// The edge along `axis` that starts at `corner`.
static wm_spot along_edge(const wm_viewport *viewport, int axis, int corner, double value) {
    return wm_spot_between(wm_viewport_corner(viewport, viewport->min, viewport->max, corner & ~(1 << axis)),
                           wm_viewport_corner(viewport, viewport->min, viewport->max, corner | 1 << axis),
                           (value - viewport->min[axis]) / (viewport->max[axis] - viewport->min[axis]));
}

static void draw_edge(const wm_viewport *viewport, int axis, int corner, wm_canvas *canvas) {
    sharp_line(viewport, canvas, along_edge(viewport, axis, corner, viewport->min[axis]),
               along_edge(viewport, axis, corner, viewport->max[axis]));
}

static int far_corner(const wm_viewport *viewport) {
    return (viewport->toward[0] < 0) | (viewport->toward[1] < 0) << 1 | (viewport->toward[2] < 0) << 2;
}

void wm_draw_backdrop(const wm_viewport *viewport, wm_canvas *canvas) {
    const int far = far_corner(viewport);
    for (int axis = 0; axis < 3; axis++)
        wm_viewport_face(viewport, canvas, viewport->min, viewport->max, axis, far >> axis & 1);
    wm_canvas_paint(canvas, pane_colour, 1);
    for (int axis = 0; axis < 3; axis++) {
        const wm_ticks ticks = plan_ruler(viewport, axis).ticks;
        for (int index = 0; index < 2 * ticks.count; index++)
            sharp_line(
                viewport, canvas, along_edge(viewport, axis, far, ticks.values[index / 2]),
                along_edge(viewport, axis, far ^ 1 << (axis + 1 + index % 2) % 3, ticks.values[index / 2]));
    }
    wm_canvas_paint(canvas, WM_FAINT_INK, 0.7);
    for (int edge = 0; edge < 9; edge++)
        draw_edge(viewport, edge / 3, far ^ 1 << edge % 3, canvas);
    wm_canvas_paint(canvas, WM_INK, 0.35);
}

// Ticks go on the leftmost upright edge and on the lowest level ones.
static int choose_edge(const wm_viewport *viewport, int axis) {
    int best = 0;
    double best_score = -INFINITY;
    for (int corner = 0; corner < 8; corner++) {
        const wm_spot spot = along_edge(viewport, axis, corner, viewport->min[axis]);
        const bool is_upright = fabs(viewport->right[axis]) < 1e-3 * fabs(viewport->down[axis]);
        const double score = is_upright ? -spot.x : spot.y;
        best = score > best_score ? corner : best;
        best_score = fmax(score, best_score);
    }
    return best;
}

static void draw_axis(const wm_viewport *viewport, int axis, wm_canvas *canvas) {
    const double em = viewport->em, pixels = hypot(viewport->right[axis], viewport->down[axis]);
    if (!viewport->is_flat && pixels * (viewport->max[axis] - viewport->min[axis]) < em)
        return;
    const ruler scale = plan_ruler(viewport, axis);
    const int corner = choose_edge(viewport, axis);
    const wm_spot middle =
                      along_edge(viewport, axis, corner, (viewport->min[axis] + viewport->max[axis]) / 2),
                  centre = wm_viewport_middle(viewport);
    wm_spot out = {-viewport->down[axis] / pixels, viewport->right[axis] / pixels};
    if (out.x * (middle.x - centre.x) + out.y * (middle.y - centre.y) < 0)
        out = (wm_spot){-out.x, -out.y};
    draw_edge(viewport, axis, corner, canvas);
    for (int index = 0; index < scale.ticks.count; index++) {
        const wm_spot foot = along_edge(viewport, axis, corner, scale.ticks.values[index]);
        sharp_line(viewport, canvas, foot,
                   (wm_spot){foot.x + out.x * tick_length * em, foot.y + out.y * tick_length * em});
        wm_canvas_text(canvas, (wm_spot){foot.x + out.x * 0.65 * em, foot.y + out.y * 1.1 * em},
                       (wm_lettering){.size = small_text * em, .align = fmin(fmax(0.5 - out.x * 2.5, 0), 1)},
                       scale.ticks.labels[index].characters);
    }
    const char letter[] = {"xyz"[axis], '\0'};
    const wm_label label = wm_label_with_unit(letter, &scale.unit);
    const bool is_upright = fabs(out.x) > 0.999;
    const double half_width = is_upright ? 0.5 * em : wm_lettering_width(label.text, em) / 2;
    const double distance =
        fmin(1.3 * fabs(out.x), 1) * (scale.widest + half_width + 1.1 * em) + fabs(out.y) * 2.6 * em;
    wm_canvas_text(
        canvas,
        (wm_spot){fmax(middle.x + out.x * distance, half_width + 0.1 * em), middle.y + out.y * distance},
        (wm_lettering){em, 0.5, is_upright, 0.9 * (is_upright ? viewport->height : viewport->width)},
        label.text);
}

void wm_draw_axes(const wm_viewport *viewport, wm_canvas *canvas) {
    for (int axis = 0; axis < 3; axis++)
        if (!viewport->is_flat || axis != viewport->normal)
            draw_axis(viewport, axis, canvas);
    wm_canvas_paint(canvas, WM_INK, 1);
}

void wm_draw_frame(const wm_viewport *viewport, wm_canvas *canvas) {
    for (int edge = 0; edge < 4 && viewport->is_flat; edge++)
        draw_edge(viewport, edge < 2 ? viewport->across : viewport->up, edge % 2 ? 7 : 0, canvas);
    for (int axis = 0; axis < 3 && !viewport->is_flat; axis++)
        draw_edge(viewport, axis, ~far_corner(viewport), canvas);
    wm_canvas_paint(canvas, WM_INK, viewport->is_flat ? 1 : 0.16);
}

void wm_draw_title(const wm_viewport *viewport, const char *title, const char *longest_note,
                   wm_canvas *canvas) {
    const double em = viewport->em, room = viewport->width - 3 * em - wm_lettering_width(longest_note, em);
    const double width = wm_lettering_width(title, 1.1 * em);
    const double left = fmax(em, fmin(viewport->area.left, em + room - width));
    wm_canvas_text(canvas, (wm_spot){left, 1.35 * em},
                   (wm_lettering){.size = em * fmax(0.85, 1.1 * fmin(1, 0.99 * room / width)),
                                  .longest = fmax(room, em)},
                   title);
    wm_canvas_paint(canvas, WM_INK, 1);
}

void wm_draw_note(const wm_viewport *viewport, const char *note, wm_canvas *canvas) {
    wm_canvas_text(canvas, (wm_spot){viewport->width - viewport->em, 1.35 * viewport->em},
                   (wm_lettering){.size = viewport->em, .align = 1}, note);
    wm_canvas_paint(canvas, WM_INK, 1);
}

// A pointed end says that values go beyond it.
static void draw_bar_end(const wm_viewport *viewport, const wm_colour_scale *scale, const wm_area *bar,
                         int end, wm_canvas *canvas) {
    const double base = end ? bar->top : bar->bottom,
                 rise = scale->is_exceeded[end] ? 0.75 * viewport->em : 0;
    const wm_spot corners[] = {{bar->left, base},
                               {(bar->left + bar->right) / 2.0, end ? base - rise : base + rise},
                               {bar->right, base}};
    wm_canvas_polygon(canvas, corners, 3);
    wm_canvas_paint(canvas, scale->shades[end ? WM_SHADES - 1 : 0], 1);
    sharp_line(viewport, canvas, corners[0], corners[1]);
    sharp_line(viewport, canvas, corners[1], corners[2]);
    wm_canvas_paint(canvas, WM_INK, 1);
}

void wm_draw_colour_bar(const wm_viewport *viewport, const wm_colour_scale *scale, wm_measure label,
                        wm_canvas *canvas) {
    const double em = viewport->em, middle = wm_viewport_middle(viewport).y;
    const double whole = fmax((viewport->area.bottom - viewport->area.top) * (viewport->is_flat ? 1 : 0.75),
                              WM_COLOUR_BAR_HEIGHT * em);
    const int left = viewport->area.right + (int)((viewport->is_flat ? 1.3 : 3.2) * em);
    const wm_area bar = {left, (int)(middle - whole / 2 + 0.75 * em * scale->is_exceeded[1]),
                         left + (int)(0.95 * em),
                         (int)(middle + whole / 2 - 0.75 * em * scale->is_exceeded[0])};
    const double per_pixel = (scale->high - scale->low) / (bar.bottom - bar.top);
    for (int y = bar.top; y < bar.bottom; y++)
        for (int x = bar.left; x < bar.right; x++)
            *wm_canvas_pixel(canvas, x, y) =
                wm_colour_of_value(scale, scale->high - (y + 0.5 - bar.top) * per_pixel);
    draw_bar_end(viewport, scale, &bar, 0, canvas);
    draw_bar_end(viewport, scale, &bar, 1, canvas);
    sharp_line(viewport, canvas, (wm_spot){bar.left, bar.top}, (wm_spot){bar.left, bar.bottom});
    sharp_line(viewport, canvas, (wm_spot){bar.right, bar.top}, (wm_spot){bar.right, bar.bottom});
    const wm_shown_unit unit = wm_unit_to_show(label.unit, fmax(fabs(scale->low), fabs(scale->high)));
    const wm_ticks ticks =
        wm_ticks_choose(scale->low, scale->high, wm_clamp(whole / (2.2 * em), 4, 9), unit.size);
    const double size =
        small_text * em * fmin(1, 3.1 * em / fmax(wm_ticks_width(&ticks, small_text * em), 1));
    for (int index = 0; index < ticks.count; index++) {
        const double y = bar.top + (scale->high - ticks.values[index]) / per_pixel;
        sharp_line(viewport, canvas, (wm_spot){bar.right, y}, (wm_spot){bar.right + tick_length * em, y});
        wm_canvas_text(canvas, (wm_spot){bar.right + 0.6 * em, y}, (wm_lettering){.size = size},
                       ticks.labels[index].characters);
    }
    wm_canvas_text(canvas, (wm_spot){bar.right + 1.6 * em + wm_ticks_width(&ticks, size), middle},
                   (wm_lettering){em, 0.5, true, whole + 3 * em}, wm_label_with_unit(label.name, &unit).text);
    wm_canvas_paint(canvas, WM_INK, 1);
}

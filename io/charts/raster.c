// Charts on a canvas, in rows of cells. Each has its caption above it.
#include "io/charts/chart.h"

// In the charts' units. Between the least and the greatest width of a cell, one of them is a pixel.
enum { LEAST_CELL = 460, GREATEST_CELL = 820, MARGIN = 10, CAPTION_ROOM = 28, CIRCLE_SIDES = 64 };

typedef struct cells {
    wm_canvas *canvas;
    int count, across; // the charts so far, and those in a row
    double width, scale;
    wm_spot origin; // of the chart, in pixels
    double bottom;  // of all so far
} cells;

static wm_spot place(const cells *all, double x, double y) {
    return (wm_spot){all->origin.x + x * all->scale, all->origin.y + y * all->scale};
}

// Whole pixels, for sharp edges and no seams.
static wm_area area_of(const cells *all, wm_rectangle box) {
    const wm_spot first = place(all, box.left, box.top),
                  last = place(all, box.left + box.width, box.top + box.height);
    const int width = all->canvas->width, height = all->canvas->height;
    return (wm_area){wm_clamp(first.x + 0.5, 0, width), wm_clamp(first.y + 0.5, 0, height),
                     wm_clamp(last.x + 0.5, 0, width), wm_clamp(last.y + 0.5, 0, height)};
}

static void begin(void *self, const char *description, double height) {
    (void)description;
    cells *all = self;
    const int column = all->count++ % all->across;
    all->origin.x = (MARGIN + column * (all->width + 2 * MARGIN)) * all->scale;
    all->origin.y = column > 0 ? all->origin.y : all->bottom + CAPTION_ROOM * all->scale;
    all->bottom = fmax(all->bottom, place(all, 0, height).y);
}

static void draw_line(void *self, wm_pen pen, const wm_spot *spots, size_t count) {
    const cells *all = self;
    const double width = pen.width > 0 ? pen.width * all->scale : fmax(floor(all->scale), 1);
    wm_spot last = {NAN, NAN};
    for (size_t index = 0; index < count; index++) {
        wm_spot spot = place(all, spots[index].x, spots[index].y);
        if (pen.width == 0)
            spot = (wm_spot){round(spot.x - width / 2) + width / 2, round(spot.y - width / 2) + width / 2};
        const wm_spot from = wm_spot_is_finite(last) ? last : spot;
        if (wm_spot_is_finite(spot) && pen.is_dashed)
            wm_canvas_dashes(all->canvas, from, spot, width, 5 * all->scale, 5 * all->scale);
        else if (wm_spot_is_finite(spot))
            wm_canvas_line(all->canvas, from, spot, width);
        last = spot;
    }
    wm_canvas_paint(all->canvas, pen.colour, 1);
}

static void draw_circle(void *self, wm_colour colour, bool is_filled, wm_spot centre, double radius) {
    wm_spot rim[CIRCLE_SIDES + 1];
    for (int index = 0; index <= CIRCLE_SIDES; index++)
        rim[index] = wm_spot_around(centre, radius, 2 * WM_PI * index / CIRCLE_SIDES);
    draw_line(self, (wm_pen){colour, .width = is_filled ? 2 * radius + 1 : 1}, is_filled ? &centre : rim,
              is_filled ? 1 : WM_COUNT(rim));
}

static wm_status draw_image(void *self, wm_rectangle box, wm_canvas *image) {
    const cells *all = self;
    const wm_area area = area_of(all, box);
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++)
            *wm_canvas_pixel(all->canvas, x, y) = *wm_canvas_pixel(
                image, (int)((x + 0.5 - area.left) * image->width / (area.right - area.left)),
                (int)((y + 0.5 - area.top) * image->height / (area.bottom - area.top)));
    return WM_OK;
}

static void draw_box(void *self, wm_colour colour, bool is_filled, wm_rectangle box) {
    const double left = box.left, top = box.top, right = left + box.width, bottom = top + box.height;
    const wm_spot corners[] = {{left, top}, {right, top}, {right, bottom}, {left, bottom}, {left, top}};
    if (is_filled)
        (void)draw_image(self, box, &(wm_canvas){.width = 1, .height = 1, .pixels = &colour});
    else
        draw_line(self, (wm_pen){.colour = colour}, corners, WM_COUNT(corners));
}

static void write_text(void *self, wm_colour colour, wm_lettering style, wm_spot spot, const char *text) {
    const cells *all = self;
    style.size *= WM_CANVAS_TEXT_SCALE * all->scale;
    style.longest *= all->scale;
    wm_canvas_text(all->canvas, place(all, spot.x, spot.y), style, text);
    wm_canvas_paint(all->canvas, colour, 1);
}

static void end(void *self, const char *name, const char *caption) {
    const cells *all = self;
    // A title needs no full stop.
    const size_t length = strlen(caption);
    const wm_label title =
        wm_label_print("%s: %.*s", name, (int)(length - (length > 0 && caption[length - 1] == '.')), caption);
    const double size =
        WM_CHART_FONT_SIZE * fmin(fmax(all->width / wm_text_width(title.text) - 0.01, 0.75), 1.1);
    write_text(self, WM_INK, (wm_lettering){size, .align = 0.5, .longest = all->width},
               (wm_spot){all->width / 2, -0.4 * CAPTION_ROOM}, title.text);
}

wm_status wm_charts_on_canvas(wm_status (*draw)(const void *context, wm_back_end back_end),
                              const void *context, int width, wm_canvas *canvas) {
    // Two passes on no pixels count the charts, and then find the height of their rows.
    cells all = {canvas, .across = 1};
    wm_back_end back_end = {&all,     LEAST_CELL, begin,      draw_line, draw_circle,
                            draw_box, write_text, draw_image, end};
    *canvas = (wm_canvas){0};
    WM_TRY(draw(context, back_end));
    const int across = WM_MAX(WM_MIN(wm_clamp(sqrt(all.count - 0.5) + 1, 1, 3), width / LEAST_CELL), 1);
    const double cell = fmin(fmax((double)width / across, LEAST_CELL), GREATEST_CELL);
    back_end.width = floor(cell - 2 * MARGIN);
    const cells start = {canvas, .across = across, .width = back_end.width, .scale = width / (across * cell)};
    all = start;
    WM_TRY(draw(context, back_end));
    if (all.count == 0)
        return WM_OK;
    WM_TRY(wm_canvas_open(width, (int)all.bottom, canvas));
    all = start;
    return draw(context, back_end);
}

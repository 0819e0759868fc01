// Charts as SVG figures in a page.
#include "io/canvas/encoders.h"
#include "io/charts/chart.h"
#include "io/charts/markup.h"
#include "io/files/files.h"

#include <string.h>

enum { WIDTH = 520 };

static wm_label colour_name(wm_colour colour) {
    return wm_label_print("#%02x%02x%02x", colour.red, colour.green, colour.blue);
}

static void begin(void *page, const char *description, double height) {
    wm_markup(
        page,
        "<figure>\n<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %.0f' role='img' aria-label='%s' "
        "font-family='Helvetica,Arial,sans-serif'>\n",
        WIDTH, height, description);
}

static void draw_line(void *page, wm_pen pen, const wm_spot *spots, size_t count) {
    wm_markup(page, "<path fill='none' stroke='%s' ", colour_name(pen.colour).text);
    if (pen.width > 0)
        wm_markup(page, "stroke-width='%g' stroke-linejoin='round' stroke-linecap='round' ", pen.width);
    wm_markup(page, pen.is_dashed ? "stroke-dasharray='5 5' d='" : "d='");
    // The step of no length makes the dot.
    for (size_t index = 0; index < count; index++)
        if (wm_spot_is_finite(spots[index]))
            wm_markup(page, index > 0 && wm_spot_is_finite(spots[index - 1]) ? "L%.1f %.1f" : "M%.1f %.1fh0",
                      spots[index].x, spots[index].y);
    wm_markup(page, "'/>\n");
}

static void draw_circle(void *page, wm_colour colour, bool is_filled, wm_spot centre, double radius) {
    wm_markup(page, "<circle cx='%.1f' cy='%.1f' r='%.1f' fill='%s' stroke='%s'/>\n", centre.x, centre.y,
              radius, is_filled ? colour_name(colour).text : "none", colour_name(colour).text);
}

static void draw_box(void *page, wm_colour colour, bool is_filled, wm_rectangle box) {
    wm_markup(page, "<rect x='%g' y='%g' width='%g' height='%g' ", box.left, box.top, box.width, box.height);
    wm_markup(page, is_filled ? "fill='%s' shape-rendering='crispEdges'/>\n" : "fill='none' stroke='%s'/>\n",
              colour_name(colour).text);
}

static void write_text(void *page, wm_colour colour, wm_lettering style, wm_spot spot, const char *text) {
    static const char *const anchors[] = {"start", "middle", "end"};
    const double drop = 0.35 * style.size;
    if (style.is_upright)
        wm_markup(page, "<text transform='translate(%.1f %.1f) rotate(-90)'", spot.x + drop, spot.y);
    else
        wm_markup(page, "<text x='%.1f' y='%.1f'", spot.x, spot.y + drop);
    wm_markup(page, " font-size='%g' fill='%s' text-anchor='%s'>%s</text>\n", style.size,
              colour_name(colour).text, anchors[lround(2 * style.align)], text);
}

static wm_status draw_image(void *page, wm_rectangle box, wm_canvas *image) {
    WM_SCOPED(wm_text_free) wm_text png = {0};
    WM_TRY(wm_produce_text(wm_png_write, image, &png));
    wm_markup(page, "<image x='%g' y='%g' width='%g' height='%g' preserveAspectRatio='none' href='", box.left,
              box.top, box.width, box.height);
    wm_markup_data_url(page, "image/png", &png);
    wm_markup(page, "'/>\n");
    return WM_OK;
}

static void end(void *self, const char *name, const char *caption) {
    wm_text *page = self;
    WM_SCOPED(wm_text_free) wm_text picture = {0};
    wm_markup(page, "</svg>\n");
    // Text is escaped, so the last such tag is the chart's own.
    size_t start = page->length;
    while (start > 0 && strncmp(page->characters + start, "<svg ", 5) != 0)
        start--;
    wm_text_print(&picture, "%s", wm_text_string(page) + start);
    wm_markup(page, "<figcaption><a class='save' download='%s.svg' href='", name);
    wm_markup_data_url(page, "image/svg+xml", &picture);
    wm_markup(page, "'>SVG</a><b>%s</b> %s</figcaption>\n</figure>\n", name, caption);
}

wm_back_end wm_svg_back_end(wm_text *page) {
    return (wm_back_end){page, WIDTH, begin, draw_line, draw_circle, draw_box, write_text, draw_image, end};
}

#include "io/charts/polar.h"

#include "engine/util/numbers.h"

enum { RADIUS = 135, MARGIN = 28, RINGS = 4, SPOKES = 12, MOST_MARKS = 12 };

typedef struct spot {
    double x, y;
} spot;

static spot spot_at(const wm_polar *polar, double angle, double radius) {
    const double turned = polar->from_top ? WM_PI / 2 - angle : angle;
    return (spot){WM_CHART_WIDTH / 2.0 + radius * cos(turned), MARGIN + RADIUS - radius * sin(turned)};
}

static void draw_grid(const wm_polar *polar, wm_chart *chart) {
    const spot middle = spot_at(polar, 0, 0);
    for (int spoke = 0; spoke < SPOKES; spoke++) {
        const int degrees = 360 / SPOKES * spoke;
        const spot end = spot_at(polar, degrees * WM_PI / 180, RADIUS),
                   label = spot_at(polar, degrees * WM_PI / 180, RADIUS + 19);
        wm_markup(&chart->svg, "<path stroke='#dfe2e6' d='M%.1f %.1fL%.1f %.1f'/>\n", middle.x, middle.y,
                  end.x, end.y);
        wm_chart_write(
            chart, label.x, label.y, "middle",
            wm_label_print("%d°", polar->from_top && degrees > 180 ? 360 - degrees : degrees).text);
    }
    for (int ring = 1; ring <= RINGS; ring++) {
        const double radius = (double)RADIUS * ring / RINGS;
        wm_markup(&chart->svg, "<circle cx='%.1f' cy='%.1f' r='%.1f' fill='none' stroke='%s'/>\n", middle.x,
                  middle.y, radius, ring == RINGS ? "#333" : "#dfe2e6");
        wm_markup(&chart->svg, "<g font-size='11' fill='#555'>");
        wm_chart_write(
            chart, middle.x + 3, middle.y - radius + 9, "start",
            wm_fixed_label(polar->top - (double)WM_POLAR_DECIBELS * (RINGS - ring) / RINGS, 0).text);
        wm_markup(&chart->svg, "</g>");
    }
}

void wm_polar_draw(const wm_polar *polar, wm_text *page) {
    wm_chart chart = {.top = MARGIN, .height = 2 * RADIUS};
    const wm_label title =
        wm_label_print("%s (%s) against %s", polar->level_name, polar->unit, polar->angle_name);
    wm_chart_begin(&chart, title.text);
    draw_grid(polar, &chart);
    wm_markup(
        &chart.svg,
        "<path fill='none' stroke='%s' stroke-width='%g' stroke-linejoin='round' stroke-linecap='round' d='",
        wm_colour_label(wm_colour_of_series(0)).text, polar->count > MOST_MARKS ? 1.8 : 6.0);
    for (size_t index = 0; index < polar->count; index++) {
        const double share = fmax(1 + (polar->levels[index] - polar->top) / WM_POLAR_DECIBELS, 0);
        const spot at = spot_at(polar, polar->angles[index], RADIUS * fmin(share, 1));
        // A few directions say nothing of those between them.
        wm_markup(&chart.svg, index == 0 || polar->count <= MOST_MARKS ? "M%.1f %.1fh0" : "L%.1f %.1f", at.x,
                  at.y);
    }
    wm_markup(&chart.svg, "'/>\n");
    wm_chart_write(&chart, WM_CHART_WIDTH / 2.0, MARGIN + 2 * RADIUS + 37, "middle", title.text);
    wm_chart_append(&chart, polar->name, polar->caption, page);
}

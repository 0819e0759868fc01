#include "io/charts/polar.h"

enum { MARGIN = 28, RINGS = 4, SPOKES = 12, MOST_MARKS = 12 };

// The frame is the square around the rim, where `share` is 1.
static wm_spot spot_at(const wm_polar *polar, const wm_chart *chart, double angle, double share) {
    const double radius = chart->frame.height / 2;
    return wm_spot_around((wm_spot){chart->out.width / 2, MARGIN + radius}, share * radius,
                          polar->from_top ? WM_PI / 2 - angle : angle);
}

static void draw_grid(const wm_polar *polar, const wm_chart *chart) {
    const wm_spot middle = spot_at(polar, chart, 0, 0);
    const double rim = chart->frame.height / 2;
    for (int degrees = 0; degrees < 360; degrees += 360 / SPOKES) {
        const wm_spot end = spot_at(polar, chart, degrees * WM_PI / 180, 1);
        wm_chart_rule(chart, WM_FAINT_INK, middle, end.x - middle.x, end.y - middle.y);
        wm_chart_write(
            chart, spot_at(polar, chart, degrees * WM_PI / 180, 1 + 19 / rim), 0.5,
            wm_label_print("%d°", polar->from_top && degrees > 180 ? 360 - degrees : degrees).text);
    }
    for (int ring = 1; ring <= RINGS; ring++) {
        const double radius = rim * ring / RINGS;
        chart->out.circle(chart->out.self, ring == RINGS ? WM_INK : WM_FAINT_INK, false, middle, radius);
        chart->out.text(
            chart->out.self, (wm_colour){85, 85, 85}, (wm_lettering){.size = 11},
            (wm_spot){middle.x + 3, middle.y - radius + 9},
            wm_fixed_label(polar->top - (double)WM_POLAR_DECIBELS * (RINGS - ring) / RINGS, 0).text);
    }
}

wm_status wm_polar_draw(const wm_polar *polar, wm_back_end out) {
    const wm_chart chart = {out, .frame = {.top = MARGIN, .height = floor(0.52 * out.width)}};
    const wm_label title =
        wm_label_print("%s (%s) against %s", polar->level_name, polar->unit, polar->angle_name);
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    wm_spot *spots = NULL;
    WM_TAKE(&scratch, spots, polar->count);
    wm_chart_begin(&chart, title.text);
    draw_grid(polar, &chart);
    for (size_t index = 0; index < polar->count; index++) {
        const double share = fmax(1 + (polar->levels[index] - polar->top) / WM_POLAR_DECIBELS, 0);
        spots[index] = spot_at(polar, &chart, polar->angles[index], fmin(share, 1));
        // A few directions say nothing of those between them.
        if (polar->count <= MOST_MARKS)
            out.circle(out.self, wm_colour_of_series(0), true, spots[index], 2.5);
    }
    if (polar->count > MOST_MARKS)
        out.line(out.self, (wm_pen){wm_colour_of_series(0), .width = 1.8}, spots, polar->count);
    wm_chart_write(&chart, (wm_spot){out.width / 2, MARGIN + chart.frame.height + 37}, 0.5, title.text);
    out.end(out.self, polar->name, polar->caption);
    return WM_OK;
}

// The report of an optimisation: how the objective went, and the design after each stage.
#include "engine/case/fdtd.h"
#include "io/case/optimize/goal.h"
#include "io/charts/heat_map.h"
#include "io/charts/plot.h"
#include "io/files/run_names.h"
#include "io/report/page/page.h"
#include "io/report/page/report.h"
#include "io/results/optimization.h"

#include <math.h>

enum { FEWEST_POINTS = 150 };

static wm_status draw_history(wm_text *page, const wm_probe_table *history, const char *name,
                              const char *caption, wm_arena *arena) {
    const size_t rows = wm_probe_table_rows(history), column = wm_table_column(history, name);
    double *x = NULL, *y = NULL;
    WM_TAKE(arena, x, rows);
    WM_TAKE(arena, y, rows);
    for (size_t row = 0; row < rows; row++) {
        x[row] = wm_table_cell(history, row, 0);
        y[row] = wm_table_cell(history, row, column);
    }
    const wm_series series = {.x = x,
                              .y = y,
                              .count = rows,
                              .style = rows < 40 ? WM_STYLE_MARKED_LINE : WM_STYLE_LINE,
                              .colour = wm_colour_of_series(0)};
    const wm_plot plot = {name,
                          caption,
                          {.name = "iteration", .unit = "1"},
                          {.name = name, .unit = history->columns[column].unit},
                          &series,
                          .series_count = 1};
    return wm_plot_draw(&plot, wm_svg_back_end(page));
}

// A design with three axes is cut in the middle of z.
static wm_status draw_frame(wm_text *page, const wm_fdtd_design *design, const unsigned char *frame,
                            const char *name) {
    static const char *const axis_names[] = {"x", "y", "z"};
    const wm_pixels *pixels = &design->pixels;
    const int axes[2] = {design->extrusion == 0, design->extrusion >= 2 ? 1 : 2};
    // A field's picture blends its points, so a large pixel gets several.
    int counts[2], repeats[2];
    for (int side = 0; side < 2; side++) {
        repeats[side] = 1 + FEWEST_POINTS / pixels->counts[axes[side]];
        counts[side] = repeats[side] * pixels->counts[axes[side]];
    }
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    double *places[2] = {0}, *values = NULL;
    for (int side = 0; side < 2; side++) {
        const int axis = axes[side];
        WM_TAKE(&arena, places[side], counts[side]);
        for (int index = 0; index < counts[side]; index++)
            places[side][index] =
                design->min[axis] + (index + 0.5) * (design->max[axis] - design->min[axis]) / counts[side];
    }
    WM_TAKE(&arena, values, counts[0] * counts[1]);
    for (int place = 0; place < counts[0] * counts[1]; place++) {
        int index[3] = {0, 0, pixels->counts[2] / 2};
        index[axes[0]] = place % counts[0] / repeats[0];
        index[axes[1]] = place / counts[0] / repeats[1];
        values[place] = frame[wm_pixel_place(pixels, index)] / 255.0;
    }
    const wm_label caption =
        wm_label_print("%s is 0, and %s is 1%s.", design->materials[0]->name, design->materials[1]->name,
                       design->extrusion == 3 ? ", in the middle of z" : "");
    const wm_heat_map map = {name,
                             caption.text,
                             {.name = axis_names[axes[0]], .unit = "m"},
                             {.name = axis_names[axes[1]], .unit = "m"},
                             {.name = "density", .unit = "1"},
                             places[0],
                             places[1],
                             (size_t)counts[0],
                             (size_t)counts[1],
                             values,
                             .is_field = true,
                             .scale = &(wm_range){0, 1}};
    return wm_heat_map_draw(&map, wm_svg_back_end(page));
}

static wm_status add_progress(wm_text *page, const wm_optimization *record, const wm_fdtd_design *design) {
    const wm_probe_table *history = record->tables.list.items[0];
    const size_t size = wm_pixel_count(&design->pixels), count = record->frames.count / size;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    if (count == 0 || wm_probe_table_rows(history) == 0)
        return WM_OK;
    wm_markup(page, "<h2>Progress</h2>\n<div class='figures'>\n");
    WM_TRY(draw_frame(page, design, record->frames.items + (count - 1) * size,
                      isnan(record->score) ? "latest design" : "final design"));
    WM_TRY(draw_history(page, history, "objective",
                        "of each design that was tried. It worsens where a stage or a start begins.",
                        &arena));
    WM_TRY(
        draw_history(page, history, "grey", "1 if all pixels are 0.5, and 0 for a binary design.", &arena));
    wm_markup(page, "</div>\n");
    if (count > 1)
        wm_markup(page, "<h2>Earlier stages</h2>\n<div class='figures'>\n");
    for (size_t frame = 0; frame + 1 < count; frame++)
        WM_TRY(draw_frame(page, design, record->frames.items + frame * size,
                          wm_label_print("after stage %zu", frame + 1).text));
    if (count > 1)
        wm_markup(page, "</div>\n");
    return WM_OK;
}

static void add_tiles(wm_text *page, const wm_optimization *record, const wm_goal *goal) {
    const wm_probe_table *history = record->tables.list.items[0];
    const size_t rows = wm_probe_table_rows(history), objective = wm_table_column(history, "objective");
    const char *unit = history->columns[objective].unit;
    double seconds = 0;
    for (size_t row = 0; row < rows; row++)
        seconds += wm_table_cell(history, row, wm_table_column(history, "seconds"));
    wm_markup(page, "<p>It %s <code>%s</code>.</p>\n<dl class='tiles'>\n",
              goal->maximizes ? "maximises" : "minimises", goal->objective);
    if (!isnan(record->score))
        wm_page_tile(page, "score of the binary design", wm_quantity_label(record->score, unit, 5));
    else if (rows > 0)
        wm_page_tile(page, "latest objective",
                     wm_quantity_label(wm_table_cell(history, rows - 1, objective), unit, 5));
    wm_page_tile(page, "iterations", wm_label_print("%zu of %" PRId64, rows, goal->iterations));
    wm_page_tile(page, "runs took", wm_duration_label(seconds));
    wm_markup(page, "</dl>\n");
    if (!isnan(record->score))
        wm_markup(page, "<p>The score is from a fresh run, whose report is <code>" WM_FINAL_NAME
                        "/" WM_REPORT_NAME "</code>.</p>\n");
}

wm_status wm_report_optimization(const char *folder) {
    WM_SCOPED(wm_optimization_free) wm_optimization record = {0};
    WM_SCOPED(wm_case_release) wm_case *description = NULL;
    WM_SCOPED(wm_text_free) wm_text page = {0};
    wm_case_source source;
    wm_case_request request;
    wm_goal goal;
    WM_TRY(wm_optimization_read(folder, &record));
    request = wm_optimization_case(&record);
    request.source = &source;
    WM_TRY(wm_case_read(&request, &description));
    WM_TRY(wm_read_goal(description, &source, &goal));
    wm_page_begin(&page, description, folder);
    wm_page_status(&page, record.status, record.reason);
    add_tiles(&page, &record, &goal);
    wm_page_excuse(&page, add_progress(&page, &record, description->fdtd->scene.design), "the progress");
    wm_page_pictures(&page, description, NULL, 0);
    wm_page_case(&page, description);
    return wm_page_finish(&page, folder);
}

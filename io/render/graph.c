#include "io/render/graph.h"

#include "io/render/annotations.h"

#include <math.h>
#include <string.h>

enum { MOST_CURVES = 8, MOST_DOTS = 40 };

typedef struct curves {
    const wm_probe_table *table;
    size_t columns[MOST_CURVES], count;
    bool is_ordered; // the axis only rises or only falls, so that the points may be joined
} curves;

static double value_at(const wm_probe_table *table, size_t row, size_t column) {
    return table->values.items[row * table->column_count + column];
}

static curves choose_curves(const wm_graph *graph) {
    const wm_probe_table *table = graph->table;
    curves chosen = {.table = table, .is_ordered = true};
    for (size_t index = 0; index < graph->column_count && chosen.count < MOST_CURVES; index++) {
        const size_t column = graph->first_column + index * graph->column_stride;
        if (strcmp(table->columns[column].unit, table->columns[graph->first_column].unit) == 0)
            chosen.columns[chosen.count++] = column;
    }
    for (size_t row = 2; row < wm_probe_table_rows(table); row++)
        if ((value_at(table, row, 0) > value_at(table, row - 1, 0)) !=
            (value_at(table, 1, 0) > value_at(table, 0, 0)))
            chosen.is_ordered = false;
    return chosen;
}

static wm_status find_bounds(const curves *shown, double min[3], double max[3]) {
    for (size_t index = 0; index < shown->count * wm_probe_table_rows(shown->table); index++) {
        const size_t row = index / shown->count;
        const double point[2] = {value_at(shown->table, row, 0),
                                 value_at(shown->table, row, shown->columns[index % shown->count])};
        for (int axis = 0; axis < 2 && isfinite(point[0]) && isfinite(point[1]); axis++) {
            min[axis] = fmin(min[axis], point[axis]);
            max[axis] = fmax(max[axis], point[axis]);
        }
    }
    if (min[0] > max[0])
        return wm_refuse("the probe '%s' has no numbers to draw", shown->table->name);
    for (int axis = 0; axis < 2; axis++) {
        double margin = axis == 0 && shown->is_ordered ? 0 : 0.05 * (max[axis] - min[axis]);
        if (max[axis] - min[axis] <= 1e-9 * fabs(max[axis]))
            margin = max[axis] != 0 ? 0.1 * fabs(max[axis]) : 1;
        min[axis] -= margin;
        max[axis] += margin;
    }
    return WM_OK;
}

static void draw_curve(const wm_viewport *viewport, const curves *shown, size_t column, wm_canvas *canvas) {
    const size_t rows = wm_probe_table_rows(shown->table);
    wm_spot last = {NAN, NAN};
    for (size_t row = 0; row < rows; row++) {
        const wm_spot spot = wm_viewport_project(
            viewport, (double[3]){value_at(shown->table, row, 0), value_at(shown->table, row, column)}, NULL);
        if (isfinite(spot.x + spot.y) && (!shown->is_ordered || rows <= MOST_DOTS))
            wm_canvas_line(canvas, spot, spot, 0.35 * viewport->em);
        if (isfinite(spot.x + spot.y) && shown->is_ordered)
            wm_canvas_line(canvas, isfinite(last.x + last.y) ? last : spot, spot, 0.11 * viewport->em);
        last = spot;
    }
}

wm_status wm_draw_graph(const wm_graph *graph, wm_canvas *canvas) {
    const wm_probe_column *columns = graph->table->columns;
    const curves shown = choose_curves(graph);
    double min[3] = {INFINITY, INFINITY}, max[3] = {-INFINITY, -INFINITY}, widest = 0;
    *canvas = (wm_canvas){0};
    WM_TRY(find_bounds(&shown, min, max));
    for (size_t index = 0; shown.count > 1 && index < shown.count; index++)
        widest = fmax(widest, 2.6 + fmin(wm_lettering_width(columns[shown.columns[index]].name, 0.9), 11));
    wm_viewport viewport;
    WM_TRY(wm_viewport_plan(&(wm_viewport_request){.view = &(wm_view){.width = graph->width},
                                                   .dimensions = 2,
                                                   .min = min,
                                                   .max = max,
                                                   .up_axis = 1,
                                                   .side_room = 2 + widest,
                                                   .least_height = 1.5 * (double)shown.count,
                                                   .aspect = 1.9},
                            &viewport));
    WM_TRY(wm_canvas_open(viewport.width, viewport.height, canvas));
    const wm_probe_column *first = &columns[graph->first_column];
    const wm_axis_label labels[3] = {{columns[0].name, columns[0].unit},
                                     {shown.count == 1 ? first->name : graph->table->name, first->unit}};
    wm_draw_backdrop(&viewport, labels, canvas);
    for (size_t index = 0; index < shown.count; index++) {
        const wm_spot key = {viewport.area.right + viewport.em,
                             viewport.area.top + (0.6 + 1.5 * (double)index) * viewport.em};
        draw_curve(&viewport, &shown, shown.columns[index], canvas);
        if (shown.count > 1)
            wm_canvas_line(canvas, key, (wm_spot){key.x + 1.4 * viewport.em, key.y}, 0.15 * viewport.em);
        wm_canvas_paint(canvas, wm_colour_of_series(index), 1);
        if (shown.count > 1)
            wm_canvas_text(canvas, (wm_spot){key.x + 2 * viewport.em, key.y},
                           (wm_lettering){.size = 0.9 * viewport.em, .longest = 11 * viewport.em},
                           columns[shown.columns[index]].name);
        wm_canvas_paint(canvas, WM_INK, 1);
    }
    wm_draw_frame(&viewport, canvas);
    wm_draw_axes(&viewport, labels, canvas);
    wm_draw_title(&viewport, graph->title, "", canvas);
    return WM_OK;
}

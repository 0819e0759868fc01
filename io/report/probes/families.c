// Tables with several rows for a frequency, one for each order or listed point. Each of those is a curve.
#include "io/report/probes/probes.h"

#include <string.h>

// Of more curves, those with the highest peaks are drawn.
enum { MOST_CURVES = 8, MOST_MARKED_ROWS = 25 };

typedef struct families {
    wm_probe_report *report;
    size_t keys[2], key_count; // the columns that tell them apart
    size_t *rows;              // family by family, each in the order of the axis
    size_t *starts, count;     // in `rows`, with one more for the end
} families;

static bool are_alike(const families *all, size_t first, size_t second) {
    const wm_probe_table *table = all->report->table;
    bool alike = true;
    for (size_t key = 0; key < all->key_count; key++)
        alike &= wm_table_cell(table, first, all->keys[key]) == wm_table_cell(table, second, all->keys[key]);
    return alike;
}

// Sorts by the axis and then by each key, which keeps the order of ties.
static wm_status sort_rows(families *all) {
    wm_arena *arena = &all->report->arena;
    const wm_probe_table *table = all->report->table;
    const size_t rows = wm_probe_table_rows(table);
    WM_TRY(wm_order_by(arena, table->values.items, table->column_count, rows, &all->rows));
    for (size_t key = all->key_count; key-- > 0;) {
        const double *values = NULL;
        size_t *order = NULL;
        WM_TRY(wm_gather(arena, table->values.items + all->keys[key], table->column_count, all->rows, rows,
                         &values));
        WM_TRY(wm_order_by(arena, values, 1, rows, &order));
        for (size_t index = 0; index < rows; index++)
            order[index] = all->rows[order[index]];
        all->rows = order;
    }
    WM_TAKE(arena, all->starts, rows + 1);
    for (size_t index = 0; index < rows; index++)
        if (index == 0 || !are_alike(all, all->rows[index - 1], all->rows[index]))
            all->starts[all->count++] = index;
    all->starts[all->count] = rows;
    return WM_OK;
}

static wm_label label_of(const families *all, size_t row) {
    const wm_probe_table *table = all->report->table;
    const wm_label first = wm_number_label(wm_table_cell(table, row, all->keys[0]), 8);
    return all->key_count == 1
               ? first
               : wm_label_print("(%s, %s)", first.text,
                                wm_number_label(wm_table_cell(table, row, all->keys[1]), 8).text);
}

// At a single frequency, the values are points over the first key, with a series for each value of the
// second.
static wm_status draw_over_keys(const families *all, const double *values, wm_plot *plot) {
    wm_probe_report *report = all->report;
    const wm_probe_table *table = report->table;
    const size_t rows = wm_probe_table_rows(table);
    const double *places = NULL;
    size_t *order = NULL, count = 0;
    wm_series *series = NULL;
    WM_TAKE(&report->arena, series, rows);
    WM_TRY(wm_order_by(&report->arena, table->values.items + all->keys[all->key_count - 1],
                       table->column_count, rows, &order));
    WM_TRY(wm_gather(&report->arena, table->values.items + all->keys[0], table->column_count, order, rows,
                     &places));
    WM_TRY(wm_gather(&report->arena, values, 1, order, rows, &values));
    for (size_t index = 0; index < rows; index++) {
        const wm_label label = all->key_count == 1
                                   ? (wm_label){""}
                                   : wm_number_label(wm_table_cell(table, order[index], all->keys[1]), 8);
        if (count == 0 || strcmp(label.text, series[count - 1].label.text) != 0) {
            series[count] = (wm_series){label, places + index,  values + index,
                                        0,     WM_STYLE_POINTS, wm_colour_of_series(count)};
            count++;
        }
        series[count - 1].count++;
    }
    const wm_label along = wm_words_label(table->columns[all->keys[0]].name),
                   legend = wm_words_label(table->columns[all->keys[all->key_count - 1]].name),
                   caption = wm_label_print(
                       "%s for %s%s.", plot->y.name,
                       wm_quantity_label(wm_table_cell(table, 0, 0), table->columns[0].unit, 5).text,
                       report->place.text);
    return wm_plot_draw(&(wm_plot){plot->name,
                                   caption.text,
                                   {.name = along.text, .unit = "1"},
                                   plot->y,
                                   series,
                                   count,
                                   all->key_count > 1 ? legend.text : NULL},
                        report->back_end);
}

static wm_status draw_over_axis(const families *all, const double *values, wm_plot *plot) {
    wm_probe_report *report = all->report;
    const wm_probe_table *table = report->table;
    const size_t rows = wm_probe_table_rows(table);
    const double *places = NULL;
    double *depths = NULL;
    size_t *ranking = NULL;
    WM_TRY(wm_gather(&report->arena, table->values.items, table->column_count, all->rows, rows, &places));
    WM_TRY(wm_gather(&report->arena, values, 1, all->rows, rows, &values));
    WM_TAKE(&report->arena, depths, all->count);
    for (size_t family = 0; family < all->count; family++)
        for (size_t index = all->starts[family]; index < all->starts[family + 1]; index++)
            depths[family] = fmin(depths[family], -fabs(values[index]));
    WM_TRY(wm_order_by(&report->arena, depths, 1, all->count, &ranking));
    wm_series series[MOST_CURVES];
    const size_t count = WM_MIN(all->count, MOST_CURVES);
    for (size_t index = 0; index < count; index++) {
        const size_t first = all->starts[ranking[index]], length = all->starts[ranking[index] + 1] - first;
        series[index] = (wm_series){label_of(all, all->rows[first]),
                                    places + first,
                                    values + first,
                                    length,
                                    length <= MOST_MARKED_ROWS ? WM_STYLE_MARKED_LINE : WM_STYLE_LINE,
                                    wm_colour_of_series(index)};
    }
    const char *what = table->kind == WM_ORDERS_TABLE ? "order" : "point";
    const wm_label caption = count < all->count
                                 ? wm_label_print("%s of the %zu strongest of %zu %ss%s.", plot->y.name,
                                                  count, all->count, what, report->place.text)
                                 : wm_label_print("%s of each %s%s.", plot->y.name, what, report->place.text);
    return wm_plot_draw(&(wm_plot){plot->name, caption.text, plot->x, plot->y, series, count, what},
                        report->back_end);
}

static wm_status draw_column(const families *all, size_t column) {
    wm_probe_report *report = all->report;
    const wm_probe_table *table = report->table;
    const size_t rows = wm_probe_table_rows(table),
                 imaginary = report->only ? 0 : wm_table_imaginary_part(table, column);
    double *values = NULL;
    WM_TAKE(&report->arena, values, rows);
    for (size_t row = 0; row < rows; row++)
        values[row] = imaginary
                          ? hypot(wm_table_cell(table, row, column), wm_table_cell(table, row, imaginary))
                          : wm_table_cell(table, row, column);
    const wm_probe_column *heading = &table->columns[column];
    const wm_label name = imaginary ? wm_label_print("|%s|", wm_complex_name(heading->name).text)
                                    : wm_words_label(heading->name);
    wm_plot plot = {.name = table->name,
                    .x = {.name = table->columns[0].name, .unit = table->columns[0].unit},
                    .y = {.name = name.text, .unit = heading->unit}};
    const bool has_one_frequency = wm_table_group_end(table, 0, 0) == rows;
    return (has_one_frequency ? draw_over_keys : draw_over_axis)(all, values, &plot);
}

wm_status wm_report_families(wm_probe_report *report) {
    static const char *const key_names[] = {"point", "order_x", "order_y", "order_z"};
    const wm_probe_table *table = report->table;
    families all = {.report = report};
    for (size_t name = 0; name < WM_COUNT(key_names) && all.key_count < WM_COUNT(all.keys); name++) {
        all.keys[all.key_count] = wm_table_column(table, key_names[name]);
        all.key_count += all.keys[all.key_count] != 0;
    }
    if (all.key_count == 0)
        return wm_fail("nothing tells its rows apart");
    WM_TRY(sort_rows(&all));
    for (size_t column = 1; column < table->column_count; column++) {
        const char *name = table->columns[column].name;
        const bool matters = table->kind == WM_ORDERS_TABLE ? strcmp(name, "power") == 0
                                                            : wm_table_imaginary_part(table, column) != 0;
        WM_TRY((report->only ? wm_report_shows(report, name) : matters) ? draw_column(&all, column) : WM_OK);
    }
    return WM_OK;
}

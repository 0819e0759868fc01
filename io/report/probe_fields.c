// Fields in the frequency domain. Their rows run through x first, then y, z and the frequencies.
#include "io/report/heat_map.h"
#include "io/report/plot.h"
#include "io/report/probes.h"

enum { MOST_FREQUENCIES = 3 };

static const char *const axis_names[] = {"x", "y", "z"};

typedef struct field {
    wm_probe_report *report;
    size_t points, frequencies;
    size_t size[3], stride[3]; // in points
    size_t coordinate_column[3];
    int shown[2], shown_count; // the axes that are drawn; of a volume, the two longest
    size_t first_point;        // of the line or plane that is drawn
    const double *coordinates[2];
    wm_label place;
} field;

static double cell(const wm_probe_table *table, size_t row, size_t column) {
    return table->values.items[row * table->column_count + column];
}

bool wm_table_is_field(const wm_probe_table *table) {
    return wm_table_column(table, "x") && wm_probe_table_rows(table) > 1 &&
           cell(table, 0, 0) == cell(table, 1, 0);
}

static void find_shape(field *shape) {
    const wm_probe_table *table = shape->report->table;
    const size_t rows = wm_probe_table_rows(table);
    shape->points = 1;
    for (int axis = 0; axis < 3; axis++) {
        const size_t column = wm_table_column(table, axis_names[axis]), stride = shape->points;
        size_t size = 1;
        while (column && (size + 1) * stride <= rows &&
               cell(table, size * stride, column) > cell(table, (size - 1) * stride, column))
            size++;
        shape->coordinate_column[axis] = column;
        shape->size[axis] = size;
        shape->stride[axis] = stride;
        shape->points *= size;
    }
    shape->frequencies = rows / shape->points;
}

static wm_status choose_slice(field *shape) {
    const wm_probe_table *table = shape->report->table;
    int cut = 2;
    for (int axis = 1; axis >= 0; axis--)
        cut = shape->size[axis] < shape->size[cut] ? axis : cut;
    shape->first_point = shape->size[cut] / 2 * shape->stride[cut];
    shape->place = shape->report->place;
    if (shape->size[cut] > 1)
        shape->place = wm_label_print(
            " at %s = %s", axis_names[cut],
            wm_quantity_label(cell(table, shape->first_point, shape->coordinate_column[cut]), "m", 4).text);
    for (int axis = 0; axis < 3; axis++) {
        if (axis == cut || shape->size[axis] == 1)
            continue;
        double *coordinates;
        WM_TAKE(&shape->report->arena, coordinates, shape->size[axis]);
        for (size_t index = 0; index < shape->size[axis]; index++)
            coordinates[index] = cell(table, index * shape->stride[axis], shape->coordinate_column[axis]);
        shape->coordinates[shape->shown_count] = coordinates;
        shape->shown[shape->shown_count++] = axis;
    }
    return shape->shown_count > 0 ? WM_OK : wm_fail("its points do not form a grid");
}

static size_t shown_size(const field *shape, int axis) {
    return axis < shape->shown_count ? shape->size[shape->shown[axis]] : 1;
}

static wm_status read_slice(const field *shape, size_t frequency, size_t column, double **real,
                            double **magnitude) {
    const wm_probe_table *table = shape->report->table;
    const size_t width = shown_size(shape, 0), count = width * shown_size(shape, 1);
    WM_TAKE(&shape->report->arena, *real, count);
    WM_TAKE(&shape->report->arena, *magnitude, count);
    for (size_t index = 0; index < count; index++) {
        const size_t row = frequency * shape->points + shape->first_point +
                           index % width * shape->stride[shape->shown[0]] +
                           index / width * shape->stride[shape->shown[1]];
        (*real)[index] = cell(table, row, column);
        (*magnitude)[index] = hypot((*real)[index], cell(table, row, column + 1));
    }
    return WM_OK;
}

static wm_status draw_plane(const field *shape, const wm_measure *value, const double *values,
                            const char *caption) {
    const wm_heat_map map = {.name = shape->report->table->name,
                             .caption = wm_label_print("%s %s", value->name, caption).text,
                             .x = {.name = axis_names[shape->shown[0]], .unit = "m"},
                             .y = {.name = axis_names[shape->shown[1]], .unit = "m"},
                             .value = *value,
                             .x_values = shape->coordinates[0],
                             .y_values = shape->coordinates[1],
                             .columns = shown_size(shape, 0),
                             .rows = shown_size(shape, 1),
                             .values = values,
                             .is_field = true};
    return wm_heat_map_draw(&map, shape->report->page);
}

static wm_status draw_component(const field *shape, size_t frequency, size_t column) {
    const wm_probe_table *table = shape->report->table;
    const char *name = wm_complex_name(&shape->report->arena, table->columns[column].name);
    const char *unit = table->columns[column].unit;
    WM_TRY_MEMORY(name);
    double *real, *magnitude;
    WM_TRY(read_slice(shape, frequency, column, &real, &magnitude));
    const wm_label tone =
        wm_quantity_label(cell(table, frequency * shape->points, 0), table->columns[0].unit, 5);
    const wm_label caption = wm_label_print("for %s%s.", tone.text, shape->place.text);
    const wm_label names[] = {wm_label_print("|%s|", name), wm_label_print("Re %s", name)};
    if (shape->shown_count == 2) {
        WM_TRY(
            draw_plane(shape, &(wm_measure){.name = names[0].text, .unit = unit}, magnitude, caption.text));
        return draw_plane(shape, &(wm_measure){.name = names[1].text, .unit = unit}, real, caption.text);
    }
    const size_t count = shown_size(shape, 0);
    const wm_series series[] = {
        {names[0], shape->coordinates[0], magnitude, count, WM_STYLE_LINE, wm_colour_of_series(0)},
        {names[1], shape->coordinates[0], real, count, WM_STYLE_LINE, wm_colour_of_series(1)}};
    const wm_label whole_caption = wm_label_print("%s %s", name, caption.text);
    const wm_plot plot = {table->name,
                          whole_caption.text,
                          {.name = axis_names[shape->shown[0]], .unit = "m"},
                          {.name = name, .unit = unit},
                          series,
                          WM_COUNT(series),
                          NULL};
    return wm_plot_draw(&plot, shape->report->page);
}

wm_status wm_report_field(wm_probe_report *report) {
    field shape = {.report = report};
    find_shape(&shape);
    WM_TRY(choose_slice(&shape));
    const size_t drawn = WM_MIN(shape.frequencies, MOST_FREQUENCIES);
    for (size_t index = 0; index < drawn; index++) {
        const size_t frequency = drawn > 1 ? index * (shape.frequencies - 1) / (drawn - 1) : 0;
        for (size_t column = 1; column < report->table->column_count; column++)
            if (wm_table_imaginary_part(report->table, column))
                WM_TRY(draw_component(&shape, frequency, column));
    }
    if (drawn < shape.frequencies)
        wm_markup(
            report->page,
            "<p class='note'><b>%s</b> has %zu frequencies; the first, middle and last are drawn.</p>\n",
            report->table->name, shape.frequencies);
    return WM_OK;
}

// Fields in the frequency domain. Their rows run through x first, then y, z and the frequencies.
#include "io/charts/heat_map.h"
#include "io/charts/plot.h"
#include "io/report/probes/probes.h"

enum { MOST_FREQUENCIES = 3, MOST_PIXELS = 640 };

static const char *const axis_names[] = {"x", "y", "z"};

typedef struct field {
    wm_probe_report *report;
    size_t points, frequencies;
    size_t size[3], stride[3]; // in points
    size_t coordinate_column[3];
    int shown[2], shown_count; // the axes that are drawn; of a volume, the two longest
    size_t first_point;        // of the line or plane that is drawn
    // Of each column and row that is drawn: the position, and the index of its point.
    double *coordinates[2];
    size_t *indices[2];
    size_t counts[2];
    wm_label place;
} field;

static void find_shape(field *shape) {
    const wm_probe_table *table = shape->report->table;
    const size_t rows = wm_probe_table_rows(table);
    shape->points = 1;
    for (int axis = 0; axis < 3; axis++) {
        const size_t column = wm_table_column(table, axis_names[axis]), stride = shape->points;
        size_t size = 1;
        while (column && (size + 1) * stride <= rows &&
               wm_table_cell(table, size * stride, column) >
                   wm_table_cell(table, (size - 1) * stride, column))
            size++;
        shape->coordinate_column[axis] = column;
        shape->size[axis] = size;
        shape->stride[axis] = stride;
        shape->points *= size;
    }
    shape->frequencies = rows / shape->points;
}

// On a graded axis of a plane, each pixel takes the nearest point.
static wm_status show_axis(field *shape, int axis, bool is_plane) {
    wm_arena *arena = &shape->report->arena;
    const size_t size = shape->size[axis], shown = (size_t)shape->shown_count++;
    double *places;
    WM_TAKE(arena, places, size);
    for (size_t index = 0; index < size; index++)
        places[index] =
            wm_table_cell(shape->report->table, index * shape->stride[axis], shape->coordinate_column[axis]);
    bool graded = false;
    for (size_t index = 0; is_plane && index < size; index++)
        graded |= fabs((places[index] - places[0]) / (places[size - 1] - places[0]) * (double)(size - 1) -
                       (double)index) > 0.01;
    shape->shown[shown] = axis;
    shape->counts[shown] = graded ? MOST_PIXELS : size;
    shape->coordinates[shown] = places;
    return graded ? wm_spread_evenly(arena, places, size, MOST_PIXELS, &shape->coordinates[shown],
                                     &shape->indices[shown])
                  : wm_order_by(arena, places, 1, size, &shape->indices[shown]);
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
            wm_quantity_label(wm_table_cell(table, shape->first_point, shape->coordinate_column[cut]), "m", 4)
                .text);
    const bool is_plane = shape->size[(cut + 1) % 3] > 1 && shape->size[(cut + 2) % 3] > 1;
    for (int axis = 0; axis < 3; axis++)
        if (axis != cut && shape->size[axis] > 1)
            WM_TRY(show_axis(shape, axis, is_plane));
    return shape->shown_count > 0 ? WM_OK : wm_fail("its points do not form a grid");
}

static wm_status read_slice(const field *shape, size_t frequency, size_t column, size_t imaginary,
                            double **real, double **magnitude) {
    const wm_probe_table *table = shape->report->table;
    const size_t width = shape->counts[0], count = width * shape->counts[1];
    WM_TAKE(&shape->report->arena, *real, count);
    WM_TAKE(&shape->report->arena, *magnitude, count);
    for (size_t index = 0; index < count; index++) {
        const size_t row =
            frequency * shape->points + shape->first_point +
            shape->indices[0][index % width] * shape->stride[shape->shown[0]] +
            (shape->shown_count == 2 ? shape->indices[1][index / width] * shape->stride[shape->shown[1]] : 0);
        (*real)[index] = wm_table_cell(table, row, column);
        (*magnitude)[index] =
            imaginary ? hypot((*real)[index], wm_table_cell(table, row, imaginary)) : (*real)[index];
    }
    return WM_OK;
}

static wm_status draw_plane(const field *shape, const wm_measure *value, const double *values,
                            const char *caption) {
    // Both sides get the same unit.
    double farthest = 0;
    for (int side = 0; side < 2; side++)
        farthest = fmax(
            farthest, fmax(-shape->coordinates[side][0], shape->coordinates[side][shape->counts[side] - 1]));
    const wm_heat_map map = {
        .name = shape->report->table->name,
        .caption = wm_label_print("%s %s", value->name, caption).text,
        .x = {.name = axis_names[shape->shown[0]], .unit = "m", .least_magnitude = farthest},
        .y = {.name = axis_names[shape->shown[1]], .unit = "m", .least_magnitude = farthest},
        .value = *value,
        .x_values = shape->coordinates[0],
        .y_values = shape->coordinates[1],
        .columns = shape->counts[0],
        .rows = shape->counts[1],
        .values = values,
        .is_field = true};
    return wm_heat_map_draw(&map, shape->report->back_end);
}

static wm_status draw_component(const field *shape, size_t frequency, size_t column) {
    const wm_probe_table *table = shape->report->table;
    const size_t imaginary = shape->report->only ? 0 : wm_table_imaginary_part(table, column);
    const bool is_complex = imaginary != 0;
    const wm_label name = (is_complex ? wm_complex_name : wm_words_label)(table->columns[column].name);
    const char *unit = table->columns[column].unit;
    double *real, *magnitude;
    WM_TRY(read_slice(shape, frequency, column, imaginary, &real, &magnitude));
    const wm_label tone =
        wm_quantity_label(wm_table_cell(table, frequency * shape->points, 0), table->columns[0].unit, 5);
    const wm_label caption = wm_label_print("for %s%s.", tone.text, shape->place.text);
    const wm_label names[] = {is_complex ? wm_label_print("|%s|", name.text) : name,
                              wm_label_print("Re %s", name.text)};
    if (shape->shown_count == 2) {
        WM_TRY(
            draw_plane(shape, &(wm_measure){.name = names[0].text, .unit = unit}, magnitude, caption.text));
        return is_complex
                   ? draw_plane(shape, &(wm_measure){.name = names[1].text, .unit = unit}, real, caption.text)
                   : WM_OK;
    }
    const size_t count = shape->counts[0];
    const wm_series series[] = {
        {names[0], shape->coordinates[0], magnitude, count, WM_STYLE_LINE, wm_colour_of_series(0)},
        {names[1], shape->coordinates[0], real, count, WM_STYLE_LINE, wm_colour_of_series(1)}};
    const wm_label whole_caption = wm_label_print("%s %s", name.text, caption.text);
    const wm_plot plot = {table->name,
                          whole_caption.text,
                          {.name = axis_names[shape->shown[0]], .unit = "m"},
                          {.name = name.text, .unit = unit},
                          series,
                          is_complex ? WM_COUNT(series) : 1,
                          NULL};
    return wm_plot_draw(&plot, shape->report->back_end);
}

static wm_status draw_frequency(const void *context, size_t frequency) {
    const field *shape = context;
    const wm_probe_table *table = shape->report->table;
    const size_t *coordinates = shape->coordinate_column;
    for (size_t column = 1; column < table->column_count; column++)
        if (column != coordinates[0] && column != coordinates[1] && column != coordinates[2] &&
            (shape->report->only ? wm_report_shows(shape->report, table->columns[column].name)
                                 : !wm_table_imaginary_part(table, column - 1)))
            WM_TRY(draw_component(shape, frequency, column));
    return WM_OK;
}

wm_status wm_report_some_frequencies(wm_probe_report *report, size_t count,
                                     wm_status (*draw)(const void *context, size_t frequency),
                                     const void *context) {
    const size_t drawn = WM_MIN(count, MOST_FREQUENCIES);
    for (size_t index = 0; index < drawn; index++)
        WM_TRY(draw(context, drawn > 1 ? index * (count - 1) / (drawn - 1) : 0));
    if (drawn < count)
        wm_markup(
            report->page,
            "<p class='note'><b>%s</b> has %zu frequencies; the first, middle and last are drawn.</p>\n",
            report->table->name, count);
    return WM_OK;
}

wm_status wm_report_field(wm_probe_report *report) {
    field shape = {.report = report, .counts = {1, 1}};
    find_shape(&shape);
    WM_TRY(choose_slice(&shape));
    return wm_report_some_frequencies(report, shape.frequencies, draw_frequency, &shape);
}

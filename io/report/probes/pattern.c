// Far fields, in decibels. Their rows run through phi first, then theta and the frequencies.
#include "engine/util/numbers.h"
#include "io/charts/heat_map.h"
#include "io/charts/polar.h"
#include "io/report/probes/probes.h"

enum { THETA, PHI };
static const double same_angle = 1e-6, degrees = 180 / WM_PI;

typedef struct pattern {
    wm_probe_report *report;
    size_t value_column, counts[2];
    const double *angles[2]; // ascending
    size_t *orders[2];       // their places in the table
    wm_label name;
    const char *unit;
} pattern;

// One frequency of it.
typedef struct lobes {
    const pattern *shape;
    double *levels; // by theta, then phi
    size_t peak[2];
    double top;
    wm_label tone;
} lobes;

static wm_status find_shape(pattern *shape) {
    const wm_probe_table *table = shape->report->table;
    const size_t columns[2] = {wm_table_column(table, "theta"), wm_table_column(table, "phi")};
    const size_t directions = wm_table_group_end(table, 0, 0);
    shape->counts[PHI] = WM_MIN(wm_table_group_end(table, columns[THETA], 0), directions);
    shape->counts[THETA] = directions / shape->counts[PHI];
    for (int which = 0; which < 2; which++) {
        const double *first = table->values.items + columns[which];
        const size_t stride = table->column_count * (which == THETA ? shape->counts[PHI] : 1);
        WM_TRY(
            wm_order_by(&shape->report->arena, first, stride, shape->counts[which], &shape->orders[which]));
        WM_TRY(wm_gather(&shape->report->arena, first, stride, shape->orders[which], shape->counts[which],
                         &shape->angles[which]));
    }
    static const char *const levels[] = {"directivity", "gain", "radar_cross_section"};
    for (size_t index = 0; index < WM_COUNT(levels); index++)
        if (wm_table_column(table, levels[index]) && wm_report_shows(shape->report, levels[index]))
            shape->value_column = wm_table_column(table, levels[index]);
    if (shape->value_column == 0)
        return wm_refuse(
            "of a pattern, only the directivity, the gain and the radar cross section are drawn");
    const bool echo = shape->value_column == wm_table_column(table, "radar_cross_section");
    shape->name = wm_words_label(table->columns[shape->value_column].name);
    shape->unit = !echo ? "dBi" : columns[THETA] ? "dB m²" : "dB m";
    return WM_OK;
}

static wm_label angle_label(double angle) {
    return wm_label_print("%s°", wm_number_label(round(angle * degrees * 1e6) / 1e6, 4).text);
}

static wm_status draw_polar(const lobes *field, bool over_theta, const double *angles, const double *levels,
                            size_t count, wm_label cut) {
    const pattern *shape = field->shape;
    const double peak = field->levels[field->peak[THETA] * shape->counts[PHI] + field->peak[PHI]];
    const wm_label caption =
        wm_label_print("%s for %s%s. Its largest value is %s %s.", shape->name.text, field->tone.text,
                       cut.text, wm_fixed_label(peak, 2).text, shape->unit);
    return wm_polar_draw(&(wm_polar){shape->report->table->name, caption.text, over_theta ? "θ" : "φ",
                                     shape->name.text, shape->unit, angles, levels, count, field->top,
                                     over_theta},
                         shape->report->back_end);
}

// The column of the phi that lies this much further round, or the number of columns.
static size_t column_beyond(const pattern *shape, size_t column, double turn) {
    size_t found = 0;
    while (found < shape->counts[PHI] &&
           fabs(remainder(shape->angles[PHI][found] - shape->angles[PHI][column] - turn, 2 * WM_PI)) >
               same_angle)
        found++;
    return found;
}

// The opposite phi, if the table has it, makes the left half.
static wm_status draw_meridian(const lobes *field, size_t column) {
    const pattern *shape = field->shape;
    const size_t rows = shape->counts[THETA], columns = shape->counts[PHI],
                 opposite = column_beyond(shape, column, WM_PI);
    double *angles, *levels;
    WM_TAKE(&shape->report->arena, angles, 2 * rows);
    WM_TAKE(&shape->report->arena, levels, 2 * rows);
    size_t count = 0;
    for (size_t row = rows; opposite < columns && row-- > 0; count++) {
        angles[count] = -shape->angles[THETA][row];
        levels[count] = field->levels[row * columns + opposite];
    }
    for (size_t row = 0; row < rows; row++, count++) {
        angles[count] = shape->angles[THETA][row];
        levels[count] = field->levels[row * columns + column];
    }
    return draw_polar(
        field, true, angles, levels, count,
        wm_label_print(", with φ = %s on the right", angle_label(shape->angles[PHI][column]).text));
}

static wm_status draw_sphere(const lobes *field) {
    const pattern *shape = field->shape;
    double *angles[2];
    bool even = true;
    for (int which = 0; which < 2; which++) {
        const double *given = shape->angles[which];
        WM_TAKE(&shape->report->arena, angles[which], shape->counts[which]);
        for (size_t index = 0; index < shape->counts[which]; index++) {
            angles[which][index] = given[index] * degrees;
            even &= fabs(given[index] - given[0] - (double)index * (given[1] - given[0])) < same_angle;
        }
    }
    const wm_label caption = wm_label_print("%s for %s, by direction.", shape->name.text, field->tone.text);
    const wm_label below = wm_label_print("%s below the peak", shape->name.text);
    double *levels;
    const size_t count = shape->counts[THETA] * shape->counts[PHI];
    WM_TAKE(&shape->report->arena, levels, count);
    for (size_t index = 0; index < count; index++)
        levels[index] =
            fmin(fmax(field->levels[index] -
                          field->levels[field->peak[THETA] * shape->counts[PHI] + field->peak[PHI]],
                      -WM_POLAR_DECIBELS),
                 0);
    return wm_heat_map_draw(&(wm_heat_map){.name = shape->report->table->name,
                                           .caption = caption.text,
                                           .x = {.name = "φ", .unit = "deg"},
                                           .y = {.name = "θ", .unit = "deg"},
                                           .value = {.name = below.text, .unit = "dB"},
                                           .x_values = angles[PHI],
                                           .y_values = angles[THETA],
                                           .columns = shape->counts[PHI],
                                           .rows = shape->counts[THETA],
                                           .values = levels,
                                           .is_field = even,
                                           .hangs_down = even},
                            shape->report->back_end);
}

static wm_status read_lobes(const pattern *shape, size_t frequency, lobes *field) {
    const wm_probe_table *table = shape->report->table;
    const size_t columns = shape->counts[PHI], count = shape->counts[THETA] * columns;
    *field = (lobes){shape, .tone = wm_quantity_label(wm_table_cell(table, frequency * count, 0),
                                                      table->columns[0].unit, 5)};
    WM_TAKE(&shape->report->arena, field->levels, count);
    size_t peak = 0;
    for (size_t index = 0; index < count; index++) {
        const size_t row = frequency * count + shape->orders[THETA][index / columns] * columns +
                           shape->orders[PHI][index % columns];
        field->levels[index] = 10 * log10(fmax(wm_table_cell(table, row, shape->value_column), 1e-300));
        // Of lobes that are equal but for rounding, the first counts.
        peak = field->levels[index] > field->levels[peak] + 1e-3 ? index : peak;
    }
    field->peak[THETA] = peak / columns;
    field->peak[PHI] = peak % columns;
    field->top = 5 * ceil(field->levels[peak] / 5);
    return WM_OK;
}

// The cuts go through the peak. At a pole, the second is another meridian.
static wm_status draw_frequency(const void *context, size_t frequency) {
    const pattern *shape = context;
    const size_t rows = shape->counts[THETA], columns = shape->counts[PHI];
    const bool solid = wm_table_column(shape->report->table, "theta") != 0;
    lobes field;
    WM_TRY(read_lobes(shape, frequency, &field));
    const double theta = shape->angles[THETA][field.peak[THETA]];
    const size_t across = column_beyond(shape, field.peak[PHI], WM_PI / 2);
    WM_TRY(rows > 1 ? draw_meridian(&field, field.peak[PHI]) : WM_OK);
    if (rows > 1 && fabs(sin(theta)) < 0.4 && across < columns)
        WM_TRY(draw_meridian(&field, across));
    else if (columns > 1)
        WM_TRY(draw_polar(&field, false, shape->angles[PHI], field.levels + field.peak[THETA] * columns,
                          columns,
                          solid ? wm_label_print(", at θ = %s", angle_label(theta).text) : (wm_label){""}));
    return rows > 2 && columns > 4 ? draw_sphere(&field) : WM_OK;
}

wm_status wm_report_pattern(wm_probe_report *report) {
    pattern shape = {.report = report};
    WM_TRY(find_shape(&shape));
    return wm_report_some_frequencies(
        report, wm_probe_table_rows(report->table) / (shape.counts[THETA] * shape.counts[PHI]),
        draw_frequency, &shape);
}

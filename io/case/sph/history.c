// A quantity against time: an expression, or a column of a CSV file.
#include "engine/util/words.h"
#include "io/case/sph/sph.h"
#include "io/csv/csv.h"

#include <stdlib.h>
#include <string.h>

static const wm_key table_keys[] = {
    {"file", "a CSV file with a column of times", WM_REQUIRED},
    {"column", "the file's column of values; the only one besides the times", WM_OPTIONAL},
    {"time", "the file's column of times; the one named time or t, or else the first", WM_OPTIONAL},
    {"scale", "a factor for the values, or their unit, as in 1 mm; 1", WM_OPTIONAL},
    {"interpolation", "cubic or linear; cubic", WM_OPTIONAL},
    {0}};

static const wm_key interpolations[] = {
    {"cubic", "smooth, and never beyond the rows on either side", WM_OPTIONAL},
    {"linear", "straight from row to row", WM_OPTIONAL},
    {0}};

static wm_status find_column(const wm_csv_table *table, const wm_node *node, const char *file,
                             size_t *column) {
    const char *name = "";
    WM_TRY(wm_read_text(node, &name));
    if (wm_csv_find_column_or_number(table, name, column))
        return WM_OK;
    return wm_refuse_at(node->where, "'%s' has no column '%s'; give a heading, or a number from 1 to %zu",
                        file, name, table->column_count);
}

// Gives the last of the columns that are neither the times nor notes.
static size_t count_candidates(const wm_csv_table *table, size_t time, size_t *value) {
    size_t count = 0;
    for (size_t column = 0; column < table->column_count; column++)
        if (column != time && (table->column_count == 2 || !wm_csv_names_notes(table->columns[column].name)))
            *value = column, count++;
    return count;
}

static wm_status choose_columns(const wm_csv_table *table, const wm_node *node, const char *file,
                                size_t *time, size_t *value) {
    const wm_node *time_node = wm_node_find(node, "time"), *value_node = wm_node_find(node, "column");
    if (time_node)
        WM_TRY(find_column(table, time_node, file, time));
    else if (!wm_csv_find_column(table, "time", time) && !wm_csv_find_column(table, "t", time))
        *time = 0;
    if (!time_node && *time == 0)
        WM_TRY(wm_csv_refuse_row_numbers(table, 0, "name the column of times with 'time'"));
    if (value_node)
        WM_TRY(find_column(table, value_node, file, value));
    else if (count_candidates(table, *time, value) != 1 && table->column_count > 2)
        return wm_refuse_at(node->where, "'%s' has %zu columns, so name the one to follow with 'column'",
                            file, table->column_count);
    if (table->column_count < 2 || *value == *time)
        return wm_refuse_at(node->where, "'%s' needs a column of times and another of values", file);
    return WM_OK;
}

static bool names_an_angle_unit(const wm_csv_table *table, size_t column) {
    const char *texts[] = {table->columns[column].name, table->columns[column].unit,
                           table->cells[(table->row_count - 1) * table->column_count + column].text};
    for (size_t index = 0; index < WM_COUNT(texts); index++) {
        const size_t length = strlen(texts[index]);
        const char *ending = texts[index] + length - WM_MIN(length, 3);
        if (strcmp(ending, "deg") == 0 || strcmp(ending, "rad") == 0)
            return true;
    }
    return table->columns[column].unit[0] != '\0';
}

// A scale with a unit stands for the unit of a column of bare numbers.
static wm_status read_values(wm_reader *reader, const wm_node *node, const wm_csv_table *table, size_t column,
                             wm_dimension dimension, const double **values, double *factor) {
    const wm_node *scale_node = wm_node_find(node, "scale");
    wm_term scale = {0};
    WM_TRY(wm_read_term(reader, scale_node, 0, &scale));
    *factor = scale_node ? wm_expression_value(scale.expression, NULL, 0) : 1;
    if (scale_node && scale.has_unit && !wm_term_fits(&scale, dimension))
        return wm_refuse_at(scale_node->where, "'scale' must be a pure number or %s",
                            wm_dimension_describe(dimension).characters);
    if (!scale_node || !scale.has_unit) {
        WM_TRY(wm_csv_read_column(table, column, &dimension, values));
        if (wm_dimension_equal(dimension, WM_ANGLE) && !names_an_angle_unit(table, column))
            return wm_refuse_at(
                table->columns[column].where,
                "these angles have no unit; put (deg) or (rad) after the heading, or give the "
                "table 'scale: 1 deg'");
        return WM_OK;
    }
    if (table->columns[column].unit[0])
        return wm_refuse_at(scale_node->where,
                            "the column is in %s already, so 'scale' must be a pure number",
                            table->columns[column].unit);
    return wm_csv_read_column(table, column, &WM_PURE_NUMBER, values);
}

// Rows without a value are left out, as when columns were sampled at different times.
static wm_status keep_rows(wm_reader *reader, const wm_csv_table *table, size_t time_column,
                           size_t value_column, const double *times, const double *values, double factor,
                           wm_history *history) {
    double *kept_times = NULL, *kept_values = NULL;
    WM_TAKE(reader->arena, kept_times, table->row_count);
    WM_TAKE(reader->arena, kept_values, table->row_count);
    size_t count = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        const wm_location where = table->cells[row * table->column_count + time_column].where;
        if (isnan(values[row]))
            continue;
        // Gauges write these where they measured nothing.
        const char *text = table->cells[row * table->column_count + value_column].text;
        const double written = strtod(text, NULL);
        if (written == -9999 || written == -99999)
            return wm_refuse_at(where, "'%s' looks like the mark of a gap; leave the cell empty", text);
        if (!isfinite(times[row]) || !isfinite(factor * values[row]))
            return wm_refuse_at(where, "this row needs a finite time and value");
        if (count > 0 && times[row] <= kept_times[count - 1])
            return wm_refuse_at(where, "times must increase, but %g s follows %g s", times[row],
                                kept_times[count - 1]);
        kept_times[count] = times[row];
        kept_values[count++] = factor * values[row];
    }
    if (count < 2)
        return wm_refuse_at(history->where, "the table needs at least two rows with values");
    history->times = kept_times;
    history->values = kept_values;
    history->count = count;
    return WM_OK;
}

static bool is_wanted_heading(const void *context, const char *name) {
    const wm_node *column = context;
    return column && column->text[0] && !wm_is_digit(column->text[0]) && wm_same_word(name, column->text);
}

static wm_status read_table(wm_reader *reader, const wm_node *node, wm_dimension dimension,
                            wm_history *history) {
    WM_TRY(wm_read_keys(node, table_keys, NULL));
    int interpolation = 0;
    WM_TRY(wm_read_word(wm_node_find(node, "interpolation"), interpolations, &interpolation));
    history->is_linear = interpolation;
    wm_input_file file = {0};
    WM_TRY(wm_read_named_file(reader, wm_node_find(node, "file"), WM_MAX_CSV_BYTES, &file));
    wm_csv_table table = {0};
    const wm_csv_source source = {file.name,
                                  file.bytes,
                                  file.size,
                                  is_wanted_heading,
                                  wm_node_find(node, "column"),
                                  reader->description->is_version_1};
    WM_TRY(wm_csv_parse(reader->arena, &source, &table));
    size_t time_column = 0, value_column = 0;
    WM_TRY(choose_columns(&table, node, file.name, &time_column, &value_column));
    const double *times = NULL, *values = NULL;
    double factor = 1;
    WM_TRY(wm_csv_read_column(&table, time_column, &WM_TIME, &times));
    WM_TRY(read_values(reader, node, &table, value_column, dimension, &values, &factor));
    WM_TRY(wm_csv_check_rows(&table));
    return keep_rows(reader, &table, time_column, value_column, times, values, factor, history);
}

wm_status wm_read_history(wm_reader *reader, const wm_node *node, wm_dimension dimension, unsigned variables,
                          wm_history *history) {
    history->where = node->where;
    return node->kind == WM_NODE_MAP
               ? read_table(reader, node, dimension, history)
               : wm_read_expression(reader, node, dimension, variables, &history->expression);
}

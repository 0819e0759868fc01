#include "io/report/probes/curves.h"

#include "engine/util/numbers.h"
#include "io/charts/axis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct keyed {
    double key;
    size_t index;
} keyed;

static int compare_keyed(const void *first, const void *second) {
    const keyed *left = first, *right = second;
    if (left->key != right->key)
        return left->key < right->key ? -1 : 1;
    return left->index < right->index ? -1 : 1;
}

wm_status wm_order_by(wm_arena *arena, const double *keys, size_t stride, size_t count, size_t **order) {
    WM_TAKE(arena, *order, count);
    bool ascends = true;
    for (size_t index = 0; index < count; index++) {
        (*order)[index] = index;
        ascends = ascends && (index == 0 || keys[(index - 1) * stride] <= keys[index * stride]);
    }
    if (ascends)
        return WM_OK;
    keyed *items;
    WM_TAKE(arena, items, count);
    for (size_t index = 0; index < count; index++)
        items[index] = (keyed){isnan(keys[index * stride]) ? INFINITY : keys[index * stride], index};
    qsort(items, count, sizeof *items, compare_keyed);
    for (size_t index = 0; index < count; index++)
        (*order)[index] = items[index].index;
    return WM_OK;
}

wm_status wm_gather(wm_arena *arena, const double *values, size_t stride, const size_t *order, size_t count,
                    const double **gathered) {
    double *result;
    WM_TAKE(arena, result, count);
    for (size_t index = 0; index < count; index++)
        result[index] = values[order[index] * stride];
    *gathered = result;
    return WM_OK;
}

wm_status wm_spread_evenly(wm_arena *arena, const double *places, size_t count, size_t pixels,
                           double **positions, size_t **nearest) {
    WM_TAKE(arena, *positions, pixels);
    WM_TAKE(arena, *nearest, pixels);
    for (size_t pixel = 0, index = 0; pixel < pixels; pixel++) {
        (*positions)[pixel] =
            places[0] + (places[count - 1] - places[0]) * (double)pixel / (double)(pixels - 1);
        while (index + 1 < count && 2 * (*positions)[pixel] > places[index] + places[index + 1])
            index++;
        (*nearest)[pixel] = index;
    }
    return WM_OK;
}

wm_status wm_table_cut(wm_arena *arena, const wm_probe_table *table, size_t dropped, size_t first, size_t end,
                       wm_probe_table *part) {
    wm_probe_column *columns = NULL;
    *part =
        (wm_probe_table){.name = table->name, .column_count = table->column_count - 1, .kind = table->kind};
    WM_TAKE(arena, columns, part->column_count);
    WM_TAKE(arena, part->values.items, (end - first) * part->column_count);
    part->columns = columns;
    for (size_t column = 0; column < part->column_count; column++)
        columns[column] = table->columns[column + (column >= dropped)];
    for (size_t row = first; row < end; row++)
        for (size_t column = 0; column < part->column_count; column++)
            part->values.items[part->values.count++] =
                wm_table_cell(table, row, column + (column >= dropped));
    return WM_OK;
}

size_t wm_table_group_end(const wm_probe_table *table, size_t column, size_t first) {
    size_t end = first + 1;
    while (end < wm_probe_table_rows(table) &&
           wm_table_cell(table, end, column) == wm_table_cell(table, first, column))
        end++;
    return end;
}

void wm_table_span(const wm_probe_table *table, size_t count, double *places) {
    wm_range range = WM_EMPTY_RANGE;
    for (size_t row = 0; row < wm_probe_table_rows(table); row++)
        wm_range_include(&range, &table->values.items[row * table->column_count + 1], 1, false);
    for (size_t index = 0; index < count; index++)
        places[index] = range.low + (range.high - range.low) * (double)index / (double)(count - 1);
}

double wm_table_interpolate(const wm_probe_table *table, size_t first, size_t end, size_t column,
                            double place) {
    size_t low = first, high = end - 1;
    const bool rises = wm_table_cell(table, high, 1) > wm_table_cell(table, low, 1);
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *((wm_table_cell(table, middle, 1) <= place) == rises ? &low : &high) = middle;
    }
    const double start = wm_table_cell(table, low, 1),
                 share = (place - start) / (wm_table_cell(table, high, 1) - start);
    return share > -0.5 && share < 1.5
               ? (1 - share) * wm_table_cell(table, low, column) + share * wm_table_cell(table, high, column)
               : NAN;
}

size_t wm_table_imaginary_part(const wm_probe_table *table, size_t column) {
    const char *name = table->columns[column].name, *ending = strrchr(name, '_');
    if (!ending || strcmp(ending, "_real") != 0 || column + 1 == table->column_count)
        return 0;
    const char *next = table->columns[column + 1].name;
    const size_t stem = (size_t)(ending - name);
    return strncmp(next, name, stem) == 0 && strcmp(next + stem, "_imaginary") == 0 ? column + 1 : 0;
}

wm_label wm_complex_name(const char *part) {
    return wm_label_print("%.*s", (int)(strrchr(part, '_') - part), part);
}

// `parts` holds the real and the imaginary part, and has room for two more.
static wm_status add_polar_parts(wm_arena *arena, size_t rows, wm_curve *parts) {
    double *magnitudes, *phases;
    WM_TAKE(arena, magnitudes, rows);
    WM_TAKE(arena, phases, rows);
    for (size_t row = 0; row < rows; row++) {
        magnitudes[row] = hypot(parts[0].values[row], parts[1].values[row]);
        phases[row] = atan2(parts[1].values[row], parts[0].values[row]) * 180 / WM_PI;
    }
    const wm_label stem = wm_complex_name(parts[0].name);
    parts[0].part = parts[1].part = WM_PART_CARTESIAN;
    parts[2] = (wm_curve){wm_arena_print(arena, "%s_magnitude", stem.text), parts[0].unit, magnitudes,
                          WM_PART_MAGNITUDE};
    parts[3] = (wm_curve){wm_arena_print(arena, "%s_phase", stem.text), "deg", phases, WM_PART_PHASE};
    WM_TRY_MEMORY(parts[2].name);
    WM_TRY_MEMORY(parts[3].name);
    return WM_OK;
}

static wm_status take_column(wm_arena *arena, const wm_probe_table *table, size_t column, const size_t *order,
                             wm_curve *curve) {
    const wm_probe_column *heading = &table->columns[column];
    const size_t rows = wm_probe_table_rows(table);
    *curve = (wm_curve){.name = heading->name, .unit = heading->unit ? heading->unit : ""};
    return wm_gather(arena, rows ? table->values.items + column : NULL, table->column_count, order, rows,
                     &curve->values);
}

wm_status wm_curves_make(wm_arena *arena, const wm_probe_table *table, wm_curves *curves) {
    wm_curve *items;
    size_t *order;
    WM_TAKE(arena, items, 2 * table->column_count);
    *curves = (wm_curves){.name = table->name, .rows = wm_probe_table_rows(table), .items = items};
    WM_TRY(wm_order_by(arena, table->values.items, table->column_count, curves->rows, &order));
    WM_TRY(take_column(arena, table, 0, order, &curves->axis));
    for (size_t column = 1; column < table->column_count; column++) {
        const char *name = table->columns[column].name;
        if (table->kind == WM_FIELD_TABLE && strlen(name) == 1 && strchr("xyz", name[0]))
            continue;
        if (table->kind == WM_ORDERS_TABLE && strncmp(name, "order_", strlen("order_")) == 0)
            continue;
        WM_TRY(take_column(arena, table, column, order, &items[curves->count++]));
        if (wm_table_imaginary_part(table, column - 1)) {
            WM_TRY(add_polar_parts(arena, curves->rows, &items[curves->count - 2]));
            curves->count += 2;
        }
    }
    return WM_OK;
}

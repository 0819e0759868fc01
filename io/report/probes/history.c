// Probes of a coupled case that gain several rows with each solve of the fields.
#include "io/charts/heat_map.h"
#include "io/report/probes/probes.h"

#include <math.h>

enum { COLUMNS = 600, ROWS = 480, MOST_PICTURES = 6 };

// The rows of solve s begin at starts[s].
typedef struct history {
    wm_probe_report *report;
    size_t *starts, solves, longest;
} history;

static double value_at(const history *work, size_t row, size_t column) {
    return wm_table_cell(work->report->table, row, column);
}

static wm_status find_solves(history *work) {
    const size_t rows = wm_probe_table_rows(work->report->table);
    WM_TAKE(&work->report->arena, work->starts, rows + 1);
    for (size_t row = 1; row <= rows; row++)
        if (row == rows || value_at(work, row, 0) != value_at(work, row - 1, 0)) {
            work->longest = WM_MAX(work->longest, row - work->starts[work->solves]);
            work->starts[++work->solves] = row;
        }
    return WM_OK;
}

// Whether each solve is a curve: its axis only rises or only falls. A list of resonances is none.
static bool has_curves(const history *work) {
    const double heading = value_at(work, 1, 1) - value_at(work, 0, 1);
    for (size_t solve = 0; solve < work->solves; solve++)
        for (size_t row = work->starts[solve] + 1; row < work->starts[solve + 1]; row++)
            if (!(heading * (value_at(work, row, 1) - value_at(work, row - 1, 1)) > 0))
                return false;
    return work->report->table->kind != WM_RESONANCES_TABLE;
}

// NaN beyond the ends of the solve's axis.
static double interpolate(const history *work, size_t solve, size_t column, double place) {
    size_t low = work->starts[solve], high = work->starts[solve + 1] - 1;
    const bool rises = value_at(work, high, 1) > value_at(work, low, 1);
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *((value_at(work, middle, 1) <= place) == rises ? &low : &high) = middle;
    }
    const double share =
        (place - value_at(work, low, 1)) / (value_at(work, high, 1) - value_at(work, low, 1));
    return share > -0.01 && share < 1.01
               ? (1 - share) * value_at(work, low, column) + share * value_at(work, high, column)
               : NAN;
}

// A direct pulse would leave the echoes without colour. The scale covers the delays at which the traces
// differ by a good part of their size, or else all.
static wm_range scale_of_echoes(const double *values) {
    double all = 0, moving = 0;
    for (const double *row = values; row < values + (size_t)ROWS * COLUMNS; row += COLUMNS) {
        double low = INFINITY, high = -INFINITY;
        for (int column = 0; column < COLUMNS; column++) {
            low = fmin(low, row[column]);
            high = fmax(high, row[column]);
        }
        all = fmax(all, fmax(high, -low));
        moving = fmax(moving, fmin(fmax(high, -low), 4 * (high - low)));
    }
    const double reach = moving > 1e-3 * all ? moving : all;
    return (wm_range){-reach, reach};
}

// Each column of the picture shows the nearest solve.
static wm_status draw(const history *work, size_t column) {
    wm_probe_report *report = work->report;
    const wm_probe_table *table = report->table;
    double *times = NULL, *places = NULL, *values = NULL;
    const double *solved = NULL;
    size_t *nearest = NULL;
    WM_TAKE(&report->arena, places, ROWS);
    WM_TAKE(&report->arena, values, COLUMNS * ROWS);
    wm_range axis = WM_EMPTY_RANGE;
    for (size_t row = 0; row < work->starts[work->solves]; row++)
        wm_range_include(&axis, &table->values.items[row * table->column_count + 1], 1, false);
    for (int row = 0; row < ROWS; row++)
        places[row] = axis.low + (axis.high - axis.low) * row / (ROWS - 1);
    WM_TRY(wm_gather(&report->arena, table->values.items, table->column_count, work->starts, work->solves,
                     &solved));
    WM_TRY(wm_spread_evenly(&report->arena, solved, work->solves, COLUMNS, &times, &nearest));
    for (size_t pixel = 0; pixel < (size_t)COLUMNS * ROWS; pixel++)
        values[pixel] = interpolate(work, nearest[pixel % COLUMNS], column, places[pixel / COLUMNS]);
    const bool is_trace = table->kind == WM_SERIES_TABLE;
    const wm_range scale = scale_of_echoes(values);
    const wm_label name = wm_words_label(table->columns[column].name);
    const wm_label caption = wm_label_print("%s%s in each solve.%s", name.text, report->place.text,
                                            is_trace ? " The colours suit the echoes that move." : "");
    const wm_heat_map map = {table->name,
                             caption.text,
                             .x = {"time", "s"},
                             {table->columns[1].name, table->columns[1].unit},
                             {name.text, table->columns[column].unit},
                             times,
                             places,
                             COLUMNS,
                             ROWS,
                             values,
                             .is_field = true,
                             .scale = is_trace && scale.high > 0 ? &scale : NULL,
                             .hangs_down = true};
    return wm_heat_map_draw(&map, report->back_end);
}

// The parts of a complex value are left to the last solve's plots.
static wm_status draw_all(const history *work) {
    const wm_probe_table *table = work->report->table;
    for (size_t column = 2, drawn = 0; column < table->column_count && drawn < MOST_PICTURES; column++) {
        if (!wm_report_shows(work->report, table->columns[column].name) ||
            wm_table_imaginary_part(table, column) || wm_table_imaginary_part(table, column - 1))
            continue;
        WM_TRY(draw(work, column));
        drawn++;
    }
    return WM_OK;
}

wm_status wm_report_history(wm_probe_report *report, wm_probe_table *rest) {
    history work = {.report = report};
    const wm_probe_table *table = report->table;
    WM_TRY(find_solves(&work));
    if (work.longest == 1 && work.solves > 1 && table->kind != WM_RESONANCES_TABLE) {
        report->place =
            wm_label_print("%s at %s", report->place.text,
                           wm_quantity_label(value_at(&work, 0, 1), table->columns[1].unit, 4).text);
        return wm_table_cut(&report->arena, table, 1, 0, work.solves, rest);
    }
    WM_TRY(work.solves > 1 && has_curves(&work) ? draw_all(&work) : WM_OK);
    report->place = wm_label_print("%s in the last solve", report->place.text);
    return wm_table_cut(&report->arena, table, 0, work.starts[work.solves - 1], work.starts[work.solves],
                        rest);
}

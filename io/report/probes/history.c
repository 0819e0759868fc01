// Probes of a coupled case that gain several rows with each solve of the fields.
#include "io/charts/heat_map.h"
#include "io/report/probes/probes.h"

#include <math.h>

enum { COLUMNS = 600, ROWS = 480, MOST_PICTURES = 6 };

// The rows of solve s begin at starts[s].
typedef struct history {
    wm_probe_report *report;
    size_t *starts, solves;
} history;

static wm_status find_solves(history *work) {
    const size_t rows = wm_probe_table_rows(work->report->table);
    WM_TAKE(&work->report->arena, work->starts, rows + 1);
    for (; work->starts[work->solves] < rows; work->solves++)
        work->starts[work->solves + 1] =
            wm_table_group_end(work->report->table, 0, work->starts[work->solves]);
    return WM_OK;
}

// Whether each solve is a curve: its axis only rises or only falls. A list of resonances is none.
static bool has_curves(const history *work) {
    const wm_probe_table *table = work->report->table;
    const double heading = wm_table_cell(table, 1, 1) - wm_table_cell(table, 0, 1);
    for (size_t solve = 0; solve < work->solves; solve++)
        for (size_t row = work->starts[solve] + 1; row < work->starts[solve + 1]; row++)
            if (!(heading * (wm_table_cell(table, row, 1) - wm_table_cell(table, row - 1, 1)) > 0))
                return false;
    return table->kind != WM_RESONANCES_TABLE;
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
    double places[ROWS], *times = NULL, *values = NULL;
    const double *solved = NULL;
    size_t *nearest = NULL;
    WM_TAKE(&report->arena, values, COLUMNS * ROWS);
    wm_table_span(table, ROWS, places);
    WM_TRY(wm_gather(&report->arena, table->values.items, table->column_count, work->starts, work->solves,
                     &solved));
    WM_TRY(wm_spread_evenly(&report->arena, solved, work->solves, COLUMNS, &times, &nearest));
    for (size_t pixel = 0; pixel < (size_t)COLUMNS * ROWS; pixel++) {
        const size_t *rows = &work->starts[nearest[pixel % COLUMNS]];
        values[pixel] = wm_table_interpolate(table, rows[0], rows[1], column, places[pixel / COLUMNS]);
    }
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
    if (work.solves == wm_probe_table_rows(table) && work.solves > 1 && table->kind != WM_RESONANCES_TABLE) {
        report->place =
            wm_label_print("%s at %s", report->place.text,
                           wm_quantity_label(wm_table_cell(table, 0, 1), table->columns[1].unit, 4).text);
        return wm_table_cut(&report->arena, table, 1, 0, work.solves, rest);
    }
    WM_TRY(work.solves > 1 && has_curves(&work) ? draw_all(&work) : WM_OK);
    report->place = wm_label_print("%s in the last solve", report->place.text);
    return wm_table_cut(&report->arena, table, 0, work.starts[work.solves - 1], work.starts[work.solves],
                        rest);
}

// A probe's traces from all runs side by side, with time running downwards: a B-scan, if the source moves.
#include "engine/case/fdtd.h"
#include "engine/fdtd/grid/waveform.h"
#include "io/case/read_case.h"
#include "io/charts/heat_map.h"
#include "io/report/probes/curves.h"
#include "io/report/sweep/sweep.h"

#include <stdlib.h>
#include <string.h>

enum { FEWEST_RUNS = 8, ROWS = 520, COLUMNS = 400 };

static const double strong_share = 0.3;

typedef struct scan {
    wm_sweep_report *report;
    const wm_sweep_dimension *across;
    const wm_probe_table *table;
    size_t column;
    double times[ROWS];
    double (*traces)[ROWS]; // by place along the dimension; NaN where a run has no value
} scan;

// The table's columns are the run, the time and the values, and each run's rows follow each other.
static void take_trace(const scan *work, size_t place) {
    const wm_probe_table *table = work->table;
    const double run = (double)(work->across->levels[place] * work->across->stride);
    const size_t rows = wm_probe_table_rows(table);
    size_t first = 0;
    while (first < rows && wm_table_cell(table, first, 0) != run)
        first++;
    const size_t end = wm_table_group_end(table, 0, first);
    for (int row = 0; row < ROWS; row++)
        work->traces[place][row] =
            first < rows ? wm_table_interpolate(table, first, end, work->column, work->times[row]) : NAN;
}

// Each column of the picture shows the nearest run.
static wm_status draw(const scan *work, wm_measure down, const double *levels, size_t first_row,
                      const char *caption) {
    const size_t rows = ROWS - first_row;
    double *positions = NULL, *values = NULL;
    size_t *nearest = NULL;
    WM_TRY(wm_spread_evenly(&work->report->arena, work->across->places, work->across->count, COLUMNS,
                            &positions, &nearest));
    WM_TAKE(&work->report->arena, values, COLUMNS * rows);
    for (size_t pixel = 0; pixel < COLUMNS * rows; pixel++)
        values[pixel] = work->traces[nearest[pixel % COLUMNS]][first_row + pixel / COLUMNS];
    const wm_probe_column *heading = &work->table->columns[work->column];
    const wm_label name = wm_words_label(heading->name);
    const wm_heat_map map = {work->table->name,
                             caption,
                             .x = {work->across->measure.name, work->across->measure.unit},
                             down,
                             {name.text, heading->unit},
                             positions,
                             levels + first_row,
                             COLUMNS,
                             rows,
                             values,
                             .is_field = true,
                             .hangs_down = true};
    return wm_heat_map_draw(&map, wm_svg_back_end(work->report->page));
}

// What most traces share at each time, which an echo in a few of them does not shift.
static wm_status remove_median(const scan *work) {
    double *sorted = NULL;
    WM_TAKE(&work->report->arena, sorted, work->across->count);
    for (int row = 0; row < ROWS; row++) {
        size_t count = 0;
        for (size_t place = 0; place < work->across->count; place++) {
            sorted[count] = work->traces[place][row];
            count += !isnan(sorted[count]);
        }
        qsort(sorted, count, sizeof *sorted, wm_ascending_doubles);
        const double median = count > 0 ? (sorted[(count - 1) / 2] + sorted[count / 2]) / 2 : NAN;
        for (size_t place = 0; place < work->across->count; place++)
            work->traces[place][row] -= median;
    }
    return WM_OK;
}

typedef struct peak {
    double height, time;
} peak;

// The envelope, from the Hilbert transform, peaks at a wavelet's middle whatever its phase. What the median
// has left of other echoes ripples its top, so the time is the centroid of its upper half, to the nearest
// row.
static peak find_peak(const scan *work, const double trace[ROWS]) {
    double envelope[ROWS], moment = 0, area = 0;
    int top = 0;
    for (int row = 0; row < ROWS; row++) {
        double turned = 0;
        for (int other = (row + 1) % 2; other < ROWS; other += 2)
            turned += isnan(trace[other]) ? 0 : 2 / WM_PI * trace[other] / (row - other);
        envelope[row] = isnan(trace[row]) ? 0 : hypot(trace[row], turned);
        top = envelope[row] > envelope[top] ? row : top;
    }
    const double half = envelope[top] / 2;
    int first = top;
    while (first > 0 && envelope[first - 1] > half)
        first--;
    for (int row = first; row < ROWS && envelope[row] > half; row++) {
        moment += row * (envelope[row] - half);
        area += envelope[row] - half;
    }
    return (peak){envelope[top], work->times[area > 0 && isfinite(area) ? lround(moment / area) : top]};
}

// An antenna on the ground sends most of its power at a slant, so the apex is the earliest echo of those that
// are strong, not the strongest. Of several equally early runs it is the middle one.
static wm_status find_apex(const scan *work, peak *echo, size_t *apex) {
    const size_t count = work->across->count;
    peak *peaks = NULL;
    double strongest = 0;
    WM_TAKE(&work->report->arena, peaks, count);
    for (size_t place = 0; place < count; place++) {
        peaks[place] = find_peak(work, work->traces[place]);
        strongest = fmax(strongest, peaks[place].height);
    }
    *echo = (peak){0, INFINITY};
    for (size_t place = 0, first = 0; place < count; place++)
        if (peaks[place].height > strong_share * strongest && peaks[place].time <= echo->time) {
            first = peaks[place].time < echo->time ? place : first;
            *apex = (first + place) / 2;
            *echo = peaks[place];
        }
    return WM_OK;
}

// Reads the case as the run at one end of the dimension had it.
static wm_status find_source(const scan *work, size_t place, wm_fdtd_region *region) {
    wm_stored_case stored = work->report->table->stored;
    const wm_sweep_parameter *parameter = work->across->parameter;
    const char **overrides = NULL;
    WM_TAKE(&work->report->arena, overrides, stored.override_count + 1);
    for (size_t index = 0; index < stored.override_count; index++)
        overrides[index] = stored.overrides[index];
    WM_TRY_MEMORY(overrides[stored.override_count++] = wm_arena_print(
                      &work->report->arena, "%s=%s", parameter->name,
                      parameter->settings[work->across->levels[place] * work->across->stride]));
    stored.overrides = overrides;
    wm_case *description = NULL;
    WM_TRY(wm_stored_case_describe(&stored, &description));
    *region = description->fdtd->sources->region;
    wm_case_free(description);
    return WM_OK;
}

static bool source_moves(const scan *work) {
    const wm_case *description = work->report->description;
    wm_fdtd_region first, last;
    return description && description->fdtd && find_source(work, 0, &first) == WM_OK &&
           find_source(work, work->across->count - 1, &last) == WM_OK &&
           (first.min[0] != last.min[0] || first.min[1] != last.min[1] || first.min[2] != last.min[2]);
}

// The dielectric that fills most of the domain, or else the vacuum.
static const wm_optics *find_ground(const wm_case *description) {
    const wm_fdtd_scene *scene = &description->fdtd->scene;
    const wm_optics *ground = scene->background ? scene->background : &wm_vacuum_optics;
    double largest = ground->permittivity > 1 ? 0.5 : 0.25;
    for (const wm_fdtd_body *body = scene->bodies; body < scene->bodies + scene->body_count; body++) {
        double share = body->optics->permittivity > 1;
        for (int axis = 0; axis < description->dimensions && axis < 3; axis++) {
            const double low = description->domain_min[axis], high = description->domain_max[axis];
            share *=
                fmax(fmin(body->shape.max[axis], high) - fmax(body->shape.min[axis], low), 0) / (high - low);
        }
        ground = share > largest ? body->optics : ground;
        largest = fmax(largest, share);
    }
    return ground;
}

static wm_status draw_echoes(const scan *work) {
    const wm_case *description = work->report->description;
    const wm_fdtd_waveform waveform = {.signal = &description->fdtd->sources->signal};
    double signal[ROWS], depths[ROWS];
    for (size_t row = 0; row < ROWS; row++)
        signal[row] = wm_fdtd_waveform_value(&waveform, work->times[row]);
    const peak sent = find_peak(work, signal);
    WM_TRY(remove_median(work));
    peak echo;
    size_t apex = 0, first_row = 0;
    WM_TRY(find_apex(work, &echo, &apex));
    const wm_optics *ground = find_ground(description);
    const double *band = waveform.signal->band;
    // Without a band, the poles are taken as at the frequency of a sixth of the record.
    const double frequency = band[1] > 0 ? (band[0] + band[1]) / 2 : 6 / work->times[ROWS - 1];
    const double speed =
        WM_LIGHT_SPEED / creal(csqrt(wm_optics_permittivity(ground, frequency) * ground->permeability));
    for (size_t row = 0; row < ROWS; row++) {
        depths[row] = (work->times[row] - sent.time) * speed / 2;
        first_row += depths[row] < 0 && row < ROWS / 2;
    }
    WM_SCOPED(wm_text_free) wm_text caption = {0};
    wm_text_print(&caption,
                  "less the median of all runs. Depth is half the way that a wave travels in %s, at %s m/ns, "
                  "after the peak of the source.",
                  ground->name, wm_number_label(speed / 1e9, 4).text);
    if (echo.height > 0)
        wm_text_print(
            &caption, " The first strong echo comes %s after it, from a depth of %s, at %s.",
            wm_quantity_label(echo.time - sent.time, "s", 3).text,
            wm_quantity_label((echo.time - sent.time) * speed / 2, "m", 3).text,
            wm_sweep_run_label(work->report, work->across->levels[apex] * work->across->stride, NULL, NULL)
                .text);
    return draw(work, (wm_measure){.name = "depth", .unit = "m"}, depths, first_row,
                wm_text_string(&caption));
}

bool wm_sweep_is_scan(const wm_sweep_report *report, const wm_probe_table *table) {
    const wm_sweep_dimension *across = report->dimensions;
    return report->dimension_count == 1 && across->count >= FEWEST_RUNS && across->parameter->values &&
           !across->is_scattered && across->places[0] < across->places[across->count - 1] &&
           table->column_count > 2 && wm_probe_table_rows(table) > 2 * across->count &&
           (table->kind == WM_SERIES_TABLE || table->repeated);
}

wm_status wm_report_sweep_scan(wm_sweep_report *report, const wm_probe_table *table, size_t column) {
    scan work = {.report = report, .across = report->dimensions, .table = table, .column = column};
    WM_TAKE(&report->arena, work.traces, work.across->count);
    wm_table_span(table, ROWS, work.times);
    for (size_t place = 0; place < work.across->count; place++)
        take_trace(&work, place);
    WM_TRY(
        draw(&work, (wm_measure){.name = "time", .unit = "s"}, work.times, 0, "in all runs, side by side."));
    return strcmp(table->columns[column].name, "energy") != 0 && source_moves(&work) ? draw_echoes(&work)
                                                                                     : WM_OK;
}

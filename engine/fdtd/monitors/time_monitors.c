#include "engine/fdtd/monitors/time_monitors.h"

#include "engine/fdtd/plan/resolution.h"
#include "engine/fdtd/update/recorder.h"
#include "engine/numerics/harmonic_inversion.h"
#include "engine/util/log.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static wm_status add_taps(wm_fdtd_traces *traces, const wm_fdtd_probe *probe, int component) {
    const wm_fdtd_grid *grid = &traces->plan->grid;
    const wm_fdtd_span span = wm_fdtd_span_of(grid, &probe->region, false);
    wm_fdtd_tap taps[8];
    const int count = wm_fdtd_taps_around(grid, component, span.low, taps);
    for (wm_fdtd_tap *tap = taps; tap < taps + count; tap++) {
        const double weight = tap->weight * wm_fdtd_kept(grid, component, tap->index);
        wm_fdtd_trace_tap kept = {
            component, {tap->index[0], tap->index[1], tap->index[2]}, false, weight * cos(tap->angle)};
        WM_APPEND(&traces->taps, kept);
        kept.imaginary = true;
        kept.weight = -weight * sin(tap->angle);
        if (tap->angle != 0)
            WM_APPEND(&traces->taps, kept);
    }
    return WM_OK;
}

wm_status wm_fdtd_traces_add(wm_fdtd_traces *traces, const wm_fdtd_probe *probe, unsigned components) {
    const wm_fdtd_plan *plan = traces->plan;
    wm_fdtd_trace trace = {.probe = probe, .components = components, .first_tap = traces->taps.count};
    wm_probe_column columns[1 + WM_COMPONENTS] = {{"time", "s"}};
    size_t count = 1;
    for (int component = 0; component < WM_COMPONENTS; component++)
        if (wm_fdtd_holds(components, component)) {
            WM_TRY(add_taps(traces, probe, component));
            columns[count++] = (wm_probe_column){wm_component_name(component), wm_fdtd_unit_name(component)};
        }
    trace.end_tap = traces->taps.count;
    if (probe->kind == WM_FDTD_ENERGY)
        columns[count++] = (wm_probe_column){"energy", plan->grid.dimensions == 3 ? "J" : "J/m"};
    if (probe->kind == WM_FDTD_RESONANCES) {
        WM_TRY(wm_fdtd_check_band(plan, probe->frequencies, probe->where));
        columns[2] = (wm_probe_column){"amplitude", columns[1].unit};
        columns[0] = (wm_probe_column){"frequency", "Hz"};
        columns[1] = (wm_probe_column){"Q", "1"};
        columns[3] = (wm_probe_column){"error", "1"};
        count = 4;
    }
    WM_TRY(wm_probe_tables_add(plan->context.probes, probe->name, columns, count, &trace.table));
    trace.table->derived = probe->kind == WM_FDTD_RESONANCES;
    WM_APPEND(&traces->list, trace);
    return WM_OK;
}

static wm_status open_part(wm_fdtd_traces *traces, wm_fdtd_part *part) {
    wm_fdtd_recorded *points = NULL;
    size_t count = 0;
    WM_TAKE(&traces->plan->arena, points, traces->taps.count);
    for (size_t index = 0; index < traces->taps.count; index++) {
        const wm_fdtd_trace_tap *tap = &traces->taps.items[index];
        if (tap->imaginary == part->imaginary && wm_fdtd_box_holds(&part->layout->own, tap->index))
            points[count++] =
                (wm_fdtd_recorded){wm_fdtd_address(part->layout, tap->component, tap->index), index};
    }
    return wm_fdtd_recorder_open(part, WM_FDTD_TRACE_RECORDER, points, count, WM_FDTD_TRACE_ROWS);
}

wm_status wm_fdtd_traces_open(wm_fdtd_traces *traces, const wm_fdtd_solver *solver) {
    traces->solver = solver;
    WM_FOR_EACH_PART(part, solver) {
        WM_TRY(open_part(traces, part));
    }
    for (wm_fdtd_trace *trace = traces->list.items; trace < traces->list.items + traces->list.count;
         trace++) {
        const wm_fdtd_span span = wm_fdtd_span_of(&traces->plan->grid, &trace->probe->region, false);
        if (trace->probe->kind == WM_FDTD_ENERGY)
            WM_TRY(
                wm_fdtd_meter_open(solver, &span, WM_FDTD_TRACE_ROWS, &traces->plan->arena, &trace->meter));
    }
    return WM_OK;
}

void wm_fdtd_traces_close(wm_fdtd_traces *traces) {
    for (size_t index = 0; index < traces->list.count; index++)
        free(traces->list.items[index].series.items);
    free(traces->list.items);
    free(traces->taps.items);
}

wm_status wm_fdtd_traces_sample(wm_fdtd_traces *traces) {
    const wm_clock *clock = traces->plan->context.clock;
    const int row = traces->pending_count;
    bool any_due = false, points_due = false;
    for (const wm_fdtd_trace *trace = traces->list.items; trace < traces->list.items + traces->list.count;
         trace++) {
        if (!wm_clock_is_due(clock, trace->probe->every))
            continue;
        any_due = true;
        points_due |= trace->probe->kind != WM_FDTD_ENERGY;
        if (trace->probe->kind == WM_FDTD_ENERGY)
            WM_TRY(wm_fdtd_meter_queue(&trace->meter, row, true));
    }
    if (points_due)
        WM_TRY(wm_fdtd_recorder_sample(traces->solver, WM_FDTD_TRACE_RECORDER, row));
    if (any_due)
        traces->pending[traces->pending_count++] = *clock;
    return traces->pending_count == WM_FDTD_TRACE_ROWS ? wm_fdtd_traces_flush(traces) : WM_OK;
}

// H and the energy belong to the middle of the step, and their rows say so.
static wm_status add_row(const wm_fdtd_traces *traces, wm_fdtd_trace *trace, const wm_clock *clock,
                         const double *values, double energy) {
    const bool electric = (trace->components & ((1U << WM_HX) - 1)) != 0;
    double row[1 + WM_COMPONENTS] = {
        electric ? clock->time : ((double)clock->step - 0.5) * traces->plan->grid.time_step, energy};
    for (int component = 0, column = 1; component < WM_COMPONENTS; component++) {
        if (!wm_fdtd_holds(trace->components, component))
            continue;
        double sum = 0;
        for (size_t tap = trace->first_tap; tap < trace->end_tap; tap++)
            sum += traces->taps.items[tap].component == component
                       ? traces->taps.items[tap].weight * values[tap]
                       : 0;
        row[column++] = sum * wm_fdtd_unit_of(traces->plan, component);
    }
    if (trace->probe->kind == WM_FDTD_RESONANCES)
        WM_APPEND(&trace->series, row[1]);
    else if (row[0] >= 0)
        WM_TRY(wm_probe_table_append(trace->table, row));
    return WM_OK;
}

static wm_status add_rows(wm_fdtd_traces *traces, int rows, double *values) {
    WM_TRY(wm_fdtd_recorder_gather(traces->solver, WM_FDTD_TRACE_RECORDER, (size_t)rows, traces->taps.count,
                                   values));
    for (wm_fdtd_trace *trace = traces->list.items; trace < traces->list.items + traces->list.count;
         trace++) {
        double energies[WM_FDTD_TRACE_ROWS] = {0};
        if (trace->probe->kind == WM_FDTD_ENERGY)
            WM_TRY(wm_fdtd_meter_collect(&trace->meter, rows, energies));
        for (int row = 0; row < rows; row++)
            if (wm_clock_is_due(&traces->pending[row], trace->probe->every))
                WM_TRY(add_row(traces, trace, &traces->pending[row],
                               values + (size_t)row * traces->taps.count, energies[row]));
    }
    return WM_OK;
}

wm_status wm_fdtd_traces_flush(wm_fdtd_traces *traces) {
    const int rows = traces->pending_count;
    if (rows == 0)
        return WM_OK;
    traces->pending_count = 0;
    double *values = calloc((size_t)rows * traces->taps.count + 1, sizeof *values);
    WM_TRY_MEMORY(values);
    const wm_status status = add_rows(traces, rows, values);
    free(values);
    return status;
}

wm_status wm_fdtd_traces_archive(const wm_fdtd_archive *archive, wm_fdtd_traces *traces) {
    for (wm_fdtd_trace *trace = traces->list.items; trace < traces->list.items + traces->list.count;
         trace++) {
        if (trace->probe->kind != WM_FDTD_RESONANCES)
            continue;
        char path[WM_FDTD_PATH_SIZE];
        snprintf(path, sizeof path, "fdtd/series/%s", trace->probe->name);
        const size_t count = (size_t)traces->plan->context.clock->step + 1;
        WM_TRY(wm_fdtd_archive_series(archive, path, count, &trace->series));
    }
    return WM_OK;
}

static wm_status find_resonances(const wm_fdtd_plan *plan, const wm_fdtd_trace *trace, wm_resonances *found) {
    const wm_fdtd_probe *probe = trace->probe;
    const double first = ceil(plan->sources_end / plan->grid.time_step) + 1;
    trace->table->values.count = 0;
    if (!(first + WM_FEWEST_RESONANCE_SAMPLES <= (double)trace->series.count)) {
        if (isinf(first))
            wm_warn(
                probe->where,
                "'%s' is empty: resonances ring once the sources have ended, and these go on; use a 'pulse'",
                probe->name);
        else
            wm_warn(probe->where,
                    "'%s' is empty: resonances ring once the sources have ended, at %.3g s; run until about "
                    "%.3g s",
                    probe->name, plan->sources_end, 2 * plan->sources_end);
        return WM_OK;
    }
    WM_TRY(wm_harmonic_inversion(trace->series.items + (size_t)first, trace->series.count - (size_t)first,
                                 plan->grid.time_step, probe->frequencies[0], probe->frequencies[1], found));
    for (const wm_resonance *mode = found->items; mode < found->items + found->count; mode++)
        WM_TRY(wm_probe_table_append(
            trace->table, (const double[]){mode->frequency, mode->quality, mode->amplitude, mode->error}));
    if (found->count == 0)
        wm_warn(probe->where,
                "'%s' found no resonance in its band; move it off the field's nodes, or run longer",
                probe->name);
    return WM_OK;
}

wm_status wm_fdtd_traces_conclude(wm_fdtd_traces *traces) {
    wm_resonances found = {0};
    wm_status status = WM_OK;
    for (size_t index = 0; status == WM_OK && index < traces->list.count; index++)
        if (traces->list.items[index].probe->kind == WM_FDTD_RESONANCES)
            status = find_resonances(traces->plan, &traces->list.items[index], &found);
    free(found.items);
    return status;
}

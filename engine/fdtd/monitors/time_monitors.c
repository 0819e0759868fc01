#include "engine/fdtd/monitors/time_monitors.h"

#include "engine/fdtd/plan/resolution.h"
#include "engine/numerics/harmonic_inversion.h"
#include "engine/util/log.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define FOR_EACH_MONITOR(monitor, monitors)                                                                  \
    for (wm_fdtd_time_monitor *monitor = (monitors)->list.items; /* NOLINT(bugprone-macro-parentheses) */    \
         (monitor) < (monitors)->list.items + (monitors)->list.count; (monitor)++)

static wm_status add_reading(const wm_fdtd_grid *grid, const wm_fdtd_probe *probe, int component,
                             wm_fdtd_readings *readings) {
    const wm_fdtd_span span = wm_fdtd_span_of(grid, &probe->region, false);
    wm_fdtd_tap taps[8];
    const int count = wm_fdtd_taps_around(grid, component, span.low, taps);
    for (wm_fdtd_tap *tap = taps; tap < taps + count; tap++) {
        const double weight = tap->weight * wm_fdtd_kept(grid, component, tap->index);
        tap->weight = weight * cos(tap->angle);
        WM_APPEND(&readings->taps, *tap);
        tap->imaginary = true;
        tap->weight = -weight * sin(tap->angle);
        if (tap->angle != 0)
            WM_APPEND(&readings->taps, *tap);
    }
    WM_APPEND(&readings->ends, readings->taps.count);
    return WM_OK;
}

wm_status wm_fdtd_time_monitors_add(wm_fdtd_time_monitors *monitors, const wm_fdtd_probe *probe,
                                    unsigned components) {
    const wm_fdtd_plan *plan = monitors->plan;
    wm_fdtd_time_monitor monitor = {
        .probe = probe, .components = components, .first_reading = monitors->readings.ends.count};
    wm_probe_column columns[1 + WM_COMPONENTS] = {{"time", "s"}};
    size_t count = 1;
    WM_FOR_COMPONENTS (component, components) {
        WM_TRY(add_reading(&plan->grid, probe, component, &monitors->readings));
        columns[count++] = (wm_probe_column){wm_component_name(component), wm_fdtd_unit_name(component)};
    }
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
    WM_TRY(wm_probe_tables_add(plan->context.probes, probe->name, columns, count, &monitor.table));
    monitor.table->derived = probe->kind == WM_FDTD_RESONANCES;
    monitor.table->kind = probe->kind == WM_FDTD_RESONANCES ? WM_RESONANCES_TABLE : WM_SERIES_TABLE;
    WM_APPEND(&monitors->list, monitor);
    return WM_OK;
}

wm_status wm_fdtd_time_monitors_open(wm_fdtd_time_monitors *monitors, const wm_fdtd_solver *solver) {
    monitors->solver = solver;
    WM_TRY(
        wm_fdtd_recorder_open(solver, WM_FDTD_MONITOR_RECORDER, &monitors->readings, &monitors->plan->arena));
    FOR_EACH_MONITOR(monitor, monitors) {
        const wm_fdtd_span span = wm_fdtd_span_of(&monitors->plan->grid, &monitor->probe->region, false);
        if (monitor->probe->kind == WM_FDTD_ENERGY)
            WM_TRY(wm_fdtd_meter_open(solver, &span, WM_FDTD_BATCH_STEPS, &monitors->plan->arena,
                                      &monitor->meter));
    }
    return WM_OK;
}

void wm_fdtd_time_monitors_close(wm_fdtd_time_monitors *monitors) {
    for (size_t index = 0; index < monitors->list.count; index++)
        free(monitors->list.items[index].series.items);
    free(monitors->list.items);
    free(monitors->sums.items);
    wm_fdtd_readings_free(&monitors->readings);
}

bool wm_fdtd_time_monitors_need_fields(const wm_fdtd_time_monitors *monitors) {
    bool due = false;
    FOR_EACH_MONITOR(monitor, monitors) {
        due |= monitor->probe->kind == WM_FDTD_ENERGY &&
               wm_clock_is_due(monitors->plan->context.clock, monitor->probe->every);
    }
    return due;
}

wm_status wm_fdtd_time_monitors_sample(wm_fdtd_time_monitors *monitors) {
    const wm_clock *clock = monitors->plan->context.clock;
    const int row = monitors->pending_count;
    bool any_due = false, points_due = false;
    FOR_EACH_MONITOR(monitor, monitors) {
        if (!wm_clock_is_due(clock, monitor->probe->every))
            continue;
        any_due = true;
        points_due |= monitor->probe->kind != WM_FDTD_ENERGY;
        if (monitor->probe->kind == WM_FDTD_ENERGY)
            WM_TRY(wm_fdtd_meter_queue(&monitor->meter, row, row, true));
    }
    if (points_due)
        WM_TRY(wm_fdtd_recorder_sample(monitors->solver, WM_FDTD_MONITOR_RECORDER, row));
    if (any_due)
        monitors->pending[monitors->pending_count++] = *clock;
    return WM_OK;
}

// H and the energy belong to the middle of the step, and their rows say so.
static wm_status add_row(const wm_fdtd_time_monitors *monitors, wm_fdtd_time_monitor *monitor,
                         const wm_clock *clock, size_t reading, double energy) {
    const bool electric = (monitor->components & WM_FDTD_ELECTRIC_MASK) != 0;
    double row[1 + WM_COMPONENTS] = {
        electric ? clock->time : ((double)clock->step - 0.5) * monitors->plan->grid.time_step, energy};
    for (int component = 0, column = 1; component < WM_COMPONENTS; component++)
        if (wm_fdtd_holds(monitor->components, component))
            row[column++] = monitors->sums.items[reading++] * wm_fdtd_unit_of(monitors->plan, component);
    if (monitor->probe->kind == WM_FDTD_RESONANCES)
        WM_APPEND(&monitor->series, row[1]);
    else if (row[0] >= 0)
        WM_TRY(wm_probe_table_append(monitor->table, row));
    return WM_OK;
}

wm_status wm_fdtd_time_monitors_flush(wm_fdtd_time_monitors *monitors) {
    const int rows = monitors->pending_count;
    if (rows == 0)
        return WM_OK;
    monitors->sums.count = monitors->pending_count = 0;
    WM_TRY(wm_fdtd_recorder_gather(monitors->solver, WM_FDTD_MONITOR_RECORDER, &monitors->readings, rows, 1,
                                   &monitors->sums));
    FOR_EACH_MONITOR(monitor, monitors) {
        double energies[WM_FDTD_BATCH_STEPS] = {0};
        if (monitor->probe->kind == WM_FDTD_ENERGY)
            WM_TRY(wm_fdtd_meter_collect(&monitor->meter, rows, energies));
        for (int row = 0; row < rows; row++)
            if (wm_clock_is_due(&monitors->pending[row], monitor->probe->every))
                WM_TRY(add_row(monitors, monitor, &monitors->pending[row],
                               row * monitors->readings.ends.count + monitor->first_reading, energies[row]));
    }
    return WM_OK;
}

wm_status wm_fdtd_time_monitors_archive(const wm_fdtd_archive *archive, wm_fdtd_time_monitors *monitors) {
    FOR_EACH_MONITOR(monitor, monitors) {
        if (monitor->probe->kind != WM_FDTD_RESONANCES)
            continue;
        char path[WM_FDTD_PATH_SIZE];
        snprintf(path, sizeof path, "fdtd/series/%s", monitor->probe->name);
        const size_t count = (size_t)monitors->plan->context.clock->step + 1;
        WM_TRY(wm_fdtd_archive_series(archive, path, count, &monitor->series));
    }
    return WM_OK;
}

static wm_status find_resonances(const wm_fdtd_plan *plan, const wm_fdtd_time_monitor *monitor) {
    const wm_fdtd_probe *probe = monitor->probe;
    const double first = ceil(plan->sources_end / plan->grid.time_step) + 1;
    monitor->table->values.count = 0;
    if (!(first + WM_FEWEST_RESONANCE_SAMPLES <= (double)monitor->series.count)) {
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
    WM_SCOPED(wm_list_free) wm_resonances found = {0};
    WM_TRY(wm_harmonic_inversion(monitor->series.items + (size_t)first, monitor->series.count - (size_t)first,
                                 plan->grid.time_step, probe->frequencies[0], probe->frequencies[1], &found));
    for (const wm_resonance *mode = found.items; mode < found.items + found.count; mode++)
        WM_TRY(wm_probe_table_append(
            monitor->table, (const double[]){mode->frequency, mode->quality, mode->amplitude, mode->error}));
    if (found.count == 0)
        wm_warn(probe->where,
                "'%s' found no resonance in its band; move it off the field's nodes, or run longer",
                probe->name);
    return WM_OK;
}

wm_status wm_fdtd_time_monitors_conclude(wm_fdtd_time_monitors *monitors) {
    for (size_t index = 0; index < monitors->list.count; index++)
        if (monitors->list.items[index].probe->kind == WM_FDTD_RESONANCES)
            WM_TRY(find_resonances(monitors->plan, &monitors->list.items[index]));
    return WM_OK;
}

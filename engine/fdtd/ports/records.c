#include "engine/fdtd/ports/records.h"

#include "engine/fdtd/update/recorder.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// Of the highest frequency that is driven.
enum { SAMPLES_PER_PERIOD = 8 };

wm_status wm_fdtd_port_records_plan(wm_fdtd_plan *plan, wm_fdtd_port_records *records) {
    const wm_fdtd_circuit *circuit = &plan->fdtd->scene.circuit;
    *records = (wm_fdtd_port_records){.plan = plan};
    WM_TRY(wm_fdtd_terminals_plan(plan, &records->terminals));
    double highest = 0;
    for (size_t index = 0; index < plan->fdtd->source_count; index++)
        highest = fmax(highest, plan->waveforms[index].highest);
    records->stride =
        (int64_t)fmin(fmax(1 / (SAMPLES_PER_PERIOD * highest * plan->grid.time_step), 1), INT32_MAX);
    WM_TAKE(&plan->arena, records->excitations, 1 + circuit->extra_excitations);
    records->excitation_count = circuit->port_count > 0 ? 1 + circuit->extra_excitations : 0;
    return WM_OK;
}

wm_status wm_fdtd_port_records_open(wm_fdtd_port_records *records, const wm_fdtd_solver *solvers) {
    for (int number = 0; number < records->excitation_count; number++) {
        struct wm_fdtd_excitation *excitation = &records->excitations[number];
        excitation->solver =
            &solvers[number == 0 ? WM_FDTD_MAIN
                                 : records->plan->scene_count - records->excitation_count + number];
        WM_TRY(wm_fdtd_recorder_open(excitation->solver, WM_FDTD_PORT_RECORDER, records->terminals.taps.items,
                                     records->terminals.taps.count, &records->plan->arena));
    }
    return WM_OK;
}

void wm_fdtd_port_records_close(wm_fdtd_port_records *records) {
    for (int excitation = 0; excitation < records->excitation_count; excitation++)
        free(records->excitations[excitation].readings.items);
    wm_fdtd_terminals_close(&records->terminals);
}

wm_status wm_fdtd_port_records_sample(wm_fdtd_port_records *records) {
    if (records->excitation_count == 0 || records->plan->context.clock->step % records->stride != 0)
        return WM_OK;
    for (int excitation = 0; excitation < records->excitation_count; excitation++)
        WM_TRY(wm_fdtd_recorder_sample(records->excitations[excitation].solver, WM_FDTD_PORT_RECORDER,
                                       records->pending));
    records->pending++;
    return WM_OK;
}

// `values` has room for the samples of all taps, and is 0. All ranks add the taps in one order.
static wm_status collect(const wm_fdtd_port_records *records, struct wm_fdtd_excitation *excitation,
                         size_t samples, double *values) {
    const wm_fdtd_terminals *terminals = &records->terminals;
    const size_t width = terminals->taps.count;
    WM_TRY(wm_fdtd_recorder_gather(excitation->solver, WM_FDTD_PORT_RECORDER, samples, width, values));
    for (size_t sample = 0; sample < samples; sample++, values += width)
        for (size_t reading = 0, tap = 0; reading < terminals->ends.count; reading++) {
            double sum = 0;
            for (; tap < terminals->ends.items[reading]; tap++)
                sum += terminals->taps.items[tap].weight * values[tap];
            WM_APPEND(&excitation->readings, sum * records->plan->field_unit);
        }
    return WM_OK;
}

wm_status wm_fdtd_port_records_flush(wm_fdtd_port_records *records) {
    const size_t samples = (size_t)records->pending;
    records->pending = 0;
    for (int excitation = 0; samples > 0 && excitation < records->excitation_count; excitation++) {
        double *values = calloc(samples * records->terminals.taps.count + 1, sizeof *values);
        WM_TRY_MEMORY(values);
        const wm_status status = collect(records, &records->excitations[excitation], samples, values);
        free(values);
        WM_TRY(status);
    }
    return WM_OK;
}

wm_status wm_fdtd_port_records_archive(const wm_fdtd_archive *archive, wm_fdtd_port_records *records) {
    for (int excitation = 0; excitation < records->excitation_count; excitation++) {
        char path[WM_FDTD_PATH_SIZE];
        snprintf(path, sizeof path, "fdtd/ports/turn_%d", excitation);
        const size_t count = (size_t)(records->plan->context.clock->step / records->stride + 1) *
                             records->terminals.ends.count;
        WM_TRY(wm_fdtd_archive_series(archive, path, count, &records->excitations[excitation].readings));
    }
    return WM_OK;
}

void wm_fdtd_port_records_transform(const wm_fdtd_port_records *records, int excitation, size_t first,
                                    size_t count, double frequency, double complex *sums) {
    const wm_numbers *readings = &records->excitations[excitation].readings;
    const double stride = (double)records->stride;
    const double complex rotation =
        cexp(CMPLX(0, -2 * WM_PI * frequency * stride * records->plan->grid.time_step));
    double complex phasor = stride;
    for (size_t reading = 0; reading < count; reading++)
        sums[reading] = 0;
    for (size_t start = first; start < readings->count;
         start += records->terminals.ends.count, phasor *= rotation)
        for (size_t reading = 0; reading < count; reading++)
            sums[reading] += readings->items[start + reading] * phasor;
}

#include "engine/fdtd/ports/records.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Of the highest frequency that is driven.
enum { SAMPLES_PER_PERIOD = 8 };

wm_status wm_fdtd_port_records_plan(wm_fdtd_plan *plan, wm_fdtd_port_records *records) {
    const wm_fdtd_circuit *circuit = &plan->fdtd->scene.circuit;
    *records = (wm_fdtd_port_records){.plan = plan};
    WM_TRY(wm_fdtd_terminals_plan(plan, &records->terminals));
    records->stride = (int64_t)fmin(
        fmax(1 / (SAMPLES_PER_PERIOD * plan->highest_frequency * plan->grid.time_step), 1), INT32_MAX);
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
        WM_TRY(wm_fdtd_recorder_open(excitation->solver, WM_FDTD_PORT_RECORDER, &records->terminals.readings,
                                     &records->plan->arena));
    }
    return WM_OK;
}

void wm_fdtd_port_records_close(wm_fdtd_port_records *records) {
    for (int excitation = 0; excitation < records->excitation_count; excitation++)
        free(records->excitations[excitation].readings.items);
    wm_fdtd_readings_free(&records->terminals.readings);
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

static wm_status gather(const wm_fdtd_port_records *records, size_t samples,
                        struct wm_fdtd_excitation *excitation) {
    const wm_fdtd_terminals *terminals = &records->terminals;
    const wm_fdtd_terminal *end = terminals->ports + records->plan->fdtd->scene.circuit.port_count;
    WM_SCOPED(wm_list_free) wm_numbers fresh = {0};
    wm_numbers *kept = &excitation->readings;
    WM_TRY(wm_fdtd_recorder_gather(excitation->solver, WM_FDTD_PORT_RECORDER, &terminals->readings, samples,
                                   records->plan->field_unit, &fresh));
    WM_RESERVE(kept, kept->count + samples * terminals->width);
    for (size_t sample = 0; sample < samples; sample++, kept->count += terminals->width) {
        const double *readings = fresh.items + sample * terminals->readings.ends.count;
        memcpy(kept->items + kept->count, readings, terminals->plain_count * sizeof *readings);
        for (const wm_fdtd_terminal *terminal = terminals->ports; terminal < end; terminal++)
            for (int field = 0; field < 2; field++)
                wm_fdtd_shapes_overlap(&terminal->shapes[field], readings, kept->items + kept->count);
    }
    return WM_OK;
}

wm_status wm_fdtd_port_records_flush(wm_fdtd_port_records *records) {
    const size_t samples = (size_t)records->pending;
    records->pending = 0;
    for (int number = 0; number < records->excitation_count; number++)
        WM_TRY(gather(records, samples, &records->excitations[number]));
    return WM_OK;
}

wm_status wm_fdtd_port_records_archive(const wm_fdtd_archive *archive, wm_fdtd_port_records *records) {
    for (int excitation = 0; excitation < records->excitation_count; excitation++) {
        char path[WM_FDTD_PATH_SIZE];
        snprintf(path, sizeof path, "fdtd/ports/turn_%d", excitation);
        const size_t count =
            (size_t)(records->plan->context.clock->step / records->stride + 1) * records->terminals.width;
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
    for (size_t start = first; start < readings->count; start += records->terminals.width, phasor *= rotation)
        for (size_t reading = 0; reading < count; reading++)
            sums[reading] += readings->items[start + reading] * phasor;
}

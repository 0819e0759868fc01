#include "engine/sph/stepping.h"

#include "engine/sph/passes.h"
#include "engine/sph/probes.h"
#include "engine/sph/rebuild.h"

#include <math.h>
#include <string.h>

static double root_of_bits(uint64_t bits) {
    const uint32_t narrow = (uint32_t)bits;
    float square;
    memcpy(&square, &narrow, sizeof square);
    return sqrt((double)square);
}

wm_status wm_sph_take_report(wm_sph *sph) {
    if (!sph->report_in_flight)
        return WM_OK;
    sph->report_in_flight = false;
    enum { SPEED, ACCELERATION, DRIFT, HELD, FAULT, MAXIMA };
    uint64_t maxima[MAXIMA] = {0};
    int64_t held = 0;
    wm_sph_report fault = {0};
    WM_FOR_PARTS (part, sph) {
        wm_staging *copy = part->report_copies[1 - sph->report_slot];
        WM_TRY(wm_staging_wait(copy));
        const wm_sph_report *report = wm_staging_data(copy);
        const uint64_t values[MAXIMA] = {report->speed, report->acceleration, report->drift, report->held,
                                         report->fault};
        for (int index = 0; index < MAXIMA; index++)
            maxima[index] = WM_MAX(maxima[index], values[index]);
        held += report->held;
        fault = report->fault ? *report : fault;
    }
    WM_TRY(wm_ranks_reduce(sph->ranks, maxima, MAXIMA, WM_U64, WM_MAXIMUM));
    if (maxima[FAULT]) {
        // The ranks stay able to talk, so that the samples taken so far can still be gathered.
        int32_t witness = fault.fault ? wm_ranks_self(sph->ranks) : 0;
        WM_TRY(wm_ranks_reduce(sph->ranks, &witness, 1, WM_I32, WM_MAXIMUM));
        WM_TRY(wm_ranks_broadcast(sph->ranks, &fault, sizeof fault, witness));
        WM_TRY(wm_sph_probes_collect(sph));
        return wm_sph_explain_fault(&fault, sph->reported_step, sph->context.clock->time, sph->description,
                                    &sph->lattice, &sph->numbers);
    }
    if (maxima[HELD])
        WM_TRY(wm_ranks_reduce(sph->ranks, &held, 1, WM_I64, WM_SUM));
    wm_sph_control *control = &sph->control;
    control->held += held;
    control->speed = root_of_bits(maxima[SPEED]);
    control->acceleration = root_of_bits(maxima[ACCELERATION]);
    control->drift = control->rebuilt_at == sph->reported_step ? 0 : root_of_bits(maxima[DRIFT]);
    return WM_OK;
}

// Queues the reading of the report of the step just queued, and takes the one before it.
static wm_status pass_reports_along(wm_sph *sph, int64_t step) {
    WM_FOR_PARTS (part, sph) {
        WM_TRY(wm_staging_download(part->report_copies[sph->report_slot], 0, part->reports,
                                   sph->report_slot * sizeof(wm_sph_report), sizeof(wm_sph_report)));
        WM_TRY(wm_device_flush(part->device));
    }
    WM_TRY(wm_sph_take_report(sph));
    sph->report_slot = 1 - sph->report_slot;
    sph->report_in_flight = true;
    sph->reported_step = step;
    return WM_OK;
}

// A step of length zero runs the calcs that follow an advance, and reports speed and acceleration. The second
// one sees the pressures that the first has published.
wm_status wm_sph_begin(wm_sph *sph) {
    static const wm_stage standstill = {0};
    WM_TRY(wm_sph_prepare(sph));
    for (int round = 0; round < 2; round++) {
        WM_TRY(wm_sph_advance(sph, &standstill, 0, true, 0));
        WM_TRY(pass_reports_along(sph, 0));
        WM_TRY(wm_sph_prepare(sph));
    }
    WM_TRY(wm_sph_take_report(sph));
    wm_sph_control_plan(&sph->control, sph->description, &sph->lattice, &sph->numbers);
    return wm_sph_probes_sample(sph);
}

wm_status wm_sph_step(wm_sph *sph) {
    const wm_scheme *scheme = sph->context.scheme;
    wm_clock *clock = sph->context.clock;
    wm_sph_control *control = &sph->control;
    const double size = control->step_size;
    for (int index = 0; index < scheme->stage_count; index++) {
        const bool ends_step = index + 1 == scheme->stage_count;
        WM_TRY(wm_sph_advance(sph, &scheme->stages[index], index, ends_step, size));
        if (ends_step)
            break;
        wm_sph_set_time(sph, clock->time + size * scheme->stages[index].reach);
        WM_TRY(wm_sph_prepare(sph));
    }
    WM_TRY(pass_reports_along(sph, clock->step + 1));
    clock->step++;
    clock->time = sph->description->time.step.given ? (double)clock->step * size : clock->time + size;
    clock->last_step_size = size;
    wm_sph_set_time(sph, clock->time);

    wm_sph_control_plan(control, sph->description, &sph->lattice, &sph->numbers);
    if (wm_sph_control_needs_rebuild(control, size, &sph->numbers)) {
        control->rebuilt_at = clock->step;
        WM_TRY(wm_sph_rebuild(sph));
    }
    WM_TRY(wm_sph_prepare(sph));
    return wm_sph_probes_sample(sph);
}

#include "engine/sph/step/reductions.h"

#include "engine/sph/physics/bodies/bodies.h"
#include "engine/sph/probes/probes.h"

#include "engine/core/calc_files.h"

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
    enum { SPEED, ACCELERATION, DRIFT, SIGNAL, WIDEST, HELD, FAULT, CALC_FAULT, BODY_FAULT, MAXIMA };
    uint64_t maxima[MAXIMA] = {0};
    int64_t held = 0;
    wm_sph_report fault = {0};
    WM_FOR_PARTS (part, sph) {
        wm_staging *copy = part->report_copies[1 - sph->report_slot];
        WM_TRY(wm_staging_wait(copy));
        wm_sph_report *report = wm_staging_data(copy);
        WM_TRY(wm_sph_bodies_merge_report(sph, part, report, &maxima[BODY_FAULT]));
        const uint64_t values[MAXIMA] = {report->speed,  report->acceleration, report->drift,
                                         report->signal, report->widest,       report->held,
                                         report->fault,  report->calc_fault};
        for (int index = 0; index < MAXIMA; index++)
            maxima[index] = WM_MAX(maxima[index], values[index]);
        held += report->held;
        fault = report->fault ? *report : fault;
    }
    WM_TRY(wm_ranks_reduce(sph->ranks, maxima, MAXIMA, WM_U64, WM_MAXIMUM));
    if (maxima[CALC_FAULT]) {
        WM_TRY(wm_sph_probes_collect(sph));
        return wm_calc_check_fault(sph->description->sph->user, (uint32_t)maxima[CALC_FAULT],
                                   sph->reported_step);
    }
    if (maxima[BODY_FAULT]) {
        WM_TRY(wm_sph_probes_collect(sph));
        return wm_sph_bodies_explain_fault(sph, maxima[BODY_FAULT]);
    }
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
    control->signal = root_of_bits(maxima[SIGNAL]);
    control->widest = root_of_bits(maxima[WIDEST]);
    control->drift = control->rebuilt_at == sph->reported_step ? 0 : root_of_bits(maxima[DRIFT]);
    return WM_OK;
}

wm_status wm_sph_pass_reports_along(wm_sph *sph, int64_t step) {
    WM_FOR_PARTS (part, sph) {
        WM_TRY(wm_staging_download(part->report_copies[sph->report_slot], 0, part->reports,
                                   sph->report_slot * sizeof(wm_sph_report), sizeof(wm_sph_report)));
        WM_TRY(wm_sph_bodies_send_report(sph, part));
        WM_TRY(wm_device_flush(part->device));
    }
    WM_TRY(wm_sph_take_report(sph));
    sph->report_slot = 1 - sph->report_slot;
    sph->report_in_flight = true;
    sph->reported_step = step;
    return WM_OK;
}

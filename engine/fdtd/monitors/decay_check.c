#include "engine/fdtd/monitors/decay_check.h"

#include "engine/util/log.h"

#include <math.h>

// In steps. A look costs about half a step and one wait.
enum { LOOK_INTERVAL = 256, DECAY_LOOK_INTERVAL = 64, FIRST_LOOK = 32 };
// The energy may seem to grow a little, as the layers hand some back. What is left at
// `decayed` changes a spectrum by about its square root.
static const double runaway = 1e4, decayed = 1e-5;
// A narrow line takes little of a pulse, but all of it at its own frequency. So the material terms must decay
// from their own peak too, which counts as at least this share of the whole.
static const double least_term_peak = 1e-4;

// `energy` includes `in_terms`.
static wm_status measure(const wm_fdtd_decay_check *check, double *energy, double *in_terms) {
    *energy = *in_terms = 0;
    for (int scene = 0; scene < check->plan->scene_count; scene++) {
        double own[2] = {0};
        WM_TRY(wm_fdtd_meter_queue(&check->meters[scene], 0, 1, false));
        WM_TRY(wm_fdtd_meter_collect(&check->meters[scene], 2, own));
        *energy += own[0] + own[1];
        *in_terms += own[1];
    }
    const wm_clock *clock = check->plan->context.clock;
    if (!isfinite(*energy))
        return wm_fail("the fields grew without bound by step %" PRId64
                       " (t = %g s); check that the sources stay bounded, or set a smaller 'time.step'",
                       clock->step, clock->time);
    return WM_OK;
}

wm_status wm_fdtd_decay_check_open(const wm_fdtd_solver *solvers, wm_arena *arena,
                                   wm_fdtd_decay_check *check) {
    *check = (wm_fdtd_decay_check){.plan = solvers->plan};
    const wm_fdtd_span domain = wm_fdtd_domain_span(&check->plan->grid);
    WM_TAKE(arena, check->meters, check->plan->scene_count);
    for (int scene = 0; scene < check->plan->scene_count; scene++)
        WM_TRY(wm_fdtd_meter_open(&solvers[scene], &domain, 2, arena, &check->meters[scene]));
    return wm_fdtd_decay_check_drain(check);
}

// Where the peak matters, early looks catch that of a pulse that is soon gone.
bool wm_fdtd_decay_check_is_due(const wm_fdtd_plan *plan) {
    const int64_t step = plan->context.clock->step;
    const bool decays = plan->context.description->time.decay.given;
    if (step % (decays ? DECAY_LOOK_INTERVAL : LOOK_INTERVAL) == 0)
        return true;
    if (step < FIRST_LOOK || step > LOOK_INTERVAL || (step & (step - 1)) != 0)
        return false;
    bool peak_matters = decays;
    for (size_t index = 0; index < plan->fdtd->probe_count; index++)
        peak_matters |= plan->fdtd->probes[index].axis_values != NULL;
    return peak_matters;
}

wm_status wm_fdtd_decay_check_watch(wm_fdtd_decay_check *check) {
    wm_clock *clock = check->plan->context.clock;
    const wm_setting *decay = &check->plan->context.description->time.decay;
    if (!wm_fdtd_decay_check_is_due(check->plan))
        return WM_OK;
    double energy = 0, in_terms = 0;
    WM_TRY(measure(check, &energy, &in_terms));
    check->term_peak = fmax(check->term_peak, in_terms);
    check->peak = fmax(check->peak, energy);
    if (clock->time < check->plan->sources_end)
        return WM_OK;
    check->driven_peak = check->driven_peak > 0 ? check->driven_peak : check->peak;
    if (energy > runaway * check->driven_peak)
        return wm_fail("the fields are growing: at step %" PRId64
                       " (t = %g s) they hold %.3g times the energy that the sources left; end "
                       "periodic structures before the absorbing layers, or set a smaller 'time.step'",
                       clock->step, clock->time, energy / check->driven_peak);
    if (decay->given && energy <= decay->value * check->peak &&
        in_terms <= decay->value * fmax(check->term_peak, least_term_peak * check->peak))
        clock->end_reason = "the fields have decayed";
    return WM_OK;
}

wm_status wm_fdtd_decay_check_drain(wm_fdtd_decay_check *check) {
    double in_terms = 0;
    return measure(check, &check->latest, &in_terms);
}

wm_status wm_fdtd_decay_check_archive(const wm_fdtd_archive *archive, int version,
                                      wm_fdtd_decay_check *check) {
    WM_TRY(wm_fdtd_archive_values(archive, "fdtd/peak_energy", WM_F64, 1, &check->peak));
    WM_TRY(wm_fdtd_archive_values(archive, "fdtd/driven_peak_energy", WM_F64, 1, &check->driven_peak));
    if (version > 1)
        WM_TRY(wm_fdtd_archive_values(archive, "fdtd/term_peak_energy", WM_F64, 1, &check->term_peak));
    return archive->reader ? wm_fdtd_decay_check_drain(check) : WM_OK;
}

void wm_fdtd_decay_check_warn(const wm_fdtd_decay_check *check, const wm_fdtd_probe *probe) {
    const double peak = fmax(check->peak, check->latest);
    if (check->plan->context.clock->time < check->plan->sources_end)
        wm_warn(probe->where, "the spectra were taken before the fields had decayed, with the sources still "
                              "on; use a 'pulse' and a later 'time.end'");
    else if (check->latest > decayed * peak)
        wm_warn(probe->where,
                "the spectra were taken before the fields had decayed: %.2g of the peak energy is left; use "
                "a later 'time.end', "
                "with 'time.decay: 1e-8' to stop in time",
                check->latest / peak);
}

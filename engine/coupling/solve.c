#include "engine/coupling/solve.h"

// A window of a continuous solve. Three of them show how fast the amplitudes converge.
enum { SAMPLES_PER_PERIOD = 8, WINDOW_PERIODS = 3, FEWEST_WINDOWS = 3 };
// Slower convergence than this, from one window to the next, counts as this.
static const double slowest_ratio = 0.98;
// A smaller sum of squares is lost in single precision.
static const double least_power = 1e-30;

static int64_t whole_stride(double steps) {
    return (int64_t)fmin(fmax(steps, 1), INT32_MAX);
}

// Before this a wave may not have met the liquid, or come back to it.
static double crossing_time(const wm_fdtd_plan *fields) {
    double diagonal = 0;
    for (int axis = 0; axis < fields->grid.dimensions; axis++)
        diagonal = hypot(diagonal, fields->grid.axes[axis].max - fields->grid.axes[axis].min);
    return 2 * diagonal / WM_LIGHT_SPEED;
}

// A least-squares fit gives a sine's amplitude exactly, though a window is no whole number of periods.
static wm_status run_window(wm_simulation *fields, wm_medium *medium, wm_medium_absorption *absorption) {
    const wm_coupling_plan *plan = medium->lattice->plan;
    const int64_t steps = (int64_t)ceil(WINDOW_PERIODS / (plan->frequency * plan->time_step));
    for (int64_t step = 0; step < steps; step++)
        WM_TRY(wm_simulation_step(fields));
    const double *moments = medium->moments, determinant = moments[0] * moments[2] - moments[1] * moments[1];
    const double inverse[3] = {moments[2] / determinant, -moments[1] / determinant, moments[0] / determinant};
    return wm_medium_measure(medium, inverse, absorption);
}

// The changes from window to window are taken for a geometric series, whose sum is the error that is left.
static wm_status settle(wm_simulation *fields, wm_medium *medium, wm_solve_outcome *outcome) {
    const wm_coupling_plan *plan = medium->lattice->plan;
    const wm_fdtd_plan *grid = wm_fdtd_model_insides(fields->model).plan;
    const double began = fields->clock.time;
    double earliest = began;
    for (size_t index = 0; index < grid->fdtd->source_count; index++)
        earliest = fmax(earliest, grid->fdtd->sources[index].signal.ramp);
    earliest += crossing_time(grid);
    medium->stride = whole_stride(1 / (SAMPLES_PER_PERIOD * plan->frequency * plan->time_step));
    double last_change = 1;
    for (int window = 1;; window++) {
        wm_medium_absorption *absorption = &outcome->absorption;
        WM_TRY(run_window(fields, medium, absorption));
        const double change =
            absorption->power > least_power ? sqrt(absorption->change / absorption->power) : 0;
        const double error = change / (1 - fmin(change / last_change, slowest_ratio));
        last_change = change;
        if (window >= FEWEST_WINDOWS && fields->clock.time >= earliest &&
            error <= plan->coupling->tolerance.value)
            return WM_OK;
        outcome->is_cut_short = fields->clock.time - began >= plan->coupling->fields.time.end.value;
        if (outcome->is_cut_short)
            return WM_OK;
    }
}

// The transform of the fields over that of the source is the steady amplitude.
static wm_status run_pulse(wm_simulation *fields, wm_medium *medium, wm_solve_outcome *outcome) {
    const wm_coupling_plan *plan = medium->lattice->plan;
    const wm_fdtd_insides insides = wm_fdtd_model_insides(fields->model);
    const double highest = fmax(plan->frequency, insides.plan->highest_frequency);
    medium->stride = whole_stride(1 / ((plan->frequency + highest) * plan->time_step));
    while (!wm_simulation_end_reason(fields))
        WM_TRY(wm_simulation_step(fields));
    outcome->is_cut_short = plan->coupling->fields.time.decay.given && !fields->clock.end_reason;
    if (!plan->heats)
        return WM_OK;
    const double complex drive =
        wm_fdtd_source_spectrum(insides.sources, plan->frequency, fields->clock.step) /
        insides.plan->fdtd->sources->signal.amplitude;
    const double scale = (double)medium->stride / cabs(drive);
    return wm_medium_measure(medium, (const double[]){scale, 0, scale}, &outcome->absorption);
}

wm_status wm_solve_fields(wm_simulation *fields, wm_medium *medium, wm_solve_outcome *outcome) {
    const wm_coupling_plan *plan = medium->lattice->plan;
    const int64_t first_step = fields->clock.step;
    *outcome = (wm_solve_outcome){0};
    WM_TRY(plan->coupling->is_steady ? settle(fields, medium, outcome) : run_pulse(fields, medium, outcome));
    WM_TRY(wm_simulation_drain(fields));
    outcome->steps = fields->clock.step - first_step;
    if (!isfinite(outcome->absorption.power))
        return wm_fail(
            "the power that the liquid absorbs is not finite; check the sources' spectra at %.4g Hz",
            plan->frequency);
    outcome->absorption.power = outcome->absorption.power > least_power ? outcome->absorption.power : 0;
    // The loss acts on the mean of E before and after a step.
    const double half_turn = WM_PI * plan->frequency * plan->time_step,
                 amplitude = wm_fdtd_model_insides(fields->model).plan->field_unit * cos(half_turn);
    outcome->power = WM_PI * plan->frequency * WM_VACUUM_PERMITTIVITY * amplitude * amplitude *
                     outcome->absorption.power * medium->lattice->volume;
    return WM_OK;
}

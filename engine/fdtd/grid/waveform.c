#include "engine/fdtd/grid/waveform.h"

#include <math.h>

// A pulse's spectrum is a Gaussian with the band's ends two deviations out. In time it is cut off at six,
// where it is 1.5e-8 of its peak.
static const double band_deviations = 2, pulse_deviations = 6, negligible = 1e-7;
enum { MOST_SAMPLES = 1 << 20 };

static double pulse_width(const wm_signal_case *signal) {
    return band_deviations / (WM_PI * (signal->band[1] - signal->band[0]));
}

double wm_fdtd_waveform_value(const wm_fdtd_waveform *waveform, double time) {
    const wm_signal_case *signal = waveform->signal;
    const double angular = WM_PI * (signal->band[0] + signal->band[1]);
    if (signal->kind == WM_SIGNAL_EXPRESSION)
        return signal->amplitude * wm_expression_value(signal->expression, (const double[3]){0}, time);
    if (signal->kind == WM_SIGNAL_CONTINUOUS) {
        const double rise = time >= signal->ramp ? 1 : sin(WM_PI / 2 * fmax(time, 0) / signal->ramp);
        return signal->amplitude * rise * rise * sin(angular * time);
    }
    // A sine is odd about the pulse's middle, so there is no DC part.
    const double width = pulse_width(signal), offset = time / width - pulse_deviations;
    return fabs(offset) > pulse_deviations
               ? 0
               : signal->amplitude * exp(-offset * offset / 2) * sin(angular * width * offset);
}

static wm_status examine_expression(double time_step, double duration, wm_fdtd_waveform *waveform) {
    const double interval = time_step * ceil(duration / time_step / MOST_SAMPLES);
    const int count = (int)ceil(duration / interval) + 1;
    double power = 0, slope_power = 0, last_active = 0;
    for (int sample = 0; sample < count; sample++) {
        const double time = sample * interval + time_step / 2, value = wm_fdtd_waveform_value(waveform, time);
        if (!isfinite(value))
            return wm_refuse_at(waveform->signal->where, "the signal is not a finite number at t = %g s",
                                time);
        const double slope = wm_fdtd_waveform_value(waveform, time + time_step) - value;
        power += value * value;
        slope_power += slope * slope;
        waveform->peak = fmax(waveform->peak, fabs(value));
        last_active = fabs(value) > negligible * waveform->peak ? time : last_active;
    }
    const double frequency = sqrt(slope_power / power) / (2 * WM_PI * time_step);
    waveform->band[0] = waveform->band[1] = isfinite(frequency) ? frequency : 0;
    // A signal that merely passes through zero as the run ends has not ended.
    if (waveform->peak > 0 && last_active + 4 * interval < duration)
        waveform->end = last_active + interval;
    return WM_OK;
}

wm_status wm_fdtd_waveform_plan(const wm_signal_case *signal, double time_step, double duration,
                                wm_fdtd_waveform *waveform) {
    *waveform = (wm_fdtd_waveform){
        .signal = signal, .end = INFINITY, .band = {signal->band[0], signal->band[1]}, .highest = INFINITY};
    if (signal->kind == WM_SIGNAL_EXPRESSION)
        return examine_expression(time_step, duration, waveform);
    waveform->peak = fabs(signal->amplitude);
    if (signal->kind == WM_SIGNAL_PULSE) {
        const double width = pulse_width(signal);
        waveform->end = 2 * pulse_deviations * width;
        waveform->highest = (signal->band[0] + signal->band[1]) / 2 + pulse_deviations / (2 * WM_PI * width);
    }
    return WM_OK;
}

double complex wm_fdtd_waveform_spectrum(const wm_fdtd_waveform *waveform, double frequency, double time_step,
                                         double phase, int64_t steps) {
    const double end = waveform->signal->kind == WM_SIGNAL_PULSE ? waveform->end : INFINITY;
    const double complex turn = cexp(CMPLX(0, 2 * WM_PI * frequency * time_step));
    double complex sum = 0, phasor = cexp(CMPLX(0, 2 * WM_PI * frequency * time_step * phase));
    for (int64_t step = 0; step < steps && (double)step * time_step <= end; step++, phasor *= turn)
        sum += wm_fdtd_waveform_value(waveform, ((double)step + phase) * time_step) * phasor;
    return sum;
}

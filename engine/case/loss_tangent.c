#include "engine/case/loss_tangent.h"

#include <math.h>

enum { SAMPLES = 33, ROUNDS = 60, SPREADS = 12 };
static const double wanted_error = 0.02;

// Frequencies are logarithms of their ratio to the band's geometric mean, which reaches `reach` either way.
static wm_loss_fit fit_poles(double permittivity, double loss_tangent, double reach, size_t count,
                             double spread) {
    double complex shapes[WM_MOST_LOSS_POLES][SAMPLES];
    wm_loss_fit fit = {.pole_count = count};
    for (size_t pole = 0; pole < count; pole++) {
        const double time = exp(count > 1 ? spread * (2.0 * (double)pole / (double)(count - 1) - 1) : 0);
        fit.poles[pole] = (wm_pole){WM_POLE_DEBYE, loss_tangent * permittivity, .relaxation_time = time};
        for (int sample = 0; sample < SAMPLES; sample++)
            shapes[pole][sample] = 1.0 / CMPLX(1, -time * exp(reach * (2.0 * sample / (SAMPLES - 1) - 1)));
    }
    // Each round multiplies a strength by what is missing where that pole acts, so all stay positive.
    for (int round = 0;; round++) {
        double missing[SAMPLES];
        fit.permittivity = permittivity;
        fit.error = 0;
        for (size_t pole = 0; pole < count; pole++)
            fit.permittivity -= fit.poles[pole].strength * creal(shapes[pole][SAMPLES / 2]);
        for (int sample = 0; sample < SAMPLES; sample++) {
            double complex sum = fit.permittivity;
            for (size_t pole = 0; pole < count; pole++)
                sum += fit.poles[pole].strength * shapes[pole][sample];
            missing[sample] = loss_tangent * fmax(creal(sum), 1e-6 * permittivity) / cimag(sum);
            fit.error = fmax(fit.error, fabs(1 / missing[sample] - 1));
        }
        if (round == ROUNDS)
            return fit;
        for (size_t pole = 0; pole < count; pole++) {
            double weighted = 0, weight = 0;
            for (int sample = 0; sample < SAMPLES; sample++) {
                weighted += cimag(shapes[pole][sample]) * missing[sample];
                weight += cimag(shapes[pole][sample]);
            }
            fit.poles[pole].strength *= weighted / weight;
        }
    }
}

wm_loss_fit wm_loss_fit_find(double permittivity, double loss_tangent, const double band[2]) {
    const double reach = log(band[1] / band[0]) / 2, middle = sqrt(band[0] * band[1]);
    wm_loss_fit best = {.error = INFINITY};
    for (size_t count = 1; count <= WM_MOST_LOSS_POLES && best.error > wanted_error; count++)
        for (int step = 0; step < (count > 1 ? SPREADS : 1); step++) {
            const wm_loss_fit fit = fit_poles(permittivity, loss_tangent, reach, count, reach + 0.1 * step);
            best = fit.error < best.error ? fit : best;
        }
    for (size_t pole = 0; pole < best.pole_count; pole++)
        best.poles[pole].relaxation_time /= 2 * WM_PI * middle;
    return best;
}

#include "engine/case/optics.h"

#include <math.h>

const wm_optics wm_vacuum_optics = {.name = "vacuum", .permittivity = 1, .permeability = 1};

// `cosine` is what the mean of two steps leaves of a sine.
static double complex permittivity_of(const wm_optics *optics, double frequency, double cosine) {
    const double angular = 2 * WM_PI * frequency / cosine;
    double complex sum =
        CMPLX(optics->permittivity, optics->conductivity / (angular * WM_VACUUM_PERMITTIVITY));
    for (size_t index = 0; index < optics->pole_count; index++) {
        const wm_pole *pole = &optics->poles[index];
        const double square = pole->frequency * pole->frequency;
        const double restoring = pole->kind == WM_POLE_LORENTZ ? square : 0;
        if (pole->kind == WM_POLE_DEBYE)
            sum += pole->strength / CMPLX(1, -angular * pole->relaxation_time);
        else
            sum += pole->strength * square /
                   CMPLX(restoring - frequency * frequency, -pole->damping * frequency * cosine);
    }
    return sum;
}

double complex wm_optics_permittivity(const wm_optics *optics, double frequency) {
    return permittivity_of(optics, frequency, 1);
}

double complex wm_optics_stepped_permittivity(const wm_optics *optics, double frequency, double time_step) {
    const double turn = WM_PI * frequency * time_step;
    return permittivity_of(optics, turn != 0 ? sin(turn) / (WM_PI * time_step) : frequency, cos(turn));
}

double wm_optics_clear_permittivity(const wm_optics *optics, double frequency) {
    const double *band = optics->clear_band;
    return band[1] > 0 ? creal(wm_optics_permittivity(optics, fmin(fmax(frequency, band[0]), band[1])))
                       : optics->permittivity;
}

// The steps see a sine of the frequency, which this one stands for, and multiply the damping by its cosine.
static bool has_gain(const wm_optics *optics, double margin, double time_step, double frequency) {
    const double angular = 2 * WM_PI * frequency,
                 cosine_square = 1 - angular * angular * time_step * time_step / 4;
    double loss = optics->conductivity / (angular * WM_VACUUM_PERMITTIVITY);
    for (const wm_pole *pole = optics->poles; pole < optics->poles + optics->pole_count; pole++) {
        const double square = pole->frequency * pole->frequency, turn = angular * pole->relaxation_time,
                     detuning = (pole->kind == WM_POLE_LORENTZ ? square : 0) - frequency * frequency,
                     friction = pole->damping * frequency;
        loss += pole->strength * (pole->strength < 0 ? 1 + margin : 1) *
                (pole->kind == WM_POLE_DEBYE
                     ? turn / (cosine_square + turn * turn)
                     : square * friction / (detuning * detuning + cosine_square * friction * friction));
    }
    return frequency > 0 && cosine_square > 0 && loss < 0;
}

// Looks ever further from each such pole, on both sides.
double wm_optics_find_gain(const wm_optics *optics, double margin, double time_step) {
    enum { STEPS = 1000 };
    for (const wm_pole *pole = optics->poles; pole < optics->poles + optics->pole_count; pole++) {
        if (pole->strength >= 0)
            continue;
        if (pole->damping == 0)
            return pole->frequency;
        double distance = fmin(pole->damping / pole->frequency, 1) / 50, ratio = 1;
        for (int step = 0; step < STEPS || ratio < 1e4; step++) {
            for (int side = 0; side < 2; side++) {
                const double frequency = side ? pole->frequency * ratio : pole->frequency / ratio;
                if (has_gain(optics, margin, time_step, frequency))
                    return frequency;
            }
            ratio *= 1 + fmin(distance, step < STEPS ? 0.005 : 0.1);
            distance = fmax(distance * 1.02, 1e-12);
        }
    }
    return 0;
}

double wm_optics_travelling_index(const wm_optics *optics, double frequency) {
    const double complex permittivity = wm_optics_permittivity(optics, frequency);
    return creal(permittivity) > cimag(permittivity) / 2 ? creal(csqrt(permittivity * optics->permeability))
                                                         : 0;
}

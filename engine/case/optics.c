#include "engine/case/optics.h"

const wm_optics wm_vacuum_optics = {.name = "vacuum", .permittivity = 1, .permeability = 1};

double complex wm_optics_permittivity(const wm_optics *optics, double frequency) {
    const double angular = 2 * WM_PI * frequency;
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
                   CMPLX(restoring - frequency * frequency, -pole->damping * frequency);
    }
    return sum;
}

#include "engine/fdtd/response.h"

// Drude and Lorentz poles take central differences, and Debye poles the trapezoidal rule.
wm_fdtd_recurrence wm_fdtd_recurrence_of(const wm_pole *pole, double time_step) {
    if (pole->kind == WM_POLE_DEBYE) {
        const double rate = time_step / (2 * pole->relaxation_time + time_step);
        return (wm_fdtd_recurrence){0, pole->strength * rate, 2 * rate, pole->strength * rate};
    }
    const double turn = 2 * WM_PI * pole->frequency * time_step, friction = WM_PI * pole->damping * time_step;
    const double stiffness = turn * turn / (1 + friction);
    return (wm_fdtd_recurrence){(1 - friction) / (1 + friction), pole->strength * stiffness,
                                pole->kind == WM_POLE_LORENTZ ? stiffness : 0, 0};
}

// Layers lie in series along the normal, and side by side across it. The two means blend as in the
// contour-path permittivity of Mohammadi, Nadgaran and Agio (Optics Express 13, 2005, 10367).
static double smoothed(const wm_fdtd_geometry *geometry, const wm_fdtd_mixture *mixture, bool electric) {
    double mean = 0, mean_inverse = 0;
    for (int slot = 0; slot < mixture->count; slot++) {
        const wm_optics *optics = geometry->materials[mixture->materials[slot]].optics;
        const double value = electric ? optics->permittivity : optics->permeability;
        mean += mixture->fills[slot] * value;
        mean_inverse += mixture->fills[slot] / value;
    }
    const double normal = mixture->normal_share;
    return normal / mean_inverse + (1 - normal) * mean;
}

// Of two halves the later material wins, whatever rounding did, so that mirror images agree.
static int largest_slot(const wm_fdtd_mixture *mixture) {
    int largest = 0;
    for (int slot = 1; slot < mixture->count; slot++) {
        const double lead = mixture->fills[slot] - mixture->fills[largest];
        if (lead > 1e-5 || (lead > -1e-5 && mixture->materials[slot] > mixture->materials[largest]))
            largest = slot;
    }
    return largest;
}

void wm_fdtd_respond(const wm_fdtd_geometry *geometry, const wm_fdtd_mixture *mixture, int component,
                     wm_fdtd_response *response) {
    const bool electric = component < WM_HX;
    const double time_step = geometry->grid->time_step, instant = smoothed(geometry, mixture, electric);
    const int largest = largest_slot(mixture);
    double conduction = 0, relaxation = 0;
    for (int slot = 0; electric && slot < mixture->count; slot++) {
        const wm_optics *optics = geometry->materials[mixture->materials[slot]].optics;
        // Lossy layers in series have no such simple mean, so along the normal the largest fill decides.
        const double share = response->shares[slot] = (1 - mixture->normal_share) * mixture->fills[slot] +
                                                      (slot == largest ? mixture->normal_share : 0);
        conduction += share * optics->conductivity * time_step / (2 * WM_VACUUM_PERMITTIVITY);
        for (size_t pole = 0; pole < optics->pole_count; pole++)
            if (optics->poles[pole].kind == WM_POLE_DEBYE)
                relaxation += share * wm_fdtd_recurrence_of(&optics->poles[pole], time_step).immediate;
    }
    const bool shorted = electric && geometry->materials[mixture->materials[0]].optics->perfect_conductor;
    response->curl_weight = shorted ? 0 : 1 / (instant + conduction + relaxation);
    response->old_weight = (instant - conduction) / (instant + conduction + relaxation);
}

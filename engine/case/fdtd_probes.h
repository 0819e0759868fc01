// The probes of an `fdtd` section.
#pragma once

#include "engine/case/fdtd_sources.h"

typedef enum wm_fdtd_probe_kind {
    WM_FDTD_POINT,
    WM_FDTD_RESONANCES,
    WM_FDTD_ENERGY,
    WM_FDTD_FLUX,
    WM_FDTD_REFLECTANCE,
    WM_FDTD_TRANSMITTANCE,
    WM_FDTD_FIELDS,
    WM_FDTD_SCATTERING,
    WM_FDTD_ABSORPTION,
    WM_FDTD_MODE,
    WM_FDTD_MODE_PROFILE,
    WM_FDTD_FAR_FIELD,
    WM_FDTD_RADIATION,
    WM_FDTD_RADAR_CROSS_SECTION,
    WM_FDTD_ABSORBED_POWER,
    WM_FDTD_SPECIFIC_ABSORPTION_RATE,
    WM_FDTD_DIFFRACTION,
    WM_FDTD_PROJECTION,
    WM_FDTD_LDOS,
    WM_FDTD_S_PARAMETERS,
    WM_FDTD_IMPEDANCE,
    WM_FDTD_LINE,
    WM_FDTD_PORT
} wm_fdtd_probe_kind;

// Places anywhere in space: a list of several, or else all combinations of coordinates, with x varying first.
typedef struct wm_fdtd_places {
    size_t count;
    const double *listed;   // three numbers for each; NULL for combinations
    const double *along[3]; // ascending; NULL along the z of a 2-D case
    size_t counts[3];
    wm_location where;
} wm_fdtd_places;

static inline void wm_fdtd_place_of(const wm_fdtd_places *points, size_t number, double point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = points->listed ? points->listed[3 * number + axis] : 0;
        if (points->along[axis]) {
            point[axis] = points->along[axis][number % points->counts[axis]];
            number /= points->counts[axis];
        }
    }
}

typedef struct wm_fdtd_probe {
    const char *name;
    wm_location where;
    wm_fdtd_probe_kind kind;
    wm_fdtd_region region;
    unsigned components; // bit c stands for component c
    double every;        // 0: as often as needed
    // Spectra: the axis as written, and the same in Hz. Resonances: the two ends of the band.
    bool by_wavelength;
    const double *axis_values, *frequencies;
    size_t frequency_count;

    // Modes and diffraction: the plane's normal, and which way along it is forward, or 0 if that is to be
    // found.
    int axis, direction;
    wm_mode_choice mode;
    const double *angles[2]; // far field: theta and phi
    size_t angle_counts[2];
    // Specific absorption rate: the case's materials, which have the densities, and the mass to average over
    // or 0.
    const wm_material *const *materials;
    size_t material_count;
    double mass;
    bool has_order; // diffraction: only this one, along the axes in the plane
    int order[2];
    wm_fdtd_places points; // projection
    size_t source;         // density of states: the number of the dipole
    wm_fdtd_port_list ports;
} wm_fdtd_probe;

// How a material answers an electromagnetic field. Fields vary as exp(-i w t), and frequencies are in Hz.
#pragma once

#include "engine/util/numbers.h"

#include <complex.h>

#define WM_LIGHT_SPEED 299792458.0
#define WM_VACUUM_PERMEABILITY 1.25663706212e-6
#define WM_VACUUM_IMPEDANCE (WM_VACUUM_PERMEABILITY * WM_LIGHT_SPEED)
#define WM_VACUUM_PERMITTIVITY (1 / (WM_VACUUM_IMPEDANCE * WM_LIGHT_SPEED))

// With s the strength, f0 the frequency and g the damping, a pole adds to the permittivity:
typedef enum wm_pole_kind {
    WM_POLE_DRUDE,   // -f0^2 / (f^2 + i g f); the strength is 1
    WM_POLE_LORENTZ, // s f0^2 / (f0^2 - f^2 - i g f)
    WM_POLE_DEBYE,   // s / (1 - 2 pi i f tau)
} wm_pole_kind;

typedef struct wm_pole {
    wm_pole_kind kind;
    double strength, frequency, damping, relaxation_time;
} wm_pole;

enum { WM_MOST_MATERIAL_TERMS = 8 };

typedef struct wm_optics {
    const char *name;
    bool perfect_conductor;
    double permittivity, permeability; // relative, at infinite frequency
    double conductivity;
    // The values of the keys that the grid's material terms declare, in the order of their list.
    double coefficients[WM_MOST_MATERIAL_TERMS];
    const char *nonlinear; // one of those keys whose value is not 0, or NULL
    // As read; once the sources are known it becomes poles. The band is 0 where the case gives none.
    double loss_tangent, loss_band[2];
    const struct wm_optics *axes; // of an anisotropic material, what it is along x, y and z; else NULL
    const wm_pole *poles;
    size_t pole_count;
    double band[2];                 // where the material holds; both 0 if everywhere
    struct wm_fitted_index *fitted; // what the poles are fitted to, or NULL
    double clear_band[2];           // of a fit with next to no loss, its band; else both 0
} wm_optics;

extern const wm_optics wm_vacuum_optics;

// The relative permittivity, conductivity and poles included.
double complex wm_optics_permittivity(const wm_optics *optics, double frequency);
// The same as steps of this length have it.
double complex wm_optics_stepped_permittivity(const wm_optics *optics, double frequency, double time_step);
// 0 where a wave dies within its own length, as in a metal.
double wm_optics_travelling_index(const wm_optics *optics, double frequency);

// A frequency at which poles of negative strength, made stronger by the share `margin`, outweigh the loss of
// the rest; or 0. With a time step, it looks at the poles as the steps have them.
double wm_optics_find_gain(const wm_optics *optics, double margin, double time_step);

// Whether waves cross it with next to no loss, and alike in all directions.
static inline bool wm_optics_is_clear(const wm_optics *optics) {
    return optics->clear_band[1] > 0 || (!optics->perfect_conductor && optics->conductivity == 0 &&
                                         optics->pole_count == 0 && !optics->axes);
}

// The real permittivity of a clear material, at the nearest frequency in its band.
double wm_optics_clear_permittivity(const wm_optics *optics, double frequency);

// Its isotropic parts: itself, or one along each axis. NULL has none.
static inline int wm_optics_part_count(const wm_optics *optics) {
    return !optics ? 0 : optics->axes ? 3 : 1;
}

static inline const wm_optics *wm_optics_part(const wm_optics *optics, int part) {
    return optics->axes ? &optics->axes[part] : optics;
}

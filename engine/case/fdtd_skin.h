// The surface impedance of a metal wall, from steady currents up to the highest frequency of the steps. By
// Faraday's law it lies in series with the inductance of the faces that the wall bounds.
#pragma once

#include "engine/case/optics.h"

typedef struct wm_fdtd_skin {
    double conductivity, permeability, thickness;
    // Unless this is 0 the skin leaves out what the wall's two sides share, which is a load on its edges.
    // That relaxes in this share of the diffusion time.
    double shared_lag;
    int number; // among those of its scene
} wm_fdtd_skin;

// A face's part of a wall.
typedef struct wm_fdtd_lining {
    const wm_fdtd_skin *skin; // NULL for none, or for a perfect conductor
    double density;           // its area in each unit of the cell's volume
} wm_fdtd_lining;

// A face has one skin. That of a second wall counts by its surface resistance.
void wm_fdtd_lining_add(wm_fdtd_lining *sum, wm_fdtd_lining wall);

enum { WM_FDTD_SKIN_POLES = 10 };

// By the trapezoidal rule, with a current I behind each pole, and means over a step:
//   voltage = inductance dH / dt + resistance mean H - the sum of gain old I;   I += rate (mean H - old I)
// From `resistance` on this matches skin_constants in kernels/fdtd/terms/skin.cl.
typedef struct wm_fdtd_skin_step {
    double inductance, resistance, gains[WM_FDTD_SKIN_POLES], rates[WM_FDTD_SKIN_POLES];
} wm_fdtd_skin_step;

wm_fdtd_skin_step wm_fdtd_skin_step_of(const wm_fdtd_skin *skin, double time_step);
// In ohm, for fields that vary as exp(-i w t).
double complex wm_fdtd_skin_impedance(const wm_fdtd_skin *skin, double frequency);
double wm_fdtd_skin_depth(const wm_fdtd_skin *skin, double frequency);

// How long a field takes to diffuse through the wall.
static inline double wm_fdtd_diffusion_time(const wm_fdtd_skin *skin) {
    return WM_VACUUM_PERMEABILITY * skin->permeability * skin->conductivity * skin->thickness *
           skin->thickness;
}

// The lag with which a trace that has current on both sides loses the right power.
#define WM_FDTD_SHEET_LAG (1.0 / 6)
// That with which a wall passes the right amplitude at this frequency, and below 2 skin depths at any.
double wm_fdtd_passing_lag(const wm_fdtd_skin *skin, double frequency);

// The current is singular at a sharp corner, and far more so at the rim of a thin plate, so the grid misses
// much of the loss. These make up for it, with factors that are fitted to Wheeler's incremental inductance of
// bars of any size and offset. The share `open` of the face lies beyond the wall.

// The wall that the last face before a corner has besides its own, if the corner lies `end` cells further on.
// A lone face is the last before two corners.
static inline double wm_fdtd_corner_weight(double open, double end, bool is_lone) {
    return open * (1.16 - 0.77 * end) + (is_lone ? 0.25 * open - 0.14 : 0);
}

// The same at the rim of a sheet.
#define WM_FDTD_RIM_WEIGHT 1.05

// The further density on each face beyond a rim. It is `width` wide, and stands for a slab `height` high.
double wm_fdtd_rim_density(double open, double width, double height, double thickness);

// Maxwell's equations on a section, for fields that vary as exp(i K w) along its normal w. With e the E
// across the guide, k the wavenumber in vacuum and H times the impedance of vacuum:
//   g = k^2 eps e - curl (curl e / mu),  which is k K (H x w)
//   K^2 e = mu g + grad (div (eps e) / eps)
// The differences are the grid's own, so the update carries each mode unchanged. Lengths are in units of 1 /
// k.
#pragma once

#include "engine/fdtd/materials/geometry.h"
#include "engine/fdtd/modes/band.h"
#include "engine/fdtd/modes/section.h"

// The curl around a face or the divergence at a node, from up to four unknowns.
typedef struct wm_fdtd_star {
    int count, unknowns[4];
    double factors[4];
    double complex weight; // 1 over the material along the normal
    double area;
} wm_fdtd_star;

typedef struct wm_fdtd_operator {
    size_t size;
    int *unknown_of; // by slot; -1 where E is 0
    double *areas;   // by unknown, as are the next two
    double complex *permittivities, *permeabilities;
    wm_fdtd_star *curls, *divergences; // by point
    size_t points;
    bool has_loss, has_stiff_edges; // the latter are shorts that are unknowns all the same
    double complex ceiling; // the square of an effective index; its real part is above that of any mode
} wm_fdtd_operator;

// Whether the imaginary part of a permittivity or a permeability counts.
bool wm_fdtd_counts_as_loss(const wm_fdtd_geometry *geometry, double complex relative);
// `components` is a mask of those that may be other than 0.
wm_status wm_fdtd_operator_make(const wm_fdtd_geometry *geometry, const wm_fdtd_section *section,
                                unsigned components, double frequency, wm_arena *arena,
                                wm_fdtd_operator *result);
// The ceiling less the map from e to K^2 e.
wm_status wm_fdtd_operator_shifted(const wm_fdtd_operator *map, wm_arena *arena, wm_band *band);
void wm_fdtd_operator_magnetic(const wm_fdtd_operator *map, wm_values electric, wm_values magnetic);
// div (eps e) / eps at a point, which is -i K times the E along the normal.
double complex wm_fdtd_operator_divergence(const wm_fdtd_operator *map, size_t point, wm_values electric);
// curl e / mu at a point, which is i times the H along the normal.
double complex wm_fdtd_operator_curl(const wm_fdtd_operator *map, size_t point, wm_values electric);

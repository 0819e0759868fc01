// A refractive index as a function of frequency: a dispersion formula or a table, and a table of losses.
#pragma once

#include "engine/case/pole_fit.h"
#include "engine/util/arena.h"

// The formulas are numbered as in the database of refractiveindex.info.
enum { WM_SELLMEIER_FORMULA = 2, WM_INDEX_FORMULAS = 9, WM_FORMULA_COEFFICIENTS = 17 };

// Two rows or more, by rising frequency; or none.
typedef struct wm_index_rows {
    const wm_index_sample *items;
    size_t count;
} wm_index_rows;

typedef struct wm_index_curve {
    int formula;                                  // 0 if the rows give n
    double coefficients[WM_FORMULA_COEFFICIENTS]; // for wavelengths in micrometres
    wm_index_rows n, k;                           // each is read for its own part only
    double band[2];                               // where it holds; both 0 if that is not known
} wm_index_curve;

// What a material's poles are fitted to.
typedef struct wm_fitted_index {
    wm_index_curve curve;
    const char *origin; // for messages
    wm_location where;
    double tolerance; // negative if the case gives none
    size_t most_poles;
    // Once it is fitted: the samples, and the k below which errors count against this and not against k.
    wm_index_rows samples;
    double loss_floor;
} wm_fitted_index;

// Samples a band within the curve's own: at its ends and the rows between, or evenly where those are few. n
// is NaN where a formula gives no real index.
wm_status wm_index_curve_sample(const wm_index_curve *curve, const double band[2], wm_arena *arena,
                                wm_index_rows *samples);

// Linear systems whose entries lie near the diagonal.
#pragma once

#include "engine/fdtd/modes/values.h"

typedef struct wm_band {
    size_t size, reach; // an entry lies at most `reach` from the diagonal
    wm_values values;
} wm_band;

// All entries start as 0.
wm_status wm_band_open(size_t size, size_t reach, bool is_complex, wm_arena *arena, wm_band *band);

// A row, from this column on.
static inline wm_values wm_band_from(const wm_band *band, size_t row, size_t column) {
    return wm_values_from(band->values, (2 * row + 1) * band->reach + column);
}

// LU decomposition in place, for a matrix that needs no pivoting. False if a pivot is 0.
bool wm_band_factor(const wm_band *band);
// Replaces the right-hand side by the solution.
void wm_band_solve(const wm_band *band, wm_values vector);

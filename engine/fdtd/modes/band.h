// Linear systems whose entries lie near the diagonal. No BLAS is used, since its threads change the bits.
#pragma once

#include "engine/util/arena.h"

#include <stdbool.h>

typedef struct wm_band {
    size_t size, reach; // an entry lies at most `reach` from the diagonal
    double *values;
} wm_band;

// All entries start as 0.
wm_status wm_band_open(size_t size, size_t reach, wm_arena *arena, wm_band *band);

static inline double *wm_band_at(const wm_band *band, size_t row, size_t column) {
    return band->values + (2 * row + 1) * band->reach + column;
}

// LU decomposition in place, for a matrix that needs no pivoting. False if a pivot is 0.
bool wm_band_factor(const wm_band *band);
// Replaces the right-hand side by the solution.
void wm_band_solve(const wm_band *band, double *vector);

double wm_vector_dot(const double *first, const double *second, size_t count);
// to += factor * from
void wm_vector_add(double *to, double factor, const double *from, size_t count);

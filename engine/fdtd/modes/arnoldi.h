// The eigenvector of largest eigenvalue of a linear map, by Arnoldi's method with restarts.
#pragma once

#include "engine/fdtd/modes/values.h"

typedef struct wm_arnoldi {
    size_t size;
    bool is_complex;
    void (*apply)(const void *context, wm_values vector); // in place
    const void *context;
    wm_values basis, matrices;
} wm_arnoldi;

// The first four members are set.
wm_status wm_arnoldi_open(wm_arnoldi *method, wm_arena *arena);
// Turns a guess into the eigenvector, of length 1. False if it does not converge, as for a complex pair of a
// real map.
bool wm_arnoldi_find(const wm_arnoldi *method, wm_values vector, double complex *value);

// The eigenvector of largest eigenvalue of a linear map, by Arnoldi's method with restarts.
#pragma once

#include "engine/util/arena.h"

#include <stdbool.h>

typedef struct wm_arnoldi {
    size_t size;
    void (*apply)(const void *context, double *vector); // in place
    const void *context;
    double *basis;
} wm_arnoldi;

// The first three members are set.
wm_status wm_arnoldi_open(wm_arnoldi *method, wm_arena *arena);
// Turns a guess into the eigenvector, of length 1. False if it does not converge, as for a complex pair.
bool wm_arnoldi_find(const wm_arnoldi *method, double *vector, double *value);

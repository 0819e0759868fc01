// What the tests of particles and fields in one run share.
#pragma once

#include "tests/support/own_physics.h"

#include <complex.h>

// Water from y = `low` to 40 mm, under a plane wave of 2.45 GHz and 10 kW/m^2. The grid begins at y = 0, so
// with a negative `low` the water has no bottom. Its parameters are also `dx`, `dp`, `start` (the
// temperature) and `stir` (a speed).
extern const char layer_case[];
// Options that give the layer the permittivity below.
extern const char warming_water[];
double complex warm_permittivity(double temperature);
// Of the built-in material.
double complex water_permittivity(double frequency);

typedef struct layer_errors {
    double over_peak, pointwise; // the largest of a particle's rise in temperature
    double heat;                 // of the gain, against the energy that the exact fields give
    double balance;              // of the gain, against the energy that the run's fields gave
} layer_errors;

// Against Airy's sum for a slab.
layer_errors compare_layer(const char *folder, double low, double complex permittivity);
// The share of the wave's power that a layer of this thickness reflects.
double layer_reflectance(double thickness, double frequency, double complex permittivity);

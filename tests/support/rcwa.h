// The orders of a lamellar grating by rigorous coupled-wave analysis, with Li's rule for products.
#pragma once

#include <complex.h>
#include <stdbool.h>

enum { RCWA_HIGHEST = 50, RCWA_ORDERS = 2 * RCWA_HIGHEST + 1 };

// Two bars in vacuum, on a substrate from which the light comes.
typedef struct lamellar_grating {
    double period, height, bars[2][2];
    double index, substrate_index;
} lamellar_grating;

// From order -RCWA_HIGHEST on. A square is a share of the incident power, and 0 unless the order travels. The
// phase is that of the tangential E at x = 0, on the face by which the order leaves.
typedef struct grating_orders {
    double complex transmitted[RCWA_ORDERS], reflected[RCWA_ORDERS];
} grating_orders;

// `bloch` is the incident wavenumber along the grating. With `along_bars`, that is where E lies.
grating_orders solve_grating(const lamellar_grating *grating, double wavelength, double bloch,
                             bool along_bars);

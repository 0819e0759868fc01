// The smoothing kernels' sizes and constants. kernels/sph/lattice/smoothing.cl has the same shapes.
#pragma once

#include "engine/case/sph.h"

// The support, in smoothing lengths.
double wm_sph_support_ratio(wm_sph_kernel kernel);
// h, or less for a kernel that is narrower than Wendland's C2 function. Stable steps are in proportion.
double wm_sph_stiff_length(const wm_sph_case *sph);
// W without its constant, at u = r / support.
double wm_sph_w(wm_sph_kernel kernel, double u);
// -(dW/du) / u without its constant.
double wm_sph_gradient_factor(wm_sph_kernel kernel, double u);

// Constants that make a constant's value and a linear field's gradient exact on the lattice. They differ from
// the integrals' by a per cent or two at the usual h, which would otherwise be the error of every force.
typedef struct wm_sph_normalisation {
    double weight;   // volume W = weight * shape
    double gradient; // volume F = slope * (the kernel's unscaled slope)
} wm_sph_normalisation;

wm_sph_normalisation wm_sph_normalise(wm_sph_kernel kernel, int dimensions, const double step[3],
                                      double support);

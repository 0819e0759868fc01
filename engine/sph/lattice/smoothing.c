#include "engine/sph/lattice/smoothing.h"

#include <math.h>

static double ramp(double from, double u, int power) {
    return u < from ? pow(from - u, power) : 0;
}

double wm_sph_support_ratio(wm_sph_kernel kernel) {
    return kernel == WM_QUINTIC_SPLINE ? 3 : 2;
}

double wm_sph_w(wm_sph_kernel kernel, double u) {
    switch (kernel) {
    case WM_WENDLAND_C2:
        return ramp(1, u, 4) * (1 + 4 * u);
    case WM_WENDLAND_C4:
        return ramp(1, u, 6) * (1 + 6 * u + 35 * u * u / 3);
    case WM_CUBIC_SPLINE:
        return ramp(1, u, 3) - 4 * ramp(0.5, u, 3);
    default:
        return ramp(1, u, 5) - 6 * ramp(2.0 / 3, u, 5) + 15 * ramp(1.0 / 3, u, 5);
    }
}

double wm_sph_gradient_factor(wm_sph_kernel kernel, double u) {
    switch (kernel) {
    case WM_WENDLAND_C2:
        return ramp(1, u, 3);
    case WM_WENDLAND_C4:
        return ramp(1, u, 5) * (1 + 5 * u);
    case WM_CUBIC_SPLINE:
        return (ramp(1, u, 2) - 4 * ramp(0.5, u, 2)) / u;
    default:
        return (ramp(1, u, 4) - 6 * ramp(2.0 / 3, u, 4) + 15 * ramp(1.0 / 3, u, 4)) / u;
    }
}

wm_sph_normalisation wm_sph_normalise(wm_sph_kernel kernel, int dimensions, const double step[3],
                                      double support) {
    int span[3] = {0};
    for (int axis = 0; axis < dimensions; axis++)
        span[axis] = (int)(support / step[axis]);
    double w_sum = 0, moments = 0;
    for (int k = -span[2]; k <= span[2]; k++)
        for (int j = -span[1]; j <= span[1]; j++)
            for (int i = -span[0]; i <= span[0]; i++) {
                const double distance = hypot(hypot(i * step[0], j * step[1]), k * step[2]);
                w_sum += wm_sph_w(kernel, distance / support);
                if (distance > 0)
                    moments += wm_sph_gradient_factor(kernel, distance / support) * distance * distance;
            }
    return (wm_sph_normalisation){.weight = 1 / w_sum, .gradient = dimensions / moments};
}

// The C4 function's integral of F is 9/7 of the C2 function's.
double wm_sph_stiff_length(const wm_sph_case *sph) {
    return sph->smoothing_ratio.value * sph->spacing.value *
           (sph->kernel == WM_WENDLAND_C4 ? sqrt(7.0 / 9) : 1);
}

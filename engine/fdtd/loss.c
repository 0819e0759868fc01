#include "engine/fdtd/loss.h"

double wm_fdtd_effective_conductivity(const wm_fdtd_sampler *sampler, double frequency) {
    if (wm_fdtd_sampler_is_shorted(sampler))
        return 0;
    return 2 * WM_PI * frequency * WM_VACUUM_PERMITTIVITY *
           cimag(wm_fdtd_sampler_relative(sampler, frequency));
}

// The shares are those with which the materials absorb, so a surface has the absorption rate of its tissue.
double wm_fdtd_mean_density(const wm_fdtd_sampler *sampler, const double *densities) {
    double density = 0;
    for (int slot = 0; slot < sampler->mixture.count; slot++)
        density += sampler->response.shares[slot] * densities[sampler->mixture.materials[slot]];
    return density;
}

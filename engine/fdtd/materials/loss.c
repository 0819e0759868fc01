#include "engine/fdtd/materials/loss.h"

static double conductivity_of(double complex permittivity, double frequency) {
    return 2 * WM_PI * frequency * WM_VACUUM_PERMITTIVITY * cimag(permittivity);
}

double wm_fdtd_effective_conductivity(const wm_fdtd_sampler *sampler, double frequency) {
    return wm_fdtd_sampler_is_shorted(sampler)
               ? 0
               : conductivity_of(wm_fdtd_sampler_relative(sampler, frequency), frequency);
}

wm_fdtd_tissue wm_fdtd_tissue_of(const wm_fdtd_sampler *sampler, const double *densities) {
    wm_fdtd_tissue tissue = {0};
    for (int slot = 0; slot < sampler->average.count; slot++) {
        const double density = densities[sampler->average.materials[slot]];
        tissue.fill += density > 0 ? sampler->average.fills[slot] : 0;
        tissue.density += density * sampler->average.fills[slot];
    }
    return tissue;
}

// Along a surface E is continuous, but across it D is: there the cell's mean field is far above that in
// tissue.
double wm_fdtd_tissue_conductivity(const wm_fdtd_sampler *sampler, const double *densities,
                                   double frequency) {
    const wm_fdtd_average *average = &sampler->average;
    double sum = 0;
    for (int slot = 0; slot < average->count && !wm_fdtd_sampler_is_shorted(sampler); slot++) {
        if (densities[average->materials[slot]] == 0)
            continue;
        const double complex own = wm_optics_permittivity(
            wm_fdtd_material_along(sampler->geometry, average->materials[slot], sampler->component)->optics,
            frequency);
        const double normal = average->normal_share;
        const double excess =
            normal > 0 ? cabs(1 - normal + normal * own / wm_fdtd_sampler_relative(sampler, frequency)) : 1;
        sum += average->fills[slot] * conductivity_of(own, frequency) / (excess * excess);
    }
    return sum;
}

// How the materials turn fields into heat, component by component. It knows nothing of probes.
#pragma once

#include "engine/fdtd/sampler.h"

// In S/m, poles included, for the component of E that was visited last. A steady field of amplitude E there
// leaves conductivity |E|^2 / 2 in each unit of volume.
double wm_fdtd_effective_conductivity(const wm_fdtd_sampler *sampler, double frequency);
// The mean over that component's cell, where `densities` has one entry for each of the scene's materials.
double wm_fdtd_mean_density(const wm_fdtd_sampler *sampler, const double *densities);

// How the materials turn fields into heat, component by component. It knows nothing of probes.
#pragma once

#include "engine/fdtd/materials/sampler.h"

// All of these are for the component of E that was visited last.

// In S/m, poles and lumped parts included. The update turns a steady field of amplitude E into
// conductivity |E|^2 / 2 of heat in each unit of volume.
double wm_fdtd_effective_conductivity(const wm_fdtd_sampler *sampler, double frequency);

// The part of the component's cell that has a mass. `densities` has an entry for each of the scene's
// materials.
typedef struct wm_fdtd_tissue {
    double fill, density; // the density is the mean over the whole cell
} wm_fdtd_tissue;

wm_fdtd_tissue wm_fdtd_tissue_of(const wm_fdtd_sampler *sampler, const double *densities);
// The conductivity that gives the heat in that part alone, from the field within it.
double wm_fdtd_tissue_conductivity(const wm_fdtd_sampler *sampler, const double *densities, double frequency);

// The examples of scattering against Mie's series (Bohren and Huffman, Absorption and Scattering of Light by
// Small Particles, chapters 4 and 8). Errors are the largest in the spectrum, over its exact peak.
#pragma once

#include "tests/support/fdtd_cases.h"

#include <complex.h>

// `options` are those of the run.
void sphere_errors(const char *options, double *scattering, double *echo);
// These take the folder of a run of cases/gold_cylinder.yaml.
double cylinder_error(const char *folder, bool absorption);
// Of the radar cross-section in all directions, for light that travels at this angle.
double cylinder_pattern_error(const char *folder, double angle);

// |E|^2 at a point within any cylinder, for a wave of 1 V/m with Ey that travels along x. Lengths are times
// the wavenumber.
double intensity_in_cylinder(double size, double complex index, double x, double y);

// The absorption cross-section of any cylinder. `jump` is the index if E lies along its axis, and else the
// inverse.
double cylinder_absorption(double radius, double wavelength, double complex index, double complex jump);

// The cross-section for scattering or for absorption of any sphere, or in 2-D of a cylinder with E across it.
double round_cross_section(int dimensions, double radius, double wavelength, double complex index,
                           bool absorption);

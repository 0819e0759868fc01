// Measures waves in the traces of probes. Each window is a whole number of periods that ends with the trace.
#pragma once

#include "tests/support/particles.h"

#include <complex.h>

// Runs a case on one rank, with WAVEMOTE_VALIDATION_OPTIONS after these, as in "--set dp=10mm". Gives its
// folder.
const char *run_validation(const char *path, const char *options);
// A column of a reference file against its column `t`.
trace reference_trace(const char *path, const char *column);
// Without its rows after this time.
trace trace_until(trace series, double time);

// The complex amplitude A of Re(A exp(2 pi i t / period)).
double complex harmonic_of(trace series, double period, int periods);
// The mean over the periods of the highest value less the lowest.
double mean_range(trace series, double period, int periods);
// Solves the linear dispersion relation by bisection, with g = 9.81 m/s^2.
double linear_wavelength(double period, double depth);
// The amplitude that runs against x over the one that runs along it, from two gauges a share of a wavelength
// apart (Goda and Suzuki 1976).
double reflection_between(double complex first, double complex second, double share);

// What the FDTD tests share.
#pragma once

#include "tests/support/run_folder.h"

// Small cases with every kind of side, material, source and probe. The plane one has a reference scene.
extern const char busy_solid_case[], busy_plane_case[];

// For the runs that follow.
void set_fdtd_tuning(const char *words);
// As run_case, with a tuning for this run alone.
const char *run_tuned(int ranks, const char *path, const char *tuning, const char *options);
double largest_magnitude(probe_column column);
// The two must have one length.
double largest_difference(probe_column first, probe_column second);

// The largest errors of the examples against the solutions in tests/fdtd/reference. The ring's mode is 3, 4
// or 5.
void ring_errors(int mode, const char *spacing, double *frequency_error, double *quality_error);
// `polarisation` is "Hz" or "Ez".
double grating_error(const char *polarisation, const char *spacing);
double bend_error(const char *spacing);

// Single values and extremes of a probe's columns.
#pragma once

#include "tests/support/fdtd_cases.h"

#include <complex.h>

double probe_value(const char *folder, const char *probe, const char *column, size_t row);
// Of the columns NAME_real and NAME_imaginary.
double complex probe_phasor(const char *folder, const char *probe, const char *name, size_t row);
// The largest distance of a column's values from this one.
double largest_departure(probe_column column, double value);
// Against a column of a file in tests/fdtd/reference.
double reference_error(probe_column found, const char *file, const char *column);
// Of S21sq, for cases/bend_modes.yaml with the source of Meep's reference.
double bend_mode_error(const char *options);

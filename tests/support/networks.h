// What the tests of ports share.
#pragma once

#include "tests/support/fdtd_cases.h"

#include <complex.h>

// `entry` is like "S21".
double complex read_entry(const char *folder, const char *probe, const char *entry, size_t row);
// Over all frequencies of the two-port "S": the largest |S21 - S12|, and the largest gain for any incoming
// waves.
double reciprocity_error(const char *folder);
double largest_gain(const char *folder);
// The depth of the echo that the report of cases/ground_radar.yaml names, in m.
double reported_echo_depth(const char *folder);

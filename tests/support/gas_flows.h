// Runs shocks that have exact solutions, and measures their errors.
#pragma once

#include "tests/support/particles.h"

typedef struct shock_errors {
    double profile; // relative: the L1 error of the density, or the error of a blast's radius
    double energy;  // the largest relative change of the total
} shock_errors;

// cases/shock_tube.yaml.
shock_errors run_shock_tube(const char *options);
// A case like cases/blast_wave.yaml: a unit of energy in gas of unit density, between walls through the
// origin.
shock_errors run_blast_wave(const char *path, int dimensions, const char *options);

// What the tests of heat and of a case's own physics share.
#pragma once

#include "tests/support/fdtd_cases.h"
#include "tests/support/particles.h"

// cases/own_conduction.yaml: the worst error of the crest's temperature, over the exact one.
double conduction_error(int across);
// The mean Nusselt numbers of the hot and the cold side of cases/convection.yaml over the last fifth of the
// run.
void run_convection(const char *options, double rayleigh, double nusselt[2]);

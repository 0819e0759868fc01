// On a CPU, one sweep can take several steps that need nothing from outside their partition, with their
// currents, material terms and samples.
#pragma once

#include "engine/fdtd/update/subdomain.h"

// Gives the most steps in a sweep, or 0 if the subdomain cannot have temporal blocking or would not gain by
// it. Its lists and recorders are in place.
wm_status wm_fdtd_blocking_open(wm_fdtd_subdomain *subdomain, int *most_steps);
// Queues one sweep for so many steps, from step `first` of the batch on.
wm_status wm_fdtd_blocking_sweep(wm_fdtd_subdomain *subdomain, int most_steps, int first, int steps);

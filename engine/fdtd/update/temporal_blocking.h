// On a CPU, steps that need nothing from outside their partition gather in a backlog. One sweep then takes
// them all, with their currents, poles and samples.
#pragma once

#include "engine/fdtd/update/subdomain.h"

// Gives the subdomain a backlog if it can have one and gains by it. Its lists and recorders are in place.
// From then on, whatever reaches its arrays other than through wm_fdtd_launch must catch up first.
wm_status wm_fdtd_backlog_open(wm_fdtd_subdomain *subdomain);
// Adds the step whose signals are in this row, which follows that of the step before.
wm_status wm_fdtd_backlog_add_step(const wm_fdtd_subdomain *subdomain, int row);
// Has the last step of the backlog fill a row of a recorder. False if there is no such step.
bool wm_fdtd_backlog_add_sample(const wm_fdtd_subdomain *subdomain, int recorder, int row);
// Queues the steps of the backlog, if there are any.
wm_status wm_fdtd_catch_up(const wm_fdtd_subdomain *subdomain);

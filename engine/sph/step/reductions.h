// Brings the reductions of a step from all partitions into the control. Collective.
#pragma once

#include "engine/sph/particles/state.h"

// Queues the reading of the report of the step just queued, and takes the one before it.
wm_status wm_sph_pass_reports_along(wm_sph *sph, int64_t step);
// Takes the report in flight, if there is one, and fails if its step has blown up.
wm_status wm_sph_take_report(wm_sph *sph);

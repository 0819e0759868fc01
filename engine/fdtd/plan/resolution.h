// What a grid can resolve, and how large a step it can take.
#pragma once

#include "engine/fdtd/plan/plan.h"

// Sets the stability limit and the time step, or refuses a step that is too large.
wm_status wm_fdtd_choose_time_step(wm_fdtd_plan *plan);
// Refuses frequencies at which a material does not hold or the grid is far too coarse, and warns where it is
// rather coarse. `where` is what asks for them.
wm_status wm_fdtd_check_band(const wm_fdtd_plan *plan, const double band[2], wm_location where);
// Whether `time.step` is too long only for what fitted metals need. It then warns.
bool wm_fdtd_step_forbids_fitting(const wm_fdtd_plan *plan);

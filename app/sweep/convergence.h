// The observed order of convergence and the value extrapolated to zero spacing.
#pragma once

#include "io/case/sweep/plan.h"
#include "io/results/sweep_file.h"

typedef struct wm_convergence {
    double order, extrapolated;
} wm_convergence;

// Fits value = extrapolated + C spacing^order through three points, coarsest first, at any ratios. Both are
// NaN unless the values approach a limit from one side; if the finest two agree, that is the limit.
wm_convergence wm_convergence_fit(const double spacing[3], const double value[3]);

// Fills the table's series from its values and from `spacing`, the model's in each run. Where that stays the
// same along the axis, as when the time step is refined, the swept value takes its place.
wm_status wm_convergence_estimate(const wm_sweep_plan *plan, wm_sweep_table *table);
// Appends a line for each estimate.
void wm_convergence_describe(const wm_sweep_table *table, wm_text *text);

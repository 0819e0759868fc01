// The probes `mean`, `heat` and `heat_flow`, which sum over the fluid or a wall.
#pragma once

#include "engine/sph/probes/readings.h"

static inline bool wm_sph_is_total(const wm_sph_probe *probe) {
    return probe->kind == WM_PROBE_MEAN || probe->kind == WM_PROBE_HEAT || probe->kind == WM_PROBE_HEAT_FLOW;
}

// As wm_sph_reading_plan and wm_sph_reading_append.
wm_status wm_sph_total_plan(const wm_sph *sph, const wm_sph_probe *probe, wm_sph_reading *reading);
wm_status wm_sph_total_append(const wm_sph *sph, const wm_sph_reading *reading, double time,
                              const wm_exact_sum *sums);
// Queues the sums into `samples`, from `slot` on. `program` is that of the probes.
wm_status wm_sph_total_sample(const wm_sph *sph, const wm_sph_part *part, const wm_sph_reading *reading,
                              wm_program *program, wm_argument samples, wm_argument slot);

// The probes that gain rows with each solve: those of the fields, echoes, and the heating.
#pragma once

#include "engine/core/simulation.h"
#include "engine/coupling/plan.h"

typedef struct wm_solve_probes {
    const wm_coupling_plan *plan;
    wm_probe_table **of_fields; // for each table of the fields
    wm_probe_table **of_heating;
} wm_solve_probes;

typedef struct wm_heating_reading {
    double power;  // that the liquid absorbs from now on
    double share;  // of the sources' power
    double energy; // absorbed until now
} wm_heating_reading;

// Adds their tables to `tables`.
wm_status wm_solve_probes_plan(const wm_coupling_plan *plan, const wm_simulation *fields,
                               wm_probe_tables *tables, wm_arena *arena, wm_solve_probes *probes);
// The fields have concluded a solve at this time of the liquid.
wm_status wm_solve_probes_record(const wm_solve_probes *probes, const wm_simulation *fields, double time,
                                 const wm_heating_reading *heating);
